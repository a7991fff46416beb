package driver

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/rulegen/rulegen/runtime/flow"
	"github.com/rulegen/rulegen/runtime/invoke"
	"github.com/rulegen/rulegen/runtime/record"
	"github.com/rulegen/rulegen/runtime/trace"
)

// A Move asks for one step of a chat, which is one running instance of a flow.
type Move struct {
	Chat string `json:"chat"` // identifies the chat, since several can run at once
	Do   Action `json:"do"`
	Text string `json:"text"` // for Hear, what is heard; for Start, the flow's arguments as a JSON object
}

// An Action is the kind of a [Move].
type Action string

// The actions.
const (
	Start Action = "start" // create the flow and start it
	Hear  Action = "hear"  // give the flow a line of input
	Tick  Action = "tick"  // let the flow notice that time has passed
	Skip  Action = "skip"  // move the chat's clock forward to the flow's deadline, and then tick
)

// A Turn is the outcome of a [Move].
type Turn struct {
	Said     []string  `json:"said"`
	State    string    `json:"state"` // "" if the flow did not start, or its chat is unknown
	Done     bool      `json:"done"`
	Timed    bool      `json:"timed"`             // the flow has a deadline
	Deadline time.Time `json:"deadline,omitzero"` // by the chat's clock
	Wait     float64   `json:"wait"`              // the seconds until Deadline
	Error    string    `json:"error"`

	// With [Request.Explain], the flow's variables as text and as JSON.
	Variables []trace.Operand            `json:"variables"`
	Values    map[string]json.RawMessage `json:"values,omitempty"`

	BadArguments bool `json:"badArguments,omitempty"` // Error is about the arguments of Start
}

// A chat is a running flow with a clock of its own.
type chat struct {
	flow.Flow
	skipped time.Duration // how far the chat's clock is ahead of the real one
}

func (c *chat) now() time.Time { return time.Now().Add(c.skipped) }

// ServeFlow answers each [Request.Move] with a [Turn]. constructor is the generated function that creates the flow.
// used names the parameters that the flow could read, and variables names the flow's variables, in written order.
func (s *Session) ServeFlow(constructor any, used []string, variables ...string) {
	server := &flowServer{s, reflect.ValueOf(constructor), used, variables, map[string]*chat{}}
	s.takes(server.constructor.Type().In)
	s.serve(func() *LineError {
		var turn Turn
		if failure := guard(func() { turn = server.play(*s.request.Move) }); failure != nil {
			turn = Turn{Error: failure.Error()}
		}
		s.send(Reply{Details: Details{Turn: &turn}})
		return nil
	})
}

// A flowServer holds the running chats of one flow.
type flowServer struct {
	*Session
	constructor reflect.Value
	used        []string
	variables   []string
	chats       map[string]*chat // by [Move.Chat]
}

// play takes one step of a chat.
func (s *flowServer) play(move Move) (turn Turn) {
	if move.Do == Start {
		return s.start(move)
	}
	c := s.chats[move.Chat]
	if c == nil {
		return Turn{Error: "this chat is over, since the rules changed or the run was stopped"}
	}
	if deadline, timed := c.Deadline(); timed && move.Do == Skip {
		c.skipped += max(0, deadline.Sub(c.now()))
	}
	var err error
	if move.Do == Hear {
		turn.Said, err = c.Hear(c.now(), move.Text)
	} else {
		turn.Said, err = c.Tick(c.now())
	}
	if err != nil {
		turn.Error = err.Error()
	}
	s.describe(c, &turn)
	return turn
}

func (s *flowServer) start(move Move) (turn Turn) {
	args, problem := s.flowArguments(move.Text)
	if problem != nil {
		return Turn{Error: problem.Message, BadArguments: true}
	}
	c := &chat{Flow: s.constructor.Call(args)[0].Interface().(flow.Flow)}
	s.chats[move.Chat] = c
	var err error
	turn.Said, err = c.Start(c.now())
	if err != nil {
		turn.Error = err.Error()
		return turn
	}
	s.describe(c, &turn)
	return turn
}

// flowArguments decodes text, a JSON object keyed by parameter name, into the arguments of the
// flow's constructor. A running flow does not notice missing values, so it is an error to leave out
// one that the flow could read, unless its type can represent absence, as a pointer can.
func (s *flowServer) flowArguments(text string) ([]reflect.Value, *LineError) {
	in, _ := s.reader.ReadByName(record.JSON("{}"), s.options()) // cannot fail
	seen := false
	for n, problem := range Records(strings.NewReader(text)) {
		if problem == nil && seen {
			problem = errorAt(0, "want one JSON object")
		}
		seen = true
		if problem == nil {
			var unread *record.Error
			in, unread = s.reader.ReadByName(n.Raw, s.options())
			problem = n.place(unread)
		}
		if problem != nil {
			return nil, problem
		}
	}
	var args []reflect.Value
	var absent []string
	for i, param := range s.reader.Params {
		used := slices.Contains(s.used, param.Name)
		if !in.Args[i].IsValid() {
			args = append(args, reflect.Zero(param.Type))
			if used && !invoke.ZeroIsMissing(param.Type) {
				absent = append(absent, param.Name)
			}
			continue
		}
		args = append(args, in.Args[i].Elem())
		if !used {
			continue
		}
		err := in.Missing.Check(args[i])
		if err != nil && record.IsScalar(param.Type) {
			return nil, errorAt(0, "%s needs a value", param.Name)
		} else if err != nil {
			return nil, errorAt(0, "%v", err)
		}
	}
	if absent != nil {
		return nil, errorAt(0, "the flow needs a value for %s", strings.Join(absent, ", "))
	}
	return args, nil
}

// describe sets turn's state name, Done and deadline from the running flow c. If the request has
// Explain, it adds the flow's variables too.
func (s *flowServer) describe(c *chat, turn *Turn) {
	turn.State, turn.Done = c.State(), c.Done()
	if deadline, timed := c.Deadline(); timed {
		turn.Timed, turn.Deadline, turn.Wait = true, deadline, max(0, deadline.Sub(c.now())).Seconds()
	}
	if !s.request.Explain {
		return
	}
	fields := reflect.ValueOf(c.Flow).MethodByName("Variables").Call(nil)[0]
	turn.Values = map[string]json.RawMessage{}
	for i, name := range s.variables {
		text := s.names.Redacted(fields.Field(i).Interface())
		encoded, exact, err := invoke.AppendJSON(nil, fields.Field(i))
		if err != nil || exact != nil {
			encoded = marshal(text)
		}
		turn.Variables, turn.Values[name] = append(turn.Variables, trace.Operand{Name: name, Text: text}), encoded
	}
}
