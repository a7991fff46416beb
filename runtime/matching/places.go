package matching

import "math/bits"

// Places is a set of positions in a short text, a bit for each and one for its
// end. It says where the members of a class stand, or where a pattern has got
// to. Its methods advance all such places at once, without a branch on the text.
//
//rulegen:partial
type Places uint64

// classSize is the room for a class: bit b>>4 of its byte b&15 says that b is a member.
const classSize = 16

// Locate finds the members of each of classes in s. It reports false, and does
// nothing useful, unless s is short and ASCII and the processor has a kernel for it.
func Locate(s, classes string, members []Places) bool {
	return len(s) < 64 && locate(s, classes[:classSize*len(members)], &members[0])
}

// Everywhere returns every position of s.
func Everywhere(s string) Places { return 2<<(len(s)&63) - 1 }

// One passes one member of class.
func (p Places) One(class Places) Places { return (p & class) << 1 }

// Maybe passes one member or none.
func (p Places) Maybe(class Places) Places { return p | (p&class)<<1 }

// Many passes any number of members. The carry of a sum runs to the end of each run.
func (p Places) Many(class Places) Places { return p | (p&class + class ^ class) }

// Exactly passes n members.
func (p Places) Exactly(n uint, class Places) Places {
	run := uint(1) // class marks where so many members follow
	for ; 2*run < n; run *= 2 {
		class &= class >> run
	}
	return (p & class & (class >> (n - run))) << n
}

// UpTo passes at most n members.
func (p Places) UpTo(n uint, class Places) Places {
	near, spread := p, uint(1) // near holds what is less than spread after a place
	for ; 2*spread <= n; spread *= 2 {
		near |= near << spread
	}
	return p.Many(class) & (near | near<<(n+1-spread))
}

// EndOfRun returns the first position from i on that is not in p.
func (p Places) EndOfRun(i int) int { return i + bits.TrailingZeros64(uint64(^p>>(i&63))|1<<63) }

// AtStart keeps the start of the text.
func (p Places) AtStart() Places { return p & 1 }

// AtEnd keeps the end of s.
func (p Places) AtEnd(s string) Places { return p & (1 << (len(s) & 63)) }

// AtLineStart keeps the starts of lines.
func (p Places) AtLineStart(newlines Places) Places { return p & (newlines<<1 | 1) }

// AtLineEnd keeps the ends of the lines of s.
func (p Places) AtLineEnd(s string, newlines Places) Places { return p&newlines | p.AtEnd(s) }

// AtEdge keeps the places where a run of class begins or ends.
func (p Places) AtEdge(class Places) Places { return p & (class ^ class<<1) }

// AtNoEdge keeps the others.
func (p Places) AtNoEdge(class Places) Places { return p &^ (class ^ class<<1) }
