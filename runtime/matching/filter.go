package matching

// filterBlock is how many positions one call of a filter's Next reports.
const filterBlock = 64

// Bytes is a filter for up to three rare bytes at fixed distances. Position p
// is a candidate when s[p+Offset[k]]|Or[k] == Value[k] for every k < Count. An
// Or of 0x20 accepts both cases of an ASCII letter.
type Bytes struct {
	Count             uint8 // 1 to 3
	Offset, Or, Value [3]uint8
	// Prefix, if set, is text with a rare first byte that stands at every position that the caller
	// wants. Portable code searches for it with strings.Index, and may leave out other candidates.
	Prefix string
}

// Next skips to the next block of 64 positions that holds a candidate. Bit i of
// mask is set when base+i is one, and there is none in [from, base). The search
// goes on from base+64, which may lie past the end; a mask of 0 means that the
// rest of s has no candidate.
//
// In every filter the offsets ascend, and a position is a candidate only if all
// the bytes that it tests lie inside s.
func (f *Bytes) Next(s string, from int) (base int, mask uint64) { return nextBytes(f, s, from) }

// Rare, unless it is zero, says that every position that a filter's caller wants has one of the few
// rare ASCII characters in Chars at Offset from it. Portable code searches for those characters with
// strings.IndexAny, and may leave out other candidates.
type Rare struct {
	Chars  string
	Offset int
}

// Sets is a filter for up to four sets at fixed distances. Position p is a
// candidate when s[p+Offset[k]] is in Set[k] for every k < Count.
type Sets struct {
	Count  uint8 // 1 to 4
	Offset [4]uint8
	Set    [4]ByteSet
	Rare   Rare
}

// Next reports candidates as [Bytes.Next] does.
func (f *Sets) Next(s string, from int) (base int, mask uint64) { return nextSets(f, s, from) }

// Teddy is a filter for several literals at once. They are shared among eight
// buckets, one for each bit of a [ByteSet]'s entries. Position p is a candidate
// when one and the same bucket has s[p+Offset[k]] in Set[k] for every k < Count.
type Teddy struct {
	Count  uint8 // 1 to 4
	Offset [4]uint8
	Set    [4]ByteSet
	Rare   Rare
}

// Next reports candidates as [Bytes.Next] does.
func (f *Teddy) Next(s string, from int) (base int, mask uint64) { return nextTeddy(f, s, from) }

// Run is a filter for a long stretch of one set. Position p is a candidate when
// all of s[p:p+Length] is in Set.
type Run struct {
	Length uint8 // 2 to 32
	Set    ByteSet
}

// Next reports candidates as [Bytes.Next] does.
func (f *Run) Next(s string, from int) (base int, mask uint64) { return nextRun(f, s, from) }
