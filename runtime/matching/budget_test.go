package matching

import (
	"strings"
	"testing"
)

// spend redoes single steps at position i until the budget stops it.
func spend(m *Budget, s string, i int) (steps int) {
	for m.Left--; m.Left >= 0 || !m.Exhausted(s, i); m.Left-- {
		steps++
	}
	return steps
}

func TestBudgetFollowsProgress(t *testing.T) {
	s := strings.Repeat("x", 1<<16)
	var budget Budget
	budget.Begin(s, 0, Cursor{}, nil)
	if steps := spend(&budget, s, 30); steps > len(s)/16 {
		t.Errorf("a hard spot at the start took %d steps", steps)
	}
	cursor := Cursor{}.After(s, &budget)
	budget.Begin(s, 20, cursor, nil)
	if steps := spend(&budget, s, 30); steps > 0 {
		t.Errorf("the next search took %d more steps at the same spot", steps)
	}
	budget.Begin(s, 40, cursor, nil)
	if steps := spend(&budget, s, len(s)); steps < 3*len(s)/2 || steps > 2*len(s) {
		t.Errorf("the rest of the text earned %d steps, want about 2 a byte", steps)
	}
}
