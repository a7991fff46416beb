package matching

import (
	"fmt"
	"math"
	"regexp/syntax"
	"testing"
)

func TestClosureYieldsInOrderOfPreferenceWithSlots(t *testing.T) {
	// (a|b)?\bc, and then (a*)*, whose outer loop can repeat without consuming.
	for _, c := range []struct {
		program string
		holds   bool
		want    string
	}{
		{"s6 g2 s4 c97>5 c98 g3 a4 c99 m", true, "3[2] 4[2] 7[] "},
		{"s6 g2 s4 c97>5 c98 g3 a4 c99 m", false, "3[2] 4[2] "},
		{"g2 s3 c97>1 g3 z0 m", true, "2[2] 5[2 3] "},
	} {
		closure := NewClosure(decodeProgram(c.program).instructions)
		closure.recordsSlots, closure.generation = true, math.MaxUint32-1
		for range 3 { // the generation wraps around on the way
			closure.Reset()
			closure.Push(0)
			got, holds := "", func(Assertion) bool { return c.holds }
			for pc := closure.Next(holds); pc >= 0; pc = closure.Next(holds) {
				got += fmt.Sprintf("%d%v ", pc, closure.slots)
			}
			if got != c.want {
				t.Errorf("%s: closure is %q, want %q", c.program, got, c.want)
			}
		}
	}
}

func TestAssertionsAgreeWithRegexp(t *testing.T) {
	ops := map[Assertion]syntax.EmptyOp{
		BeginText: syntax.EmptyBeginText, EndText: syntax.EmptyEndText, BeginLine: syntax.EmptyBeginLine,
		EndLine: syntax.EmptyEndLine, WordBoundary: syntax.EmptyWordBoundary, NoWordBoundary: syntax.EmptyNoWordBoundary,
	}
	textOf := func(char rune) string {
		if char < 0 {
			return ""
		}
		return string(char)
	}
	for assertion, op := range ops {
		alphabet := NewAlphabet(nil, []Assertion{assertion})
		for behind := rune(-1); behind < 200; behind++ {
			for ahead := rune(-1); ahead < 200; ahead++ {
				s, i := textOf(behind)+textOf(ahead), len(textOf(behind))
				before, _ := alphabet.classBefore(s, i)
				after, _ := alphabet.classAt(s, i)
				want := syntax.EmptyOpContext(behind, ahead)&op != 0
				if assertion.holdsAt(s, i) != want || assertion.Holds(alphabet.Contexts[before], alphabet.Contexts[after]) != want {
					t.Fatalf("assertion %d in %q at %d: want %t", assertion, s, i, want)
				}
			}
		}
	}
}

func TestUnknownAssertionPanics(t *testing.T) {
	const program = "a99 m"
	for name, use := range map[string]func(){
		"automata":    func() { (&Engine{Program: program}).Matches("x", 0, true) },
		"backtracker": func() { (&Engine{Program: program, Shortcut: Backtrack}).Find("x", 0, true, nil) },
		"stream":      func() { NewStream(program).Matches("x") },
		"set":         func() { (&Set{Patterns: []Pattern{{Program: program}}}).At("x", 0) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); got != "rulegen: unknown assertion 99" {
					t.Errorf("the panic is %q", got)
				}
			}()
			use()
		})
	}
}
