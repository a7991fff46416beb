package matching

import (
	"math/bits"
	"strings"
)

// These are the filters' kernels in portable Go. Unlike the vector kernels, each returns a block
// whose base is itself a candidate, or the start of a Prefix.
//
// They search with package strings wherever that is fast. BenchmarkPortable compares the loops that
// remain with it. On an AMD EPYC and English text, in nanoseconds for each byte:
//
//	                                      strings   own loop
//	a phrase with a rare first letter     0.02      0.03       so Bytes has a Prefix
//	a phrase with a common first letter   0.5       0.2        so other phrases keep skipWords
//	one of three rare characters          0.5       1.6        so Sets and Teddy have Rare
//	the end of a run of 5 to 30 bytes     1 to 4    0.6 to 2   so scanForwardPortable is a loop

func nextBytesPortable(f *Bytes, s string, from int) (base int, mask uint64) {
	end := len(s) - int(f.Offset[f.Count-1])
	base = f.skip(s, from, end)
	if base >= end {
		return 0, 0
	}
	end = min(end, base+filterBlock)
	for p := base; p < end; p = f.skipWords(s, p+1, end) {
		mask |= 1 << uint(p-base)
	}
	return base, mask
}

// skip returns the first candidate in [from, end), or a position not before end. Without a
// Prefix, it searches with strings.IndexByte for one of the filter's exact bytes until that byte
// turns out to be common. It then tests a stretch with skipWords, and goes on to the next byte.
func (f *Bytes) skip(s string, from, end int) int {
	if f.Prefix != "" {
		return Index(s, from, f.Prefix)
	}
	const rare, stretch = 64, 256
	for k := uint8(0); from < end; k = (k + 1) % f.Count {
		for passed := rare; passed >= rare && f.Or[k] == 0; from++ {
			passed = strings.IndexByte(s[f.Offset[k]:][from:end], f.Value[k])
			if passed < 0 {
				return end
			}
			from += passed
			if f.accepts(s, from) {
				return from
			}
		}
		stop := min(from+stretch, end)
		from = f.skipWords(s, from, stop)
		if from < stop {
			break
		}
	}
	return from
}

// skipWords returns the first position in [from, end) at which s passes all the byte tests of f, or
// end. It tests eight positions at once.
func (f *Bytes) skipWords(s string, from, end int) int {
	middle, last := f.Count/2, f.Count-1 // with fewer than three tests, one is repeated
	at0, or0, value0 := s[f.Offset[0]:], eachByte*uint64(f.Or[0]), eachByte*uint64(f.Value[0])
	at1, or1, value1 := s[f.Offset[middle]:], eachByte*uint64(f.Or[middle]), eachByte*uint64(f.Value[middle])
	at2, or2, value2 := s[f.Offset[last]:], eachByte*uint64(f.Or[last]), eachByte*uint64(f.Value[last])
	for ; from+8 <= end; from += 8 {
		differences := ((load8(at0, from) | or0) ^ value0) | ((load8(at1, from) | or1) ^ value1) | ((load8(at2, from) | or2) ^ value2)
		if found := bytesBelow(differences, 1); found != 0 {
			return from + bits.TrailingZeros64(found)>>3
		}
	}
	for from < end && !f.accepts(s, from) {
		from++
	}
	return from
}

// accepts reports whether s has each of the bytes that f tests for, at its offset from position p.
func (f *Bytes) accepts(s string, p int) bool {
	for k := range f.Count {
		if s[p+int(f.Offset[k])]|f.Or[k] != f.Value[k] {
			return false
		}
	}
	return true
}

func nextSetsPortable(f *Sets, s string, from int) (base int, mask uint64) {
	return f.Rare.next(s, from, func(from, to int) (int, uint64) { return f.test(s, from, to) })
}

func nextTeddyPortable(f *Teddy, s string, from int) (base int, mask uint64) {
	return f.Rare.next(s, from, func(from, to int) (int, uint64) { return f.test(s, from, to) })
}

// next returns a filter's next block of candidates from position from on. test must return the block
// that begins with the filter's first candidate in [from, to), or a mask of 0. It does not take s as an
// argument, because the compiler would then move a caller's text from the stack to the heap.
func (r *Rare) next(s string, from int, test func(from, to int) (int, uint64)) (base int, mask uint64) {
	if r.Chars == "" {
		return test(from, len(s))
	}
	for ; mask == 0 && from+r.Offset < len(s); from++ {
		passed := strings.IndexAny(s[from+r.Offset:], r.Chars)
		if passed < 0 {
			break
		}
		from += passed
		base, mask = test(from, from+1)
	}
	return base, mask
}

// The methods test of Sets and Teddy combine the tests of their first and last bytes into one branch.
// Few positions pass both tests, so the processor seldom mispredicts that branch.

func (f *Sets) test(s string, from, to int) (base int, mask uint64) {
	first, last := &f.Set[0], &f.Set[f.Count-1]
	toFirst, toLast := int(f.Offset[0]), int(f.Offset[f.Count-1])
positions:
	for p, end := from, min(to, len(s)-toLast); p < end; p++ {
		if uint(first.buckets(s[p+toFirst]))*uint(last.buckets(s[p+toLast])) == 0 {
			continue
		}
		for k := uint8(1); k < f.Count-1; k++ {
			if f.Set[k].buckets(s[p+int(f.Offset[k])]) == 0 {
				continue positions
			}
		}
		if mask == 0 {
			base, end = p, min(len(s)-toLast, p+filterBlock)
		}
		mask |= 1 << uint(p-base)
	}
	return base, mask
}

func (f *Teddy) test(s string, from, to int) (base int, mask uint64) {
	first, last := &f.Set[0], &f.Set[f.Count-1]
	toFirst, toLast := int(f.Offset[0]), int(f.Offset[f.Count-1])
	for p, end := from, min(to, len(s)-toLast); p < end; p++ {
		buckets := first.buckets(s[p+toFirst]) & last.buckets(s[p+toLast])
		if buckets == 0 {
			continue
		}
		for k := uint8(1); k < f.Count-1; k++ {
			buckets &= f.Set[k].buckets(s[p+int(f.Offset[k])])
		}
		if buckets == 0 {
			continue
		}
		if mask == 0 {
			base, end = p, min(len(s)-toLast, p+filterBlock)
		}
		mask |= 1 << uint(p-base)
	}
	return base, mask
}

// nextRunPortable tests each possible run from its last byte backwards, so that one byte outside
// the set rules out many start positions at once.
func nextRunPortable(f *Run, s string, from int) (base int, mask uint64) {
	length := int(f.Length)
	known := from // the bytes from p up to here are members
	for p, end := from, len(s)-length+1; p < end; {
		i := p + length
		for i > known && f.Set.buckets(s[i-1]) != 0 {
			i--
		}
		if i > known {
			p, known = i, p+length
			continue
		}
		if mask == 0 {
			base, end = p, min(end, p+filterBlock)
		}
		mask |= 1 << uint(p-base)
		p, known = p+1, p+length
	}
	return base, mask
}
