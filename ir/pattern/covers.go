package pattern

import (
	"fmt"
	"slices"

	"github.com/rulegen/rulegen/runtime/matching"
)

// Covers reports whether wide is sure to match wherever narrow does, among the positions that first
// allows. The matches may differ in length. Neither tree may
// have a lookaround or an atomic group. Covers reports false if the proof would take too long.
//
// It runs both NFAs side by side over all texts, and looks for a text on which narrow reaches its
// end first. Any of the assertions may hold at any position, as long as both NFAs agree.
func Covers(wide, narrow *Node, first FirstSet) bool {
	const mostPairs = 64
	programs := [2]Program{Compile(wide), Compile(narrow)}
	closures := [2]matching.Closure{programs[0].Closure(), programs[1].Closure()}
	chars, assertions := distinctions(slices.Concat(programs[0], programs[1]), first.Chars)
	pairs, seen := [][2][]int{{{0}, {0}}}, map[string]bool{}
	for at := 0; at < len(pairs); at++ {
		for holding := range 1 << len(assertions) {
			holds := func(a matching.Assertion) bool { return holding>>slices.Index(assertions, Assertion(a))&1 != 0 }
			atEnd := slices.Contains(assertions, EndText) && holds(matching.EndText)
			if atEnd && at == 0 && !first.End {
				continue
			}
			var consumers [2][]Instruction
			var matched [2]bool
			for side, program := range programs {
				consumers[side], matched[side] = program.consumers(&closures[side], pairs[at][side], holds)
			}
			if matched[0] {
				continue
			}
			if matched[1] || len(pairs) > mostPairs {
				return false
			}
			for _, char := range chars {
				next := [2][]int{consumed(consumers[0], char), consumed(consumers[1], char)}
				if atEnd || len(next[1]) == 0 || at == 0 && !first.Chars.Has(char) {
					continue
				}
				if key := fmt.Sprint(next); !seen[key] {
					seen[key], pairs = true, append(pairs, next)
				}
			}
		}
	}
	return true
}

// distinctions returns one character of each class that neither the instructions nor the set extra
// tell apart, and the kinds of assertion among the instructions.
func distinctions(instructions Program, extra Set) (chars []rune, assertions []Assertion) {
	for _, in := range instructions {
		if in.Op == Require && !slices.Contains(assertions, in.Assertion) {
			assertions = append(assertions, in.Assertion)
		}
	}
	sets, _ := instructions.Sets()
	var ends [][]rune
	for _, set := range append(sets, extra) {
		ends = append(ends, set.Ends())
	}
	alphabet := matching.NewAlphabet(ends, nil)
	for class := 1; class < alphabet.Count; class++ {
		chars = append(chars, alphabet.From[slices.Index(alphabet.Classes, int32(class))])
	}
	return chars, assertions
}

// consumers returns the instructions that consume a character in the epsilon closure of the
// instructions from, and whether that closure reaches the end of the pattern.
func (p Program) consumers(closure *matching.Closure, from []int, holds func(matching.Assertion) bool) (consumers []Instruction, matched bool) {
	closure.Reset()
	for _, pc := range from {
		closure.Push(int32(pc))
	}
	for pc := closure.Next(holds); pc >= 0; pc = closure.Next(holds) {
		consumers, matched = append(consumers, p[pc]), matched || p[pc].Op == Match
	}
	return consumers, matched
}

// consumed returns the instructions to which consumers lead on char, in ascending order.
func consumed(consumers []Instruction, char rune) (next []int) {
	for _, in := range consumers {
		if in.Set.Has(char) {
			next = append(next, in.Next)
		}
	}
	slices.Sort(next)
	return slices.Compact(next)
}
