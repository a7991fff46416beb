package ir

import (
	"errors"
	"math"
	"math/big"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/exact"
)

// This file computes operators and built-ins on constant numbers. It calls the same functions of
// the runtime as generated code does, so a constant and a fact of equal value give equal results.

// Number returns the number that a numeric constant means in arithmetic. A float means the decimal
// that it prints as, such as 0.1, if that has at most 15 digits. For a longer float, Number
// returns the binary value, and isExact is false.
func (c *Const) Number() (number *big.Rat, isExact bool) {
	v := valueOf(c)
	return v.rat(), !v.isLongFloat
}

// numberValue returns the [Value] of a numeric constant.
func numberValue(c *Const) Value {
	if KindOf(c.Typ) != KindFloat {
		return Value{Number: exact.FromBigRat(c.Rat())}
	}
	f, _ := c.Rat().Float64()
	if bits, _ := Bits(c.Typ); bits == 32 {
		return realValue(exact.Float32(float32(f)))
	}
	return realValue(exact.Float(f))
}

func integerValue(n int64) Value { return Value{Number: exact.Int(n)} }

// realValue returns the [Value] of x, which must be finite.
func realValue(x exact.Real) Value {
	if exact.IsFloat(x) {
		f, _ := x.Float64()
		return floatValue(f)
	}
	number, _ := x.Decimal()
	return Value{Number: number}
}

// floatValue returns the [Value] of a finite result of float64 arithmetic.
func floatValue(f float64) Value {
	return Value{Number: exact.FromBigRat(new(big.Rat).SetFloat64(f)), isLongFloat: true}
}

func (v Value) rat() *big.Rat {
	r := exact.ToBigRat(v.Number)
	return &r
}

// real returns the number v as generated code would hold it in arithmetic on floats.
func (v Value) real() exact.Real {
	if v.isLongFloat {
		f, _ := v.Number.Float64()
		return exact.Float(f)
	}
	return v.Number.Real()
}

var realOperators = map[ArithOp]func(x, y exact.Real) (exact.Real, error){
	Add: exact.Real.Add, Sub: exact.Real.Sub, Mul: exact.Real.Mul, Quo: exact.Real.Div, Pow: exact.Real.Pow,
}

// evaluateArith computes e on the constants x and y. Integers are computed as decimals, so that only
// the final result of a constant expression has to fit in its type.
func evaluateArith(e *Arith, x, y Value) (Expr, *Refusal) {
	result, err := applyOperator(e.Op, x, y)
	node := e.Node
	switch {
	case errors.Is(err, rulegen.ErrOverflow):
		return nil, tooLarge(node)
	case errors.Is(err, rulegen.ErrNotANumber):
		return nil, &Refusal{Message: e.Quote() + " is not a number: a negative number has no such power"}
	case err != nil:
		return nil, &Refusal{Message: err.Error()}
	case result.isLongFloat:
		node.Typ = Float64
	}
	return result.at(node)
}

func applyOperator(op ArithOp, x, y Value) (result Value, err error) {
	switch op {
	case Div:
		result.Number, err = exact.Quotient(x.Number, y.Number)
	case Rem:
		result.Number, err = exact.Remainder(x.Number, y.Number)
	case BitAnd:
		result.Number = exact.And(x.Number, y.Number)
	case BitOr:
		result.Number = exact.Or(x.Number, y.Number)
	case BitXor:
		result.Number = exact.Xor(x.Number, y.Number)
	case Shl:
		result.Number, err = exact.ShiftLeft(x.Number, y.Number)
	case Shr:
		result.Number, err = exact.ShiftRight(x.Number, y.Number)
	default:
		number, err := realOperators[op](x.real(), y.real())
		if err != nil {
			return Value{}, err
		}
		if op == Pow && !y.rat().IsInt() {
			return portablePower(x, y)
		}
		return realValue(number), nil
	}
	return result, err
}

// portablePower returns the float64 nearest to x ** y, where x is not negative and y is not whole.
// The runtime uses math.Pow for that, whose last bit depends on the processor. A constant must not,
// or two machines would generate different files from the same rules.
//
// It multiplies square roots: x ** 2.75 is x ** 2 times x ** (1/2) times x ** (1/4).
func portablePower(x, y Value) (Value, error) {
	const precision, binaryPlaces = 512, 128
	base, baseFits := x.Number.Float64()
	exponent, exponentFits := y.Number.Float64()
	if !baseFits || !exponentFits {
		return Value{}, rulegen.ErrOverflow
	}
	one := big.NewFloat(1).SetPrec(precision)
	power, square, root := new(big.Float).Copy(one), big.NewFloat(base).SetPrec(precision), big.NewFloat(base).SetPrec(precision)
	whole, part := math.Modf(math.Abs(exponent))
	for ; whole > 0; whole = math.Floor(whole / 2) {
		if math.Mod(whole, 2) != 0 {
			power.Mul(power, square)
		}
		square.Mul(square, square)
	}
	for range binaryPlaces {
		root.Sqrt(root)
		if whole, part = math.Modf(part * 2); whole != 0 {
			power.Mul(power, root)
		}
	}
	if exponent < 0 {
		power.Quo(one, power)
	}
	result, _ := power.Float64()
	if math.IsInf(result, 0) {
		return Value{}, rulegen.ErrOverflow
	}
	return floatValue(result), nil
}

// A roundTo rounds a number to some places after the point, and reports whether they are within the runtime's limit.
type roundTo func(x exact.Decimal, places int64) (exact.Decimal, bool)

// rounding returns the entry of [Builtins] for a function such as floor(x[, places]), with the
// given name and help text. Generated code calls the runtime's method to get an integer, or
// method+"To" if places is given. round does the same work on constants.
func rounding(name Func, help, method string, round roundTo) BuiltinFunc {
	toInteger := func(args []Value) (Value, *Refusal) {
		whole, _ := round(args[0].Number, 0)
		return Value{Number: whole}, nil
	}
	toPlaces := func(args []Value) (Value, *Refusal) {
		places, fits := args[1].Number.Trunc()
		if rounded, ok := round(args[0].printed(), places); fits && ok {
			return Value{Number: rounded}, nil
		}
		return Value{}, tooManyPlaces()
	}
	return BuiltinFunc{Name: name, Usage: string(name) + "(x[, places])", Help: help, Needs: "a number", Noun: "rounded", KeepsName: true, Forms: []Form{
		{Params: []Kind{KindSigned}, Result: KindSigned},
		{Params: []Kind{KindDecimal}, Result: KindSigned, Go: method, Fails: ByOverflow, Const: toInteger},
		{Params: []Kind{KindReal}, Result: KindSigned, Go: method, Fails: WithCause, Const: toInteger},
		{Params: []Kind{KindDecimal, KindSigned}, Result: KindDecimal, Go: method + "To", Fails: ByOverflow, Const: toPlaces},
		{Params: []Kind{KindReal, KindSigned}, Result: KindDecimal, Go: method + "To", Fails: WithCause, Const: toPlaces},
	}}
}

func tooManyPlaces() *Refusal {
	return &Refusal{Message: "is too many places", Hint: "round to at most 1000", Arg: 1}
}

func truncate(args []Value) (Value, *Refusal) {
	whole, _ := exact.Quotient(args[0].Number, exact.Int(1))
	return Value{Number: whole}, nil
}

func absolute(args []Value) (Value, *Refusal) { return Value{Number: args[0].Number.Abs()}, nil }

// printed returns the number v as a decimal. A float of over 15 digits gives the decimal that it
// prints as, not its exact binary value.
func (v Value) printed() exact.Decimal {
	number, _ := v.real().Decimal() // fails only for NaN and infinities, which are never constants
	return number
}

func printedDecimal(args []Value) (Value, *Refusal) { return Value{Number: args[0].printed()}, nil }

func formatInt(args []Value) (Value, *Refusal) { return Value{Text: args[0].Number.String()}, nil }

func formatFixed(args []Value) (Value, *Refusal) {
	places, fits := args[1].Number.Trunc()
	if text, ok := exact.Fixed(args[0].printed(), places); fits && ok {
		return Value{Text: text}, nil
	}
	return Value{}, tooManyPlaces()
}

func parseInt(args []Value) (Value, *Refusal) {
	n, err := rulegen.ParseInt(args[0].Text)
	switch {
	case errors.Is(err, rulegen.ErrOverflow):
		return Value{}, &Refusal{Message: "is too large for a 64-bit integer"}
	case err != nil:
		return Value{}, &Refusal{Message: "is not a whole number"}
	}
	return integerValue(n), nil
}

func parseFloat(args []Value) (Value, *Refusal) {
	f, err := rulegen.ParseFloat(args[0].Text)
	if err != nil {
		return Value{}, &Refusal{Message: "is not a finite decimal number"}
	}
	return floatValue(f), nil
}

// IsDecimalText reports whether the built-in decimal can read text.
func IsDecimalText(text string) bool {
	_, err := exact.Parse(text)
	return err == nil
}

func parseDecimal(args []Value) (Value, *Refusal) {
	number, err := exact.Parse(args[0].Text)
	switch {
	case errors.Is(err, rulegen.ErrOverflow):
		return Value{}, &Refusal{Message: "is too long for a decimal", Hint: "a decimal has at most 1000 digits, and an exponent of at most 1000"}
	case err != nil:
		return Value{}, &Refusal{Message: "is not a decimal number", Hint: `write digits with a dot and no other marks, such as "1234.50"`}
	}
	return Value{Number: number}, nil
}
