// Package words finds whole words in any letter case, for the operator `says`.
//
// It brings text to a form in which that is a search for bytes: letters have one case, a run of
// white space is one space, and a mark stands at each place where a word may start or end.
package words

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// boundary is that mark. No UTF-8 text has this byte.
const boundary = 0xFF

// Says reports whether text has the words of phrase. No text has those of a blank phrase.
func Says(text, phrase string) bool {
	var textBuffer [256]byte
	var phraseBuffer [64]byte
	sought := AppendPhrase(phraseBuffer[:0], phrase)
	return len(sought) > 0 && bytes.Contains(appendNormalized(textBuffer[:0], text, none), sought)
}

// AppendPhrase appends what to search for in the form of a text: nothing if phrase is blank.
func AppendPhrase(form []byte, phrase string) []byte {
	phrase = strings.TrimSpace(phrase)
	if phrase == "" {
		return form
	}
	return appendNormalized(form, phrase, none)
}

// A Reader keeps the form of a text that grows.
type Reader struct {
	form     []byte // of the text before read
	read     int
	previous class
}

// Form returns the form of text, which starts with the text of the last call, and how much of that
// no further text can change. It is valid until the next call.
func (r *Reader) Normalize(text string) (form []byte, stable int) {
	// A character's class may depend on the next, whose bytes may not all be here.
	for len(text)-r.read >= 2*utf8.UTFMax {
		var size int
		r.form, r.previous, size = appendChar(r.form, text[r.read:], r.previous)
		r.read += size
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

// appendChar appends the form of the first character of text, and returns its class and size.
func appendChar(form []byte, text string, previous class) ([]byte, class, int) {
	typed, size := utf8.DecodeRuneInString(text)
	char := toASCII(typed)
	own := classOf(char, previous)
	// "can't" and "1.5" are one word each. The full-width comma separates a list, never digits.
	if char == '\'' && previous == letter || (char == '.' || char == ',') && previous == digit && typed != '，' {
		if next, _ := utf8.DecodeRuneInString(text[size:]); classOf(toASCII(next), none) == previous {
			own = previous
		}
	}
	switch {
	case own == space && previous == space:
		return form, own, size
	case own == space:
		char = ' '
	}
	if !own.inWord() || !previous.inWord() {
		form = append(form, boundary)
	}
	if char == 'ß' || char == 'ẞ' { // whose capitals are SS
		return append(form, "ss"...), own, size
	}
	return utf8.AppendRune(form, unicode.ToLower(unicode.ToUpper(char))), own, size
}

// toASCII returns the ASCII character that char is another keyboard's form of, or else char. It
// covers the digits of every script, full-width characters, and the marks that stand inside a word.
func toASCII(char rune) rune {
	switch {
	case char < utf8.RuneSelf:
		return char
	case '！' <= char && char <= '～':
		return char - '！' + '!'
	case char == '’':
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

const firstUnspaced = 0x0E00 // Thai

func isUnspaced(char rune) bool {
	const prolonged, narrowProlonged = 'ー', 'ｰ' // which Unicode gives to no script
	return char == prolonged || char == narrowProlonged ||
		unicode.In(char, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
}
