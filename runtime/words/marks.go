package words

import (
	"cmp"
	"slices"
	"unicode/utf8"
)

// maxMarks is how many combining marks are read together with one character. It is the limit of
// Unicode's Stream-Safe Text Format, and it bounds the text that a [Reader] must read again.
const maxMarks = 30

// appendDecomposed appends the first character of text, and the combining marks after it, in
// Unicode's normalization form D: "ệ", and "ê" with a combining dot below, both give 'e', the dot
// and the circumflex. It also returns how many bytes of text it read.
func appendDecomposed(chars []rune, text string) ([]rune, int) {
	read := 0
	for marks := 0; read < len(text) && marks <= maxMarks; marks++ {
		char, size := utf8.DecodeRuneInString(text[read:])
		longer := appendParts(chars, char)
		if read > 0 && combiningClass(longer[len(chars)]) == 0 {
			break
		}
		chars, read = longer, read+size
	}
	// Sort the marks by class. Those of one class keep their order, which changes the meaning.
	for i := 1; i < len(chars); i++ {
		class := combiningClass(chars[i])
		for j := i; j > 0 && class != 0 && combiningClass(chars[j-1]) > class; j-- {
			chars[j-1], chars[j] = chars[j], chars[j-1]
		}
	}
	return chars, read
}

// appendParts appends the characters that char is composed of, or else char itself.
func appendParts(chars []rune, char rune) []rune {
	// Korean syllables are numbered by their leading consonant, their vowel and their final consonant, if any.
	const firstSyllable, lastSyllable, vowels, finals = 0xAC00, 0xD7A3, 21, 28
	if n := char - firstSyllable; n >= 0 && char <= lastSyllable {
		chars = append(chars, 0x1100+n/finals/vowels, 0x1161+n/finals%vowels)
		if n%finals != 0 {
			chars = append(chars, 0x11A7+n%finals)
		}
		return chars
	}
	if char < decompositions[0].char {
		return append(chars, char)
	}
	i, found := slices.BinarySearchFunc(decompositions[:], char, func(d decomposition, char rune) int { return cmp.Compare(d.char, char) })
	if !found {
		return append(chars, char)
	}
	for _, part := range decompositions[i].parts {
		chars = append(chars, part)
	}
	return chars
}

// combiningClass returns the number by which Unicode orders the marks on one character, such as 220
// for a mark below and 230 for one above. It is 0 for a character that never changes its place.
func combiningClass(char rune) uint8 {
	if char < markRanges[0].first {
		return 0
	}
	i, _ := slices.BinarySearchFunc(markRanges[:], char, func(r markRange, char rune) int { return cmp.Compare(r.last, char) })
	if i == len(markRanges) || char < markRanges[i].first {
		return 0
	}
	return markRanges[i].class
}

// A decomposition gives the other spelling of a character: for 'é', an e and a combining accent.
type decomposition struct {
	char  rune
	parts string
}

// A markRange gives the combining class of the characters from first to last.
type markRange struct {
	first, last rune
	class       uint8
}
