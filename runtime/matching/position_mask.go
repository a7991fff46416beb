package matching

import "math/bits"

// PositionMask is a set of positions in a text of up to 63 bytes: bit i stands for position i, and
// the end of the text has a bit too. A mask holds either the positions of the members of a
// character set, or the positions that a pattern has reached so far. The methods advance all
// reached positions at once, without a branch, which is known as bit-parallel matching.
//
// For example, in "a12b" the digits are {1, 2}. To match \d+, start from Everywhere, {0, 1, 2, 3,
// 4}. One(digits) gives {2, 3}, and Many(digits) adds nothing. The result is not empty, so there is
// a match.
//
//rulegen:partial
type PositionMask uint64

// locatedSetSize is the size in bytes of one set of ASCII characters as [Locate] takes it.
// Character c is a member if bit c>>4 of byte c&15 is set.
const locatedSetSize = 16

// Locate stores in each of masks the positions in s of the members of one set. sets holds as many
// sets, of locatedSetSize bytes each. Locate reports false, and the masks mean nothing, unless s is
// ASCII and under 64 bytes long, and the processor has a kernel for the job.
func Locate(s, sets string, masks []PositionMask) bool {
	return len(s) < 64 && locate(s, sets[:locatedSetSize*len(masks)], &masks[0])
}

// LineMask holds the positions of the members of a character set in a text of under 256 bytes, such
// as a line of a log. Each element covers 64 positions, and the last one stays empty.
type LineMask [lineMaskSize / 8]PositionMask

// lineMaskSize is the size of a LineMask in bytes.
const lineMaskSize = 40

// LocateInLine is [Locate] for a text of under 256 bytes. masks must be empty, or hold the result of
// an earlier call for the same text.
func LocateInLine(s, sets string, masks []LineMask) bool {
	return len(s) < 256 && locateInLine(s, sets[:locatedSetSize*len(masks)], &masks[0])
}

// EndOfRun returns the first position from i on that is not in m.
func (m *LineMask) EndOfRun(i int) int {
	for ; ; i += 64 {
		if others := ^(m[i>>6&3]>>(i&63) | m[i>>6&3+1]<<1<<(^i&63)); others != 0 {
			return i + bits.TrailingZeros64(uint64(others))
		}
	}
}

// Everywhere returns every position of s, including its end.
func Everywhere(s string) PositionMask { return 2<<(len(s)&63) - 1 }

// One returns the positions reached from p by consuming exactly one of members.
func (p PositionMask) One(members PositionMask) PositionMask { return (p & members) << 1 }

// Maybe returns the positions reached from p by consuming one of members, or none.
func (p PositionMask) Maybe(members PositionMask) PositionMask { return p | (p&members)<<1 }

// Many returns the positions reached from p by consuming any number of members. Adding members to a
// position inside a run of members carries a bit to the end of that run, and so flips each bit on
// the way.
func (p PositionMask) Many(members PositionMask) PositionMask {
	return p | (p&members + members ^ members)
}

// Exactly returns the positions reached from p by consuming exactly n members.
func (p PositionMask) Exactly(n uint, members PositionMask) PositionMask {
	run := uint(1) // members now marks each position at which run members follow
	for ; 2*run < n; run *= 2 {
		members &= members >> run
	}
	return (p & members & (members >> (n - run))) << n
}

// UpTo returns the positions reached from p by consuming at most n members.
func (p PositionMask) UpTo(n uint, members PositionMask) PositionMask {
	near, spread := p, uint(1) // near holds the positions that lie less than spread after one in p
	for ; 2*spread <= n; spread *= 2 {
		near |= near << spread
	}
	return p.Many(members) & (near | near<<(n+1-spread))
}

// EndOfRun returns the first position from i on that is not in p.
func (p PositionMask) EndOfRun(i int) int { return i + bits.TrailingZeros64(uint64(^p>>(i&63))|1<<63) }

// AtStart keeps the position in p, if any, at which ^ holds: the start of the text.
func (p PositionMask) AtStart() PositionMask { return p & 1 }

// AtEnd keeps the position in p, if any, at which $ holds: the end of s.
func (p PositionMask) AtEnd(s string) PositionMask { return p & (1 << (len(s) & 63)) }

// AtLineStart keeps the positions in p at which a line starts, given the positions of the newlines.
func (p PositionMask) AtLineStart(newlines PositionMask) PositionMask { return p & (newlines<<1 | 1) }

// AtLineEnd keeps the positions in p at which a line of s ends, given the positions of the
// newlines.
func (p PositionMask) AtLineEnd(s string, newlines PositionMask) PositionMask {
	return p&newlines | p.AtEnd(s)
}

// AtEdge keeps the positions in p at which a run of members begins or ends. With the members of \w,
// that is \b.
func (p PositionMask) AtEdge(members PositionMask) PositionMask { return p & (members ^ members<<1) }

// AtNoEdge keeps the positions in p at which no run of members begins or ends. With the members of
// \w, that is \B.
func (p PositionMask) AtNoEdge(members PositionMask) PositionMask { return p &^ (members ^ members<<1) }

// Within keeps the positions in p that are also in holds, the positions at which the body of a
// lookaround matches.
func (p PositionMask) Within(holds PositionMask) PositionMask { return p & holds }

// Except keeps the positions in p that are not in holds, the positions at which the body of a
// negative lookaround matches.
func (p PositionMask) Except(holds PositionMask) PositionMask { return p &^ holds }

// Back returns the positions that lie n bytes before those in p.
func (p PositionMask) Back(n uint) PositionMask { return p >> n }

// BackToStart returns the start of the text if p holds any position, and otherwise no position.
func (p PositionMask) BackToStart() PositionMask { return (p | -p) >> 63 }
