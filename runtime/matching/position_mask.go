package matching

import "math/bits"

// PositionMask is a set of positions in a short text, a bit for each and one for its
// end. It says where the members of a members stand, or where a pattern has got
// to. Its methods advance all such places at once, without a branch on the text.
//
//rulegen:partial
type PositionMask uint64

// locatedSetSize is the room for a members: bit b>>4 of its byte b&15 says that b is a member.
const locatedSetSize = 16

// Locate finds the members of each of sets in s. It reports false, and does
// nothing useful, unless s is short and ASCII and the processor has a kernel for it.
func Locate(s, sets string, masks []PositionMask) bool {
	return len(s) < 64 && locate(s, sets[:locatedSetSize*len(masks)], &masks[0])
}

// Everywhere returns every position of s.
func Everywhere(s string) PositionMask { return 2<<(len(s)&63) - 1 }

// One passes one member of members.
func (p PositionMask) One(members PositionMask) PositionMask { return (p & members) << 1 }

// Maybe passes one member or none.
func (p PositionMask) Maybe(members PositionMask) PositionMask { return p | (p&members)<<1 }

// Many passes any number of members. The carry of a sum runs to the end of each run.
func (p PositionMask) Many(members PositionMask) PositionMask {
	return p | (p&members + members ^ members)
}

// Exactly passes n members.
func (p PositionMask) Exactly(n uint, members PositionMask) PositionMask {
	run := uint(1) // members marks where so many members follow
	for ; 2*run < n; run *= 2 {
		members &= members >> run
	}
	return (p & members & (members >> (n - run))) << n
}

// UpTo passes at most n members.
func (p PositionMask) UpTo(n uint, members PositionMask) PositionMask {
	near, spread := p, uint(1) // near holds what is less than spread after a place
	for ; 2*spread <= n; spread *= 2 {
		near |= near << spread
	}
	return p.Many(members) & (near | near<<(n+1-spread))
}

// EndOfRun returns the first position from i on that is not in p.
func (p PositionMask) EndOfRun(i int) int { return i + bits.TrailingZeros64(uint64(^p>>(i&63))|1<<63) }

// AtStart keeps the start of the text.
func (p PositionMask) AtStart() PositionMask { return p & 1 }

// AtEnd keeps the end of s.
func (p PositionMask) AtEnd(s string) PositionMask { return p & (1 << (len(s) & 63)) }

// AtLineStart keeps the starts of lines.
func (p PositionMask) AtLineStart(newlines PositionMask) PositionMask { return p & (newlines<<1 | 1) }

// AtLineEnd keeps the ends of the lines of s.
func (p PositionMask) AtLineEnd(s string, newlines PositionMask) PositionMask {
	return p&newlines | p.AtEnd(s)
}

// AtEdge keeps the places where a run of members begins or ends.
func (p PositionMask) AtEdge(members PositionMask) PositionMask { return p & (members ^ members<<1) }

// AtNoEdge keeps the others.
func (p PositionMask) AtNoEdge(members PositionMask) PositionMask { return p &^ (members ^ members<<1) }
