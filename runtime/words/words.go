// Package words implements the operator `says`, which finds whole words in any letter case.
//
// It normalizes the text and the phrase, and then searches for bytes. In the normalized form
// letters have one case, digits are ASCII, a run of white space is one space, and a boundary byte
// stands wherever a word may start or end. With | for that byte, "Oh, YES" becomes "|oh|,| |yes|",
// which contains "|yes|", and "yesterday" becomes "|yesterday|", which does not. An accented letter
// becomes the plain letter and a combining mark, so that both ways to type it are the same.
package words

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// boundary marks the start or end of a word in normalized text. No valid UTF-8 has this byte.
const boundary = 0xFF

// Says reports whether text contains phrase as whole words. A blank phrase is never found.
func Says(text, phrase string) bool {
	var textBuffer [256]byte
	var phraseBuffer [64]byte
	sought := AppendPhrase(phraseBuffer[:0], phrase)
	return len(sought) > 0 && bytes.Contains(appendNormalized(textBuffer[:0], text, none), sought)
}

// AppendPhrase trims phrase and appends its normalized form to form: letters in one case, and a
// boundary byte around each word. With | for that byte, "YES" gives "|yes|". It appends nothing for
// a blank phrase.
func AppendPhrase(form []byte, phrase string) []byte {
	phrase = strings.TrimSpace(phrase)
	if phrase == "" {
		return form
	}
	return appendNormalized(form, phrase, none)
}

// A Reader normalizes a growing text incrementally, so that each byte is processed about once.
type Reader struct {
	form     []byte // the normalized form of the text's first read bytes
	read     int
	previous class
}

// Normalize returns the normalized form of text, which must extend the text of the previous call.
// The first stable bytes of form will stay the same however the text grows. form is valid until the
// next call.
func (r *Reader) Normalize(text string) (form []byte, stable int) {
	// Stop short of the end: a character's form can depend on the next character, which may be
	// incomplete.
	for r.read < len(text) {
		longer, own, size := appendChar(r.form, text[r.read:], r.previous)
		if len(text)-r.read-size < utf8.UTFMax {
			break
		}
		r.form, r.previous, r.read = longer, own, r.read+size
	}
	form = appendNormalized(r.form, text[r.read:], r.previous)
	r.form = form[:len(r.form)]
	return form, len(r.form)
}

type class uint8

const (
	none class = iota // the start of the text
	space
	letter
	digit
	standalone // punctuation, symbols, and each character of a script that is written without spaces
)

func appendNormalized(form []byte, text string, previous class) []byte {
	for size := 0; text != ""; text = text[size:] {
		form, previous, size = appendChar(form, text, previous)
	}
	return append(form, boundary)
}

// appendChar appends the normalized form of the first character of text, with its combining marks.
// The character follows one of class previous. It also returns the character's class, and how many
// bytes it read.
func appendChar(form []byte, text string, previous class) ([]byte, class, int) {
	if text[0] < utf8.RuneSelf && (len(text) == 1 || text[1] < utf8.RuneSelf) {
		form, own := appendBase(form, rune(text[0]), text[1:], previous)
		return form, own, 1
	}
	var buffer [8]rune
	parts, size := appendDecomposed(buffer[:0], text)
	form, own := appendBase(form, parts[0], text[size:], previous)
	for _, part := range parts[1:] {
		switch {
		case part == '\u0307' && form[len(form)-1] == 'i': // Turkish İ is the capital of i, which has its dot already.
		case combiningClass(part) == 0 || own == space:
			form, own = appendBase(form, part, "", own)
		default:
			form = utf8.AppendRune(form, part)
		}
	}
	return form, own, size
}

// appendBase appends the normalized form of one code point, which stands between a character of
// class previous and the text rest. It also returns the code point's class.
func appendBase(form []byte, typed rune, rest string, previous class) ([]byte, class) {
	char := toASCII(typed)
	own := classOf(char, previous)
	// "can't" and "1.5" are one word each. The full-width comma separates a list, never digits.
	if char == '\'' && previous == letter || (char == '.' || char == ',') && previous == digit && typed != '，' {
		if next, _ := utf8.DecodeRuneInString(rest); classOf(toASCII(next), none) == previous {
			own = previous
		}
	}
	switch {
	case own == space && previous == space:
		return form, own
	case own == space:
		char = ' '
	}
	if !own.inWord() || !previous.inWord() {
		form = append(form, boundary)
	}
	if char == 'ß' || char == 'ẞ' { // In capitals ß is written SS, so both must normalize alike.
		return append(form, "ss"...), own
	}
	return utf8.AppendRune(form, unicode.ToLower(unicode.ToUpper(char))), own
}

// toASCII returns the ASCII character that char is another keyboard's form of, or else char. It
// covers the digits of every script, full-width characters, and the marks that stand inside a word.
func toASCII(char rune) rune {
	switch {
	case char < utf8.RuneSelf:
		return char
	case '！' <= char && char <= '～':
		return char - '！' + '!'
	case char == '’' || char == '‘' || char == 'ʼ' || char == '´': // Keyboards give each of these for an apostrophe.
		return '\''
	case char == '\u066B': // Arabic decimal separator
		return '.'
	case char == '\u066C': // Arabic thousands separator
		return ','
	case unicode.IsDigit(char):
		// Unicode encodes digits only in runs of 0 to 9, though one run may directly follow another.
		zero := char
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (char-zero)%10
	}
	return char
}

func (c class) inWord() bool { return c == letter || c == digit }

func classOf(char rune, previous class) class {
	switch {
	case unicode.IsSpace(char):
		return space
	case char >= firstUnspaced && isUnspaced(char):
		return standalone
	case unicode.IsLetter(char) || char == '_':
		return letter
	case unicode.IsDigit(char):
		return digit
	case previous.inWord() && unicode.IsMark(char):
		return previous
	}
	return standalone
}

const firstUnspaced = 0x0E00 // the start of Thai, the first script without spaces

func isUnspaced(char rune) bool {
	// Japanese long-vowel marks, which Unicode assigns to no script
	const prolonged, narrowProlonged = 'ー', 'ｰ'
	return char == prolonged || char == narrowProlonged ||
		unicode.In(char, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
}
