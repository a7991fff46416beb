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

// PackSet returns set in the runtime's form, with all its tables except Factors.Filter.
func PackSet(set *match.Set) *matching.Set {
	on := func(route match.Route) (numbers []uint32) {
		for _, i := range set.On(route) {
			numbers = append(numbers, uint32(i))
		}
		return numbers
	}
	packed := &matching.Set{
		Starting: on(match.Starting), Ending: on(match.Ending), Seeking: on(match.Seeking), SeekingBack: on(match.SeekingBack), Alone: on(match.Alone), CacheBytes: set.CacheBytes,
	}
	var factors []ownedFactor
	charSets := map[string]int{}
	for i, member := range set.Members {
		p := member.Pattern
		packed.Patterns = append(packed.Patterns, matching.Pattern{
			Name: member.Label, Unverified: member.Unverified, Source: p.Source, Groups: strings.Join(p.Names, ","),
			Program: shareCharSets(p.Program.Encode(), packed, charSets), Anchored: p.Root.BeginsWith(pattern.BeginText),
		})
		literal := ""
		if p.Root.Op == pattern.Literal && len(p.Program) == utf8.RuneCountInString(p.Root.Text)+1 {
			literal = p.Root.Text
		}
		packed.Patterns[i].Literal = literal
		for _, factor := range member.Factors {
			if literal != "" {
				factor.Instruction = len(string([]rune(literal)[:factor.Instruction]))
			}
			factors = append(factors, ownedFactor{Factor: factor, pattern: i})
		}
	}
	if len(factors) > 0 {
		packed.Factors = packFactors(factors)
	}
	if set.GramBits > 0 {
		packed.Factors.Stride, packed.Factors.GramMask = set.Stride, 0xDFDFDFDF>>(32-8*set.GramLength)
		bestGrams(&packed.Factors, factors, set)
	}
	return packed
}

// shareCharSets returns program with each long definition of a character set replaced by a
// reference into packed.CharSets. numbers holds the index of each definition that is already there.
func shareCharSets(program string, packed *matching.Set, numbers map[string]int) string {
	const long = 80
	words := strings.Split(program, " ")
	for i, word := range words {
		if len(word) < long {
			continue
		}
		if _, known := numbers[word]; !known {
			numbers[word], packed.CharSets = len(packed.CharSets), append(packed.CharSets, word)
		}
		words[i] = "@" + strconv.Itoa(numbers[word])
	}
	return strings.Join(words, " ")
}

// ownedFactor is a literal factor with the number of its pattern, and its slot in the hash table.
type ownedFactor struct {
	match.Factor
	pattern int
	slot    uint
}

// packFactors builds the hash table in which a regex set looks up which of factors, the literals
// that its patterns need, may stand at a text position. It also builds the masks applied to the
// text before hashing, and a bit filter that rejects most misses. It reorders factors.
func packFactors(factors []ownedFactor) (packed matching.Factors) {
	for _, w := range factors {
		const caseless = 0xDFDFDFDFDFDFDFDF
		mask := caseless & (uint64(1)<<(8*w.FixedLength()) - 1)
		if packed.Buckets>>w.Bucket&1 != 0 {
			mask &= packed.Masks[w.Bucket]
		}
		packed.Masks[w.Bucket], packed.Buckets = mask, packed.Buckets|1<<w.Bucket
	}
	slots := uint(1) << bits.Len(uint(len(factors)))
	packed.BitFilter = make([]uint64, max(slots/2, 1))
	for i, w := range factors {
		_, value := w.Masked()
		hash := matching.SlotHash(value&packed.Masks[w.Bucket], uint(w.Bucket))
		packed.BitFilter[hash/64%uint(len(packed.BitFilter))] |= 1 << (hash % 64)
		factors[i].slot = hash / 64 % slots
	}
	slices.SortStableFunc(factors, func(a, b ownedFactor) int { return cmp.Compare(a.slot, b.slot) })
	packed.Slots = make([]uint32, slots+1)
	for _, w := range factors {
		mask, value := w.Masked()
		packed.List = append(packed.List, mask, value, uint64(w.pattern)<<32|uint64(w.Role)<<30|uint64(w.Instruction))
		packed.Slots[w.slot+1]++
	}
	for slot := range slots {
		packed.Slots[slot+1] += packed.Slots[slot]
	}
	return packed
}

// bestGrams builds the table of n-grams with several hash multipliers, and keeps the one that does
// best on runs of a common byte. All the n-grams in such a run are equal, so one unlucky collision
// would make every byte of every indentation a candidate.
func bestGrams(packed *matching.Factors, factors []ownedFactor, set *match.Set) {
	const runs = " \t-=*/#_.\n"
	fewest := math.MaxInt
	for _, multiplier := range []uint32{0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F, 0x165667B1, 0xCC9E2D51} {
		grams, candidates := packGrams(factors, set, multiplier), 0
		for i, b := range []byte(runs) {
			entry := grams[matching.GramHash(0x01010101*uint32(b)&packed.GramMask, multiplier)%uint(len(grams))]
			if byte(entry|entry>>8|entry>>16|entry>>24) != 0xFF {
				candidates += 1 << (len(runs) - i)
			}
		}
		if candidates < fewest {
			packed.Grams, packed.Multiplier, fewest = grams, multiplier, candidates
		}
		if candidates == 0 {
			break
		}
	}
}

// packGrams builds the table of n-grams for one hash multiplier. Every bit starts set, and each
// n-gram of a factor clears the bit for its bucket and offset.
func packGrams(factors []ownedFactor, set *match.Set, multiplier uint32) []uint32 {
	const offsets = 4
	size := 1 << set.GramBits
	grams := slices.Repeat([]uint32{1<<32 - 1}, size)
	var entered [8 * offsets]int // how many n-grams have cleared each bit
	var open uint32              // bits with too many n-grams to list; they are cleared everywhere
	for _, w := range factors {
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
					grams[matching.GramHash(gram, multiplier)%uint(size)] &^= 1 << bit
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
