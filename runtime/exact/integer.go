package exact

import (
	"math/big"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// This file has the operators that Go has only for integers, for numbers that may not fit in an
// int64. Quotient and Remainder take any decimals. The others need whole numbers.

// Quotient returns x div y: the quotient, rounded towards zero.
func Quotient(x, y Decimal) (Decimal, error) {
	if y.Sign() == 0 {
		return Decimal{}, rulegen.ErrDivisionByZero
	}
	num, den, _ := overCommonDenominator(x, y)
	return FromBigInt(num.Quo(num, den)), nil
}

// Remainder returns x % y, which has the sign of x.
func Remainder(x, y Decimal) (Decimal, error) {
	if y.Sign() == 0 {
		return Decimal{}, rulegen.ErrDivisionByZero
	}
	a, b, common := overCommonDenominator(x, y)
	return capped(new(big.Rat).SetFrac(a.Rem(a, b), common)), nil
}

// overCommonDenominator returns integers such that x is a/common and y is b/common.
func overCommonDenominator(x, y Decimal) (a, b, common *big.Int) {
	p, q := x.rat(), y.rat()
	return new(big.Int).Mul(p.Num(), q.Denom()), new(big.Int).Mul(q.Num(), p.Denom()), new(big.Int).Mul(p.Denom(), q.Denom())
}

// And returns x & y.
func And(x, y Decimal) Decimal { return FromBigInt(new(big.Int).And(x.rat().Num(), y.rat().Num())) }

// Or returns x | y.
func Or(x, y Decimal) Decimal { return FromBigInt(new(big.Int).Or(x.rat().Num(), y.rat().Num())) }

// Xor returns x xor y.
func Xor(x, y Decimal) Decimal { return FromBigInt(new(big.Int).Xor(x.rat().Num(), y.rat().Num())) }

// ShiftLeft returns x << count. It fails with an overflow if the result has more than maxExponent bits.
func ShiftLeft(x, count Decimal) (Decimal, error) {
	if count.Sign() < 0 {
		return Decimal{}, rulegen.ErrNegativeShift
	}
	bits, _ := count.Min(Int(maxExponent)).Floor() // a longer shift overflows just the same
	shifted := new(big.Int).Lsh(x.rat().Num(), uint(bits))
	if shifted.BitLen() > maxExponent {
		return Decimal{}, rulegen.ErrOverflow
	}
	return FromBigInt(shifted), nil
}

// ShiftRight returns x >> count, which rounds down.
func ShiftRight(x, count Decimal) (Decimal, error) {
	if count.Sign() < 0 {
		return Decimal{}, rulegen.ErrNegativeShift
	}
	n := x.rat().Num()
	bits, _ := count.Min(Int(int64(n.BitLen()))).Floor() // a longer shift gives the same result
	return FromBigInt(n.Rsh(n, uint(bits))), nil
}
