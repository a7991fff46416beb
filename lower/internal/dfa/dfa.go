// Package dfa builds deterministic automata from patterns while generating, by the subset
// construction followed by minimization. It gives up on an automaton that would exceed a budget.
package dfa

import (
	"encoding/binary"
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/runtime/matching"
)

// MaxEntries is the largest number of transitions that the runtime's DFA can address.
const MaxEntries = 1 << 18

// Build returns a DFA that finds the end of the preferred match from a given start. If anyMatch is
// set, the DFA only says whether there is a match, and is often smaller. Build returns nil if the
// table would have more than budget entries, or if program has a lookaround or an atomic group.
func Build(program pattern.Program, anyMatch bool, budget int) *match.DFA {
	// Give up early on a hopeless DFA. Minimizing often removes half of the states, so allow slack
	// times the budget before it. Computing a transition seldom visits more than a few dozen
	// instructions.
	const slack, workPerEntry = 2, 40
	if len(program) > budget || program.Extended() {
		return nil
	}
	g := newGraph(program)
	if g == nil {
		return nil
	}
	b := &builder{graph: g, anyMatch: anyMatch, numbers: map[string]int{}, closure: program.Closure()}
	b.number(state{})
	starts := make([]int, len(g.alphabet.Contexts))
	for class, behind := range g.alphabet.Contexts {
		starts[class] = b.number(state{nodes: []int{0}, behind: behind})
	}
	var next [][]int
	var matched []bool
	for len(next) < len(b.states) {
		if len(b.states)*len(g.alphabet.Contexts) > slack*budget || b.work+b.closure.Visits > workPerEntry*budget {
			return nil
		}
		from := b.states[len(next)]
		next, matched = append(next, b.row(from)), append(matched, from.matched)
	}
	d := minimized(next, matched, starts)
	if len(d.Next)*((len(g.alphabet.Contexts)+3)&^3) > budget {
		return nil
	}
	g.storeAlphabet(d)
	return d
}

// state is a state of the DFA before minimization. The zero value is the dead state, which can
// never match.
type state struct {
	nodes   []int // the instructions after the last character, most preferred first
	behind  matching.Context
	matched bool // a match ended before the last character
}

// builder runs the subset construction.
type builder struct {
	*graph
	anyMatch bool
	states   []state
	numbers  map[string]int
	key      []byte
	closure  matching.Closure
	work     int
}

// number returns the index of s in b.states, and adds s if it is new.
func (b *builder) number(s state) int {
	if b.anyMatch {
		slices.Sort(s.nodes) // without an order of preference, more states coincide
		s.nodes = slices.Compact(s.nodes)
	}
	if len(s.nodes) == 0 {
		s.behind = matching.OtherContext
	}
	b.key = append(b.key[:0], byte(s.behind), flag(s.matched))
	for _, n := range s.nodes {
		b.key = binary.AppendUvarint(b.key, uint64(n))
	}
	b.work += len(s.nodes)
	number, known := b.numbers[string(b.key)]
	if !known {
		number = len(b.states)
		b.numbers[string(b.key)], b.states = number, append(b.states, s)
	}
	return number
}

func flag(set bool) byte {
	if set {
		return 1
	}
	return 0
}

// row returns the transitions of a state: the number of the next state for each class.
func (b *builder) row(from state) []int {
	row := make([]int, len(b.alphabet.Contexts))
	for ahead := range matching.ContextCount {
		if !slices.Contains(b.alphabet.Contexts, ahead) {
			continue
		}
		consumers, matched := b.consumers(from, ahead)
		if b.anyMatch && (matched || from.matched) {
			consumers, matched = nil, true
		}
		reached := make([][]int, len(row))
		for _, pc := range consumers {
			for _, class := range b.consumes[pc] {
				if b.alphabet.Contexts[class] == ahead {
					reached[class] = append(reached[class], b.program[pc].Next)
				}
			}
		}
		for class, side := range b.alphabet.Contexts {
			if side == ahead {
				row[class] = b.number(state{nodes: reached[class], behind: ahead, matched: matched})
			}
		}
	}
	return row
}

// consumers returns the instructions in the epsilon closure of a state that consume a character,
// the most preferred first. It also reports whether a match ends before the next character, whose
// context is ahead.
func (b *builder) consumers(from state, ahead matching.Context) (consumers []int, matched bool) {
	b.closure.Reset()
	for _, pc := range slices.Backward(from.nodes) {
		b.closure.Push(int32(pc))
	}
	holds := func(a matching.Assertion) bool { return a.Holds(from.behind, ahead) }
	for pc := b.closure.Next(holds); pc >= 0; pc = b.closure.Next(holds) {
		if b.program[pc].Op == pattern.Match {
			return consumers, true // the rest of the closure is less preferred than this match
		}
		consumers = append(consumers, int(pc))
	}
	return consumers, false
}
