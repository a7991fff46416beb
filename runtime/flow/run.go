package flow

import (
	"context"
	"time"
)

// Run drives the flow, new or restored, with real timers: it delivers each text from in, and passes
// each line that the flow says to say. It returns nil when the flow ends, or the error of a step,
// or ctx.Err(). Once in is closed, a listen with a time limit runs out, and one without fails with
// [ErrInputClosed].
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
