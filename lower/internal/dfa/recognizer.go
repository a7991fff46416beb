package dfa

import (
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
)

// Recognizer returns a DFA over bytes that says whether program matches at the start of a text. It
// returns nil if the DFA would need more than budget entries or 256 states, or would have to decode
// characters beyond ASCII.
func Recognizer(program pattern.Program, budget int) *match.Recognizer {
	d := Build(program, true, budget)
	if d == nil || len(d.Next) > 256 || len(d.WideClasses) > 1 {
		return nil
	}
	// The recognizer reads a character beyond ASCII as several bytes of one class. That is correct
	// only if a second such byte never changes the state.
	wide := d.WideClasses[0]
	if slices.ContainsFunc(d.Next, func(row []int) bool { return d.Next[row[wide]][wide] != row[wide] }) {
		return nil
	}
	reachable := make([]bool, len(d.Next))
	reachable[0] = true
	var reach func(state int)
	reach = func(state int) {
		if !reachable[state] {
			reachable[state] = true
			for _, to := range d.Next[state][1:] {
				reach(to)
			}
		}
	}
	reach(d.Starts[0])

	r := new(match.Recognizer)
	numbers := make([]int, len(d.Next))
	for state, row := range d.Next {
		if !reachable[state] {
			continue
		}
		numbers[state] = len(r.Next)
		if state <= d.Matched {
			r.LastAbsorbing = len(r.Next)
		}
		r.Next = append(r.Next, slices.Clone(row[1:]))
		r.Accepts = append(r.Accepts, row[0] != 0 && row[0] <= d.Matched)
	}
	for _, row := range r.Next {
		for class, to := range row {
			row[class] = numbers[to]
		}
	}
	r.Start = numbers[d.Starts[0]]
	for b := range r.Classes {
		r.Classes[b] = wide - 1
		if b < len(d.Classes) {
			r.Classes[b] = d.Classes[b] - 1
		}
	}
	return r
}
