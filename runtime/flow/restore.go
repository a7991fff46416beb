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
	"unicode"
	"unicode/utf8"
)

// Unmarshal replaces all but the flow's parameters with a stored flow. After an
// error the flow is as it was.
func (m *Machine[S]) Unmarshal(data []byte) error {
	restored := &trial[S]{Machine: New(m.script)}
	err := restored.restore(data)
	if err != nil {
		return fmt.Errorf("cannot restore flow %s: %w", m.script.Plan().Name, err)
	}
	*m = restored.Machine
	return nil
}

// storedFlow holds the members of the stored form.
type storedFlow struct{ version, flow, status, state, variables, heard, clock, calls value }

func parseStored(data []byte) (stored storedFlow, err error) {
	whole := value(strings.TrimLeft(string(data), whiteSpace))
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

// decodeField reads the named part of the stored form into *p.
func decodeField[T any](name string, data value, p *T) error {
	return about(name, decode(data, reflect.ValueOf(p).Elem()))
}

func about(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %w", name, err)
}

func (v value) name(what string) (string, error) {
	if v.isMissing() {
		return "", about(what, errMissing)
	}
	name, ok := v.text()
	return name, about(what, refuseUnless(ok, v, "text"))
}

func (m *Machine[S]) stateNamed(data value, what string) (*State[S], error) {
	name, err := data.name(what)
	state := m.script.State(name)
	if err == nil && state == nil {
		err = fmt.Errorf("state %q no longer exists", name)
	}
	return state, err
}

func (t *trial[S]) restore(data []byte) error {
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

// restoreVariables gives a variable that was not stored its initial value.
// Initial values may call Go, so it computes only those it needs.
func (t *trial[S]) restoreVariables(stored map[string]value) error {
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

// in returns what is stored under the variable's name, or else under an earlier one.
func (v *Variable[S]) in(stored map[string]value) value {
	data := stored[v.Name]
	for i := 0; data == "" && i < len(v.Was); i++ {
		data = stored[v.Was[i]]
	}
	return data
}

// restoreListening keeps the stored times even if the rules now give others,
// because the caller may have set a timer by them.
func (m *Machine[S]) restoreListening(stored storedFlow) error {
	if !stored.clock.isObject() {
		return errors.New("the clock is missing")
	}
	var entered, after, within, untested value
	stored.clock.pick([]string{"entered", "after", "within", "untested"}, &entered, &after, &within, &untested)
	l := &m.listen
	*l = m.state.listenFrom(time.Time{})
	err := decodeField("clock.entered", entered, &l.entered)
	wasTimed := within != "" || after != "" || untested != "" || stored.heard != "" && stored.heard != `""`
	if err != nil || !wasTimed || !l.timed() {
		return err
	}
	err = errors.Join(
		decodeField("heard", stored.heard, &l.heard),
		decodeField("clock.after", after, &l.after),
		decodeField("clock.within", within, &l.within),
		decodeField("clock.untested", untested, &l.untested),
	)
	l.untested = l.untested && l.heard != ""
	switch {
	case err != nil:
		return err
	case len(l.heard) > MaxHeard:
		return ErrTooMuchHeard
	case l.within <= 0 || l.after < 0 || l.after > l.within:
		return fmt.Errorf("no listen waits within %v after %v", l.within, l.after)
	}
	return nil
}

func (m *Machine[S]) restoreCalls(calls value) error {
	if calls.isMissing() {
		return nil
	}
	if !calls.isArray() {
		return about("calls", refuseUnless(false, calls, "a list"))
	}
	for i, call := range calls.elements() {
		err := m.restoreCall(call.object())
		if err != nil {
			return fmt.Errorf("pending call %d: %w", i+1, err)
		}
	}
	return nil
}

func (m *Machine[S]) restoreCall(stored map[string]value) error {
	var sought Call[S]
	var text string
	state, errState := m.stateNamed(stored["state"], "state")
	err := errors.Join(errState,
		decodeField("in", stored["in"], &sought.In),
		decodeField("callee", stored["callee"], &sought.Callee),
		decodeField("under", stored["under"], &sought.Under),
		decodeField("only", stored["only"], &sought.Only),
	)
	if err != nil {
		return err
	}
	call := m.findCall(sought)
	switch {
	case call == nil:
		where := strings.TrimSuffix(sought.In+", under "+sought.Under, ", under ")
		return fmt.Errorf("the call of %s in %s no longer exists", sought.Callee, where)
	case !strings.HasPrefix(call.In, "(") && call.In != state.Name:
		return fmt.Errorf("a call in %s cannot have been made in state %s", call.In, state.Name)
	case call.ReadsText:
		err := decodeField("the text that is read after the call of "+call.Callee, stored["text"], &text)
		if err != nil {
			return err
		}
	}
	return m.push(call, state, text)
}

// findCall returns the call that was stored as sought, or nil. The only call of a state from
// another stays the same call whatever becomes of the cases around it.
func (m *Machine[S]) findCall(sought Call[S]) *Call[S] {
	currentName := func(name string) string {
		if state := m.script.State(name); state != nil {
			return state.Name
		}
		return name
	}
	in, callee, plan := currentName(sought.In), currentName(sought.Callee), m.script.Plan()
	unspaced := func(text string) string { return strings.ReplaceAll(text, " ", "") }
	for _, spell := range []func(string) string{unspaced, plan.withCurrentNames} {
		var found []*Call[S]
		for i := range plan.Calls {
			if call := &plan.Calls[i]; call.In == in && call.Callee == callee && (call.Only && sought.Only || spell(call.Under) == spell(sought.Under)) {
				found = append(found, call)
			}
		}
		if len(found) == 1 {
			return found[0]
		}
	}
	return nil
}

// withCurrentNames returns source without its spaces, and with today's name for each earlier one of
// a variable. What stands in double quotes or backquotes is no name.
func (p *Plan[S]) withCurrentNames(source string) string {
	var out strings.Builder
	for source != "" {
		token, err := strconv.QuotedPrefix(source)
		if err != nil {
			rest := strings.TrimLeftFunc(source, func(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) })
			token = source[:max(1, len(source)-len(rest))]
		}
		source = source[len(token):]
		if i := slices.IndexFunc(p.Variables, func(v Variable[S]) bool { return slices.Contains(v.Was, token) }); i >= 0 {
			token = p.Variables[i].Name
		}
		out.WriteString(token)
	}
	return strings.ReplaceAll(out.String(), " ", "")
}
