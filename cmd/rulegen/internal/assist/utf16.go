package assist

import "unicode/utf16"

// UTF16Len returns the length of a text in UTF-16 code units, in which both JavaScript and the
// Language Server Protocol count positions.
func UTF16Len(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}
