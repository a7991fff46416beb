package matching

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

// longestKernelText covers several iterations of the widest loop, and every tail.
const longestKernelText = 6*filterBlock + 8

// A kernelCase is one kernel with one configuration.
type kernelCase struct {
	name string
	// fill writes a text in which about one position in rarity is sought.
	fill func(r *rand.Rand, text []byte, rarity int)
	// check compares the kernel and its portable version with a plain definition of the result.
	check func(s string, starts []int) error
}

func kernelCases(r *rand.Rand) []kernelCase {
	cases := []kernelCase{scanCase(r, true), scanCase(r, false), runCase(r), locateCase(r), newlinesCase()}
	for count := 1; count <= 4; count++ {
		cases = append(cases, setsCase(r, count), teddyCase(r, count))
		if count <= 3 {
			cases = append(cases, bytesCase(r, count))
		}
	}
	return cases
}

// checkKernels runs every kernel on a text of its own, written into text.
func checkKernels(t *testing.T, r *rand.Rand, text []byte, starts []int) {
	t.Helper()
	for _, c := range kernelCases(r) {
		c.fill(r, text, []int{2, 10, 100, 1000}[r.IntN(4)])
		s := unsafe.String(unsafe.SliceData(text), len(text))
		if err := c.check(s, starts); err != nil {
			t.Fatalf("%s on %d bytes %q: %v", c.name, len(s), s, err)
		}
	}
}

func everyStart(length int) []int {
	starts := make([]int, length+1)
	for i := range starts {
		starts[i] = i
	}
	return starts
}

func TestKernelsAtEveryLengthAndAlignment(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	buffer := make([]byte, longestKernelText+32)
	for length := range longestKernelText {
		for alignment := length % 2; alignment < 32; alignment += 2 {
			checkKernels(t, r, buffer[alignment:][:length], []int{0, r.IntN(length + 1)})
		}
	}
}

func TestKernelsFromEveryStart(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for length := range longestKernelText {
		checkKernels(t, r, make([]byte, length), everyStart(length))
	}
}

func TestKernelsOnLongText(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 8 {
		checkKernels(t, r, make([]byte, 5000+r.IntN(64)), []int{0, r.IntN(5000)})
	}
}

func TestKernelsDoNotAllocate(t *testing.T) {
	allocations := testing.AllocsPerRun(10, func() {
		var set ByteSet
		s := string([]byte("on the stack"))
		IndexIn(s, 0, &set)
		LastIndexIn(s, 0, len(s), &set)
		(&Bytes{Count: 1}).Next(s, 0)
		(&Sets{Count: 1}).Next(s, 0)
		(&Teddy{Count: 1}).Next(s, 0)
		(&Run{Length: 2}).Next(s, 0)
	})
	if allocations != 0 {
		t.Errorf("%v allocations, want none", allocations)
	}
}

// randomByteSet gives every high nibble one bucket, and each low nibble a
// quarter of the buckets, so that bytes above 0x7f are members too.
func randomByteSet(r *rand.Rand) (set ByteSet) {
	for i := range 16 {
		set.Low[i] = byte(r.Uint32() & r.Uint32())
		set.High[i] = 1 << r.IntN(8)
	}
	// Make sure that the set has a member and a non-member, or randomByte could loop for ever.
	set.Low[r.IntN(8)], set.Low[8+r.IntN(8)] = 0xff, 0
	return set
}

func lookUpByte(set *ByteSet, b byte) byte { return set.Low[b%16] & set.High[b/16] }

func randomByte(r *rand.Rand, set *ByteSet, member bool) byte {
	for {
		if b := byte(r.Uint32()); (lookUpByte(set, b) != 0) == member {
			return b
		}
	}
}

// randomOffsets fills offsets in ascending order, now and then far apart.
func randomOffsets(r *rand.Rand, offsets []uint8) {
	gap, next := []int{1, 1, 4, 12, 64}[r.IntN(5)], 0
	for k := range offsets {
		next += r.IntN(gap)
		offsets[k] = uint8(next)
		next++
	}
}

func scanCase(r *rand.Rand, member bool) kernelCase {
	set := randomByteSet(r)
	first, seek := IndexIn, seekMembers
	if !member {
		first, seek = IndexNotIn, seekOthers
	}
	return kernelCase{
		name: fmt.Sprint("scan for member=", member),
		fill: func(r *rand.Rand, text []byte, rarity int) {
			for i := range text {
				text[i] = randomByte(r, &set, (r.IntN(rarity) == 0) == member)
			}
		},
		check: func(s string, starts []int) error {
			sought := func(i int) bool { return (lookUpByte(&set, s[i]) != 0) == member }
			for _, at := range starts {
				want := at
				for want < len(s) && !sought(want) {
					want++
				}
				if got, twin := first(s, at, &set), scanForwardPortable(s, at, &set, seek); got != want || twin != want {
					return fmt.Errorf("%v from %d: got %d, portable %d, want %d", set, at, got, twin, want)
				}
				for _, span := range [][2]int{{0, at}, {at, len(s)}, {at, at}, {r.IntN(at + 1), at}} {
					from, to := span[0], span[1]
					want := to - 1
					for want >= from && lookUpByte(&set, s[want]) == 0 {
						want--
					}
					if got, twin := LastIndexIn(s, from, to, &set), scanBackwardPortable(s, from, to, &set); got != want || twin != want {
						return fmt.Errorf("%v back in %v: got %d, portable %d, want %d", set, span, got, twin, want)
					}
				}
			}
			return nil
		},
	}
}

func newlinesCase() kernelCase {
	return kernelCase{
		name: "count of newlines",
		fill: func(r *rand.Rand, text []byte, rarity int) {
			for i := range text {
				if text[i] = byte(r.Uint32()); r.IntN(rarity) == 0 {
					text[i] = '\n'
				}
			}
		},
		check: func(s string, starts []int) error {
			for _, at := range starts {
				if got, want := countNewlines(s[at:]), countNewlinesPortable(s[at:]); got != want {
					return fmt.Errorf("from %d: got %d, want %d", at, got, want)
				}
			}
			return nil
		},
	}
}

func bytesCase(r *rand.Rand, count int) kernelCase {
	f := &Bytes{Count: uint8(count)}
	randomOffsets(r, f.Offset[:count])
	for k := range count {
		f.Or[k] = []byte{0, 0, 0x20, 0x81}[r.IntN(4)]
		f.Value[k] = []byte{0, 'e', 0xff, byte(r.Uint32())}[r.IntN(4)] | f.Or[k]
	}
	return kernelCase{
		name: fmt.Sprint("Bytes", count),
		fill: plantAt(f.Offset[:count], func(k int) byte { return f.Value[k] &^ (f.Or[k] & byte(r.Uint32())) }),
		check: checkFilter(f, (*Bytes).Next, nextBytesPortable, int(f.Offset[count-1])+1, func(s string) bool {
			for k := range count {
				if s[f.Offset[k]]|f.Or[k] != f.Value[k] {
					return false
				}
			}
			return true
		}),
	}
}

func randomSets(r *rand.Rand, count int) *Sets {
	f := &Sets{Count: uint8(count)}
	randomOffsets(r, f.Offset[:count])
	for k := range count {
		f.Set[k] = randomByteSet(r)
	}
	return f
}

// fillForSets keeps most of the text out of the first set, so that whole blocks
// have no candidate.
func fillForSets(f *Sets) func(*rand.Rand, []byte, int) {
	return func(r *rand.Rand, text []byte, rarity int) {
		for i := range text {
			text[i] = randomByte(r, &f.Set[0], false)
		}
		plant(r, text, rarity, f.Offset[:f.Count], func(k int) byte { return randomByte(r, &f.Set[k], true) })
	}
}

func setsCase(r *rand.Rand, count int) kernelCase {
	f := randomSets(r, count)
	return kernelCase{
		name: fmt.Sprint("Sets", count),
		fill: fillForSets(f),
		check: checkFilter(f, (*Sets).Next, nextSetsPortable, int(f.Offset[count-1])+1, func(s string) bool {
			for k := range count {
				if lookUpByte(&f.Set[k], s[f.Offset[k]]) == 0 {
					return false
				}
			}
			return true
		}),
	}
}

func teddyCase(r *rand.Rand, count int) kernelCase {
	f := (*Teddy)(randomSets(r, count))
	// Use few buckets, so that the tests at different offsets agree on a bucket about half of the
	// time.
	used := r.Perm(8)[:2]
	for k := range count {
		for i := range 16 {
			f.Set[k].High[i] = 1 << used[r.IntN(2)]
		}
	}
	return kernelCase{
		name: fmt.Sprint("Teddy", count),
		fill: fillForSets((*Sets)(f)),
		check: checkFilter(f, (*Teddy).Next, nextTeddyPortable, int(f.Offset[count-1])+1, func(s string) bool {
			common := byte(0xff)
			for k := range count {
				common &= lookUpByte(&f.Set[k], s[f.Offset[k]])
			}
			return common != 0
		}),
	}
}

func runCase(r *rand.Rand) kernelCase {
	length := 2 + r.IntN(31)
	f := &Run{Length: uint8(length), Set: randomByteSet(r)}
	return kernelCase{
		name: fmt.Sprint("Run", length),
		fill: func(r *rand.Rand, text []byte, rarity int) {
			left := r.IntN(2 * length)
			for i := range text {
				text[i] = randomByte(r, &f.Set, left > 0)
				if left--; left < 0 {
					left = length - 1 - r.IntN(2)*r.IntN(length)
					if r.IntN(rarity) < length/2 {
						left = length + r.IntN(2)*r.IntN(80)
					}
				}
			}
		},
		check: checkFilter(f, (*Run).Next, nextRunPortable, length, func(s string) bool {
			for i := range length {
				if lookUpByte(&f.Set, s[i]) == 0 {
					return false
				}
			}
			return true
		}),
	}
}

// plantAt fills a text with noise, and plants candidates in it.
func plantAt(offsets []uint8, passing func(k int) byte) func(*rand.Rand, []byte, int) {
	return func(r *rand.Rand, text []byte, rarity int) {
		for i := range text {
			text[i] = byte(r.Uint32())
		}
		plant(r, text, rarity, offsets, passing)
	}
}

// plant writes candidates, some of them with a byte missing or cut off by the end.
func plant(r *rand.Rand, text []byte, rarity int, offsets []uint8, passing func(k int) byte) {
	for p := r.IntN(rarity); p < len(text); p += 1 + r.IntN(rarity) {
		missing := r.IntN(2 * len(offsets))
		for k, offset := range offsets {
			if i := p + int(offset); i < len(text) && k != missing {
				text[i] = passing(k)
			}
		}
	}
}

// checkFilter compares a filter and its portable version with the function candidate, which says
// from the span bytes at a position whether that is a candidate.
func checkFilter[F any](f *F, kernel, twin func(*F, string, int) (int, uint64), span int, candidate func(string) bool) func(string, []int) error {
	return func(s string, starts []int) error {
		var all, got []int
		for p := 0; p+span <= len(s); p++ {
			if candidate(s[p : p+span]) {
				all = append(all, p)
			}
		}
		for _, start := range slices.Concat(starts, []int{len(s) + 1, len(s) + filterBlock, math.MaxInt}) {
			skipped, _ := slices.BinarySearch(all, start)
			for i, next := range []func(*F, string, int) (int, uint64){kernel, twin} {
				got = got[:0]
				for from := start; ; {
					base, mask := next(f, s, from)
					if mask == 0 {
						break
					}
					if base < from {
						return fmt.Errorf("%v, portable=%t: base %d is before %d", *f, i == 1, base, from)
					}
					for ; mask != 0; mask &= mask - 1 {
						got = append(got, base+bits.TrailingZeros64(mask))
					}
					from = base + filterBlock
				}
				if want := all[skipped:]; !slices.Equal(got, want) {
					return fmt.Errorf("%v from %d, portable=%t:\n got %v\nwant %v", *f, start, i == 1, got, want)
				}
			}
		}
		return nil
	}
}

// asciiSet returns the set of the ASCII characters in chars.
func asciiSet(chars string) (set ByteSet) {
	for _, b := range []byte(chars) {
		set.Low[b&15] |= 1 << (b >> 4)
		set.High[b>>4] = 1 << (b >> 4)
	}
	return set
}

// TestPortableFiltersSearchWithStrings checks the fields that only portable code reads. In these
// texts, the filter's bytes occur together only where the word "xyz" does.
func TestPortableFiltersSearchWithStrings(t *testing.T) {
	bytes := &Bytes{Count: 2, Offset: [3]uint8{0, 2}, Value: [3]uint8{'x', 'z'}, Prefix: "xy"}
	sets := &Sets{Count: 2, Offset: [4]uint8{0, 2}, Set: [4]ByteSet{asciiSet("x"), asciiSet("z|")}, Rare: Rare{"z|", 2}}
	filters := map[string]func(s string, from int) (int, uint64){
		"Bytes": func(s string, from int) (int, uint64) { return nextBytesPortable(bytes, s, from) },
		"Sets":  func(s string, from int) (int, uint64) { return nextSetsPortable(sets, s, from) },
		"Teddy": func(s string, from int) (int, uint64) { return nextTeddyPortable((*Teddy)(sets), s, from) },
	}
	r := rand.New(rand.NewPCG(8, 8))
	for words := range 100 {
		s, want := "", []int(nil)
		for range words {
			word := []string{"xyz", "z", "x..", "é", "......"}[r.IntN(5)]
			if word == "xyz" {
				want = append(want, len(s))
			}
			s += word
		}
		for name, next := range filters {
			var got []int
			for base, mask := next(s, 0); mask != 0; base, mask = next(s, base+filterBlock) {
				for ; mask != 0; mask &= mask - 1 {
					got = append(got, base+bits.TrailingZeros64(mask))
				}
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%s finds %v in %q, want %v", name, got, s, want)
			}
		}
	}
}
