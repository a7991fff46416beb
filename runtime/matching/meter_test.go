package matching

import (
	"strings"
	"testing"
)

// spend redoes single steps at position i until the meter stops it.
func spend(m *Meter, s string, i int) (steps int) {
	for m.Left--; m.Left >= 0 || !m.Exhausted(s, i); m.Left-- {
		steps++
	}
	return steps
}

func TestMeterFollowsProgress(t *testing.T) {
	s := strings.Repeat("x", 1<<16)
	meter := Cursor{}.Meter(s, 0)
	if steps := spend(&meter, s, 30); steps > len(s)/16 {
		t.Errorf("a hard spot at the start took %d steps", steps)
	}
	cursor := Cursor{}.After(s, meter)
	meter = cursor.Meter(s, 20)
	if steps := spend(&meter, s, 30); steps > 0 {
		t.Errorf("the next search took %d more steps at the same spot", steps)
	}
	meter = cursor.Meter(s, 40)
	if steps := spend(&meter, s, len(s)); steps < 3*len(s)/2 || steps > 2*len(s) {
		t.Errorf("the rest of the text earned %d steps, want about 2 a byte", steps)
	}
}
