package driver

import (
	"encoding/json"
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
	err := s.converse(c, lines)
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
		fmt.Fprintf(s.Errs, "note: left empty, since -args does not give them: %s\n", listSome(unset))
	}
	return args, nil
}

func (s *Session) say(line string) {
	if s.JSON {
		s.PrintJSON(map[string]string{"say": line})
	} else {
		fmt.Fprintln(s.Out, line)
	}
	s.Out.Flush()
}

// ExplainFlow has each step of a flow followed by its state and its variables, whose written names these are.
func (s *Session) ExplainFlow(variables ...string) {
	s.flowVariables = append([]string{}, variables...)
}

func (s *Session) explainStep(c conversation) {
	fields := reflect.ValueOf(c).MethodByName("Variables").Call(nil)[0]
	line, variables := "  state "+c.State(), map[string]json.RawMessage{}
	if c.Done() {
		line += ", done"
	}
	for i, name := range s.flowVariables {
		text := s.names.Brief(fields.Field(i).Interface())
		line += fmt.Sprintf("; %s = %s", name, text)
		encoded, err := s.encode(fields.Field(i), 0)
		if err != nil {
			encoded, _ = json.Marshal(text) // cannot fail for a string
		}
		variables[name] = encoded
	}
	if s.JSON {
		s.PrintJSON(map[string]any{"state": c.State(), "done": c.Done(), "variables": variables})
	} else {
		fmt.Fprintln(s.Out, line)
	}
	s.Out.Flush()
}

// converse drives a flow. The lines of a file or pipe come all at once and would be
// heard as one answer, so for those it skips the clock past the least time of a listen
// after each line. After the last line it skips the silences.
func (s *Session) converse(c conversation, lines <-chan string) error {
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
		if err == nil && s.flowVariables != nil {
			s.explainStep(c)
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
				if next, ok := c.Deadline(); ok && !s.Terminal && err == nil && said == nil && c.State() == state && next.Before(deadline) {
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
