package sheet

// Any text fits a list of text, so no type can tell whether the first row of its sheet is a heading
// or a value. This file has the two signs that can: what the row says, and how it looks.

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// headingWords are the words with which the heading of a list commonly ends.
var headingWords = strings.Fields(`account address brand category city class code color colour company country currency customer day department
	description domain email entry group heading host id identifier ip item key keyword label language list location mail member name number
	path pattern phone phrase postcode prefix product region role sku state status supplier tag term text tier title type url user username
	value vendor word zip zipcode zone`)

// word matches one word of a name, which may be in camel case: BlockedIDs has Blocked and IDs.
var word = regexp.MustCompile(`\p{Lu}*[\p{Ll}\p{Lo}\pM]+|\p{Lu}+`)

// NamesColumn reports whether text reads as the heading of a list: it ends in a word that is usual
// in headings, or in a word of one of the names that the list has, such as that of its file.
func NamesColumn(text string, names ...string) bool {
	// The plural and the singular of an English noun have the same stem: cities and city give cit.
	stem := func(w string) string { return strings.TrimRight(strings.TrimSuffix(strings.ToLower(w), "s"), "iey") }
	words := word.FindAllString(text, -1)
	if words == nil || strings.ContainsAny(text, "@.") { // an address, such as shop.zone
		return false
	}
	known := slices.Concat(headingWords, names, word.FindAllString(strings.Join(names, " "), -1))
	last := stem(words[len(words)-1])
	return slices.Contains(names, text) || last != "" && slices.ContainsFunc(known, func(w string) bool { return stem(w) == last })
}

// LookAlike reports whether two texts are written in the same way, as two values of one list are
// likely to be. "apple" is like "pear", DE is like FR, and SW1A is like E1, but "fruit" is not like "Apple".
func LookAlike(a, b string) bool { return lookOf(a) == lookOf(b) }

// A look is how a text is written.
type look struct{ startsWithCapital, isCapitals, isAbbreviation, hasDigit, isAddress bool }

func lookOf(text string) look {
	l := look{
		startsWithCapital: strings.IndexFunc(text, unicode.IsUpper) == 0,
		isCapitals:        strings.ToUpper(text) == text && strings.ToLower(text) != text,
		hasDigit:          strings.ContainsFunc(text, unicode.IsDigit),
		isAddress:         strings.ContainsAny(text, "@."),
	}
	l.isAbbreviation = l.isCapitals && !l.hasDigit && len(text) <= 3
	return l
}
