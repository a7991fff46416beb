package matching

import (
	"strings"
	"testing"
)

func TestShortScansStopWhereALoopDoes(t *testing.T) {
	setOf := func(a, b byte) (set ByteSet) {
		for bucket, member := range []byte{a, b} {
			set.Low[member&15] |= 1 << bucket
			set.High[member>>4] |= 1 << bucket
		}
		return set
	}
	stops := setOf(' ', '\n')
	for length := range 2*ShortText + 9 {
		for place := range length + 1 {
			// Each filler differs from a stop byte by one bit, or by a borrow in the subtraction,
			// so a faulty test would confuse them.
			for _, planted := range []string{" ", "\n", "\t", "\x00", "\xa0"} {
				s := (strings.Repeat("!", place) + planted + strings.Repeat("!\x8a", length))[:length]
				for from := range length + 1 {
					first := func(chars string) int { return from + strings.IndexAny(s[from:]+chars, chars) }
					got := [...]int{SkipTo(s, from, ' '), SkipToEither(s, from, ' ', '\n', &stops), SkipToControl(s, from, &stops)}
					if want := [...]int{first(" "), first(" \n"), first(" \n")}; got != want {
						t.Fatalf("scans of %q from %d stop at %v, want %v", s, from, got, want)
					}
				}
			}
		}
	}
}
