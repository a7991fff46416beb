package driver

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"
)

// conversation is the API of a generated flow.
type conversation interface {
	Start(now time.Time) ([]string, error)
	Hear(now time.Time, text string) ([]string, error)
	Tick(now time.Time) ([]string, error)
	Deadline() (time.Time, bool)
	State() string
	Done() bool
	Run(ctx context.Context, in <-chan string, say func(string)) error
}

// maxSilences ends a flow that would ask for ever after its input has ended.
const maxSilences = 20

// Flow makes a flow from its constructor and args, a JSON object keyed by
// parameter name, and has it hear each line of the input.
func (s *Session) Flow(constructor any, args string) {
	f := reflect.ValueOf(constructor)
	values, problem := s.flowArguments(args, f.Type())
	if problem != nil {
		s.fail(errorAt(0, "-args: %s", problem.Message))
		return
	}
	c := invoke(f, values)[0].Interface().(conversation)

	// The reader runs beside the flow, so it must not flush the output.
	scanner := scanLines(s.in.(flushingReader).in)
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner.Scan() {
			lines <- scanner.Text()
		}
	}()
	var err error
	if s.Terminal {
		err = c.Run(context.Background(), lines, s.say)
	} else {
		err = s.replay(c, lines)
	}
	if err != nil {
		s.fail(errorAt(0, "%v", err))
	}
}

func (s *Session) flowArguments(text string, f reflect.Type) ([]reflect.Value, *LineError) {
	args := make([]reflect.Value, len(s.params))
	seen := false
	for record, problem := range Records(strings.NewReader(text)) {
		if problem == nil && seen {
			problem = errorAt(0, "want one JSON object")
		}
		seen = true
		if problem == nil {
			args, problem = s.argumentsByName(record, f)
		}
		if problem != nil {
			return nil, problem
		}
	}
	for _, path := range slices.Sorted(maps.Values(s.gaps.missing)) {
		if slices.Contains(s.params, path) {
			return nil, errorAt(0, "%s: got null, want a value", path)
		}
	}
	var unset []string
	for i := range args {
		if !args[i].IsValid() {
			args[i] = reflect.Zero(f.In(i))
			unset = append(unset, s.params[i])
		}
	}
	if unset != nil {
		fmt.Fprintf(s.errs, "note: left empty, since -args does not give them: %s\n", listSome(unset))
	}
	return args, nil
}

func (s *Session) say(line string) {
	if s.JSON {
		s.printJSON(map[string]string{"say": line})
	} else {
		fmt.Fprintln(s.out, line)
	}
	s.out.Flush()
}

// replay drives a flow from a file or pipe, whose lines come all at once and
// would be heard as one answer. It skips the clock past the least time of a
// listen after each line, and past the silences after the last.
func (s *Session) replay(c conversation, lines <-chan string) error {
	var skipped time.Duration
	now := func() time.Time { return time.Now().Add(skipped) }
	skipTo := func(t time.Time) ([]string, error) {
		skipped += max(0, t.Sub(now()))
		return c.Tick(now())
	}
	said, err := c.Start(now())
	for silences := 0; ; {
		for _, line := range said {
			s.say(line)
		}
		if err != nil || c.Done() {
			return err
		}
		deadline, timed := c.Deadline()
		var due <-chan time.Time
		if timed {
			due = time.After(deadline.Sub(now()))
		}
		select {
		case <-due:
			said, err = skipTo(deadline)
		case line, open := <-lines:
			switch {
			case open:
				state := c.State()
				said, err = c.Hear(now(), line)
				// Only a line that waits for the least time brings the deadline forward.
				if next, ok := c.Deadline(); ok && said == nil && c.State() == state && next.Before(deadline) {
					said, err = skipTo(next)
				}
			case !timed || silences == maxSilences:
				return errors.New("the input ended while the flow was listening in state " + c.State())
			default:
				silences++
				said, err = skipTo(deadline)
			}
		}
	}
}
