package flow

import (
	"crypto/sha256"
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/flow"
)

// surroundings describe the source around a `call`, by which a stored flow recognizes the call after
// an edit. They depend on the source alone, and not on how lowering splits it into methods. Stored
// flows hold them, so a change to how they are computed needs a new version of the stored form.
type surroundings struct {
	failed   []string // the conditions that must fail for the call to be reached
	previous []string // the statements that lead up to the call: see leadUp
	then     digest   // of the statements that run after the call, up to the end of the state
}

// A digest is the hash of a sequence of statements. The zero digest stands for none.
type digest [sha256.Size]byte

// prepend returns the digest of a statement followed by the statements of d.
func (d digest) prepend(source string) digest {
	return sha256.Sum256(append(d[:], flow.WithoutSpaces(source)...))
}

type surroundingsByCall map[*ir.CallState]surroundings

func surroundingsOf(flow *ir.Flow) surroundingsByCall {
	all := surroundingsByCall{}
	for _, state := range flow.States {
		var end digest
		if state.Listen != nil {
			end = end.prepend("listen")
		}
		all.addBlock(state.Body, nil, nil, end)
	}
	for _, listen := range flow.Listens() {
		var otherwise []ir.Stmt
		if listen.Otherwise != nil {
			otherwise = listen.Otherwise.Body
		}
		all.addBranches(listen.Cases, otherwise, testsOf, nil, nil, digest{})
		if listen.Silence != nil {
			all.addBlock(listen.Silence.Body, nil, nil, digest{})
		}
	}
	if flow.OnError != nil {
		all.addBlock(flow.OnError.Body, nil, nil, digest{})
	}
	return all
}

// addBlock records in all the surroundings of each `call` statement in body, at any depth. failed
// lists the conditions that must be false for body to be reached, earlier lists the statements
// that may run before body, and then is the hash of the statements that run after it.
func (all surroundingsByCall) addBlock(body []ir.Stmt, failed []string, earlier []ir.Stmt, then digest) {
	if ir.Leaves(body) {
		then = digest{}
	}
	following := make([]digest, len(body))
	for i, s := range slices.Backward(body) {
		following[i], then = then, then.prepend(s.Source())
	}
	failed, earlier = slices.Clip(failed), slices.Clip(earlier)
	for i, s := range body {
		var branches []*ir.Case
		switch s := s.(type) {
		case *ir.CallState:
			all[s] = surroundings{failed, leadUp(s, earlier), following[i]}
		case *ir.If:
			branches = s.Cases
			all.addBranches(s.Cases, s.Else, func(*ir.Case) string { return "" }, failed, earlier, following[i])
		case *ir.Match:
			branches = s.Cases
			all.addBranches(s.Cases, s.Otherwise, testsOf, failed, earlier, following[i])
		}
		earlier = appendSteps(earlier, body[i:i+1])
		// After `if refund { goto other }`, the rest of the block is in effect an else.
		for _, c := range branches {
			if ir.Leaves(c.Body) {
				failed = append(failed, c.Text)
			}
		}
	}
}

// appendSteps appends the statements that may run on the way through body, with each `if` and
// `match` replaced by the statements inside. A block that ends in a jump is not on the way.
func appendSteps(steps, body []ir.Stmt) []ir.Stmt {
	if ir.Leaves(body) {
		return steps
	}
	for _, s := range body {
		var cases []*ir.Case
		var fallback []ir.Stmt
		switch s := s.(type) {
		case *ir.If:
			cases, fallback = s.Cases, s.Else
		case *ir.Match:
			cases, fallback = s.Cases, s.Otherwise
		default:
			steps = append(steps, s)
		}
		for _, c := range cases {
			steps = appendSteps(steps, c.Body)
		}
		steps = appendSteps(steps, fallback)
	}
	return steps
}

// leadUp returns the source of the statements in earlier that come after the last call of the same
// state. Any of them could ask the question that call waits for an answer to.
func leadUp(call *ir.CallState, earlier []ir.Stmt) (sources []string) {
	for _, s := range slices.Backward(earlier) {
		if other, ok := s.(*ir.CallState); ok && other.Target == call.Target {
			break
		}
		sources = append(sources, s.Source())
	}
	slices.Reverse(sources)
	return sources
}

// addBranches adds the calls in the cases and the fallback of an `if`, a `match` or a `listen`.
// The fallback is reached if all cases fail. For a case, only the earlier cases of its own group
// count, so that editing `case says "help"` does not disturb a call under `case says "pay"`.
func (all surroundingsByCall) addBranches(cases []*ir.Case, fallback []ir.Stmt, groupOf func(*ir.Case) string, failed []string, earlier []ir.Stmt, then digest) {
	failedInGroup, allFailed := map[string][]string{}, slices.Clip(failed)
	for _, c := range cases {
		group := groupOf(c)
		if failedInGroup[group] == nil {
			failedInGroup[group] = slices.Clip(failed)
		}
		all.addBlock(c.Body, failedInGroup[group], earlier, then)
		failedInGroup[group], allFailed = append(failedInGroup[group], c.Text), append(allFailed, c.Text)
	}
	all.addBlock(fallback, allFailed, earlier, then)
}

// testsOf returns a case without its guard: `says "pay"` for `case says "pay" if n < 3`.
func testsOf(c *ir.Case) string { return flow.SplitSource(oneLine(c.Text), " if ")[0] }
