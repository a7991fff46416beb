package match

import (
	"fmt"
	"strings"
)

// Screen lists the tests by which a routine that backtracks a lot tries to prove that the text has
// no match, and so to stop early. The runtime's Screen has an example.
type Screen struct {
	// Literals are texts that every match contains, in this order and without overlap.
	Literals []string
	// DFA says that the forward DFA of the [Engine] is asked too.
	DFA bool
	// Relaxed, if set, supplies that DFA in place of the pattern's own engine. No DFA can run
	// lookaround or atomic groups, so Relaxed has the pattern without them. It matches wherever the
	// pattern does, so a text in which it finds nothing has no match.
	Relaxed *Engine
	// Eager says that the tests run at the first chance, however little the routine has
	// backtracked. Only tests ask for it.
	Eager bool
}

func (s *Screen) String() string {
	var tests []string
	if len(s.Literals) > 0 {
		tests = append(tests, fmt.Sprintf("the literals %#q", s.Literals))
	}
	if s.DFA {
		tests = append(tests, "a DFA")
	}
	return strings.Join(tests, ", then ") + note(s.Eager, ", at once")
}
