package exact

import (
	"encoding"
	"math/big"
	"strconv"
	"strings"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// The numbers of other packages are known here only by their methods, so nothing imports those.

// FromScaled reads a number that has the methods of shopspring's Decimal.
func FromScaled[T interface {
	Coefficient() *big.Int
	Exponent() int32
}](x T) (Decimal, error) {
	exponent := int(x.Exponent())
	if exponent > maxDigits || exponent < -maxDigits {
		return Decimal{}, rulegen.NumberTooLong("1e" + strconv.Itoa(exponent))
	}
	return shifted(x.Coefficient(), exponent), nil
}

// FromShort reads a number that has the methods of govalues' Decimal.
func FromShort[T interface {
	Coef() uint64
	Scale() int
	IsNeg() bool
}](x T) Decimal {
	magnitude := Uint(x.Coef()).Mul(powerOfTen(-x.Scale()))
	if x.IsNeg() {
		return magnitude.Neg()
	}
	return magnitude
}

// FromBigInt reads n, and keeps no part of it.
func FromBigInt(n *big.Int) Decimal { return shifted(n, 0) }

// FromBigRat reads r, and keeps no part of it.
func FromBigRat(r *big.Rat) Decimal { return fromRat(new(big.Rat).Set(r)) }

// FromText reads a json.Number.
func FromText[T ~string](text T) (Decimal, error) { return Parse(string(text)) }

// ToText returns x as a json.Number, if its digits end.
func ToText[T ~string](x Decimal) (T, error) {
	places, ends := x.places()
	if !ends {
		return "", doesNotEnd(x, "has no last digit")
	}
	return T(x.text(places)), nil
}

func doesNotEnd(x Decimal, reason string) error {
	return rulegen.Cause("the result's type cannot hold " + x.String() + "…, which " + reason + "; write round(x, places)")
}

// A textReader is a pointer through which a T reads its text.
type textReader[T any] interface {
	*T
	encoding.TextUnmarshaler
}

// ToScaled returns x as a decimal type of any length, if its digits end.
func ToScaled[T any, P textReader[T]](x Decimal) (result T, err error) {
	text, err := ToText[string](x)
	if err == nil {
		err = P(&result).UnmarshalText([]byte(text))
	}
	return result, err
}

// ToShort returns x as govalues' Decimal, which would round what has over 19 digits or places.
func ToShort[T any, P textReader[T]](x Decimal) (result T, err error) {
	const room = 19
	text, _ := ToText[string](x)
	whole, part, _ := strings.Cut(strings.TrimLeft(text, "-0"), ".")
	switch {
	case len(whole) > room:
		return result, rulegen.ErrOverflow
	case len(whole)+len(part) > room:
		return result, doesNotEnd(x, "has over 19 digits")
	}
	return ToScaled[T, P](x)
}

// ToBigInt returns x, if it is whole and too short to have been rounded.
func ToBigInt[T big.Int](x Decimal) (T, error) {
	r := x.rat()
	if !r.IsInt() {
		return T{}, rulegen.Cause("the result's type cannot hold " + x.String() + ", which is not whole; write round(x, 0)")
	}
	return T(*r.Num()), nil
}

// ToBigRat returns x.
func ToBigRat[T big.Rat](x Decimal) T { return T(*x.rat()) }
