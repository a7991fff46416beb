package flow

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rulegen/rulegen/runtime/record"
)

// A Call describes one `call` statement. A stored flow holds the description of each pending call,
// and restoring uses it to find the statement again, even after the rules were edited. For
//
//	state main { if refund { say "refunded" } else { call confirm  say "charged" } }
//
// In is "main", Callee is "confirm", Under is "else", Context is {"unless refund"}, and Then is a
// hash of `say "charged"`.
type Call[S any] struct {
	In     string // the state that the statement is written in, or "(anytime)" or "(on error)"
	Callee string
	// Under lists the headings of the blocks around the statement, outermost first. If several calls
	// of Callee have the same headings, it ends in a number, as in "(call 1 of 2)".
	Under string
	// Context lists what else tells the statement from other calls: "unless" and each condition that
	// must fail for it to be reached, and "after" and each statement that leads up to it. If
	// several calls of Callee have the same statements before and after them, "alike" counts them.
	// "only" says that In has no other call of Callee.
	Context []string
	// Then is a hash of the source of everything that runs after the call, up to the end of the state.
	Then string

	// Resume runs what follows the call, and ReadsText says whether that code needs [Step.Text].
	Resume    Action[S]
	ReadsText bool
}

// A frame is a pending call on the call stack. Frames never change, so copies of a machine share them.
type frame[S any] struct {
	call   *Call[S]
	state  *State[S] // the state that the flow was in when it made the call
	text   string    // Step.Text at the call, if the code after the call reads it
	caller *frame[S]
	depth  int
}

func (m *Machine[S]) push(call *Call[S], state *State[S], text string) error {
	pushed := &frame[S]{call: call, state: state, caller: m.calls, depth: 1}
	if m.calls != nil {
		pushed.depth += m.calls.depth
	}
	if pushed.depth > MaxCalls {
		return ErrTooManyCalls
	}
	if call.ReadsText {
		pushed.text = text
	}
	m.calls = pushed
	return nil
}

// appendTo appends the stored form of f's callers, the earliest first, and then of f.
func (f *frame[S]) appendTo(out []byte) []byte {
	if f.caller != nil {
		out = append(f.caller.appendTo(out), ',')
	}
	out = appendText(append(out, '{'), "state", f.state.Name)
	out = appendText(out, "in", f.call.In)
	out = appendText(out, "callee", f.call.Callee)
	out = appendText(out, "under", f.call.Under)
	out = append(appendKey(out, "context"), '[')
	for _, entry := range f.call.Context {
		out = record.AppendString(appendComma(out), entry)
	}
	out = appendText(append(out, ']'), "then", f.call.Then)
	if f.call.ReadsText {
		out = appendBytes(appendKey(out, "text"), f.text)
	}
	return append(out, '}')
}

func (m *Machine[S]) restoreCalls(calls jsonValue) error {
	if calls.isMissing() {
		return nil
	}
	if !calls.isArray() {
		return about("calls", refuseUnless(false, calls, "a list"))
	}
	for i, call := range calls.elements() {
		err := m.restoreCall(call.object())
		if err != nil {
			return fmt.Errorf("pending call %d: %w", i+1, err)
		}
	}
	return nil
}

// A storedCall is the description of a pending call as it was stored.
type storedCall struct {
	in, callee, under string
	context           []string // from version 3
	then              string   // from version 3
	only              bool     // in version 2: no other call had the same in and callee
}

func (m *Machine[S]) restoreCall(members map[string]jsonValue) error {
	var stored storedCall
	state, errState := m.stateNamed(members["state"], "state")
	err := errors.Join(errState,
		decodeField("in", members["in"], &stored.in),
		decodeField("callee", members["callee"], &stored.callee),
		decodeField("under", members["under"], &stored.under),
	)
	if members["only"] != "" {
		err = errors.Join(err, decodeField("only", members["only"], &stored.only))
	} else {
		err = errors.Join(err, decodeField("context", members["context"], &stored.context), decodeField("then", members["then"], &stored.then))
	}
	if err != nil {
		return err
	}
	var text string
	call := m.findCall(stored)
	switch {
	case call == nil:
		where := strings.TrimSuffix(stored.in+", under "+stored.under, ", under ")
		return fmt.Errorf("the call of %s in %s is gone, or too much around it was edited to tell where it goes on", stored.callee, where)
	case !strings.HasPrefix(call.In, "(") && call.In != state.Name:
		return fmt.Errorf("a call in %s cannot have been made in state %s", call.In, state.Name)
	case call.ReadsText:
		err := decodeField("the text that is read after the call of "+call.Callee, members["text"], &text)
		if err != nil {
			return err
		}
	}
	return m.push(call, state, text)
}
