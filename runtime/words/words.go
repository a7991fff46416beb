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

// edge is that mark. No UTF-8 text has this byte.
const edge = 0xFF

// Says reports whether text has the words of phrase. No text has those of a blank phrase.
func Says(text, phrase string) bool {
	var textRoom [256]byte
	var phraseRoom [64]byte
	sought := AppendPhrase(phraseRoom[:0], phrase)
	return len(sought) > 0 && bytes.Contains(appendForm(textRoom[:0], text, none), sought)
}

// AppendPhrase appends what to search for in the form of a text: nothing if phrase is blank.
func AppendPhrase(form []byte, phrase string) []byte {
	phrase = strings.TrimSpace(phrase)
	if phrase == "" {
		return form
	}
	return appendForm(form, phrase, none)
}

// A Reader keeps the form of a text that grows.
type Reader struct {
	form     []byte // of the text before read
	read     int
	previous class
}

// Form returns the form of text, which starts with the text of the last call, and how much of that
// no further text can change. It is valid until the next call.
func (r *Reader) Form(text string) (form []byte, settled int) {
	// A character's class may depend on the next, whose bytes may not all be here.
	for len(text)-r.read >= 2*utf8.UTFMax {
		var size int
		r.form, r.previous, size = appendChar(r.form, text[r.read:], r.previous)
		r.read += size
	}
	form = appendForm(r.form, text[r.read:], r.previous)
	r.form = form[:len(r.form)]
	return form, len(r.form)
}

type class uint8

const (
	none class = iota // the start of the text
	space
	letter
	digit
	alone // punctuation, symbols, and each character of a script that is written without spaces
)

func appendForm(form []byte, text string, previous class) []byte {
	for size := 0; text != ""; text = text[size:] {
		form, previous, size = appendChar(form, text, previous)
	}
	return append(form, edge)
}

// appendChar appends the form of the first character of text, and returns its class and size.
func appendChar(form []byte, text string, previous class) ([]byte, class, int) {
	char, size := utf8.DecodeRuneInString(text)
	if char == '’' {
		char = '\''
	}
	own := classOf(char, previous)
	// "can't" and "1.5" are one word each.
	if char == '\'' && previous == letter || (char == '.' || char == ',') && previous == digit {
		if next, _ := utf8.DecodeRuneInString(text[size:]); classOf(next, none) == previous {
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
		form = append(form, edge)
	}
	if char == 'ß' || char == 'ẞ' { // whose capitals are SS
		return append(form, "ss"...), own, size
	}
	return utf8.AppendRune(form, unicode.ToLower(unicode.ToUpper(char))), own, size
}

func (c class) inWord() bool { return c == letter || c == digit }

func classOf(char rune, previous class) class {
	switch {
	case unicode.IsSpace(char):
		return space
	case char >= firstUnspaced && isUnspaced(char):
		return alone
	case unicode.IsLetter(char) || char == '_':
		return letter
	case unicode.IsDigit(char):
		return digit
	case previous.inWord() && unicode.IsMark(char):
		return previous
	}
	return alone
}

const firstUnspaced = 0x0E00 // Thai

func isUnspaced(char rune) bool {
	const prolonged, narrowProlonged = 'ー', 'ｰ' // which Unicode gives to no script
	return char == prolonged || char == narrowProlonged ||
		unicode.In(char, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
}
