// Package libraries tests rules on the decimals of other modules, which only this module requires.
package libraries

//go:generate go run github.com/rulegen/rulegen/cmd/rulegen -runtime github.com/rulegen/rulegen/runtime

import (
	short "github.com/govalues/decimal"
	"github.com/shopspring/decimal"
)

// Line holds facts in the number types of two third-party decimal libraries.
type Line struct {
	Price  decimal.Decimal
	Rebate *decimal.Decimal
	Fee    decimal.NullDecimal
	Rate   short.Decimal
}

func double(x decimal.Decimal) decimal.Decimal { return x.Add(x) }
