package exact

import (
	"encoding"
	"math/big"
	"strconv"
	"strings"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// This file converts to and from the number types of other packages. It describes third-party types
// by their methods, so that it need not import them.

// FromScaled converts x, a number such as shopspring's Decimal, to the decimal x.Coefficient() *
// 10^x.Exponent(). It fails if the exponent is beyond ±maxDigits.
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

// FromShort converts x, a number such as govalues' Decimal, to the decimal x.Coef() / 10^x.Scale(),
// which is negated if x.IsNeg().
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

// FromBigInt returns n as a decimal, which shares no memory with n.
func FromBigInt(n *big.Int) Decimal { return shifted(n, 0) }

// FromBigRat returns r as a decimal, which shares no memory with r.
func FromBigRat(r *big.Rat) Decimal { return fromRat(new(big.Rat).Set(r)) }

// FromText reads a json.Number.
func FromText[T ~string](text T) (Decimal, error) { return Parse(string(text)) }

// ToText returns x as a json.Number. It fails if the digits of x never end, as for 1/3.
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

// A textReader is the type *T, where that has the method UnmarshalText.
type textReader[T any] interface {
	*T
	encoding.TextUnmarshaler
}

// ToScaled returns x as a decimal type of unlimited length, such as shopspring's. It fails if the
// digits of x never end.
func ToScaled[T any, P textReader[T]](x Decimal) (result T, err error) {
	text, err := ToText[string](x)
	if err == nil {
		err = P(&result).UnmarshalText([]byte(text))
	}
	return result, err
}

// ToShort returns x as govalues' Decimal. It fails if x has over 19 digits or places, which that
// type would round.
func ToShort[T any, P textReader[T]](x Decimal) (result T, err error) {
	const mostDigits = 19
	text, _ := ToText[string](x)
	whole, part, _ := strings.Cut(strings.TrimLeft(text, "-0"), ".")
	switch {
	case len(whole) > mostDigits:
		return result, rulegen.ErrOverflow
	case len(whole)+len(part) > mostDigits:
		return result, doesNotEnd(x, "has over 19 digits")
	}
	return ToScaled[T, P](x)
}

// ToBigInt returns x as a big.Int. It fails if x is not whole.
func ToBigInt[T big.Int](x Decimal) (T, error) {
	r := x.rat()
	if !r.IsInt() {
		return T{}, rulegen.Cause("the result's type cannot hold " + x.String() + ", which is not whole; write round(x, 0)")
	}
	return T(*r.Num()), nil
}

// ToBigRat returns x as a big.Rat.
func ToBigRat[T big.Rat](x Decimal) T { return T(*x.rat()) }
