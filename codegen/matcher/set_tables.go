package matcher

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/runtime/matching"
)

// PackSet returns the runtime's form of a set, but for its filter.
func PackSet(set *match.Set) *matching.Set {
	on := func(route match.Route) (numbers []uint32) {
		for _, i := range set.On(route) {
			numbers = append(numbers, uint32(i))
		}
		return numbers
	}
	packed := &matching.Set{
		Starting: on(match.Starting), Ending: on(match.Ending), Seeking: on(match.Seeking), Alone: on(match.Alone), Room: set.Room,
	}
	var windows []ownedWindow
	for i, member := range set.Members {
		p := member.Pattern
		packed.Patterns = append(packed.Patterns, matching.Pattern{
			Name: member.Label, Source: p.Source, Groups: strings.Join(p.Names, ","),
			Program: encodeProgram(p.Program), Anchored: p.Root.BeginsWith(pattern.BeginText),
		})
		literal := ""
		if p.Root.Op == pattern.Literal && len(p.Program) == utf8.RuneCountInString(p.Root.Text)+1 {
			literal = p.Root.Text
		}
		packed.Patterns[i].Literal = literal
		for _, window := range member.Windows {
			if literal != "" {
				window.Instruction = len(string([]rune(literal)[:window.Instruction]))
			}
			windows = append(windows, ownedWindow{Window: window, pattern: i})
		}
	}
	if len(windows) > 0 {
		packed.Windows = packWindows(windows)
	}
	if set.GramBits > 0 {
		packed.Windows.Grams, packed.Windows.Factor = bestGrams(windows, 1<<set.GramBits)
		packed.Windows.Stride = set.Stride
	}
	return packed
}

type ownedWindow struct {
	match.Window
	pattern int
	slot    uint
}

func packWindows(windows []ownedWindow) (packed matching.Windows) {
	for _, w := range windows {
		const caseless = 0xDFDFDFDFDFDFDFDF
		mask := caseless & (uint64(1)<<(8*w.Tight()) - 1)
		if packed.Buckets>>w.Bucket&1 != 0 {
			mask &= packed.Masks[w.Bucket]
		}
		packed.Masks[w.Bucket], packed.Buckets = mask, packed.Buckets|1<<w.Bucket
	}
	slots := uint(1) << bits.Len(uint(len(windows)))
	packed.Sieve = make([]uint64, max(slots/2, 1))
	for i, w := range windows {
		_, value := w.Masked()
		hash := matching.SlotHash(value&packed.Masks[w.Bucket], uint(w.Bucket))
		packed.Sieve[hash/64%uint(len(packed.Sieve))] |= 1 << (hash % 64)
		windows[i].slot = hash / 64 % slots
	}
	slices.SortStableFunc(windows, func(a, b ownedWindow) int { return cmp.Compare(a.slot, b.slot) })
	packed.Slots = make([]uint32, slots+1)
	for _, w := range windows {
		mask, value := w.Masked()
		packed.List = append(packed.List, mask, value, uint64(w.pattern)<<32|uint64(w.Role)<<30|uint64(w.Instruction))
		packed.Slots[w.slot+1]++
	}
	for slot := range slots {
		packed.Slots[slot+1] += packed.Slots[slot]
	}
	return packed
}

// bestGrams tries a few hash functions. All trigrams in a run of one byte are the same, so
// one unlucky hash would raise an alarm at each byte of every indentation.
func bestGrams(windows []ownedWindow, size int) (best []uint32, bestFactor uint32) {
	const runs = " \t-=*/#_.\n"
	fewest := math.MaxInt
	for _, factor := range []uint32{0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F, 0x165667B1, 0xCC9E2D51} {
		grams, alarms := packGrams(windows, size, factor), 0
		for i, b := range []byte(runs) {
			entry := grams[matching.GramHash(0x010101*uint32(b), factor)%uint(size)]
			if byte(entry|entry>>8|entry>>16|entry>>24) != 0xFF {
				alarms += 1 << (len(runs) - i)
			}
		}
		if alarms < fewest {
			best, bestFactor, fewest = grams, factor, alarms
		}
		if alarms == 0 {
			break
		}
	}
	return best, bestFactor
}

func packGrams(windows []ownedWindow, size int, factor uint32) []uint32 {
	const offsets = 4
	grams := slices.Repeat([]uint32{1<<32 - 1}, size)
	var entered [8 * offsets]int // trigrams, for each bit
	var open uint32              // the bits that so many trigrams clear that they tell nothing
	for _, w := range windows {
		for k := range offsets {
			bit := 8*(offsets-1-k) + w.Bucket
			first, second, third := w.Folded(k), w.Folded(k+1), w.Folded(k+2)
			if entered[bit] += first.Len() * second.Len() * third.Len(); entered[bit] > 4*size {
				open |= 1 << bit
				continue
			}
			for a := range first.All() {
				for b := range second.All() {
					for c := range third.All() {
						grams[matching.GramHash(uint32(a)|uint32(b)<<8|uint32(c)<<16, factor)%uint(size)] &^= 1 << bit
					}
				}
			}
		}
	}
	for i := range grams {
		grams[i] &^= open
	}
	return grams
}
