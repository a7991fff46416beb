package flow

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Unmarshal restores a flow that Marshal stored. The flow keeps its own parameters, which are not
// stored. After an error the flow is unchanged.
func (m *Machine[S]) Unmarshal(data []byte) error {
	restored := &transaction[S]{Machine: New(m.script)}
	err := restored.restore(data)
	if err != nil {
		return fmt.Errorf("cannot restore flow %s: %w", m.script.Plan().Name, err)
	}
	*m = restored.Machine
	return nil
}

// storedFlow holds the top-level members of a stored flow's JSON, not yet decoded.
type storedFlow struct{ version, flow, status, state, variables, heard, clock, calls jsonValue }

func parseStored(data []byte) (stored storedFlow, err error) {
	whole := jsonValue(strings.TrimLeft(string(data), whiteSpace))
	switch {
	case !utf8.Valid(data):
		return stored, errors.New("the stored form is not UTF-8")
	case !json.Valid(data):
		return stored, fmt.Errorf("the stored form is not a JSON object: %w", json.Unmarshal(data, new(struct{})))
	case !whole.isObject():
		return stored, fmt.Errorf("the stored form is not a JSON object: %.100s", whole)
	}
	whole.pick([]string{"version", "flow", "status", "state", "variables", "heard", "clock", "calls"},
		&stored.version, &stored.flow, &stored.status, &stored.state, &stored.variables, &stored.heard, &stored.clock, &stored.calls)
	if stored.version == "" {
		return stored, errors.New("the version is missing")
	}
	if version, _ := strconv.Atoi(wholeDigits(stored.version)); version < 1 || version > latestVersion {
		return stored, fmt.Errorf("unknown version %.100s: this program reads versions 1 to %d", stored.version, latestVersion)
	}
	return stored, nil
}

// decodeField decodes data into *p. An error starts with name, which says what data is.
func decodeField[T any](name string, data jsonValue, p *T) error {
	return about(name, decode(data, reflect.ValueOf(p).Elem()))
}

func about(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %w", name, err)
}

func (v jsonValue) name(what string) (string, error) {
	if v.isMissing() {
		return "", about(what, errMissing)
	}
	name, ok := v.text()
	return name, about(what, refuseUnless(ok, v, "text"))
}

func (m *Machine[S]) stateNamed(data jsonValue, what string) (*State[S], error) {
	name, err := data.name(what)
	state := m.script.State(name)
	if err == nil && state == nil {
		err = fmt.Errorf("state %q no longer exists", name)
	}
	return state, err
}

func (t *transaction[S]) restore(data []byte) error {
	stored, err := parseStored(data)
	if err != nil {
		return err
	}
	flow, errFlow := stored.flow.name("the name of the flow")
	statusName, errStatus := stored.status.name("the status")
	state, errState := t.stateNamed(stored.state, "the state")
	index := slices.Index(statusNames[:], statusName)
	t.status, t.state, t.holdsReferences = status(index), state, t.script.Plan().HoldsReferences
	switch {
	case errFlow != nil || errStatus != nil:
		return errors.Join(errFlow, errStatus)
	case flow != t.script.Plan().Name:
		return fmt.Errorf("the stored flow is %q", flow)
	case index < 0:
		return fmt.Errorf("unknown status %q", statusName)
	case errState != nil:
		return errState
	case t.status == waiting && state.Cases == nil:
		return fmt.Errorf("state %q no longer waits: it has no listen", state.Name)
	case !stored.variables.isObject():
		return errors.New("the variables are missing")
	case t.status == unstarted:
		t.variables().SetZero()
		return nil
	case t.status == waiting:
		err := errors.Join(t.restoreListening(stored), t.restoreCalls(stored.calls))
		if err != nil {
			return err
		}
	}
	t.step.Now = t.listen.entered
	return t.restoreVariables(stored.variables.object())
}

// restoreVariables decodes the stored variables, and gives each variable that was not stored its
// initial value. An initial value may call Go, so only those of the new variables are computed, and
// those of the variables that they read.
func (t *transaction[S]) restoreVariables(stored map[string]jsonValue) error {
	variables, needed := t.script.Plan().Variables, map[string]bool{}
	for _, v := range slices.Backward(variables) {
		if v.in(stored) == "" || needed[v.Name] {
			needed[v.Name] = true
			for _, name := range v.Uses {
				needed[name] = true
			}
		}
	}
	for _, v := range variables {
		if needed[v.Name] {
			_, err := v.Initialize(&t.script, &t.step)
			if err != nil {
				return err
			}
		}
	}
	fields := t.variables()
	for i, v := range variables {
		if data := v.in(stored); data != "" {
			err := decode(data, fields.Field(i))
			if err != nil {
				return about("variable "+v.Name, err)
			}
		}
	}
	return nil
}

// in returns the variable's stored value, found under its name or else an earlier name, or "" if
// there is none.
func (v *Variable[S]) in(stored map[string]jsonValue) jsonValue {
	data := stored[v.Name]
	for i := 0; data == "" && i < len(v.Was); i++ {
		data = stored[v.Was[i]]
	}
	return data
}

// restoreListening restores what the current listen has heard, and its clock. The stored time
// limits are kept even if the rules now give others, because the caller may have set a timer by
// them.
func (m *Machine[S]) restoreListening(stored storedFlow) error {
	if !stored.clock.isObject() {
		return errors.New("the clock is missing")
	}
	var entered, after, within, untested jsonValue
	stored.clock.pick([]string{"entered", "after", "within", "untested"}, &entered, &after, &within, &untested)
	l := &m.listen
	*l = m.state.listenFrom(time.Time{})
	err := decodeField("clock.entered", entered, &l.entered)
	wasTimed := within != "" || after != "" || untested != ""
	if wasTimed || stored.heard != "" {
		err = errors.Join(err, decodeField("heard", stored.heard, &l.heard))
	}
	l.untested = l.timed()
	if wasTimed && l.timed() {
		err = errors.Join(err,
			decodeField("clock.after", after, &l.after),
			decodeField("clock.within", within, &l.within),
			decodeField("clock.untested", untested, &l.untested),
		)
	}
	l.untested = l.untested && l.heard != ""
	switch {
	case err != nil:
		return err
	case len(l.heard) > MaxHeard:
		return ErrTooMuchHeard
	case m.state.Within > 0 && (l.within <= 0 || l.after < 0 || l.after > l.within):
		return fmt.Errorf("no listen waits within %v after %v", l.within, l.after)
	}
	return nil
}
