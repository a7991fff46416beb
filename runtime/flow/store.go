package flow

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"
)

// storedVersion numbers the stored form. Every later release must still read
// each earlier version.
const storedVersion = 1

var statusNames = [...]string{unstarted: "new", waiting: "waiting", ended: "done"}

type storedFlow struct {
	Version   int                        `json:"version"`
	Flow      string                     `json:"flow"`
	Status    string                     `json:"status"`
	State     string                     `json:"state"`
	Variables map[string]json.RawMessage `json:"variables"`
	Heard     json.RawMessage            `json:"heard,omitempty"`
	Clock     *storedClock               `json:"clock,omitempty"`
}

// storedClock has only Entered for an untimed listen.
type storedClock struct {
	Entered  json.RawMessage `json:"entered"`
	After    json.RawMessage `json:"after,omitempty"`
	Within   json.RawMessage `json:"within,omitempty"`
	Untested *bool           `json:"untested,omitempty"`
}

// Marshal returns the stored form of the flow.
func (m *Machine[S]) Marshal() ([]byte, error) {
	stored := storedFlow{
		Version:   storedVersion,
		Flow:      m.script.Name(),
		Status:    statusNames[m.status],
		State:     m.State(),
		Variables: map[string]json.RawMessage{},
	}
	if m.status != unstarted {
		for _, v := range m.script.Variables(&m.script) {
			stored.Variables[v.Name] = v.Value.encode()
		}
	}
	if l := &m.listen; m.status == waiting {
		stored.Heard = Text(&l.heard).encode()
		stored.Clock = &storedClock{Entered: Time(&l.entered).encode()}
		if l.timed() {
			stored.Clock.After = Duration(&l.after).encode()
			stored.Clock.Within = Duration(&l.within).encode()
			stored.Clock.Untested = &l.untested
		}
	}
	return json.Marshal(stored)
}

// Unmarshal replaces all but the flow's parameters with a stored flow. After an
// error the flow is as it was.
func (m *Machine[S]) Unmarshal(data []byte) error {
	restored := New(m.script)
	if err := restored.restore(data); err != nil {
		return fmt.Errorf("cannot restore flow %s: %w", m.script.Name(), err)
	}
	*m = restored
	return nil
}

func (m *Machine[S]) restore(data []byte) error {
	stored, err := parseStored(data)
	if err != nil {
		return err
	}
	if stored.Flow != m.script.Name() {
		return fmt.Errorf("the stored flow is %q", stored.Flow)
	}
	index := slices.Index(statusNames[:], stored.Status)
	if index < 0 {
		return fmt.Errorf("unknown status %q", stored.Status)
	}
	state := m.script.State(stored.State)
	m.status, m.state = status(index), state.Name
	switch {
	case state.Name == "":
		return fmt.Errorf("state %q no longer exists", stored.State)
	case m.status == waiting && state.Cases == nil:
		return fmt.Errorf("state %q no longer waits: it has no listen", stored.State)
	case stored.Variables == nil:
		return errors.New("the variables are missing")
	case m.status == unstarted:
		return nil
	}
	if err := m.restoreVariables(stored.Variables); err != nil || m.status == ended {
		return err
	}
	return m.restoreListening(state, stored)
}

func parseStored(data []byte) (*storedFlow, error) {
	// encoding/json would silently replace the damaged bytes.
	if !utf8.Valid(data) {
		return nil, errors.New("the stored form is not UTF-8")
	}
	// The version comes first, since another one may give the rest other shapes.
	var header struct{ Version json.RawMessage }
	if err := json.Unmarshal(data, &header); err != nil {
		return nil, fmt.Errorf("the stored form is not a JSON object: %w", err)
	}
	switch version := string(header.Version); version {
	case "":
		return nil, errors.New("the version is missing")
	case fmt.Sprint(storedVersion):
	default:
		return nil, fmt.Errorf("unknown version %s: this program reads version %d", version, storedVersion)
	}
	stored := new(storedFlow)
	return stored, json.Unmarshal(data, stored)
}

// restoreVariables gives a variable that was not stored its initial value.
// Initial values may call Go, so it computes only those it needs.
func (m *Machine[S]) restoreVariables(stored map[string]json.RawMessage) error {
	variables := m.script.Variables(&m.script)
	needed := map[string]bool{}
	for _, v := range slices.Backward(variables) {
		if stored[v.Name] == nil || needed[v.Name] {
			needed[v.Name] = true
			for _, name := range v.Uses {
				needed[name] = true
			}
		}
	}
	for _, v := range variables {
		if needed[v.Name] {
			if err := v.Initialize(); err != nil {
				return err
			}
		}
	}
	for _, v := range variables {
		if data := stored[v.Name]; data != nil {
			if err := decodeField("variable "+v.Name, data, v.Value); err != nil {
				return err
			}
		}
	}
	return nil
}

// restoreListening keeps the stored times even if the rules now give others,
// because the caller may have set a timer by them.
func (m *Machine[S]) restoreListening(state State[S], stored *storedFlow) error {
	clock := stored.Clock
	if clock == nil {
		return errors.New("the clock is missing")
	}
	var entered time.Time
	var heard string
	if err := errors.Join(
		decodeField("clock.entered", clock.Entered, Time(&entered)),
		decodeField("heard", stored.Heard, Text(&heard)),
	); err != nil {
		return err
	}
	if len(heard) > MaxHeard {
		return ErrTooMuchHeard
	}
	m.listen = state.listenFrom(entered)
	wasTimed := clock.Within != nil || clock.After != nil || clock.Untested != nil || heard != ""
	if !wasTimed || !m.listen.timed() {
		return nil
	}
	l := &m.listen
	if err := errors.Join(
		decodeField("clock.after", clock.After, Duration(&l.after)),
		decodeField("clock.within", clock.Within, Duration(&l.within)),
	); err != nil {
		return err
	}
	switch {
	case clock.Untested == nil:
		return errors.New("clock.untested is missing")
	case l.within <= 0 || l.after < 0 || l.after > l.within:
		return fmt.Errorf("no listen waits within %v after %v", l.within, l.after)
	}
	l.heard, l.untested = heard, *clock.Untested && heard != ""
	return nil
}

func decodeField(name string, data json.RawMessage, into Value) error {
	if data == nil || string(data) == "null" {
		return fmt.Errorf("%s is missing", name)
	}
	if !into.decode(data) {
		return fmt.Errorf("%s holds %.100s, which is not %s", name, data, into.kind())
	}
	return nil
}
