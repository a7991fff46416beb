package rulegen

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// ParseInt reads a decimal integer with an optional sign, or returns the cause for which it cannot.
func ParseInt(text string) (int64, error) {
	n, err := strconv.ParseInt(text, 10, 64)
	switch {
	case err == nil:
		return n, nil
	case errors.Is(err, strconv.ErrRange):
		return 0, doesNotFit(quoteBriefly(text) + " does not fit in int64")
	}
	return 0, Cause(quoteBriefly(text) + " is not a whole number")
}

// ParseFloat reads a finite decimal number, or returns the cause for which it cannot.
func ParseFloat(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	switch {
	// strconv also reads "inf", "nan" and hexadecimal.
	case strings.Trim(text, "0123456789+-.eE") != "" || errors.Is(err, strconv.ErrSyntax):
		return 0, Cause(quoteBriefly(text) + " is not a decimal number")
	case err != nil:
		return 0, doesNotFit(quoteBriefly(text) + " does not fit in float64")
	}
	return x, nil
}

// ParseTime reads a time in the form of RFC 3339, or returns the cause for which it cannot.
func ParseTime(text string) (time.Time, error) {
	t, err := time.ParseInLocation(time.RFC3339, text, time.UTC)
	if err != nil {
		return time.Time{}, Cause(quoteBriefly(text) + " is not a time such as 2026-01-31T09:00:00Z")
	}
	return t, nil
}

// Group returns text[start:end], or "" for a group that took no part in the match.
func Group(text string, start, end int) string {
	if start < 0 {
		return ""
	}
	return text[start:end]
}

// FormatInt writes n in decimal.
func FormatInt[T Integer](n T) string {
	if n < 0 {
		return strconv.FormatInt(int64(n), 10)
	}
	return strconv.FormatUint(uint64(n), 10)
}

// FormatFloat writes the shortest decimal that reads back as x. It has no exponent, and zero has no sign.
func FormatFloat[T float32 | float64](x T) string {
	bits := 64
	if _, narrow := any(x).(float32); narrow {
		bits = 32
	}
	return strconv.FormatFloat(float64(x)+0, 'f', -1, bits)
}

// FormatTime writes t in the form of RFC 3339.
func FormatTime(t time.Time) string { return t.Format(time.RFC3339Nano) }

// HasText reports whether text is among texts. slots is a hash table with linear probing, whose
// length is a power of two: each entry is one more than an index of texts, or 0 if it is empty.
func HasText(texts []string, slots []uint32, text string) bool {
	hash := uint32(2166136261) // FNV-1a
	for i := range len(text) {
		hash = (hash ^ uint32(text[i])) * 16777619
	}
	// FNV leaves texts that differ only at the end close together, so multiply to spread them.
	slot := int(uint64(hash*0x9E3779B1) * uint64(len(slots)) >> 32)
	for ; slots[slot] != 0; slot = (slot + 1) & (len(slots) - 1) {
		if texts[slots[slot]-1] == text {
			return true
		}
	}
	return false
}
