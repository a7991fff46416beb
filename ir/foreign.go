package ir

import (
	"go/types"
	"math/big"
	"strings"
)

// A Foreign describes a number type of another package, such as big.Int. A value keeps its Go type,
// fields and methods, and is converted to a [Decimal] where an operator needs a number.
type Foreign struct {
	Read  Form // the form of [FuncDecimal] that converts the number, or a pointer to it, to a decimal
	Write Form // the form of [FuncStore] that converts a decimal to the number
	// every value is an integer
	Whole bool
}

var foreigns = map[string]*Foreign{
	"github.com/shopspring/decimal.Decimal": {Read: reader(KindStruct, "FromScaled", WithCause), Write: writer(KindStruct, "ToScaled", WithCause)},
	"github.com/govalues/decimal.Decimal":   {Read: reader(KindStruct, "FromShort", Never), Write: writer(KindStruct, "ToShort", WithCause)},
	"math/big.Int":                          {Read: reader(KindPointer, "FromBigInt", Never), Write: writer(KindStruct, "ToBigInt", WithCause), Whole: true},
	"math/big.Rat":                          {Read: reader(KindPointer, "FromBigRat", Never), Write: writer(KindStruct, "ToBigRat", Never)},
	"encoding/json.Number":                  {Read: reader(KindString, "FromText", WithCause), Write: writer(KindString, "ToText", WithCause)},
}

func reader(from Kind, name string, fails Failure) Form {
	return Form{Params: []Kind{from}, Result: KindDecimal, Go: "runtime/exact." + name, Fails: fails}
}

func writer(to Kind, name string, fails Failure) Form {
	return Form{Params: []Kind{KindDecimal}, Result: to, Go: "runtime/exact." + name, Generic: true, Fails: fails}
}

// ForeignOf returns the description of t if t is a supported number type of another package, and
// otherwise nil. t may be nil.
func ForeignOf(t types.Type) *Foreign {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return foreigns[named.Obj().Pkg().Path()+"."+named.Obj().Name()]
	}
	return nil
}

// Holds reports whether converting number with f.Write is sure to succeed.
func (f *Foreign) Holds(number *big.Rat) bool {
	const shortDigits = 19 // the most that a decimal of govalues has
	places, ends := number.FloatPrec()
	switch {
	case f.Write.Fails == Never:
		return true
	case f.Whole:
		return number.IsInt()
	case ends && strings.HasSuffix(f.Write.Go, "ToShort"):
		digits := strings.TrimLeft(strings.Replace(number.FloatString(places), ".", "", 1), "-0")
		return max(len(digits), places) <= shortDigits
	}
	return ends
}
