package dfa

import (
	"fmt"
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
)

// Tagged returns a DFA that matches program against a whole text, and finds its groups. program must
// consume only ASCII, have fewer than 32 groups, and match only from ^ to $. Tagged returns nil if
// the DFA would have more than budget entries or 256 states or tags, if program has any other
// assertion, or if the paths that can consume one byte disagree on the groups that begin or end
// before it.
func Tagged(program pattern.Program, budget int) *match.TaggedDFA {
	unsuitable := func(in pattern.Instruction) bool {
		return in.Op == pattern.Call || in.Op == pattern.Require && in.Assertion != pattern.BeginText && in.Assertion != pattern.EndText
	}
	if len(program) > budget || slices.ContainsFunc(program, unsuitable) {
		return nil
	}
	g := newGraph(program)
	d := &match.TaggedDFA{Slots: []uint64{0}}
	for b := range d.Classes {
		d.Classes[b] = uint8(g.alphabet.Classes[len(g.alphabet.Classes)-1]) // all bytes beyond ASCII fail alike
		if b < len(g.alphabet.ASCII) {
			d.Classes[b] = uint8(g.alphabet.ASCII[b])
		}
	}
	states, numbers := [][]int{nil, {0}}, map[string]int{"[]": 0} // the instructions of each state
	for from := 0; from < len(states); from++ {
		next, tags := make([]int, g.alphabet.Count), make([]int, g.alphabet.Count)
		for class := range next {
			reached, slots, ok := g.taggedStep(states[from], from == 1, class)
			if !ok {
				return nil
			}
			key := fmt.Sprint(reached)
			if _, known := numbers[key]; !known {
				numbers[key], states = len(states), append(states, reached)
			}
			if !slices.Contains(d.Slots, slots) {
				d.Slots = append(d.Slots, slots)
			}
			next[class], tags[class] = numbers[key], slices.Index(d.Slots, slots)
		}
		if len(states)*g.alphabet.Count > budget || max(len(states), len(d.Slots)) > 256 {
			return nil
		}
		d.Next, d.Tags = append(d.Next, next), append(d.Tags, tags)
	}
	return d
}

// taggedStep follows every path from the instructions in from over one character of class or, for
// class 0, to the match at the end of the text. It returns the instructions reached, and a bit for
// each slot that the paths save. ok is false if they do not all save the same slots.
func (g *graph) taggedStep(from []int, atStart bool, class int) (reached []int, slots uint64, ok bool) {
	// Paths that meet with different slots, as those of (a?)|(b?) do, would multiply.
	arrivals := map[int]uint64{}
	ok = true
	var follow func(pc int, saved uint64)
	follow = func(pc int, saved uint64) {
		if before, seen := arrivals[pc]; seen {
			ok = ok && before == saved
			return
		}
		arrivals[pc] = saved
		arrive := func(at int) {
			ok = ok && (reached == nil || slots == saved)
			reached, slots = append(reached, at), saved
		}
		switch in := g.program[pc]; {
		case in.Op == pattern.Split:
			follow(in.Next, saved)
			follow(in.Other, saved)
		case in.Op == pattern.Save:
			follow(in.Next, saved|1<<in.Slot&^0b11) // group 0 is always the whole text
		case in.Op == pattern.Require && (in.Assertion == pattern.BeginText && atStart || in.Assertion == pattern.EndText && class == 0):
			follow(in.Next, saved)
		case in.Op == pattern.Consume && slices.Contains(g.consumes[pc], int32(class)):
			arrive(in.Next)
		case in.Op == pattern.Match && class == 0:
			arrive(pc)
		}
	}
	for _, pc := range from {
		follow(pc, 0)
	}
	slices.Sort(reached)
	return slices.Compact(reached), slots, ok
}
