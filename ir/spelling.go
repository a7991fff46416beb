package ir

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Uncapitalized gives "sku" for "SKU" and "isNew" for "IsNew".
func Uncapitalized(name string) string {
	if name == strings.ToUpper(name) {
		return strings.ToLower(name)
	}
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToLower(first)) + name[size:]
}

// Capitalized gives "IsNew" for "isNew".
func Capitalized(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + name[size:]
}

// Words joins the first words of text into part of a name: "large first order" gives LargeFirstOrder.
func Words(text string) (name string) {
	const longest = 32
	for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
		name += Capitalized(word)
		if len(name) >= longest {
			return fmt.Sprintf("%.*s", longest, name)
		}
	}
	return name
}

// Counted gives "1 rule" or "2 rules".
func Counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
