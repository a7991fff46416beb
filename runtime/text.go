package rulegen

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// ParseInt reads a decimal integer with an optional sign. Its error is worded for the author of a
// rule.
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

// ParseFloat reads a finite decimal number. Its error is worded for the author of a rule.
func ParseFloat(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	switch {
	// Refuse "inf", "nan" and hexadecimal, which strconv accepts.
	case strings.Trim(text, "0123456789+-.eE") != "" || errors.Is(err, strconv.ErrSyntax):
		return 0, NotDecimal(text)
	case err != nil:
		return 0, doesNotFit(quoteBriefly(text) + " does not fit in float64")
	}
	return x, nil
}

// NotDecimal returns the error for text that is not a decimal number.
func NotDecimal(text string) error { return Cause(quoteBriefly(text) + " is not a decimal number") }

// NumberTooLong returns the error for the text of a number that has too many digits, or too large
// an exponent.
func NumberTooLong(text string) error {
	return doesNotFit(quoteBriefly(text) + " does not fit in a decimal, which has at most 1000 digits and an exponent of at most 1000")
}

// ParseTime reads an RFC 3339 time. A time.Time cannot hold a leap second, so 23:59:60 is read as
// 23:59:59.
func ParseTime(text string) (time.Time, error) {
	plain := strings.Replace(strings.Replace(text, "t", "T", 1), "z", "Z", 1)
	leap := len(plain) > 19 && plain[17:19] == "60"
	if leap {
		plain = plain[:17] + "59" + plain[19:]
	}
	t, err := time.ParseInLocation(time.RFC3339, plain, time.UTC)
	if err == nil {
		// Refuse what package time accepts beyond RFC 3339: a one-digit hour, a comma for the dot,
		// and offsets such as +24:60.
		zone := plain[len(plain)-len("00:00"):]
		strict := plain[13] == ':' && plain[19] != ',' && (zone[4] == 'Z' || zone[:2] < "24" && zone[3:] < "60")
		if strict && (!leap || (t.Unix()+1)%(24*60*60) == 0) {
			return t, nil
		}
	}
	return time.Time{}, Cause(quoteBriefly(text) + " is not a time such as 2026-01-31T09:00:00Z")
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

// FormatTime writes t as an RFC 3339 time. It uses UTC if the format cannot express t's offset, and
// fails for a year outside 0 to 9999.
func FormatTime(t time.Time) (string, error) {
	if _, offset := t.Zone(); offset%60 != 0 || max(offset, -offset) >= 24*60*60 {
		t = t.UTC()
	}
	if t.Year() < 0 || t.Year() > 9999 {
		return "", doesNotFit("the year " + strconv.Itoa(t.Year()) + " does not fit in the text of a time")
	}
	return t.Format(time.RFC3339Nano), nil
}
