package flow

import (
	"context"
	"time"
)

// Run drives the flow, new or restored, with real timers. It returns nil at the
// end, the error of a step, or ctx.Err(). A closed in is silence, or
// [ErrInputClosed] in a listen with no time limit.
func (m *Machine[S]) Run(ctx context.Context, in <-chan string, say func(string)) error {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for !m.Done() {
		if err := ctx.Err(); err != nil {
			return err
		}
		var said []string
		var err error
		now := time.Now()
		deadline, timed := m.Deadline()
		switch {
		case m.status == unstarted:
			said, err = m.Start(now)
		case timed && !now.Before(deadline):
			said, err = m.Tick(now)
		case !timed && in == nil:
			err = m.errorf("%w", ErrInputClosed)
		default:
			var due <-chan time.Time
			if timed {
				timer.Reset(deadline.Sub(now))
				due = timer.C
			}
			select {
			case <-ctx.Done():
			case <-due:
			case text, open := <-in:
				if open {
					said, err = m.Hear(time.Now(), text)
				} else {
					in = nil
				}
			}
		}
		if err != nil {
			return err
		}
		for _, line := range said {
			say(line)
		}
	}
	return nil
}
