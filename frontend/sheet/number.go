package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"
)

// NumberPattern matches the digits of a number, with whatever groups them or marks its decimals, and an exponent.
const NumberPattern = `(?:\d{1,3}(?:[ \x{A0}\x{202F}\x{2009}'’]\d{3}\b)+|\d+|\.\d+)(?:[.,]\d+)*(?:[eE][+-]?\d{1,3}\b)?`

var (
	wholeNumber = regexp.MustCompile(`^([-+−]?)(` + NumberPattern + `)[ \x{A0}\x{202F}]?(%?)$`)
	plainNumber = regexp.MustCompile(`^\d*\.?\d+$`)
	byCommas    = regexp.MustCompile(`^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)
	byDots      = regexp.MustCompile(`^[1-9]\d{0,2}(\.\d{3})+(,\d+)?$`)
	ungrouped   = strings.NewReplacer(" ", "", "\u00A0", "", "\u202F", "", "\u2009", "", "'", "", "’", "")
)

// ErrNoNumber says that a text does not look like a number at all.
var ErrNoNumber = errors.New("this is not a number")

// maxNumberLength bounds the quadratic cost of reading a number.
const maxNumberLength = 1000

// IsGrouped reports whether a number may have its thousands set off, as 1,000 and 1.234,5 do.
func IsGrouped(written string) bool {
	return byCommas.MatchString(written) || byDots.MatchString(written)
}

// ReadNumber gives a number that was typed in a file with this separator as digits, with at most
// a minus and a dot: 15% is 0.15, and among semicolons 4,90 is 4.90. It refuses what could mean two numbers.
func ReadNumber(written string, separator rune) (string, error) {
	parts := wholeNumber.FindStringSubmatch(written)
	if parts == nil || len(written) > maxNumberLength {
		return "", ErrNoNumber
	}
	sign, percent := "", parts[3] != ""
	if parts[1] != "" && parts[1] != "+" {
		sign = "-"
	}
	digits, exponent, _ := strings.Cut(strings.ToLower(ungrouped.Replace(parts[2])), "e")
	switch marks := strings.Count(digits, ",") + strings.Count(digits, "."); {
	case marks == 1 && exponent == "" && (separator == ';' && byDots.MatchString(digits) || separator != ';' && byCommas.MatchString(digits)):
		decimal := strings.TrimRight(strings.TrimRight(strings.Replace(digits, ",", ".", 1), "0"), ".")
		whole := strings.NewReplacer(",", "", ".", "").Replace(digits)
		if separator == ';' {
			decimal = strings.Replace(decimal, ".", ",", 1)
		}
		return "", fmt.Errorf("%s could mean %s or %s; write the one that is meant", parts[2], whole, decimal)
	case marks > 1 && byCommas.MatchString(digits):
		digits = strings.ReplaceAll(digits, ",", "")
	case marks > 1 && byDots.MatchString(digits):
		digits = strings.Replace(strings.ReplaceAll(digits, ".", ""), ",", ".", 1)
	case separator == ';':
		digits = strings.Replace(digits, ",", ".", 1)
	case marks == 1 && strings.Contains(digits, ","):
		return "", fmt.Errorf("%s has a comma, which is a decimal mark only in a file of semicolons; write %s", parts[2], strings.Replace(digits, ",", ".", 1))
	}
	if !plainNumber.MatchString(digits) {
		return "", fmt.Errorf("%s is not one number", parts[2])
	}
	if exponent == "" && !percent && digits[0] != '.' {
		return sign + digits, nil
	}
	value, _ := new(big.Rat).SetString("0" + digits + "e" + cmp.Or(exponent, "0"))
	if percent {
		value.Quo(value, big.NewRat(100, 1))
	}
	places, _ := value.FloatPrec()
	return sign + value.FloatString(places), nil
}
