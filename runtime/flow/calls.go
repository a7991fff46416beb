package flow

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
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
	// must fail for it to be reached and, for a numbered call, "after" and the statement before it.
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
		out = appendQuoted(appendComma(out), entry)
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

// findCall returns the statement of today's rules at which a stored call goes on, or nil.
//
// That is the call that stands under the same conditions, whatever now follows it. Failing that, it
// is a call that the same code follows, since the flow then does just what it would have done before
// the edit. If both the conditions and the code changed, any choice could be the wrong branch.
func (m *Machine[S]) findCall(stored storedCall) *Call[S] {
	currentName := func(name string) string {
		if state := m.script.State(name); state != nil {
			return state.Name
		}
		return name
	}
	in, callee, plan := currentName(stored.in), currentName(stored.callee), m.script.Plan()
	var candidates []*Call[S]
	for i := range plan.Calls {
		if call := &plan.Calls[i]; call.In == in && call.Callee == callee {
			candidates = append(candidates, call)
		}
	}
	for _, normalize := range []func(string) string{withoutSpaces, plan.withCurrentNames} {
		found := slices.DeleteFunc(slices.Clone(candidates), func(call *Call[S]) bool { return !call.hasConditionsOf(stored, normalize) })
		if len(found) == 1 {
			return found[0]
		}
	}
	for _, call := range candidates {
		if call.Then == stored.then {
			return call
		}
	}
	if stored.only && len(candidates) == 1 && !candidates[0].isInOtherBranchThan(stored) {
		return candidates[0]
	}
	return nil
}

// hasConditionsOf reports whether c has the headings and the context of a stored call, comparing
// normalized source. c may have more context, since adding a branch leaves the others as they were.
func (c *Call[S]) hasConditionsOf(stored storedCall, normalize func(string) string) bool {
	if normalize(c.Under) != normalize(stored.under) {
		return false
	}
	context := map[string]bool{}
	for _, entry := range c.Context {
		context[normalize(entry)] = true
	}
	return !slices.ContainsFunc(stored.context, func(entry string) bool { return !context[normalize(entry)] })
}

// isInOtherBranchThan reports whether the headings alone, which are all that version 2 stored, show
// that c stands in another branch than the stored call did: one of them is in an `else` or
// `otherwise` that the other is not in, or c needs a condition to fail that held for the stored call.
func (c *Call[S]) isInOtherBranchThan(stored storedCall) bool {
	fallbacks := 0
	for heading := range strings.SplitSeq(stored.under, " / ") {
		_, condition, _ := strings.Cut(heading, " ")
		if heading == "else" || heading == "otherwise" {
			fallbacks++
		} else if slices.Contains(c.Context, "unless "+condition) {
			return true
		}
	}
	for heading := range strings.SplitSeq(c.Under, " / ") {
		if heading == "else" || heading == "otherwise" {
			fallbacks--
		}
	}
	return fallbacks != 0
}

func withoutSpaces(source string) string { return strings.ReplaceAll(source, " ", "") }

// withCurrentNames returns source without its spaces, and with each earlier name of a variable
// replaced by its current name. Quoted text is left as it is.
func (p *Plan[S]) withCurrentNames(source string) string {
	var out strings.Builder
	for source != "" {
		token, err := strconv.QuotedPrefix(source)
		if err != nil {
			rest := strings.TrimLeftFunc(source, func(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) })
			token = source[:max(1, len(source)-len(rest))]
		}
		source = source[len(token):]
		if i := slices.IndexFunc(p.Variables, func(v Variable[S]) bool { return slices.Contains(v.Was, token) }); i >= 0 {
			token = p.Variables[i].Name
		}
		out.WriteString(token)
	}
	return withoutSpaces(out.String())
}
