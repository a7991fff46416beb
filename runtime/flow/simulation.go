package flow

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// A Flow is the part of a generated flow that a Simulation drives.
type Flow interface {
	Start(now time.Time) ([]string, error)
	Hear(now time.Time, text string) ([]string, error)
	Tick(now time.Time) ([]string, error)
	Deadline() (time.Time, bool)
	State() string
	Done() bool
}

// maxTicks bounds one Wait, so that a long wait on a short clock fails instead of hanging.
const maxTicks = 1_000_000

// A Simulation drives a flow on a simulated clock, which only Wait advances. The `start`, `hear`
// and `wait` statements of test blocks run on one.
type Simulation struct {
	Flow
	now  time.Time
	said []string
}

// Begin starts f, in place of any earlier flow.
func (s *Simulation) Begin(f Flow) (err error) {
	s.Flow, s.now = f, time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
	s.said, err = f.Start(s.now)
	return err
}

// Deliver has the flow hear text at the present time.
func (s *Simulation) Deliver(text string) (err error) {
	s.said, err = s.Hear(s.now, text)
	return err
}

// Wait lets d pass, acting on each deadline at its own time.
func (s *Simulation) Wait(d time.Duration) error {
	if d < 0 {
		return fmt.Errorf("cannot wait %v: time does not run backwards", d)
	}
	s.said, s.now = nil, s.now.Add(d)
	for range maxTicks {
		deadline, ok := s.Deadline()
		if !ok || deadline.After(s.now) {
			return nil
		}
		said, err := s.Tick(deadline)
		if err != nil {
			return err
		}
		s.said = append(s.said, said...)
	}
	return errors.New("the flow timed out a million times in one wait")
}

// Started converts the Flow field of a Simulation back to the generated type F, so that a test can
// read the flow's variables.
func Started[F Flow](f Flow) F { return f.(F) }

// Said returns the lines of the last Begin, Deliver or Wait, joined by newlines.
func (s *Simulation) Said() string { return strings.Join(s.said, "\n") }
