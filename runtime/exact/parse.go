package exact

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// maxDigits limits the length of a number's text, its exponent, and the places that it is rounded to.
const maxDigits = 1000

// Parse reads a decimal number such as "-19.99" or "1e-3".
func Parse(text string) (Decimal, error) {
	if len(text) > maxDigits {
		return Decimal{}, rulegen.NumberTooLong(text)
	}
	mantissa, exponent := text, 0
	if at := max(strings.IndexByte(text, 'e'), strings.IndexByte(text, 'E')); at >= 0 {
		var err error
		mantissa = text[:at]
		exponent, err = strconv.Atoi(text[at+1:]) // on overflow, Atoi returns the greatest or least int
		if exponent > maxDigits || exponent < -maxDigits {
			return Decimal{}, rulegen.NumberTooLong(text)
		} else if err != nil {
			return Decimal{}, rulegen.NotDecimal(text)
		}
	}
	num, digits, dot := int64(0), 0, -1
	for i, c := range []byte(mantissa) {
		switch {
		case '0' <= c && c <= '9':
			num, digits = num*10+int64(c-'0'), digits+1
		case c == '.' && dot < 0:
			dot = digits
		case i > 0 || c != '-' && c != '+':
			return Decimal{}, rulegen.NotDecimal(text)
		}
	}
	if dot >= 0 {
		exponent -= digits - dot
	}
	switch {
	case digits == 0:
		return Decimal{}, rulegen.NotDecimal(text)
	case digits >= len(tens):
		long, _ := new(big.Int).SetString(strings.Replace(mantissa, ".", "", 1), 10)
		return shifted(long, exponent), nil
	case text[0] == '-':
		num = -num
	}
	if exponent <= 0 && -exponent < len(tens) {
		return Ratio(num, tens[-exponent]), nil
	}
	return shifted(big.NewInt(num), exponent), nil
}

// MustParse is Parse for a text that is known to be a number. It panics on any other.
func MustParse(text string) Decimal {
	x, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return x
}

// shifted returns digits * 10^exponent, without rounding.
func shifted(digits *big.Int, exponent int) Decimal {
	if digits.IsInt64() && exponent <= 0 && -exponent < len(tens) {
		return Ratio(digits.Int64(), tens[-exponent])
	}
	r := new(big.Rat).SetInt(digits)
	return fromRat(r.Mul(r, powerOfTen(exponent).rat()))
}

// Format prints x for package fmt: %f rounds as Fixed does, %e and %g are as for a float, and the other verbs take its text.
func (x Decimal) Format(state fmt.State, verb rune) {
	var shown any = x.String()
	switch verb {
	case 'f', 'F':
		places, given := state.Precision()
		if !given {
			places = 6
		}
		digits := x.rat().FloatString(places)
		// 4 bits for each digit lose none
		shown, _, _ = big.ParseFloat(digits, 10, uint(4*len(digits)), big.ToNearestEven)
	case 'e', 'E', 'g', 'G':
		shown, _ = x.Float64()
	}
	fmt.Fprintf(state, fmt.FormatString(state, verb), shown)
}

// MarshalJSON writes x as a number, with all its digits. JSON has no fractions, so if the digits never
// end, as for 1/3, it writes over 30 of them and at least two places.
func (x Decimal) MarshalJSON() ([]byte, error) {
	places, ends := x.places()
	if !ends {
		r := x.rat()
		places = max(34-(r.Num().BitLen()-r.Denom().BitLen())*301/1000, 2) // a bit is 0.301 digits
		return []byte(r.FloatString(places)), nil
	}
	return []byte(x.text(places)), nil
}

// UnmarshalJSON reads a number, or text that spells one. As in package json, null changes nothing.
func (x *Decimal) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	text := string(data)
	if strings.HasPrefix(text, `"`) {
		if unquoted, err := strconv.Unquote(text); err == nil {
			text = unquoted
		}
	}
	return x.set(Parse(text))
}

// Decimal converts x to a decimal. If x is a float, the result is the shortest decimal that reads
// back as that float. It fails for NaN and infinities.
func (x Real) Decimal() (Decimal, error) {
	if !x.isFloat() {
		return x.fraction.normalized(), nil
	}
	if x.float()*0 != 0 {
		return Decimal{}, rulegen.BadFloat(x.float())
	}
	num, _, exponent := shortest(x.float(), 64)
	return shifted(big.NewInt(num), exponent), nil
}
