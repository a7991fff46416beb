package flow

import (
	"errors"
	"fmt"
	"time"
)

const (
	// MaxGotos bounds one step, so that states that loop without listening fail
	// instead of hanging.
	MaxGotos = 10_000
	// MaxCalls bounds the calls that are pending.
	MaxCalls = 100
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
	state  *State[S] // nil until it starts
	calls  *frame[S] // the latest pending one
	listen listening
	status status
	// holdsReferences repeats that of the plan, since asking for it would slow every step.
	holdsReferences bool
}

// listening is the progress of the listen that a machine waits in.
type listening struct {
	entered       time.Time
	after, within time.Duration
	heard         string
	transcript    *transcript // holds heard with room to grow, or is nil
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

// ownPieces returns the pieces, unless they have gone on without this listen.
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
	// The initial values are what `on error` goes back to.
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
		t := m.begin(now)
		next, failure := t.answer(text)
		return m.finish(t, next, failure)
	}
	listen := m.listen
	listen.join(text)
	listen.untested = listen.heard != ""
	// With no least time, a clock that is a little behind must not delay the answer.
	if early := listen.after > 0 && now.Before(listen.earliest()); early || !listen.untested {
		m.listen = listen
		return nil, nil
	}
	t := m.begin(now)
	t.listen = listen
	next, failure := t.advanceTimed()
	return m.finish(t, next, failure)
}

// Tick acts on the deadline if it has come, and otherwise does nothing.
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
