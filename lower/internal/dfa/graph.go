package dfa

import (
	"unicode/utf8"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/runtime/matching"
)

// maxClasses is the most classes that a DFA may have, since its tables store a class in a byte.
const maxClasses = 256

// graph is an NFA whose instructions consume classes in place of characters.
type graph struct {
	program  pattern.Program
	alphabet *matching.Alphabet
	consumes [][]int32 // for each instruction, the classes that it consumes
}

// newGraph divides all characters into classes that program cannot tell apart, and notes which
// classes each instruction consumes. It returns nil if there are more than maxClasses classes.
func newGraph(program pattern.Program) *graph {
	var assertions []matching.Assertion
	for _, in := range program {
		if in.Op == pattern.Require {
			assertions = append(assertions, matching.Assertion(in.Assertion))
		}
	}
	sets, numbers := program.Sets()
	ends := make([][]rune, len(sets))
	for i, set := range sets {
		ends[i] = set.Ends()
	}
	g := &graph{program: program, alphabet: matching.NewAlphabet(ends, assertions)}
	if g.alphabet.Count > maxClasses {
		return nil
	}
	members := make([][]int32, len(sets))
	for i := range sets {
		members[i] = g.alphabet.ClassesOf(ends[i])
	}
	for _, number := range numbers {
		g.consumes = append(g.consumes, members[number])
	}
	return g
}

// storeAlphabet writes the mapping from characters to classes into d.
func (g *graph) storeAlphabet(d *match.DFA) {
	for char, class := range g.alphabet.ASCII {
		d.Classes[char] = uint8(class)
	}
	for i, first := range g.alphabet.From {
		class, count := uint8(g.alphabet.Classes[i]), len(d.WideClasses)
		if first >= utf8.RuneSelf && (count == 0 || d.WideClasses[count-1] != class) {
			d.WideFrom, d.WideClasses = append(d.WideFrom, first), append(d.WideClasses, class)
		}
	}
}
