package flow

import (
	"slices"
	"testing"
)

func TestSourceIsNotSplitInsideQuotesOrBrackets(t *testing.T) {
	for _, tests := range []string{`says "ask if ok"`, `says 'ask if ok'`, `says "a \" if b"`, "matches `a if \\`", `in [x for x in xs if x > 1]`} {
		if got, want := SplitSource(tests+" if n < 3", " if "), []string{tests, "n < 3"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
