package exact

import "math/big"

// LongRatio returns num/den, for a constant of generated code that is too long for [Ratio]. Each
// integer is given as groups of 18 decimal digits, the most significant first. The groups of a
// negative numerator are all negative or zero.
func LongRatio(num, den []int64) Decimal {
	return fromRat(new(big.Rat).SetFrac(joinGroups(num), joinGroups(den)))
}

func joinGroups(groups []int64) *big.Int {
	n := new(big.Int)
	for _, group := range groups {
		n.Add(n.Mul(n, big.NewInt(1e18)), big.NewInt(group))
	}
	return n
}
