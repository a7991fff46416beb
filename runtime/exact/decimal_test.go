package exact

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// randomPair returns one value twice, with terms of any width.
func randomPair(r *rand.Rand) (Decimal, *big.Rat) {
	num, den := int64(r.Uint64())>>r.IntN(64), max(r.Int64()>>r.IntN(64), 1)
	switch r.IntN(12) {
	case 0:
		num = math.MinInt64
	case 1:
		den = 2
	case 3, 4, 5: // a number whose digits end, in lowest terms or not
		fives := r.IntN(19)
		den = tens[fives] >> fives << r.IntN(20)
	case 2:
		n := r.Uint64()
		return Uint(n), new(big.Rat).SetUint64(n)
	}
	return Ratio(num, den), big.NewRat(num, den)
}

func TestAgreesWithBigRat(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 4000 {
		x, want := randomPair(r)
		for range 3 {
			checkConversions(t, x, want)
			y, other := randomPair(r)
			if got := x.Compare(y); int(got) != want.Cmp(other) {
				t.Fatalf("%v compared with %v gives %d", want, other, got)
			}
			switch op := r.IntN(5); {
			case op == 0:
				x, _ = x.Add(y), want.Add(want, other)
			case op == 1:
				x, _ = x.Sub(y), want.Sub(want, other)
			case op == 2:
				x, _ = x.Mul(y), want.Mul(want, other)
			case op == 3 && other.Sign() != 0:
				x, _ = x.Div(y), want.Quo(want, other)
			default:
				x, _ = x.Abs(), want.Abs(want)
			}
			if x.rat().Cmp(want) != 0 {
				t.Fatalf("got %v, want %v", x.rat(), want)
			}
			if x != Constant(want.String()) {
				t.Fatalf("%v has two representations", want)
			}
		}
	}
}

func TestRawOperandsGiveNormalizedResults(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 4000 {
		a, b, den := int64(r.Uint64())>>r.IntN(64), int64(r.Uint64())>>r.IntN(64), tens[r.IntN(len(tens))]
		x, y := RatioRaw(a, den), RatioRaw(b, den)
		p, q := big.NewRat(a, den), big.NewRat(b, den)
		z, other := randomPair(r)
		sum, difference := new(big.Rat).Add(p, q), new(big.Rat).Sub(p, other)
		rounded, _ := x.MulRaw(z).RoundTo(2)
		for i, c := range []struct {
			got  Decimal
			want string
		}{
			{x.AddRaw(y).Add(Decimal{}), sum.String()},
			{x.SubRaw(z).Mul(y), difference.Mul(difference, q).String()},
			{rounded, new(big.Rat).Mul(p, other).FloatString(2)}, // FloatString also rounds a half away from zero
		} {
			if c.got != Constant(c.want) {
				t.Fatalf("formula %d of %v, %v and %v gives %v, want %s", i, p, q, other, c.got, c.want)
			}
		}
	}
}

func checkConversions(t *testing.T, x Decimal, want *big.Rat) {
	t.Helper()
	floor := func(r *big.Rat) *big.Int { return new(big.Int).Div(r.Num(), r.Denom()) }
	signed := func(n *big.Int) *big.Int { return n.Mul(n, big.NewInt(int64(want.Sign()))) }
	size := new(big.Rat).Abs(want)
	for name, c := range map[string]struct {
		convert func() (int64, bool)
		want    *big.Int
	}{
		"Floor": {x.Floor, floor(want)},
		"Ceil":  {x.Ceil, new(big.Int).Neg(floor(new(big.Rat).Neg(want)))},
		"Trunc": {x.Trunc, signed(floor(size))},
		"Round": {x.Round, signed(floor(new(big.Rat).Add(size, big.NewRat(1, 2))))},
	} {
		if got, ok := c.convert(); ok != c.want.IsInt64() || ok && got != c.want.Int64() {
			t.Fatalf("%s of %v = %d, %v; want %v", name, want, got, ok, c.want)
		}
	}
	wantWide, _ := want.Float64()
	wantNarrow, _ := want.Float32()
	wide, _ := x.Float64()
	narrow, _ := x.Float32()
	if wide != wantWide || narrow != wantNarrow {
		t.Fatalf("%v as floats = %g, %g; want %g, %g", want, wide, narrow, wantWide, wantNarrow)
	}
}

func TestEqualDecimalsAreIdentical(t *testing.T) {
	fromFloat, _ := Float(4.9).Decimal()
	rounded, _ := MustParse("4.8999").RoundTo(3)
	fromRaw := RatioRaw(0, 100).Add(RatioRaw(700, 100).MulRaw(RatioRaw(70, 100)))
	for i, x := range []Decimal{
		MustParse("4.90"), MustParse("4.900000000000000000000000"), Ratio(147, 30), Ratio(-49, -10),
		MustParse("2.45").Add(MustParse("2.45")), Ratio(49, 3).Mul(MustParse("0.3")), fromFloat, rounded, fromRaw,
	} {
		if x != MustParse("4.9") {
			t.Errorf("way %d gives %d/%d", i, x.Num(), x.Den())
		}
	}
	if MustParse("1e40").Add(Int(1)) != MustParse("10000000000000000000000000000000000000001") || MustParse("-0.00") != (Decimal{}) {
		t.Error("a large number or zero has two representations")
	}
}

func TestWholeNumbersAreNeverRounded(t *testing.T) {
	n := new(big.Int).Exp(big.NewInt(3), big.NewInt(2500), nil)
	x := FromBigInt(n)
	if power, err := Int(3).Real().Pow(Int(2500).Real()); err != nil || power.Compare(x.Real()) != 0 {
		t.Errorf("3 ** 2500 is not exact: %v", err)
	}
	if x.Mul(x).Add(Int(1)).Sub(x.Mul(x)) != Int(1) || x.Div(Int(7)).Mul(Int(7)) != x {
		t.Error("a long product or quotient is not exact")
	}
	if Uint(1<<63+1).Real().Compare(Float(1<<63)) <= 0 {
		t.Error("a whole number was rounded to meet a float")
	}
}

func TestString(t *testing.T) {
	for want, x := range map[string]Decimal{
		"0": {}, "3": Ratio(6, 2), "-0.125": Ratio(-1, 8), "0.3333333333333333": Ratio(1, 3), "33333333333333333333.33": Constant("100000000000000000000/3"),
		"0.000000000000000000000000000001": Constant("1/1000000000000000000000000000000"),
	} {
		if got := x.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestLongSumsOfMoneyDoNotAllocate(t *testing.T) {
	var total Decimal
	allocations := testing.AllocsPerRun(10, func() {
		total = Decimal{}
		for range 1000 {
			total = total.Add(Int(1999).Mul(Ratio(23, 20))).Add(Ratio(7, 100))
		}
	})
	if got := total.String(); allocations != 0 || got != "2298920" {
		t.Errorf("got %s with %v allocations", got, allocations)
	}
}
