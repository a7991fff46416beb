package exact

import (
	"math/big"
	"slices"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// Allocate splits amount into shares that are in proportion to weights, have the given number of
// places, and add up to amount exactly. path is the list of weights as the rule wrote it.
//
// It uses the method of largest remainders. Each share is first cut to whole units, where a unit is
// 0.01 for two places. The units that are left go, one each, to the shares that lost most, and among
// equals to the earlier. So 0.05 by 3 to 7 is exactly 1.5 and 3.5 units, is cut to 1 and 3, and the
// last unit goes to the first: 0.02 and 0.03. A negative amount gives the same shares, negated.
func Allocate(amount Decimal, weights []Decimal, places int64, path string) ([]Decimal, error) {
	if magnitude(places) > maxDigits {
		return nil, rulegen.ErrOverflow
	}
	units := new(big.Rat).Mul(amount.rat(), powerOfTen(int(places)).rat())
	if !units.IsInt() {
		return nil, rulegen.Cause("shares with " + rulegen.FormatInt(places) + " places cannot add up to " + amount.String() + "; round it first")
	}
	whole, total, err := wholeWeights(weights, path)
	if err != nil {
		return nil, err
	}

	// Decimals round a very long fraction, so the shares are computed as integers. QuoRem cuts towards zero.
	shares, lost, left := make([]big.Int, len(whole)), make([]big.Int, len(whole)), new(big.Int).Set(units.Num())
	order := make([]int, len(whole))
	for i := range whole {
		shares[i].QuoRem(whole[i].Mul(&whole[i], units.Num()), total, &lost[i])
		left.Sub(left, &shares[i])
		order[i] = i
	}
	rulegen.SortBy(order, lost, func(a, b *big.Int) bool { return a.CmpAbs(b) > 0 })
	unit := big.NewInt(int64(amount.Sign()))
	for _, i := range order[:left.Abs(left).Int64()] {
		shares[i].Add(&shares[i], unit)
	}
	result := make([]Decimal, len(shares))
	for i := range shares {
		result[i] = shifted(&shares[i], -int(places))
	}
	return result, nil
}

// wholeWeights returns integers in the same proportions as weights, and their total. It fails unless
// all weights are 0 or more and one is more. path names the list in errors.
func wholeWeights(weights []Decimal, path string) (whole []big.Int, total *big.Int, err error) {
	if i := slices.IndexFunc(weights, func(weight Decimal) bool { return weight.Sign() < 0 }); i >= 0 {
		return nil, nil, rulegen.Cause("a weight cannot be negative, but position " + rulegen.FormatInt(i) + " of " + path + " is " + weights[i].String())
	}
	fractions, common := make([]*big.Rat, len(weights)), big.NewInt(1)
	for i, weight := range weights {
		fractions[i] = weight.rat()
		var factor big.Int
		common.Mul(common, factor.Quo(fractions[i].Denom(), factor.GCD(nil, nil, common, fractions[i].Denom())))
		if common.BitLen() > maxLongBytes*8 {
			return nil, nil, rulegen.Cause("the weights in " + path + " are fractions with too many different denominators; round them first")
		}
	}
	whole, total = make([]big.Int, len(weights)), new(big.Int)
	for i, fraction := range fractions {
		whole[i].Mul(whole[i].Quo(common, fraction.Denom()), fraction.Num())
		total.Add(total, &whole[i])
	}
	if total.Sign() == 0 {
		return nil, nil, rulegen.Cause("allocate needs a weight above 0, but " + path + " has none")
	}
	return whole, total, nil
}
