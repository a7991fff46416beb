package sheet

// Any text fits a list of text, so no type can tell whether the first row of its sheet is a heading
// or a value. This file has the two signs that can: what the row says, and how it is written.

import (
	"regexp"
	"slices"
	"strings"
)

// headingWords are the words with which the heading of a list commonly ends.
var headingWords = strings.Fields(`account address brand category city class code color colour company country currency customer day department
	description domain email entry group heading host hostname iban id identifier ip isbn item key keyword label language list location login
	mail member name network number path pattern phone phrase postcode prefix product recipient region role sender sku state status supplier
	tag term text tier title type url user username value vendor word zip zipcode zone`)

// word matches one word of a name, which may be in camel case: BlockedIDs has Blocked and IDs.
var word = regexp.MustCompile(`\p{Lu}*[\p{Ll}\p{Lo}\pM]+|\p{Lu}+`)

// codeCharacters make a text a code or an address, such as user1 or shop.zone, and so no heading.
const codeCharacters = "@.0123456789"

// identifierWords make a heading after any one word, as in "Postal code". Other words do not: "Mexico City" is a value.
var identifierWords = strings.Fields("address code id identifier name number sku")

// NamesColumn reports whether text reads as the heading of a list that has these names, such as that
// of its const and that of its file, without the extension. The last word of text must be usual in
// headings, or be the last of a name: in AdminUsers, "user" is a heading and "admin" a value. The words
// before it may be any word of a name too.
func NamesColumn(text string, names ...string) bool {
	words := word.FindAllString(text, -1)
	if slices.Contains(names, text) {
		return true
	} else if words == nil || strings.ContainsAny(text, codeCharacters) {
		return false
	}
	last := words[len(words)-1]
	if len(words) == 2 && hasWord(identifierWords, last) {
		return true
	}
	endings, others := slices.Clone(headingWords), slices.Clone(headingWords)
	for _, name := range names {
		parts := word.FindAllString(name, -1)
		endings, others = append(endings, parts[max(len(parts)-1, 0):]...), append(others, parts...)
	}
	return hasWord(endings, last) && !slices.ContainsFunc(words, func(w string) bool { return !hasWord(others, w) })
}

// hasWord reports whether words has w, in any letter case, in the singular or the plural.
func hasWord(words []string, w string) bool {
	// The plural and the singular of an English noun have the same stem: cities and city give cit.
	stem := func(w string) string { return strings.TrimRight(strings.TrimSuffix(strings.ToLower(w), "s"), "iey") }
	return stem(w) != "" && slices.ContainsFunc(words, func(other string) bool { return stem(other) == stem(w) })
}

// code matches a code, such as IR, 01001 or SKU-17.
var code = regexp.MustCompile(`^[A-Z0-9-]+$`)

// HeadsCodes reports whether values are codes of one length, and heading is written unlike them:
// "embargoed" above IR and KP, or PLZ above 01001 and 01067. Less than that proves nothing, since
// a list may well start with Germany above USA and UK, or with localhost above 10.0.0.1.
func HeadsCodes(heading string, values []string) bool {
	const digits = "0123456789"
	if len(values) < 2 || strings.ContainsAny(heading, codeCharacters) {
		return false
	}
	return !slices.ContainsFunc(values, func(value string) bool {
		likeHeading := heading == strings.ToUpper(heading) && !strings.ContainsAny(value, digits)
		return !code.MatchString(value) || len(value) != len(values[0]) || likeHeading
	})
}
