package flow

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

const (
	// MaxGotos bounds one step, so that states that loop without listening fail
	// instead of hanging.
	MaxGotos = 10_000
	// MaxHeard bounds the bytes that one listen holds.
	MaxHeard = 1 << 20

	firstState = "main"
)

// Errors of the machine itself, for [errors.Is].
var (
	ErrNotStarted   = errors.New("it has not started")
	ErrStarted      = errors.New("it has already started")
	ErrEnded        = errors.New("it has ended")
	ErrTooManyGotos = errors.New("over 10,000 gotos in one step")
	ErrTooMuchHeard = errors.New("heard over 1 MiB in one listen")
	ErrInputClosed  = errors.New("the input is closed, and this listen has no time limit")
)

type status uint8

const (
	unstarted status = iota
	waiting
	ended
)

// A Machine is one conversation. It has no goroutine and reads no clock, and
// is not safe for concurrent use.
type Machine[S Script[S]] struct {
	script S
	state  string
	listen listening
	status status
}

// listening is the progress of the listen that a machine waits in.
type listening struct {
	entered       time.Time
	after, within time.Duration
	heard         string
	// joined holds heard with room to grow. It is only ever appended to, so a
	// failed step or a copy of the machine can at most leave it too long.
	joined   *strings.Builder
	rejected int32 // see Step.rejected
	untested bool  // the cases have not yet seen all of heard
}

// join adds text to what was heard, in amortized time proportional to text.
func (l *listening) join(text string) {
	if l.heard == "" {
		l.heard = text
		return
	}
	if l.joined == nil || l.joined.Len() != len(l.heard) {
		l.joined = new(strings.Builder)
		l.joined.Grow(len(l.heard) + len(text))
		l.joined.WriteString(l.heard)
	}
	l.joined.WriteString(text)
	l.heard = l.joined.String()
}

func (l *listening) timed() bool         { return l.within > 0 }
func (l *listening) earliest() time.Time { return l.entered.Add(l.after) }
func (l *listening) latest() time.Time   { return l.entered.Add(l.within) }

// New returns a machine that has not started.
func New[S Script[S]](script S) Machine[S] { return Machine[S]{script: script} }

// State returns the name of the state that the flow starts, waits or ended in.
func (m *Machine[S]) State() string {
	if m.status == unstarted {
		return firstState
	}
	return m.state
}

// Done reports whether the flow has ended.
func (m *Machine[S]) Done() bool { return m.status == ended }

// Deadline returns when Tick next has something to do, if ever.
func (m *Machine[S]) Deadline() (time.Time, bool) {
	switch {
	case !m.listen.timed():
		return time.Time{}, false
	case m.listen.untested:
		return m.listen.earliest(), true
	}
	return m.listen.latest(), true
}

// Start gives the variables their initial values and runs to the first listen
// or the end.
func (m *Machine[S]) Start(now time.Time) ([]string, error) {
	if m.status != unstarted {
		return nil, m.errorf("cannot start: %w", ErrStarted)
	}
	t := &trial[S]{Machine: *m}
	for _, v := range t.script.Variables(&t.script) {
		if err := v.Initialize(); err != nil {
			return nil, err
		}
	}
	return m.adopt(t, t.follow(Goto(firstState), now))
}

// Hear delivers text. Once a timed listen has run out it acts as Tick, so that
// the text cannot answer a question not yet asked.
func (m *Machine[S]) Hear(now time.Time, text string) ([]string, error) {
	switch {
	case m.status == unstarted:
		return nil, m.errorf("cannot hear: %w", ErrNotStarted)
	case m.status == ended:
		return nil, m.errorf("cannot hear: %w", ErrEnded)
	case m.listen.timed() && !now.Before(m.listen.latest()):
		return m.Tick(now)
	case len(text) > MaxHeard-len(m.listen.heard):
		return nil, m.errorf("%w", ErrTooMuchHeard)
	}
	if !m.listen.timed() {
		t := &trial[S]{Machine: *m, step: Step{Heard: text}}
		return m.adopt(t, t.answer(now))
	}
	listen := m.listen
	listen.join(text)
	listen.untested = listen.heard != ""
	// With no least time, a clock that is a little behind must not delay the answer.
	if early := listen.after > 0 && now.Before(listen.earliest()); early || !listen.untested {
		m.listen = listen
		return nil, nil
	}
	t := &trial[S]{Machine: *m}
	t.listen = listen
	return m.adopt(t, t.review(now))
}

// Tick acts on the deadline if it has come, and otherwise does nothing.
func (m *Machine[S]) Tick(now time.Time) ([]string, error) {
	if m.status == unstarted {
		return nil, m.errorf("cannot tick: %w", ErrNotStarted)
	}
	if deadline, ok := m.Deadline(); !ok || now.Before(deadline) {
		return nil, nil
	}
	t := &trial[S]{Machine: *m}
	return m.adopt(t, t.review(now))
}

// adopt makes the outcome of a trial the machine's own, unless it failed.
func (m *Machine[S]) adopt(t *trial[S], err error) ([]string, error) {
	if err != nil {
		return nil, err
	}
	*m = t.Machine
	return t.step.said, nil
}

// errorf returns an error that names the flow and its current state.
func (m *Machine[S]) errorf(format string, args ...any) error {
	state := m.script.State(m.State())
	return fmt.Errorf("%s: flow %s, state %s: %w", state.Position, m.script.Name(), state.Name, fmt.Errorf(format, args...))
}

// A trial is a step in progress. It works on a copy of the machine, so that an
// error or a panic leaves the original as it was.
type trial[S Script[S]] struct {
	Machine[S]
	step Step
}

// answer tests one input of an untimed listen.
func (t *trial[S]) answer(now time.Time) error {
	state := t.script.State(t.state)
	next, err := state.Cases(&t.script, &t.step)
	if err == nil && next == Listen && state.Otherwise != nil {
		next, err = state.Otherwise(&t.script, &t.step)
	}
	if err != nil {
		return err
	}
	return t.follow(next, now)
}

// review does what is due in a timed listen. A tick that comes late still
// tests the cases before it gives up.
func (t *trial[S]) review(now time.Time) error {
	state, listen := t.script.State(t.state), &t.listen
	t.step.Heard, t.step.rejected = listen.heard, int(listen.rejected)
	next, err := Listen, error(nil)
	if listen.untested {
		next, err = state.Cases(&t.script, &t.step)
		listen.untested, listen.rejected = false, int32(len(listen.heard))
	}
	if err == nil && next == Listen && !now.Before(listen.latest()) {
		giveUp := state.Silence
		if listen.heard != "" && state.Otherwise != nil {
			giveUp = state.Otherwise
		}
		next, err = giveUp(&t.script, &t.step)
	}
	if err != nil {
		return err
	}
	return t.follow(next, now)
}

// follow enters states until one listens or the flow ends.
func (t *trial[S]) follow(next Next, now time.Time) (err error) {
	gotos := 0
	if t.status == unstarted {
		gotos-- // entering the first state is not a goto
	}
	for next != Listen {
		if next == End {
			t.status, t.listen = ended, listening{}
			return nil
		}
		if gotos++; gotos > MaxGotos {
			return t.errorf("%w", ErrTooManyGotos)
		}
		state := t.script.State(string(next))
		t.status, t.state = waiting, state.Name
		if next, err = state.Enter(&t.script, &t.step); err != nil {
			return err
		}
		if next == Listen {
			t.listen = state.listenFrom(now)
		}
	}
	return nil
}

func (s *State[S]) listenFrom(now time.Time) listening {
	return listening{entered: now, after: s.After, within: s.Within}
}
