package money

import (
	"encoding/json"
	"math/big"

	"example.com/scratch/internal/rulegen/exact"
)

type Line struct {
	Price  exact.Decimal
	Extras []exact.Decimal
	Count  *big.Int
	Share  big.Rat
	Rate   json.Number
	Rates  []json.Number
}

var usual, _ = Price(exact.MustParse("4.90"), false)
