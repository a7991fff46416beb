package matching

import (
	"strings"
	"testing"
)

func TestRequiredLiteralsComeInOrderWithoutOverlap(t *testing.T) {
	screen := &Screen{Literals: []string{"ab", "ba", "!"}}
	for _, c := range []struct {
		text  string
		from  int
		lacks bool
	}{
		{"abba!", 0, false},
		{"! ba ab ba !", 0, false},
		{"aba!", 0, true},
		{"ab!ba", 0, true},
		{"abba!", 1, true},
		{"abba!", 6, true},
	} {
		var budget Budget
		budget.Begin(c.text, c.from, Cursor{}, screen)
		if lacks := budget.LacksLiteral(c.text); lacks != c.lacks || budget.RuledOut != c.lacks {
			t.Errorf("%q from %d: got %v, want %v", c.text, c.from, lacks, c.lacks)
		}
	}
}

func TestScreenOfALongTextWaitsForWastedWork(t *testing.T) {
	s := strings.Repeat("x", 1500)
	var budget Budget
	budget.Begin(s, 0, Cursor{}, &Screen{Literals: []string{"!"}})
	if budget.Hopeless(s) {
		t.Error("the text was searched for the literal before any backtracking")
	}
	budget.Left -= 1600
	if !budget.Hopeless(s) {
		t.Error("the text was not ruled out after backtracking over all of it")
	}
}
