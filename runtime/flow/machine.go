package flow

import (
	"errors"
	"fmt"
	"time"
)

const (
	// MaxGotos limits the transitions between states in one step, so that states that loop without
	// listening fail instead of hanging.
	MaxGotos = 10_000
	// MaxCalls limits the depth of the stack of pending calls.
	MaxCalls = 100
	// MaxHeard limits the bytes of input that one listen collects.
	MaxHeard = 1 << 20

	firstState = "main"
)

// Errors of the machine itself, for [errors.Is].
var (
	ErrNotStarted   = errors.New("it has not started")
	ErrStarted      = errors.New("it has already started")
	ErrEnded        = errors.New("it has ended")
	ErrTooManyGotos = errors.New("over 10,000 gotos in one step")
	ErrTooManyCalls = errors.New("over 100 calls are pending")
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
	state  *State[S] // nil until the flow starts
	calls  *frame[S] // the top of the stack of pending calls, or nil
	listen listening
	status status
	// holdsReferences caches Plan.HoldsReferences, since fetching the plan would slow every step.
	holdsReferences bool
}

// listening is the progress of the listen that a machine waits in.
type listening struct {
	entered       time.Time
	after, within time.Duration
	heard         string
	transcript    *transcript // holds heard in a buffer that can grow; nil until a second input comes
	untested      bool        // the cases have not yet seen all of heard
}

// join adds text to what was heard, in amortized time proportional to text.
func (l *listening) join(text string) {
	if l.heard == "" {
		l.heard = text
		return
	}
	if l.ownTranscript() == nil {
		l.transcript = new(transcript)
		l.transcript.joined.Grow(len(l.heard) + len(text))
		l.transcript.joined.WriteString(l.heard)
	}
	l.transcript.joined.WriteString(text)
	l.heard = l.transcript.joined.String()
}

// ownTranscript returns the listen's transcript, or nil if it has none or if the transcript holds
// more than heard. A failed step, or a copy of the machine, can have appended to it.
func (l *listening) ownTranscript() *transcript {
	if l.transcript == nil || l.transcript.joined.Len() != len(l.heard) {
		return nil
	}
	return l.transcript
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
	return m.state.Name
}

// Script returns a copy of the script whose variables share nothing with the flow's.
func (m *Machine[S]) Script() S { return m.begin(time.Time{}).script }

// Done reports whether the flow has ended.
func (m *Machine[S]) Done() bool { return m.status == ended }

// Deadline returns the time at which the caller should next call Tick. It returns false if the flow
// is not waiting in a listen that has a time limit.
func (m *Machine[S]) Deadline() (time.Time, bool) {
	switch {
	case !m.listen.timed():
		return time.Time{}, false
	case m.listen.untested:
		return m.listen.earliest(), true
	}
	return m.listen.latest(), true
}

// Start gives the variables their initial values, and runs the flow until it first listens or ends.
// It returns the lines that the flow said. It fails with [ErrStarted] if the flow has already
// started.
func (m *Machine[S]) Start(now time.Time) ([]string, error) {
	if m.status != unstarted {
		return nil, m.errorf("cannot start: %w", ErrStarted)
	}
	// The variables are initialized in a transaction of their own, so that `on error` rolls a
	// failure in the first state back to the initial values.
	begun := m.begin(now)
	begun.status, begun.state, begun.holdsReferences = waiting, m.script.State(firstState), m.script.Plan().HoldsReferences
	for _, v := range m.script.Plan().Variables {
		_, err := v.Initialize(&begun.script, &begun.step)
		if err != nil {
			return nil, err
		}
	}
	t := begun.begin(now)
	next, failure := t.state.Enter(&t.script, &t.step)
	said, err := begun.finish(t, next, failure)
	if err == nil {
		*m = begun.Machine
	}
	return said, err
}

// Hear delivers text to the current listen. If the listen's time has run out, Hear drops the text
// and acts as Tick, so that the text cannot answer a question that has not been asked yet.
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
		t := m.begin(now)
		next, failure := t.answer(text)
		return m.finish(t, next, failure)
	}
	listen := m.listen
	listen.join(text)
	listen.untested = listen.heard != ""
	// A listen without `after` is never early, even if now is slightly before the time at which the
	// listen began, as it can be when servers' clocks differ.
	if early := listen.after > 0 && now.Before(listen.earliest()); early || !listen.untested {
		m.listen = listen
		return nil, nil
	}
	t := m.begin(now)
	t.listen = listen
	next, failure := t.advanceTimed()
	return m.finish(t, next, failure)
}

// Tick lets the flow act on the time limit of its listen, if now has reached [Machine.Deadline],
// and returns the lines that the flow said. Before the deadline it does nothing.
func (m *Machine[S]) Tick(now time.Time) ([]string, error) {
	if m.status == unstarted {
		return nil, m.errorf("cannot tick: %w", ErrNotStarted)
	}
	if deadline, ok := m.Deadline(); !ok || now.Before(deadline) {
		return nil, nil
	}
	t := m.begin(now)
	next, failure := t.advanceTimed()
	return m.finish(t, next, failure)
}

// errorf returns an error that names the flow and its current state.
func (m *Machine[S]) errorf(format string, args ...any) error {
	plan, state := m.script.Plan(), m.script.State(m.State())
	return fmt.Errorf("%s:%d: flow %s, state %s: %w", plan.File, state.Line, plan.Name, state.Name, fmt.Errorf(format, args...))
}
