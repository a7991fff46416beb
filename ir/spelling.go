package ir

import (
	"cmp"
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

// Words joins the words of text in camel case, and cuts the result at about 32 characters: "large
// first order" gives LargeFirstOrder. A word is a run of letters and digits.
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

// MaxName is the most characters in a name that the generator makes up.
const MaxName = 40

// Shortened cuts a camel-case name to at most limit characters. It drops whole words where it can,
// and keeps the last word, which tells related names apart: with a limit of 20,
// "customerDiscountPolicyLabels" gives "customerLabels".
func Shortened(name string, limit int) string {
	if utf8.RuneCountInString(name) <= limit {
		return name
	}
	letters := []rune(name)
	wordStartUpTo := func(i int) int {
		for i > 0 && !unicode.IsUpper(letters[i]) {
			i--
		}
		return i
	}
	last := letters[wordStartUpTo(len(letters)-1):]
	if len(last) > limit/2 {
		last = nil
	}
	available := limit - len(last)
	return string(letters[:cmp.Or(wordStartUpTo(available), available)]) + string(last)
}
