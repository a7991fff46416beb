package flow

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"
)

var errService = errors.New("service is down")

// desk is a script written as the generator would write it.
type desk struct {
	after time.Duration // the parameters
	loops int
	calls *int

	vars struct {
		Tries int
		Last  string
	}
}

var deskPlan = Plan[desk]{Name: "Desk", Variables: []Variable[desk]{
	{Name: "tries", Initialize: func(d *desk, _ *Step) (Next, error) {
		*d.calls++
		d.vars.Tries = 0
		return End, nil
	}},
	{Name: "last", Uses: []string{"tries"}, Initialize: func(d *desk, _ *Step) (Next, error) {
		d.vars.Last = "none" + strings.Repeat("!", d.vars.Tries)
		return End, nil
	}},
}}

func (desk) Plan() *Plan[desk]     { return &deskPlan }
func (desk) Variables(d *desk) any { return &d.vars }

func saying(line string, next Next) Action[desk] {
	return func(_ *desk, s *Step) (Next, error) { s.Say(line); return next, nil }
}

func (d desk) State(name string) *State[desk] {
	state := &State[desk]{Name: name}
	switch name {
	case "main":
		state.Enter = saying("hello", Listen)
		state.After, state.Within = d.after, 10*time.Second
		state.Cases = (*desk).cases
		state.Otherwise = func(d *desk, s *Step) (Next, error) {
			d.vars.Last = s.Text
			s.Say("what is " + s.Text)
			return Goto("main"), nil
		}
		state.Silence = func(d *desk, s *Step) (Next, error) {
			d.vars.Tries++
			if d.vars.Tries < 2 {
				return Goto("main"), nil
			}
			return Goto("bye"), nil
		}
	case "menu":
		state.Enter, state.Cases = saying("choose", Listen), (*desk).cases
	case "loop":
		state.Enter = func(d *desk, _ *Step) (Next, error) {
			d.vars.Tries++
			if d.vars.Tries < d.loops {
				return Goto("loop"), nil
			}
			return End, nil
		}
	case "bye":
		state.Enter = saying("bye", End)
	default:
		return nil
	}
	return state
}

func (d *desk) cases(s *Step) (Next, error) {
	switch {
	case s.Contains("fail"):
		d.vars.Tries, d.vars.Last = 99, s.Text
		s.Say("never said")
		return End, errService
	case s.Contains("panic"):
		d.vars.Tries = 99
		panic("in Go code")
	case s.Contains("menu"):
		return Goto("menu"), nil
	case s.Contains("loop"):
		return Goto("loop"), nil
	case s.Contains("再见"):
		return Goto("bye"), nil
	}
	return NoCase, nil
}

func newDesk() *Machine[desk] {
	m := New(desk{after: 2 * time.Second, calls: new(int)})
	return &m
}

func startedDesk(t *testing.T) *Machine[desk] {
	m := newDesk()
	says(m.Start(at(0)))(t, "hello")
	return m
}

func at(seconds int) time.Time { return time.Unix(1_700_000_000+int64(seconds), 0).UTC() }

func says(said []string, err error) func(*testing.T, ...string) {
	return func(t *testing.T, want ...string) {
		t.Helper()
		if err != nil || !slices.Equal(said, want) {
			t.Fatalf("said %q, %v; want %q", said, err, want)
		}
	}
}

func fails(said []string, err error) func(*testing.T, error) {
	return func(t *testing.T, want error) {
		t.Helper()
		if said != nil || !errors.Is(err, want) {
			t.Fatalf("said %q, %v; want error %v", said, err, want)
		}
	}
}

func stored(t *testing.T, m *Machine[desk]) string {
	t.Helper()
	data, err := m.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
