package matching

import "math/bits"

// A patternOutline rules out most starts of pending attempts without running the pattern.
type patternOutline struct {
	starts   startFilter
	first    byteMask // the bytes with which a match can begin
	consumed byteMask // the bytes that the pattern can read past
}

// newOutline returns the outline of p, given the result of [lookProgram.leadingBytes].
func newOutline(p *lookProgram, leading [leadingCount]byteMask) patternOutline {
	o := patternOutline{first: leading[0]}
	o.starts.add(leading)
	for pc := range p.steps {
		if step := &p.steps[pc]; step.consumes() {
			o.consumed = o.consumed.with(step.firstBytes)
		}
	}
	return o
}

// mayBePending reports whether an attempt that starts in s could still be reading at its end. It looks
// at no more than the last most bytes.
func (o *patternOutline) mayBePending(s string, most int) bool {
	for i := len(s) - 1; i >= 0 && o.consumed.has(s[i]); i-- {
		if o.first.has(s[i]) || i < len(s)-most {
			return true
		}
	}
	return false
}

// leadingCount is how many of the first bytes of a match a [startFilter] tests.
const leadingCount = 4

// A startFilter finds the positions at which a match of some patterns may start, by its first bytes.
// Unlike the set's scan, it also finds a match whose literal factor has not been read yet.
type startFilter struct {
	sets Sets
	ends Sets // the first and the last of sets, which are quicker to test than all
}

// add makes f accept a pattern with the given leading bytes too. In each set, the bytes beyond ASCII
// share a bucket with the first 16 control characters, so f may also accept those.
func (f *startFilter) add(leading [leadingCount]byteMask) {
	f.sets.Count, f.sets.Offset = leadingCount, [...]uint8{0, 1, 2, 3}
	for k, mask := range leading {
		for w, word := range mask {
			for ; word != 0; word &= word - 1 {
				b := 64*w + bits.TrailingZeros64(word)
				bucket := max(byte(1)<<(b>>4), 1)
				f.sets.Set[k].Low[b&15] |= bucket
				f.sets.Set[k].High[b>>4] |= bucket
			}
		}
	}
	const last = leadingCount - 1
	f.ends = Sets{Count: 2, Offset: [4]uint8{0, last}, Set: [4]ByteSet{f.sets.Set[0], f.sets.Set[last]}}
}

// next returns the first position from i on at which a match may start, however s goes on, or len(s).
func (f *startFilter) next(s string, i int) int {
	// The vector filter tests only the positions that have all their bytes in s.
	if whole := len(s) - leadingCount + 1; i < whole {
		// Most blocks of a stream have no candidate even of the quicker filter.
		if base, mask := f.ends.Next(s, i); mask != 0 {
			if base, mask = f.sets.Next(s, base+bits.TrailingZeros64(mask)); mask != 0 {
				return base + bits.TrailingZeros64(mask)
			}
		}
		i = whole
	}
	for i < len(s) && f.sets.Set[0].buckets(s[i]) == 0 {
		i++
	}
	return i
}

// leadingBytes returns, for each of the first offsets from the start of a match of p, at least the
// bytes that can stand there. For ab?c those are a, then b and c, and then any byte, as "ac" has ended.
func (p *lookProgram) leadingBytes() (leading [leadingCount]byteMask) {
	const all = 1<<64 - 1
	reached := [leadingCount + 1][]int32{{0}} // the instructions at which a path arrives at each offset
	for offset := range leading {
		seen := map[int32]bool{}
		for stack := reached[offset]; len(stack) > 0; {
			pc := stack[len(stack)-1]
			step := &p.steps[pc]
			if stack = stack[:len(stack)-1]; seen[pc] {
				continue
			}
			seen[pc] = true
			switch {
			case step.consumes():
				leading[offset] = leading[offset].with(step.firstBytes)
				reached[offset+1] = append(reached[offset+1], step.Next)
				isWide := step.firstBytes[2]|step.firstBytes[3] != 0
				for k := offset + 1; isWide && k < leadingCount; k++ {
					leading[k][2] = all // the continuation bytes of UTF-8
					reached[k+1] = append(reached[k+1], step.Next)
				}
			case step.Op == OpMatch:
				for k := offset; k < leadingCount; k++ {
					leading[k] = byteMask{all, all, all, all}
				}
			case step.Op == OpSplit:
				stack = append(stack, step.Next, step.Other)
			case step.Op != OpFail:
				stack = append(stack, step.Next)
			}
		}
	}
	leading[0] = p.steps[0].firstBytes // which also knows that no byte comes after $
	return leading
}
