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
	copy(classes, strings.Repeat("\xff", locatedSetSize-r.IntN(2))) // a class with long runs
	fill := func(r *rand.Rand, text []byte, rarity int) {
		for i := range text {
			text[i] = byte(r.IntN(128))
			if r.IntN(4*rarity) == 0 {
				text[i] |= 128
			}
		}
	}
	return kernelCase{"locate", fill, func(s string, _ []int) error {
		if err := checkLineMasks(s, classes); err != nil {
			return err
		}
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

// checkLineMasks compares the end of each run that LocateInLine gives with a plain loop.
func checkLineMasks(s string, classes []byte) error {
	masks := make([]LineMask, len(classes)/locatedSetSize)
	fits := len(s) < 256 && !strings.ContainsFunc(s, func(c rune) bool { return c >= 128 })
	if !LocateInLine(s, string(classes), masks) {
		if fits && s != "" && LocateInLine("x", string(classes), masks) {
			return fmt.Errorf("declined a line")
		}
		return nil
	}
	for _, class := range []int{0, len(masks) - 1} {
		for i, end := len(s), len(s); i >= 0; i-- {
			if i < len(s) && classes[class*locatedSetSize+int(s[i]%16)]>>(s[i]/16)&1 == 0 {
				end = i
			}
			if got := masks[class].EndOfRun(i); got != end || !fits {
				return fmt.Errorf("the run of class %d from %d ends at %d, want %d", class, i, got, end)
			}
		}
	}
	return nil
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
