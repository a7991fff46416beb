package rulegen

import (
	"strings"
	"unicode/utf8"
)

// MaxTextBytes limits the text that padding, replacing and joining make, so that a short rule cannot exhaust memory.
const MaxTextBytes = 64 << 20

const textTooLong = Cause("this text would be longer than 64 MiB")

// SliceText returns the characters of text from position from up to, but without, position end.
// A byte that is not valid UTF-8 counts as one character. path is the text as the rule wrote it.
func SliceText(text string, from, end int64, path string) (string, error) {
	start, position := len(text), int64(0)
	if 0 <= from && from <= end {
		for offset := range text {
			if position == from {
				start = offset
			}
			if position == end {
				return text[start:offset], nil
			}
			position++
		}
		if position == end {
			return text[start:], nil
		}
	}
	return "", noSlice(path, from, end, utf8.RuneCountInString(text))
}

// Split returns the parts of text between separators, or its characters if separator is empty.
func Split(text, separator string) ([]string, error) {
	parts := strings.SplitN(text, separator, MaxListValues+1)
	if len(parts) > MaxListValues {
		return nil, Cause("this list has over " + FormatInt(MaxListValues) + " values")
	}
	return parts, nil
}

// Join returns the texts of parts with separator between them.
func Join(parts []string, separator string) (string, error) {
	length := -int64(len(separator))
	for _, part := range parts {
		length += int64(len(separator)) + int64(len(part))
	}
	if length > MaxTextBytes {
		return "", textTooLong
	}
	return strings.Join(parts, separator), nil
}

// Replace returns text with each occurrence of old replaced. An empty old occurs before each character and at the end.
func Replace(text, old, replacement string) (string, error) {
	growth := int64(len(replacement) - len(old))
	if growth > 0 && int64(len(text))+growth*int64(len(text)+1) > MaxTextBytes { // only then is counting worth its time
		if count := int64(strings.Count(text, old)); count > 0 && int64(len(text))+growth*count > MaxTextBytes {
			return "", textTooLong
		}
	}
	return strings.ReplaceAll(text, old, replacement), nil
}

// PadLeft returns text with as much of the repeated fill before it as makes width characters.
func PadLeft(text string, width int64, fill string) (string, error) {
	pad, err := padding(text, width, fill)
	return pad + text, err
}

// PadRight returns text with as much of the repeated fill after it as makes width characters.
func PadRight(text string, width int64, fill string) (string, error) {
	pad, err := padding(text, width, fill)
	return text + pad, err
}

// padding returns the characters that text lacks to have width of them: fill, repeated and cut to length.
func padding(text string, width int64, fill string) (string, error) {
	lacking, each := max(width, 0)-int64(utf8.RuneCountInString(text)), int64(utf8.RuneCountInString(fill))
	switch {
	case each == 0:
		return "", Cause("there is no character to fill with")
	case lacking <= 0:
		return "", nil
	case lacking/each > MaxTextBytes/int64(len(fill)):
		return "", textTooLong
	}
	rest, err := SliceText(fill, 0, lacking%each, "")
	return strings.Repeat(fill, int(lacking/each)) + rest, err
}
