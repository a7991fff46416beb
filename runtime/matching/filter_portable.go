package matching

import (
	"math/bits"
	"strings"
)

// These are the filters' kernels in portable Go. Unlike the vector kernels, each returns a block
// whose base is itself a candidate.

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

// skip returns the first candidate in [from, end), or a position not before end. strings.IndexByte
// is very fast for one rare byte, so skip searches for one of the filter's exact bytes until that
// byte turns out to be common. It then tests a stretch with skipWords, and goes on to the next
// byte.
func (f *Bytes) skip(s string, from, end int) int {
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

// The kernels for Sets and Teddy combine the tests of their first and last bytes into one branch.
// Few positions pass both tests, so the processor seldom mispredicts that branch.

func nextSetsPortable(f *Sets, s string, from int) (base int, mask uint64) {
	first, last := &f.Set[0], &f.Set[f.Count-1]
	toFirst, toLast := int(f.Offset[0]), int(f.Offset[f.Count-1])
positions:
	for p, end := from, len(s)-toLast; p < end; p++ {
		if uint(first.buckets(s[p+toFirst]))*uint(last.buckets(s[p+toLast])) == 0 {
			continue
		}
		for k := uint8(1); k < f.Count-1; k++ {
			if f.Set[k].buckets(s[p+int(f.Offset[k])]) == 0 {
				continue positions
			}
		}
		if mask == 0 {
			base, end = p, min(end, p+filterBlock)
		}
		mask |= 1 << uint(p-base)
	}
	return base, mask
}

func nextTeddyPortable(f *Teddy, s string, from int) (base int, mask uint64) {
	first, last := &f.Set[0], &f.Set[f.Count-1]
	toFirst, toLast := int(f.Offset[0]), int(f.Offset[f.Count-1])
	for p, end := from, len(s)-toLast; p < end; p++ {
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
			base, end = p, min(end, p+filterBlock)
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
