package exact

import (
	"math"
	"math/big"
	"testing"
)

// TestOrderAgreesWithBigRat compares all pairs of numbers around the limits of the int64 path.
func TestOrderAgreesWithBigRat(t *testing.T) {
	var decimals []Decimal
	var rats []*big.Rat
	for _, num := range []int64{math.MinInt64, -1 << 38, -1<<36 - 1, -1 << 36, -3, 0, 1, 6, 1<<36 - 1, 1 << 36, 1 << 38, math.MaxInt64} {
		for _, den := range []int64{1, 2, 6, 1 << 26, 1<<26 + 1, 1 << 28, math.MaxInt64} {
			decimals, rats = append(decimals, Ratio(num, den)), append(rats, big.NewRat(num, den))
		}
	}
	for text, groups := range map[string][]int64{"100000000000000000007/3": {100, 7}, "-100000000000000000007/3": {-100, -7}} {
		long, _ := new(big.Rat).SetString(text)
		decimals, rats = append(decimals, LongRatio(groups, []int64{3})), append(rats, long)
	}
	for i, x := range decimals {
		for j, y := range decimals {
			sign := rats[i].Cmp(rats[j])
			got := [...]bool{x.Less(y), x.AtMost(y), x.Equals(y), x.AtLeast(y), x.Greater(y)}
			if want := [...]bool{sign < 0, sign <= 0, sign == 0, sign >= 0, sign > 0}; got != want {
				t.Errorf("%v and %v: got %v, want %v", rats[i], rats[j], got, want)
			}
		}
	}
}
