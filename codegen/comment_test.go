package codegen

import (
	"slices"
	"strings"
	"testing"
)

func TestWrapKeepsLiteralsWhole(t *testing.T) {
	filler, literal := "when "+strings.Repeat("é", 100), `f("a then \" b")`
	for text, want := range map[string][]string{
		"when a then b":                       {"when a then b"},
		filler + " or " + literal + " then c": {filler + " or", literal, "then c"},
		filler + ` "never closed`:             {filler, `"never closed`},
	} {
		if got := wrap(text); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
