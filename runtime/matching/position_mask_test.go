package matching

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func locateCase(r *rand.Rand) kernelCase {
	classes := make([]byte, locatedSetSize*(1+r.IntN(12)))
	for i := range classes {
		classes[i] = byte(r.Uint32())
	}
	fill := func(r *rand.Rand, text []byte, rarity int) {
		for i := range text {
			text[i] = byte(r.IntN(128))
			if r.IntN(4*rarity) == 0 {
				text[i] |= 128
			}
		}
	}
	return kernelCase{"locate", fill, func(s string, _ []int) error {
		members := make([]PositionMask, len(classes)/locatedSetSize)
		fits := len(s) < 64 && !strings.ContainsFunc(s, func(c rune) bool { return c >= 128 })
		if !Locate(s, string(classes), members) {
			if fits && s != "" && Locate("x", string(classes), members) {
				return fmt.Errorf("declined")
			}
			return nil
		}
		for class, got := range members {
			var want PositionMask
			for i, b := range []byte(s) {
				want |= PositionMask(classes[class*locatedSetSize+int(b%16)]>>(b/16)&1) << i
			}
			if got != want || !fits {
				return fmt.Errorf("class %d is at %b, want %b", class, got, want)
			}
		}
		return nil
	}}
}

func TestPositionMaskCountsMembers(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	for range 2000 {
		n := uint(2 + r.IntN(61))
		p, class := PositionMask(r.Uint64()&r.Uint64()&r.Uint64()), PositionMask(r.Uint64()|r.Uint64()|r.Uint64()|r.Uint64())>>1
		exactly, upTo := p, p
		for range n {
			exactly, upTo = exactly.One(class), upTo.Maybe(class)
		}
		if p.Exactly(n, class) != exactly || p.UpTo(n, class) != upTo {
			t.Fatalf("%d of %b from %b", n, class, p)
		}
	}
}
