package ir

import (
	"math/big"
	"strconv"
	"strings"
)

// These are the limits of the runtime's package exact, which constants must agree with.
const (
	shortDigits    = 15   // of a float that stands for a decimal
	MaxDecimalBits = 512  // of a numerator or denominator, beyond which a result is rounded
	keptDigits     = 100  // by that rounding
	maxExponent    = 4096 // of a power of two: a power beyond it overflows, and one below its inverse is 0
)

// Paper gives the number that a numeric constant stands for. For a float that is the decimal that
// it prints as, unless that is long: it is then the float's own value, and not exact.
func (c *Const) Paper() (value *big.Rat, exact bool) {
	value = c.Rat()
	if KindOf(c.Typ) != KindFloat {
		return value, true
	}
	f, _ := value.Float64()
	bits, _ := Bits(c.Typ)
	text := strconv.FormatFloat(f, 'e', -1, bits)
	digits, _, _ := strings.Cut(strings.TrimPrefix(text, "-"), "e")
	if len(digits) > shortDigits+len(".") {
		return value, false
	}
	return value.SetString(text)
}

// power gives x to the power of y, or nil if that overflows. It is exact for a whole y, up to the
// rounding of long fractions. Unlike math.Pow it gives the same on every machine. x is not
// negative unless y is whole, and not 0 if y is negative.
func power(x, y *big.Rat) *big.Rat {
	if y.Sign() < 0 {
		x, y = new(big.Rat).Inv(x), new(big.Rat).Neg(y)
	}
	count, rest := new(big.Int).QuoRem(y.Num(), y.Denom(), new(big.Int))
	if y.IsInt() && count.Cmp(big.NewInt(maxExponent/int64(max(x.Num().BitLen(), x.Denom().BitLen())))) <= 0 {
		power := new(big.Rat).SetFrac(new(big.Int).Exp(x.Num(), count, nil), new(big.Int).Exp(x.Denom(), count, nil))
		if power.Num().BitLen() <= MaxDecimalBits && power.Denom().BitLen() <= MaxDecimalBits {
			return power
		}
	}
	number := func(r *big.Rat) *big.Float { return new(big.Float).SetPrec(MaxDecimalBits).SetRat(r) }
	power, square, root := number(big.NewRat(1, 1)), number(x), number(x)
	for i := range count.BitLen() {
		if count.Bit(i) != 0 {
			power.Mul(power, square)
		}
		square.Mul(square, square)
	}
	// Each binary place of y is one more square root. A float has use for far fewer than these.
	for place := 0; place < 128 && rest.Sign() != 0; place++ {
		root.Sqrt(root)
		if rest.Lsh(rest, 1).Cmp(y.Denom()) >= 0 {
			rest.Sub(rest, y.Denom())
			power.Mul(power, root)
		}
	}
	switch exponent := power.MantExp(nil); {
	case power.IsInf() || exponent > maxExponent:
		return nil
	case exponent < -maxExponent:
		return new(big.Rat)
	}
	rounded, _ := new(big.Rat).SetString(power.Text('e', keptDigits-1))
	return rounded
}
