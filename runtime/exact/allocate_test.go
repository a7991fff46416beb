package exact

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestSharesAddUpAndStayWithinAUnit(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		places := r.IntN(9) - 2
		unit := powerOfTen(-places).rat()
		amount := fromRat(new(big.Rat).Mul(unit, big.NewRat(r.Int64()>>r.IntN(64)*int64(1-2*r.IntN(2)), 1)))
		weights, total := []Decimal{Int(1 + r.Int64N(3))}, new(big.Rat)
		for range r.IntN(20) {
			weights = append(weights, Ratio(r.Int64N(4)<<(20*r.IntN(3)), []int64{1, 1, 100, 3, 7919}[r.IntN(5)]))
		}
		for _, weight := range weights {
			total.Add(total, weight.rat())
		}
		shares, err := Allocate(amount, weights, int64(places), "weights")
		if err != nil || len(shares) != len(weights) {
			t.Fatalf("Allocate(%v, %v, %d) = %v, %v", amount, weights, places, shares, err)
		}
		sum := new(big.Rat)
		for i, share := range shares {
			sum.Add(sum, share.rat())
			off := new(big.Rat).Mul(amount.rat(), weights[i].rat())
			off.Abs(off.Sub(off.Quo(off, total), share.rat()))
			if off.Cmp(unit) >= 0 || !new(big.Rat).Quo(share.rat(), unit).IsInt() {
				t.Fatalf("Allocate(%v, %v, %d): share %d is %v", amount, weights, places, i, share)
			}
		}
		if sum.Cmp(amount.rat()) != 0 {
			t.Fatalf("Allocate(%v, %v, %d) = %v, which adds up to %v", amount, weights, places, shares, sum)
		}
	}
}

func TestAllocateNamesABadWeight(t *testing.T) {
	for want, weights := range map[string][]Decimal{"position 1 of parts is -2": {Int(3), Int(-2)}, "parts has none": {{}, {}}} {
		if _, err := Allocate(Int(1), weights, 2, "parts"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("weights %v: got %v, want %q", weights, err, want)
		}
	}
}
