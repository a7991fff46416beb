package matching

// ByteSet is a set of bytes, laid out so that two vector shuffles test a whole
// block: b is a member when Low[b&15]&High[b>>4] != 0.
type ByteSet struct{ Low, High [16]byte }

// buckets returns the bits that the two table entries for b have in common. The result is zero
// unless b is a member.
func (set *ByteSet) buckets(b byte) byte { return set.Low[b&15] & set.High[b>>4] }

// The values of a scan's parameter seek. A kernel computes a bit for each byte outside the set, and
// XORs those bits with seek. One kernel can then look either for members or for other bytes.
const (
	seekMembers uint32 = 1<<32 - 1
	seekOthers  uint32 = 0
)

// IndexIn returns the first i >= from at which s has a member of set, or len(s).
// It requires 0 <= from <= len(s).
func IndexIn(s string, from int, set *ByteSet) int {
	return scanForward(s, from, set, seekMembers)
}

// IndexNotIn returns the first i >= from at which s has a byte outside set, or
// len(s). It requires 0 <= from <= len(s).
func IndexNotIn(s string, from int, set *ByteSet) int {
	return scanForward(s, from, set, seekOthers)
}

// LastIndexIn returns the last i in [from, to) at which s has a member of set,
// or from-1. It requires 0 <= from <= to <= len(s).
func LastIndexIn(s string, from, to int, set *ByteSet) int {
	return scanBackward(s, from, to, set)
}

func scanForwardPortable(s string, from int, set *ByteSet, seek uint32) int {
	for i := from; i < len(s); i++ {
		if (set.buckets(s[i]) != 0) == (seek == seekMembers) {
			return i
		}
	}
	return len(s)
}

func scanBackwardPortable(s string, from, to int, set *ByteSet) int {
	for i := to - 1; i >= from; i-- {
		if set.buckets(s[i]) != 0 {
			return i
		}
	}
	return from - 1
}
