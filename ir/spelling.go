package ir

import (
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
