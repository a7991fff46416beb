package matching

import (
	"strings"
	"testing"
)

func TestSmallResultsHoldLittle(t *testing.T) {
	// A handwritten search that stands for the pattern `(?s).+`.
	re := &Compiled{Names: []string{""}, Search: func(s string, start int, c Cursor, _ []int) (int, int, Cursor) {
		if start == len(s) {
			return -1, -1, c
		}
		return start, len(s), c
	}}
	if out := re.ReplaceAllLiteral([]byte(strings.Repeat(" ", 1<<16)), []byte("-")); string(out) != "-" || cap(out) > 64 {
		t.Errorf("%q holds %d bytes", out, cap(out))
	}
	pairs := rows[int]{width: 2}
	for range 1 << 16 {
		pairs.take()
		if len(pairs.free) > 1<<15 {
			t.Fatalf("one pair holds %d numbers", len(pairs.free))
		}
	}
}
