package driver

import (
	"fmt"
	"reflect"
	"time"
)

// A Move is one step of a chat.
type Move struct {
	Chat string `json:"chat"` // tells it from others
	Do   string `json:"do"`   // "start", "hear", "tick", or "skip" to move the clock on to the deadline first
	Text string `json:"text"` // what is heard, or the JSON of the arguments to start with
}

// A Turn is what came of a move.
type Turn struct {
	Said      []string  `json:"said"`
	State     string    `json:"state"` // "" if there is no flow to go on with
	Done      bool      `json:"done"`
	Variables []Operand `json:"variables"`
	Timed     bool      `json:"timed"`
	Wait      float64   `json:"wait"` // the seconds until the deadline, if Timed
	Error     string    `json:"error"`
}

type chat struct {
	conversation
	skipped time.Duration
}

func (c *chat) now() time.Time { return time.Now().Add(c.skipped) }

// Chat answers each [Move] with a [Turn]. It comes after [Session.ExplainFlow].
func (s *Session) Chat(constructor any) {
	f, chats := reflect.ValueOf(constructor), map[string]*chat{}
	answerEach(s, func(move Move) (turn Turn) {
		defer func() {
			if cause := recover(); cause != nil {
				turn = Turn{Error: fmt.Sprint("Go code panicked: ", cause)}
			}
		}()
		if move.Do == "start" {
			s.gaps = newGaps(nil)
			args, problem := s.flowArguments(move.Text, f.Type())
			if problem != nil {
				return Turn{Error: problem.Message}
			}
			chats[move.Chat] = &chat{conversation: invoke(f, args)[0].Interface().(conversation)}
		}
		if chats[move.Chat] == nil {
			return Turn{Error: "this chat is over, since the rules changed or the run was stopped"}
		}
		return s.takeTurn(chats[move.Chat], move)
	})
}

func (s *Session) takeTurn(c *chat, move Move) (turn Turn) {
	if deadline, timed := c.Deadline(); timed && move.Do == "skip" {
		c.skipped += max(0, deadline.Sub(c.now()))
	}
	var err error
	switch move.Do {
	case "start":
		turn.Said, err = c.Start(c.now())
	case "hear":
		turn.Said, err = c.Hear(c.now(), move.Text)
	default:
		turn.Said, err = c.Tick(c.now())
	}
	if err != nil {
		turn.Error = err.Error()
		if move.Do == "start" {
			return turn
		}
	}
	turn.State, turn.Done = c.State(), c.Done()
	if deadline, timed := c.Deadline(); timed {
		turn.Timed, turn.Wait = true, max(0, deadline.Sub(c.now())).Seconds()
	}
	fields := reflect.ValueOf(c.conversation).MethodByName("Variables").Call(nil)[0]
	for i, name := range s.flowVariables {
		turn.Variables = append(turn.Variables, Operand{name, s.names.Full(fields.Field(i).Interface())})
	}
	return turn
}
