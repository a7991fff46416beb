package matcher

import (
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/technique"
)

// maxLiterals limits the required literals of a screen, since each costs a substring search.
const maxLiterals = 8

// screen returns the tests by which r can stop early on a text that almost matches, or nil if there
// are none. Code without a backtracking budget is proved to fail quickly, and needs no screen.
func (p *planner) screen(r *match.Routine) *match.Screen {
	if !r.Budgeted {
		return nil
	}
	screen := &match.Screen{DFA: !p.Off[technique.EarlyDFA], Eager: p.Force[technique.EarlyDFA] || p.Force[technique.RequiredLiterals]}
	if !p.Off[technique.RequiredLiterals] {
		screen.Literals = requiredLiterals(p.pattern.Bare)
	}
	if p.Force[technique.RequiredLiterals] {
		screen.DFA = false // the DFA would cover for a test of the literals that rules out too little
	}
	if !screen.DFA && len(screen.Literals) == 0 {
		return nil
	}
	if screen.DFA && p.pattern.Program.Extended() {
		// A second engine is worth its code only for a pattern of fields and separators. One that
		// requires no literal, such as a tokenizer's, would pay at each match and seldom gain.
		if len(screen.Literals) == 0 && !screen.Eager {
			return nil
		}
		screen.Relaxed = &match.Engine{Program: pattern.Compile(pattern.Relaxed(p.pattern.Bare)), Anchored: p.anchored, MinimalCache: p.Off[technique.StateCache]}
	}
	return screen
}

// requiredLiterals returns up to maxLiterals texts that every match of n contains, in order and
// without overlap. For (?:\d+\.){2}\d+(?:ms|s)! they are ".", "." and "!".
func requiredLiterals(n *pattern.Node) (literals []string) {
	switch n.Op {
	case pattern.Literal:
		return []string{n.Text}
	case pattern.Concat, pattern.Capture, pattern.Atomic:
		for _, sub := range n.Subs {
			literals = withoutCommonest(append(literals, requiredLiterals(sub)...))
		}
	case pattern.Repeat:
		literals = withoutCommonest(slices.Repeat(requiredLiterals(n.Subs[0]), min(n.Min, maxLiterals)))
	}
	return literals
}

// withoutCommonest shortens literals to maxLiterals by deleting those that a text is most likely to contain
// by chance. It always keeps the last one, which a line that is cut short lacks first.
func withoutCommonest(literals []string) []string {
	for len(literals) > maxLiterals {
		commonest, highest := 0, 0.0
		for i, literal := range literals[:len(literals)-1] {
			chance := 1.0
			for _, b := range []byte(literal) {
				chance *= match.Frequency(pattern.OneByte(b))
			}
			if chance > highest {
				commonest, highest = i, chance
			}
		}
		literals = slices.Delete(literals, commonest, commonest+1)
	}
	return literals
}
