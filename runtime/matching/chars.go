package matching

import (
	"math/bits"
	"unicode/utf8"
)

// NextChar returns the position after the character at i.
func NextChar(s string, i int) int {
	if s[i] < utf8.RuneSelf {
		return i + 1
	}
	return nextWideChar(s, i)
}

//go:noinline
func nextWideChar(s string, i int) int {
	_, width := wideChar(s, i)
	return i + width
}

// wideChar decodes the character at i, which must not be ASCII. It is faster than package utf8 for
// two and three bytes, because the width comes from a branch that the processor predicts, and not
// from a table.
func wideChar(s string, i int) (char rune, width int) {
	switch lead := rune(s[i]); {
	case lead >= 0xC2 && lead < 0xE0 && i+1 < len(s) && s[i+1]&0xC0 == 0x80:
		return lead&0x1F<<6 | rune(s[i+1]&0x3F), 2
	case lead > 0xE0 && lead < 0xED && i+2 < len(s) && s[i+1]&0xC0 == 0x80 && s[i+2]&0xC0 == 0x80:
		return lead&0x0F<<12 | rune(s[i+1]&0x3F)<<6 | rune(s[i+2]&0x3F), 3
	}
	return utf8.DecodeRuneInString(s[i:])
}

// TwoByteChar returns the character at position i of s if that is a valid one of two bytes, and
// otherwise 0.
func TwoByteChar(s string, i int) uint {
	if uint(i+1) < uint(len(s)) && s[i]-0xC2 < 0xE0-0xC2 && s[i+1]&0xC0 == 0x80 {
		return uint(s[i]&0x1F)<<6 | uint(s[i+1]&0x3F)
	}
	return 0
}

// LengthAt returns len(text) if text stands at position i of s, and otherwise 0.
func LengthAt(s string, i int, text string) int {
	if len(s)-i >= len(text) && s[i:i+len(text)] == text {
		return len(text)
	}
	return 0
}

// PreviousChar returns where the character before i begins, or -1 if i is 0.
func PreviousChar(s string, i int) int {
	if i == 0 || s[i-1] < utf8.RuneSelf {
		return i - 1
	}
	_, width := wideCharBefore(s, i)
	return i - width
}

// wideCharBefore is wideChar for the character that ends at i.
func wideCharBefore(s string, i int) (char rune, width int) {
	switch last := rune(s[i-1]); {
	case last >= 0xC0:
	case i >= 2 && s[i-2] >= 0xC2 && s[i-2] < 0xE0:
		return rune(s[i-2]&0x1F)<<6 | last&0x3F, 2
	case i >= 3 && s[i-3] > 0xE0 && s[i-3] < 0xED && s[i-2]&0xC0 == 0x80:
		return rune(s[i-3]&0x0F)<<12 | rune(s[i-2]&0x3F)<<6 | last&0x3F, 3
	}
	return utf8.DecodeLastRuneInString(s[:i])
}

// InsideChar reports whether i lies between two bytes of one valid character.
func InsideChar(s string, i int) bool {
	return uint(i) < uint(len(s)) && s[i]&0xC0 == 0x80 && continuesChar(s, i)
}

// continuesChar reports whether the continuation byte at i belongs to a valid character.
func continuesChar(s string, i int) bool {
	for lead := i - 1; lead >= 0 && lead > i-utf8.UTFMax; lead-- {
		if utf8.RuneStart(s[lead]) {
			return nextWideChar(s, lead) > i
		}
	}
	return false
}

// Clip returns s[:end], or all of s if end lies beyond it.
func Clip(s string, end int) string { return s[:min(end, len(s))] }

// Floor returns i, or floor if that is greater. Generated code cannot call
// max, which the user's package may have declared for itself.
func Floor(floor, i int) int { return max(floor, i) }

// BackChars steps back from position i over at least count characters, and returns where it stops.
// It never goes before floor.
func BackChars(s string, floor, i, count int) int {
	for ; count >= 8 && i-8 >= floor; i -= 8 {
		word := load8(s, i-8)
		count -= 8 - bits.OnesCount64(word&^(word<<1)&highBits) // all but continuation bytes
	}
	for ; count > 0 && i > floor; i-- {
		if utf8.RuneStart(s[i-1]) {
			count--
		}
	}
	return max(i, floor)
}

// CharSet is a set of characters that may reach beyond ASCII, such as \pL.
//
//rulegen:partial
type CharSet struct {
	// Low has a bit for each character below 8*len(Low), which is 128 or more.
	Low string
	// High holds the members that Low does not cover, as the first and last character of each range
	// in ascending order.
	High []rune
}

func (c *CharSet) has(char rune) bool {
	if at := uint(char) >> 3; at < uint(len(c.Low)) {
		return c.Low[at]>>(char&7)&1 != 0
	}
	_, _, ok := rangeOf(c.High, char)
	return ok
}

// HasCharBefore reports whether a member of the set ends at position i of s.
func (c *CharSet) HasCharBefore(s string, i int) bool {
	if i == 0 {
		return false
	}
	char := rune(s[i-1])
	if char >= utf8.RuneSelf {
		char, _ = wideCharBefore(s, i)
	}
	return c.has(char)
}

// rangeOf returns the first and last character of the range that holds char, and false if none
// does. ranges lists the first and last character of each range, in ascending order.
func rangeOf(ranges []rune, char rune) (least, most rune, ok bool) {
	lo, hi := 0, len(ranges)/2
	for lo < hi {
		switch middle := int(uint(lo+hi) / 2); {
		case char < ranges[2*middle]:
			hi = middle
		case char > ranges[2*middle+1]:
			lo = middle + 1
		default:
			return ranges[2*middle], ranges[2*middle+1], true
		}
	}
	return 0, 0, false
}

// Skip passes over consecutive members of the set from position i: at most limit of them, or any
// number if limit is negative. It returns where it stopped and how many characters it passed.
func (c *CharSet) Skip(s string, i, limit int) (end, count int) {
	// A fast path for scripts such as Cyrillic and Greek, whose words are runs of two-byte characters.
	if low := c.Low; len(low) >= 0x800/8 {
		for ; count != limit && uint(i) < uint(len(s)) && uint(i+1) < uint(len(s)); i, count = i+2, count+1 {
			lead, last := s[i], s[i+1]
			if lead-0xC2 >= 0xE0-0xC2 || last&0xC0 != 0x80 || low[lead<<3|last>>3&7]>>(last&7)&1 == 0 {
				break
			}
		}
	}
	// Neighbouring characters mostly lie in the same range, so the range last found is tried first.
	least, most := rune(1), rune(0)
	if len(c.High) > 0 {
		least, most = c.High[0], c.High[1]
	}
	for ; count != limit && uint(i) < uint(len(s)); count++ {
		// UTF-8 is decoded in line, because a call would make every iteration save its registers.
		char, width := rune(s[i]), 1
		switch {
		case char < utf8.RuneSelf:
		case char < 0xC2 || i+1 >= len(s) || s[i+1]&0xC0 != 0x80:
			char = utf8.RuneError
		case char < 0xE0:
			char, width = char&0x1F<<6|rune(s[i+1]&0x3F), 2
		case i+2 >= len(s) || s[i+2]&0xC0 != 0x80:
			char = utf8.RuneError
		case char < 0xF0:
			char, width = char&0x0F<<12|rune(s[i+1]&0x3F)<<6|rune(s[i+2]&0x3F), 3
			if char < 0x800 || char>>11 == 0xD800>>11 {
				char, width = utf8.RuneError, 1
			}
		case i+3 >= len(s) || s[i+3]&0xC0 != 0x80:
			char = utf8.RuneError
		default:
			char, width = char&0x0F<<18|rune(s[i+1]&0x3F)<<12|rune(s[i+2]&0x3F)<<6|rune(s[i+3]&0x3F), 4
			if char < 0x10000 || char > utf8.MaxRune {
				char, width = utf8.RuneError, 1
			}
		}
		member := true
		if at := uint(char) >> 3; at < uint(len(c.Low)) {
			member = c.Low[at]>>(char&7)&1 != 0
		} else if char < least || char > most {
			least, most, member = rangeOf(c.High, char)
		}
		if !member {
			break
		}
		i += width
		// A fast path for scripts such as Chinese and Japanese, which have long runs of three-byte
		// characters from one range. Each character takes one load.
		for lo, hi := max(least, 0x800), min(most, 0xD7FF); width == 3 && count+1 != limit && i+4 <= len(s); i, count = i+3, count+1 {
			word := load4(s, i)
			next := rune(word&0x0F<<12 | word>>2&0xFC0 | word>>16&0x3F)
			if word&0xC0C0F0 != 0x8080E0 || next < lo || next > hi {
				break
			}
		}
	}
	return i, count
}

// SkipChars is like [CharSet.Skip], for a set that holds the members of ascii and every character
// beyond ASCII, as [^,] does. The limit must not be negative.
func SkipChars(s string, i, limit int, ascii *ByteSet) (end, count int) {
	// A fast path for ASCII text. It has no branch on whether the limit or a stop ends the run, which the
	// processor could not predict.
	if uint(i) < uint(len(s)) && s[i] < utf8.RuneSelf {
		end = IndexNotIn(Clip(s, i+limit), i, ascii)
		if i, count = end, end-i; i == len(s) || s[i] < utf8.RuneSelf {
			return i, count
		}
	}
	for count < limit && uint(i) < uint(len(s)) {
		width, chars := 1, 1
		switch {
		case s[i] >= utf8.RuneSelf:
			_, width = wideChar(s, i)
		case ascii.buckets(s[i]) == 0:
			return i, count
		case i+1 < len(s) && s[i+1] < utf8.RuneSelf:
			width = IndexNotIn(Clip(s, i+limit-count), i, ascii) - i
			chars = width
		}
		i, count = i+width, count+chars
	}
	return i, count
}

// Unset fills groups, the start and end offsets of a match's groups, with -1, which means that a
// group took no part in the match.
func Unset(groups []int) {
	for len(groups) > 0 {
		groups = groups[copy(groups, unsetGroups[:]):]
	}
}

var unsetGroups = [...]int{
	-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
	-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
}

// load4 returns the four bytes at position i as a little-endian number.
func load4(s string, i int) uint32 {
	s = s[i : i+4]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}
