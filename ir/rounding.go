package ir

import (
	"math/big"
	"strconv"
	"strings"
)

// maxDigits is the runtime's limit on the text of a number, its exponent, and the places of rounding.
const maxDigits = 1000

// A direction reports whether rounding leads away from zero, given the sign of the part that is cut
// off, how its size compares with a half, and whether what is kept is odd.
type direction func(sign, half int, odd bool) bool

func halfAway(_, half int, _ bool) bool   { return half >= 0 }
func halfEven(_, half int, odd bool) bool { return half > 0 || half == 0 && odd }

func rounding(name Func, help, method string, away direction) BuiltinFunc {
	return BuiltinFunc{Name: name, Usage: string(name) + "(x[, places])", Help: help, Needs: "a number", Noun: "rounded", KeepsName: true, Forms: []Form{
		{Params: []Kind{KindSigned}, Result: KindSigned},
		{Params: []Kind{KindDecimal}, Result: KindSigned, Go: method, Fails: ByOverflow, Const: roundBy(away)},
		{Params: []Kind{KindReal}, Result: KindSigned, Go: method, Fails: WithCause, Const: roundBy(away)},
		{Params: []Kind{KindDecimal, KindSigned}, Result: KindDecimal, Go: method + "To", Fails: ByOverflow, Const: roundBy(away)},
		{Params: []Kind{KindReal, KindSigned}, Result: KindDecimal, Go: method + "To", Fails: WithCause, Const: roundBy(away)},
	}}
}

// roundBy rounds its first argument to as many places as a second one says.
func roundBy(away direction) Meaning {
	return func(args []Value) (Value, *Refusal) {
		x, scale := args[0].Number, big.NewRat(1, 1)
		if len(args) > 1 {
			places := args[1].Number
			if places.Num().CmpAbs(big.NewInt(maxDigits)) > 0 {
				return Value{}, &Refusal{Message: "is too many places", Hint: "round to at most 1000", Arg: 1}
			}
			scale.SetString("1e" + places.RatString())
			x = new(big.Rat).Mul(args[0].printed(), scale)
		}
		whole, rest := new(big.Int).QuoRem(x.Num(), x.Denom(), new(big.Int))
		if away(rest.Sign(), new(big.Int).Lsh(rest, 1).CmpAbs(x.Denom()), whole.Bit(0) == 1) {
			whole.Add(whole, big.NewInt(int64(rest.Sign())))
		}
		return Value{Number: scale.Quo(new(big.Rat).SetInt(whole), scale)}, nil
	}
}

func formatFixed(args []Value) (Value, *Refusal) {
	rounded, refusal := roundBy(halfAway)(args)
	if refusal != nil {
		return Value{}, refusal
	}
	return Value{Text: rounded.Number.FloatString(int(args[1].Number.Num().Int64()))}, nil
}

// printed is the Number of v, where even a long float counts as the decimal that it prints as.
func (v Value) printed() *big.Rat {
	if !v.long {
		return v.Number
	}
	f, _ := v.Number.Float64()
	decimal, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'e', -1, 64))
	return decimal
}

func printedDecimal(args []Value) (Value, *Refusal) { return Value{Number: args[0].printed()}, nil }

func parseDecimal(args []Value) (Value, *Refusal) {
	text := args[0].Text
	if !DecimalText.MatchString(text) {
		return Value{}, &Refusal{Message: "is not a decimal number", Hint: `write digits with a dot and no other marks, such as "1234.50"`}
	}
	_, written, _ := strings.Cut(strings.ToLower(text), "e")
	if exponent, _ := strconv.Atoi(written); len(text) > maxDigits || exponent > maxDigits || exponent < -maxDigits {
		return Value{}, &Refusal{Message: "does not fit in a decimal"}
	}
	number, _ := new(big.Rat).SetString(text)
	return Value{Number: number}, nil
}
