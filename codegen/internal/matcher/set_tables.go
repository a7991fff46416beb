package matcher

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strconv"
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
	classes := map[string]int{}
	for i, member := range set.Members {
		p := member.Pattern
		packed.Patterns = append(packed.Patterns, matching.Pattern{
			Name: member.Label, Hinted: member.Hinted, Source: p.Source, Groups: strings.Join(p.Names, ","),
			Program: shareClasses(encodeProgram(p.Program), packed, classes), Anchored: p.Root.BeginsWith(pattern.BeginText),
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
		packed.Windows.Stride, packed.Windows.GramMask = set.Stride, 0xDFDFDFDF>>(32-8*set.GramLength)
		bestGrams(&packed.Windows, windows, set)
	}
	return packed
}

// shareClasses moves the long words of a program to the set's Classes, which numbers indexes.
func shareClasses(program string, packed *matching.Set, numbers map[string]int) string {
	const long = 80
	words := strings.Split(program, " ")
	for i, word := range words {
		if len(word) < long {
			continue
		}
		if _, known := numbers[word]; !known {
			numbers[word], packed.Classes = len(packed.Classes), append(packed.Classes, word)
		}
		words[i] = "@" + strconv.Itoa(numbers[word])
	}
	return strings.Join(words, " ")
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

// bestGrams tries a few hash functions. All grams in a run of one byte are the same, so
// one unlucky hash would raise an alarm at each byte of every indentation.
func bestGrams(packed *matching.Windows, windows []ownedWindow, set *match.Set) {
	const runs = " \t-=*/#_.\n"
	fewest := math.MaxInt
	for _, factor := range []uint32{0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F, 0x165667B1, 0xCC9E2D51} {
		grams, alarms := packGrams(windows, set, factor), 0
		for i, b := range []byte(runs) {
			entry := grams[matching.GramHash(0x01010101*uint32(b)&packed.GramMask, factor)%uint(len(grams))]
			if byte(entry|entry>>8|entry>>16|entry>>24) != 0xFF {
				alarms += 1 << (len(runs) - i)
			}
		}
		if alarms < fewest {
			packed.Grams, packed.Factor, fewest = grams, factor, alarms
		}
		if alarms == 0 {
			break
		}
	}
}

func packGrams(windows []ownedWindow, set *match.Set, factor uint32) []uint32 {
	const offsets = 4
	size := 1 << set.GramBits
	grams := slices.Repeat([]uint32{1<<32 - 1}, size)
	var entered [8 * offsets]int // grams, for each bit
	var open uint32              // the bits that so many grams clear that they tell nothing
	for _, w := range windows {
		for k := range offsets {
			bit := 8*(offsets-1-k) + w.Bucket
			entered[bit] += w.Grams(k, set.GramLength)
			if entered[bit] > 4*size {
				entered[bit], open = 4*size, open|1<<bit
				continue
			}
			var enter func(gram uint32, known int)
			enter = func(gram uint32, known int) {
				if known == set.GramLength {
					grams[matching.GramHash(gram, factor)%uint(size)] &^= 1 << bit
					return
				}
				for b := range w.Folded(k + known).All() {
					enter(gram|uint32(b)<<(8*known), known+1)
				}
			}
			enter(0, 0)
		}
	}
	for i := range grams {
		grams[i] &^= open
	}
	return grams
}
