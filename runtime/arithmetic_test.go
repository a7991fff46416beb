package rulegen

import (
	"math"
	"math/big"
	"testing"
	"time"
)

func edgeIntegers() []int64 {
	edges := []int64{math.MinInt64, math.MinInt64 + 1, math.MaxInt64, math.MaxInt64 - 1, 3037000499, 3037000500, -3037000500}
	for _, power := range []uint{0, 1, 2, 8, 31, 32, 53, 62} {
		for offset := int64(-1); offset <= 1; offset++ {
			edges = append(edges, 1<<power+offset, -(1<<power + offset))
		}
	}
	return edges
}

func TestCheckedIntegersAgreeWithBig(t *testing.T) {
	operations := []struct {
		name    string
		accepts func(b int64) bool
		checked func(a, b int64) (int64, bool)
		exact   func(z, a, b *big.Int) *big.Int
	}{
		{"Add", nil, Add, (*big.Int).Add},
		{"Sub", nil, Sub, (*big.Int).Sub},
		{"Mul", nil, Mul, (*big.Int).Mul},
		{"Div", func(b int64) bool { return b != 0 }, Div, (*big.Int).Quo},
		{"Neg", nil, func(a, _ int64) (int64, bool) { return Neg(a) }, func(z, a, _ *big.Int) *big.Int { return z.Neg(a) }},
		{"Abs", nil, func(a, _ int64) (int64, bool) { return Abs(a) }, func(z, a, _ *big.Int) *big.Int { return z.Abs(a) }},
		{"ShiftLeft", func(b int64) bool { return 0 <= b && b < 300 }, ShiftLeft, func(z, a, b *big.Int) *big.Int { return z.Lsh(a, uint(b.Int64())) }},
		{"FloorDiv", func(b int64) bool { return b > 0 }, func(a, b int64) (int64, bool) { return FloorDiv(a, b), true }, (*big.Int).Div},
		{"CeilDiv", func(b int64) bool { return b > 0 }, func(a, b int64) (int64, bool) { return CeilDiv(a, b), true },
			func(z, a, b *big.Int) *big.Int { return z.Neg(z.Div(z.Neg(a), b)) }},
	}
	for _, op := range operations {
		for _, a := range edgeIntegers() {
			for _, b := range edgeIntegers() {
				if op.accepts != nil && !op.accepts(b) {
					continue
				}
				want := op.exact(new(big.Int), big.NewInt(a), big.NewInt(b))
				if got, ok := op.checked(a, b); ok != want.IsInt64() || ok && got != want.Int64() {
					t.Errorf("%s(%d, %d) = %d, %v; want %v", op.name, a, b, got, ok, want)
				}
			}
		}
	}
}

func TestRoundDiv(t *testing.T) {
	for a := int64(-40); a <= 40; a++ {
		for b := int64(1); b <= 12; b++ {
			if got, want := RoundDiv(a, b), int64(math.Round(float64(a)/float64(b))); got != want {
				t.Errorf("RoundDiv(%d, %d) = %d, want %d", a, b, got, want)
			}
		}
	}
}

func TestSmallAndFit(t *testing.T) {
	for _, a := range edgeIntegers() {
		for _, width := range []uint{0, 8, 31, 62} {
			if got, want := Small(a, width), -1<<width <= a && a < 1<<width; got != want {
				t.Errorf("Small(%d, %d) = %v", a, width, got)
			}
		}
		if _, ok := Fit[uint8](a); ok != (0 <= a && a <= math.MaxUint8) {
			t.Errorf("Fit[uint8](%d) reports %v", a, ok)
		}
		if _, ok := Fit[uint64](a); ok != (a >= 0) {
			t.Errorf("Fit[uint64](%d) reports %v", a, ok)
		}
		if _, ok := Fit[int32](uint64(a)); ok != (uint64(a) <= math.MaxInt32) {
			t.Errorf("Fit[int32](%d) reports %v", uint64(a), ok)
		}
	}
}

func TestComparisonIsByMathematicalValue(t *testing.T) {
	floats := []float64{0.5, -0.5, 1 << 63, 1 << 64, math.Inf(1), math.Inf(-1), math.SmallestNonzeroFloat64}
	for _, n := range edgeIntegers() {
		floats = append(floats, float64(n))
	}
	sign := func(x float64) int { return big.NewFloat(x).Sign() }
	for _, a := range edgeIntegers() {
		signed, unsigned := new(big.Float).SetInt64(a), new(big.Float).SetUint64(uint64(a))
		for _, b := range floats {
			if got, want := sign(CompareIntFloat(a, b)), signed.Cmp(big.NewFloat(b)); got != want {
				t.Errorf("CompareIntFloat(%d, %g) has sign %d, want %d", a, b, got, want)
			}
			if got, want := sign(CompareUintFloat(uint64(a), b)), unsigned.Cmp(big.NewFloat(b)); got != want {
				t.Errorf("CompareUintFloat(%d, %g) has sign %d, want %d", uint64(a), b, got, want)
			}
		}
		for _, b := range edgeIntegers() {
			if got, want := CompareIntUint(a, uint64(b)), signed.Cmp(new(big.Float).SetUint64(uint64(b))); got != want {
				t.Errorf("CompareIntUint(%d, %d) = %d, want %d", a, uint64(b), got, want)
			}
		}
		if !math.IsNaN(CompareIntFloat(a, math.NaN())) || !math.IsNaN(CompareUintFloat(uint64(a), math.NaN())) {
			t.Errorf("%d is ordered with NaN", a)
		}
	}
}

func TestNarrowedFloatsNeverBecomeInfinite(t *testing.T) {
	for x, want := range map[float64]bool{math.MaxFloat32: true, math.MaxFloat32 * (1 + 1e-9): true, 1e39: false, -1e39: false} {
		if _, got := NarrowFloat(x); got != want {
			t.Errorf("NarrowFloat(%g) reports %v", x, got)
		}
	}
}

func TestTimeArithmetic(t *testing.T) {
	start := time.Date(2026, 1, 31, 0, 0, 0, 999_999_999, time.UTC)
	for _, n := range edgeIntegers() {
		d := time.Duration(n)
		later, ok := TimeAdd(start, d)
		if back, fits := TimeSub(later, d); !ok || !fits || !back.Equal(start) {
			t.Errorf("adding and subtracting %v gives %v, %v, %v", d, back, ok, fits)
		}
		if got, ok := TimeBetween(later, start); !ok || got != d {
			t.Errorf("TimeBetween = %v, %v; want %v", got, ok, d)
		}
	}
	if _, ok := TimeBetween(start, time.Time{}); ok {
		t.Error("2025 years fit in a duration")
	}
	last := time.Unix(math.MaxInt64+time.Time{}.Unix(), 0)
	if _, ok := TimeAdd(last, time.Hour); ok {
		t.Error("there is a time after the last")
	}
}
