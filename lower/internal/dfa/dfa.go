// Package dfa builds deterministic automata from patterns, within a budget.
package dfa

import (
	"encoding/binary"
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
)

// MaxEntries is the largest table that the runtime can address.
const MaxEntries = 1 << 18

// Build returns the automaton that finds the end of the preferred match from where it starts or,
// with anyMatch, only whether there is one. It returns nil if the table would have over budget entries.
func Build(program pattern.Program, anyMatch bool, budget int) *match.DFA {
	// Minimizing often removes half of the states, and finding a transition
	// seldom visits more than a few dozen nodes.
	const slack, workPerEntry = 2, 40
	if len(program) > budget {
		return nil
	}
	g := newGraph(program)
	if g == nil {
		return nil
	}
	b := &builder{graph: g, anyMatch: anyMatch, numbers: map[string]int{}, visited: make([]int, len(program))}
	b.number(state{})
	starts := make([]int, len(g.sides))
	for column, behind := range g.sides {
		starts[column] = b.number(state{nodes: []int{0}, behind: behind})
	}
	var next [][]int
	var matched []bool
	for len(next) < len(b.states) {
		if len(b.states)*len(g.sides) > slack*budget || b.work > workPerEntry*budget {
			return nil
		}
		from := b.states[len(next)]
		next, matched = append(next, b.row(from)), append(matched, from.matched)
	}
	d := minimized(next, matched, starts)
	if len(d.Next)*((len(g.sides)+3)&^3) > budget {
		return nil
	}
	g.columns.describe(d)
	return d
}

// state is a state of the automaton. The zero value can never match.
type state struct {
	nodes   []int // reached by the last character, most preferred first
	behind  side
	matched bool // a match ended before the last character
}

type builder struct {
	*graph
	anyMatch bool
	states   []state
	numbers  map[string]int
	key      []byte
	visited  []int // the round in which each node was last seen
	round    int
	work     int
}

// number returns the number of s, which it adds if it is new.
func (b *builder) number(s state) int {
	if b.anyMatch {
		slices.Sort(s.nodes) // preference plays no part
		s.nodes = slices.Compact(s.nodes)
	}
	if len(s.nodes) == 0 {
		s.behind = plain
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

// row returns the state that each column leads to.
func (b *builder) row(from state) []int {
	row := make([]int, len(b.sides))
	for ahead := range sideCount {
		if !slices.Contains(b.sides, ahead) {
			continue
		}
		consumers, matched := b.closure(from, ahead)
		if b.anyMatch && (matched || from.matched) {
			consumers, matched = nil, true
		}
		reached := make([][]int, len(row))
		for _, pc := range consumers {
			for _, column := range b.consumes[pc] {
				if b.sides[column] == ahead {
					reached[column] = append(reached[column], b.program[pc].Next)
				}
			}
		}
		for column, side := range b.sides {
			if side == ahead {
				row[column] = b.number(state{nodes: reached[column], behind: ahead, matched: matched})
			}
		}
	}
	return row
}

// closure follows everything that consumes nothing, and returns the nodes
// that wait for a character, most preferred first.
func (b *builder) closure(from state, ahead side) (consumers []int, matched bool) {
	b.round++
	pending := slices.Clone(from.nodes)
	slices.Reverse(pending)
	for len(pending) > 0 {
		i := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if b.visited[i] == b.round {
			continue
		}
		b.visited[i] = b.round
		b.work++
		switch in := &b.program[i]; {
		case in.Op == pattern.Consume:
			consumers = append(consumers, i)
		case in.Op == pattern.Match:
			return consumers, true // what is pending is less preferred
		case in.Op == pattern.Split:
			pending = append(pending, in.Other, in.Next)
		case in.Op == pattern.Save, in.Op == pattern.Require && holds(in.Assertion, from.behind, ahead):
			pending = append(pending, in.Next)
		}
	}
	return consumers, false
}
