package cell

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Notation says what a file reveals about the decimal mark of the numbers that were typed in it.
type Notation uint8

const (
	// DecimalPoint is the notation of a CSV file with commas: 1.250 is one and a quarter.
	DecimalPoint Notation = iota

	// DecimalComma is the notation of a CSV file with semicolons: 1,250 is one and a quarter.
	DecimalComma

	// UnknownMark is the notation of a workbook or a file with tabs, which is the same in every
	// country. Both 1.125 and 1,125 are refused.
	UnknownMark

	// LikelyPoint replaces UnknownMark in a file that has a number such as 4.90. Then 1.125 has a
	// decimal point too. 1.250 is still refused, since a final zero suggests a round number of thousands.
	LikelyPoint

	// commaAmongIntegers replaces DecimalComma in a column of integers. 1,5 has a decimal comma, but 1,000 is refused.
	commaAmongIntegers
)

// HasDecimalComma reports whether a comma between two digits belongs to the number, as in 4,90.
func (n Notation) HasDecimalComma() bool { return n == DecimalComma || n == commaAmongIntegers }

// ForIntegers returns the notation by which to read a column of integers. Few people write an integer
// with three decimals, so there both 1.000 and 1,000 may be a thousand, whatever the file's decimal mark is.
func (n Notation) ForIntegers() Notation {
	if n.HasDecimalComma() {
		return commaAmongIntegers
	}
	return UnknownMark
}

// ErrNoNumber says that a text does not look like a number at all.
var ErrNoNumber = errors.New("this is not a number")

// maxNumberLength is the most bytes that [ReadNumber] accepts. Later stages take time that is
// quadratic in the length of a number.
const maxNumberLength = 1000

// groupSpacers are the characters, other than a comma or a dot, that may set off thousands.
const groupSpacers = " \u00A0\u202F\u2009'’"

func isMark(c byte) bool { return c == '.' || c == ',' }

// countDigits returns how many ASCII digits text starts with.
func countDigits(text string) (count int) {
	for count < len(text) && '0' <= text[count] && text[count] <= '9' {
		count++
	}
	return count
}

// endsWord reports whether rest, the text after some digits, is empty or starts with anything but
// an ASCII letter, a digit or an underscore.
func endsWord(rest string) bool {
	return rest == "" || countDigits(rest) == 0 && rest[0] != '_' && (rest[0]|0x20 < 'a' || rest[0]|0x20 > 'z')
}

// cutOneOf removes the first character of text if it is one of chars.
func cutOneOf(text, chars string) (rest string, found bool) {
	for _, c := range chars {
		if rest, found = strings.CutPrefix(text, string(c)); found {
			break
		}
	}
	return rest, found
}

// NumberPrefix returns the unsigned number that text starts with, or "". The number includes its
// exponent and every comma or dot between digits, so it may be one that [ReadNumber] refuses: 1,2,3.
func NumberPrefix(text string) string {
	digits := countDigits(text)
	if digits == 0 && (!strings.HasPrefix(text, ".") || countDigits(text[1:]) == 0) {
		return ""
	}
	rest := text[digits:]
	for 0 < digits && digits <= 3 {
		group, spaced := cutOneOf(rest, groupSpacers)
		if !spaced || countDigits(group) != 3 || !endsWord(group[3:]) {
			break
		}
		rest = group[3:]
	}
	for rest != "" && isMark(rest[0]) && countDigits(rest[1:]) > 0 {
		rest = rest[1+countDigits(rest[1:]):]
	}
	if exponent, found := cutOneOf(rest, "eE"); found {
		exponent, _ = cutOneOf(exponent, "+-")
		if length := countDigits(exponent); 0 < length && length <= 3 && endsWord(exponent[length:]) {
			rest = exponent[length:]
		}
	}
	return text[:len(text)-len(rest)]
}

// IsGrouped reports whether commas or dots may set off the thousands of a number, as in 1,000 and 1.234,5.
func IsGrouped(number string) bool {
	return isGroupedBy(number, ",", ".") || isGroupedBy(number, ".", ",")
}

func isGroupedBy(number, groupMark, decimalMark string) bool {
	whole, decimals, _ := strings.Cut(number, decimalMark)
	lead := countDigits(whole)
	if lead == 0 || lead > 3 || lead == len(whole) || whole[0] == '0' || countDigits(decimals) < len(decimals) {
		return false
	}
	for rest := whole[lead:]; rest != ""; rest = rest[4:] {
		if !strings.HasPrefix(rest, groupMark) || countDigits(rest[1:]) != 3 {
			return false
		}
	}
	return true
}

// ReadNumber rewrites a typed number as digits, with at most a minus and a dot: 15% is 0.15, and
// with DecimalComma 4,90 is 4.90. It refuses a text that could mean two numbers.
func ReadNumber(text string, notation Notation) (string, error) {
	// Most cells are decided by a glance: words, and numbers such as 1250 or 4.90, whose dot cannot set off thousands.
	if text != "" && 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z' {
		return "", ErrNoNumber
	} else if whole := countDigits(text); whole > 0 && len(text) <= maxNumberLength {
		places := len(text) - whole - 1
		if places < 0 || text[whole] == '.' && places > 0 && (places != 3 || notation == DecimalPoint) && countDigits(text[whole+1:]) == places {
			return text, nil
		}
	}
	unsigned, negative := cutOneOf(text, "-−")
	if !negative {
		unsigned = strings.TrimPrefix(text, "+")
	}
	written := NumberPrefix(unsigned)
	suffix := unsigned[len(written):]
	if suffix != "" {
		suffix, _ = cutOneOf(suffix, " \u00A0\u202F")
	}
	if written == "" || suffix != "" && suffix != "%" || len(text) > maxNumberLength {
		return "", ErrNoNumber
	}
	digits, err := withDecimalPoint(written, notation)
	if err != nil {
		return "", err
	}
	digits, exponent, _ := strings.Cut(digits, "e")
	shift := 0
	if exponent != "" {
		shift, _ = strconv.Atoi(exponent) // NumberPrefix takes at most three digits
	}
	if suffix == "%" {
		shift -= 2
	}
	if exponent != "" || suffix == "%" || digits[0] == '.' {
		digits = movePoint(digits, shift)
	}
	if negative {
		return "-" + digits, nil
	}
	return digits, nil
}

// withDecimalPoint removes the grouping from a result of [NumberPrefix], and makes its decimal
// mark a dot. An exponent stays, in lower case.
func withDecimalPoint(written string, notation Notation) (string, error) {
	if countDigits(written) == len(written) {
		return written, nil
	}
	digits, exponent, hasExponent := strings.Cut(strings.ToLower(without(written, groupSpacers)), "e")
	byCommas, byDots := isGroupedBy(digits, ",", "."), isGroupedBy(digits, ".", ",")
	dotMayGroup := notation.HasDecimalComma() || notation == UnknownMark || notation == LikelyPoint && strings.HasSuffix(digits, "0")
	switch marks := strings.Count(digits, ",") + strings.Count(digits, "."); {
	case marks == 1 && !hasExponent && (byDots && dotMayGroup || byCommas && notation != DecimalComma):
		return "", twoReadings(digits, notation)
	case marks > 1 && byCommas:
		digits = without(digits, ",")
	case marks > 1 && byDots:
		digits = strings.Replace(without(digits, "."), ",", ".", 1)
	case marks > 1:
		return "", fmt.Errorf("%s is not one number", written)
	case notation.HasDecimalComma():
		digits = strings.Replace(digits, ",", ".", 1)
	case strings.Contains(digits, ","):
		return "", fmt.Errorf("%s has a comma, which is a decimal mark only in a file of semicolons; write %s", written, strings.Replace(digits, ",", ".", 1))
	}
	if hasExponent {
		return digits + "e" + exponent, nil
	}
	return digits, nil
}

// twoReadings returns the error for a number such as 1.250, whose mark could set off either
// thousands or decimals. The message suggests an unambiguous spelling of each, such as 1250 or
// 1.25.
func twoReadings(number string, notation Notation) error {
	decimal := movePoint(strings.Replace(number, ",", ".", 1), 0)
	if notation.HasDecimalComma() {
		decimal = strings.Replace(decimal, ".", ",", 1)
	}
	if len(decimal) == len(number) && notation != DecimalPoint && notation != DecimalComma {
		decimal += "0" // four decimals cannot be a group of thousands
	}
	return fmt.Errorf("%s could mean %s or %s; write the one that is meant", number, without(number, ",."), decimal)
}

func without(text, chars string) string {
	return strings.Map(func(c rune) rune {
		if strings.ContainsRune(chars, c) {
			return -1
		}
		return c
	}, text)
}

// movePoint multiplies digits by ten to the power of shift, and drops needless zeros: 12.50 and -2 give 0.125.
func movePoint(digits string, shift int) string {
	whole, decimals, _ := strings.Cut(digits, ".")
	before, after := strings.Repeat("0", max(-shift, 0)), strings.Repeat("0", max(shift, 0))
	all, point := before+whole+decimals+after, len(before)+len(whole)+shift
	whole, decimals = strings.TrimLeft(all[:point], "0"), strings.TrimRight(all[point:], "0")
	if whole == "" {
		whole = "0"
	}
	if decimals == "" {
		return whole
	}
	return whole + "." + decimals
}
