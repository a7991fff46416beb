package exact

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
)

// randomFloat has up to 17 digits, most often with the dot among them.
func randomFloat(r *rand.Rand) float64 {
	exponent := -r.IntN(7)
	if r.IntN(3) == 0 {
		exponent = []int{r.IntN(50) - 35, r.IntN(640) - 340}[r.IntN(2)]
	}
	limit := int64(math.Pow10(1 + r.IntN(17)))
	digits := []int64{r.Int64N(limit), -r.Int64N(limit), limit - 1, limit + 1}[r.IntN(4)]
	x, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", digits, exponent), 64)
	return x
}

func TestFloatsStandForWhatTheyPrintAs(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	check := func(got Real, text string, short bool) {
		if want, _ := new(big.Rat).SetString(text); got.isFloat() == short || short && got.fraction.rat().Cmp(want) != 0 {
			t.Fatalf("%s gives %+v", text, got)
		}
	}
	for range 30_000 {
		x := randomFloat(r)
		back, _ := strconv.ParseFloat(fmt.Sprintf("%.14e", x), 64)
		check(Float(x), fmt.Sprint(x), back == x && x*0 == 0)
		check(Float32(float32(x)), fmt.Sprint(float32(x)), float32(x)*0 == 0)
	}
}

func TestSureEstimatesAreRight(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 3))
	draw := func() float64 { // few values, so that terms cancel and results fall on edges
		return []float64{randomFloat(r), 0.1, 0.2, 0.3, 1.15, 50, 1e15, 1e-200, 1e200, 0, 0.5, 3}[r.IntN(12)]
	}
	exactly := []func(Real, Real) (Real, error){Real.Add, Real.Sub, Real.Mul, Real.Div}
	nearly := []func(Estimate, Estimate) Estimate{Estimate.Add, Estimate.Sub, Estimate.Mul, Estimate.Div}
	var tree func(depth int) (Real, Estimate, bool)
	tree = func(depth int) (Real, Estimate, bool) {
		if x := draw(); depth == 0 {
			return Float(x), Near(x), true
		}
		op := r.IntN(5)
		x, nearX, okX := tree(depth - 1)
		if n := []int64{0, 2, 3, -1, -12, 30, 360}[r.IntN(7)]; op == 4 {
			z, err := x.Pow(Int(n).Real())
			return z, nearX.Pow(n), okX && err == nil
		}
		y, nearY, okY := tree(r.IntN(depth))
		z, err := exactly[op](x, y)
		return z, nearly[op](nearX, nearY), okX && okY && err == nil
	}
	sureOf := 0
	for range 10_000 {
		x, near, ok := tree(1 + r.IntN(4))
		for i, estimate := range []func() (int64, bool){near.Round, near.Floor, near.Ceil} {
			want, err := []func() (int64, error){x.Round, x.Floor, x.Ceil}[i]()
			if got, sure := estimate(); sure && (!ok || err != nil || got != want) {
				t.Fatalf("rounding %d of %v is surely %d", i, x, got)
			} else if sure {
				sureOf++
			}
		}
		cents := near.Mul(Near(100))
		for i, estimate := range []func() (int64, bool){cents.Round, cents.Floor, cents.Ceil} {
			want, err := []func(int64) (Decimal, error){x.RoundTo, x.FloorTo, x.CeilTo}[i](2)
			if got, sure := estimate(); sure && (!ok || err != nil || Ratio(got, 100) != want) {
				t.Fatalf("rounding %d of %v to cents is surely %v", i, x, got)
			}
		}
		limit := draw()
		if got, sure := near.Compare(Near(limit)); sure && (!ok || (got > 0) != (x.Compare(Float(limit)) > 0)) {
			t.Fatalf("%v against %v is surely %v", x, limit, got)
		}
	}
	if sureOf < 5000 {
		t.Errorf("only %d estimates were sure", sureOf)
	}
}

func TestSureSumsKeepTheirTotal(t *testing.T) {
	for _, total := range []float64{0, 7, -0.25, 1e18, 1e20, 1e-25, math.Pi, math.Inf(1)} {
		for _, den := range []int64{1, 100, Scale} {
			want, _ := Float(total).Add(Ratio(3, den).Real())
			if got, sure := Float(total).AddOver(Near(3), den); sure && got.Compare(want) != 0 {
				t.Errorf("%v + 3/%d is surely %v", total, den, got)
			}
		}
	}
}

func TestLongDecimalsKeepAHundredDigits(t *testing.T) {
	x, exact := Int(1), big.NewRat(1, 1)
	for exact.Denom().BitLen() <= maxBits {
		if x.rat().Cmp(exact) != 0 {
			t.Fatalf("%v was rounded too soon", exact)
		}
		x, _ = x.Mul(Ratio(-2, 7)), exact.Mul(exact, big.NewRat(-2, 7))
	}
	want, _ := new(big.Rat).SetString(new(big.Float).SetPrec(1000).SetRat(exact).Text('e', 99))
	if x.rat().Cmp(want) != 0 {
		t.Errorf("got %v, want %v", x, want)
	}
	for range 3000 {
		x = x.Mul(Ratio(2, 7))
	}
	if x.Sign() != 0 {
		t.Errorf("an average that decays is still %d bits long", x.rat().Denom().BitLen())
	}
}
