package runner

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/ir"
)

// maxSilences is how many timeouts a flow may have after its input has ended, so that a flow that
// asks again for ever still stops.
const maxSilences = 20

// Converse starts a flow with args, a JSON object, gives it each line of input, and yields each turn.
// It stops after a turn that is done or has an error. With explain, turns include the flow's variables.
//
// Timeouts are real while a person types. The lines of a file or pipe all arrive at once, and a `listen`
// with a minimum time would hear them as one answer. So for such input the flow's clock skips past
// that minimum after each line. After the last line, the clock skips to each timeout.
func (e *Exchange) Converse(ctx context.Context, args string, input Facts, explain bool) iter.Seq2[driver.Turn, error] {
	return func(yield func(driver.Turn, error) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		c := &conversation{exchange: e, explain: explain, typed: input.Typed, lines: readLines(ctx, input)}
		turn, err := c.play(ctx, driver.Start, args)
		for yield(turn, err) && err == nil && turn.Error == "" && !turn.Done {
			turn, err = c.next(ctx, turn)
		}
	}
}

// A conversation is the state of one call of [Exchange.Converse].
type conversation struct {
	exchange       *Exchange
	explain, typed bool
	lines          <-chan inputLine
	silences       int // the timeouts since the input ended
}

// An inputLine is a line for the flow to hear, or the error that ended the input.
type inputLine struct {
	text string
	err  error
}

// readLines reads input in a goroutine, so that a timeout can interrupt the wait for a line.
func readLines(ctx context.Context, input Facts) <-chan inputLine {
	lines := make(chan inputLine)
	go func() {
		defer close(lines)
		for text, problem := range driver.Lines(input.Text()) {
			line := inputLine{text: text}
			if problem != nil {
				line.err = input.Place(problem)
			}
			select {
			case lines <- line:
			case <-ctx.Done():
				return
			}
		}
	}()
	return lines
}

func (c *conversation) play(ctx context.Context, action driver.Action, text string) (driver.Turn, error) {
	return c.exchange.Play(ctx, driver.Move{Do: action, Text: text}, c.explain)
}

// next waits for a line or for the deadline of the last turn, and returns the turn that follows.
func (c *conversation) next(ctx context.Context, last driver.Turn) (driver.Turn, error) {
	var due <-chan time.Time
	if last.Timed {
		due = time.After(time.Duration(last.Wait * float64(time.Second)))
	}
	select {
	case <-ctx.Done():
		return driver.Turn{}, ctx.Err()
	case <-due:
	case line, open := <-c.lines:
		switch {
		case line.err != nil:
			return driver.Turn{}, line.err
		case open:
			turn, err := c.play(ctx, driver.Hear, line.text)
			if c.typed || line.text == "" || !c.holdsBack(last, turn) {
				return turn, err
			}
		case !last.Timed || c.silences == maxSilences:
			return driver.Turn{}, errors.New("the input ended while the flow was listening in state " + last.State)
		default:
			c.silences++
		}
	}
	return c.play(ctx, driver.Skip, "")
}

// holdsBack reports whether the flow only collected the line that it heard between the turns last
// and turn, because the minimum time of its listen is not over. Such a line moves the deadline from
// the listen's maximum to its minimum, and the two may be equal.
func (c *conversation) holdsBack(last, turn driver.Turn) bool {
	listen := c.exchange.decl.(*ir.Flow).ListenOf(last.State)
	minimum := last.Deadline.Add(listen.After - listen.Within)
	return listen.After > 0 && turn.State == last.State && turn.Error == "" && turn.Deadline.Equal(minimum)
}
