// Package facts holds the inputs of the property test. The test and the program that it generates
// both compile this file.
package facts

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"time"
)

// Facts has a field of each kind that rules can read.
type Facts struct {
	I8       int8
	U8       uint8
	I32      int32
	I        int
	I64      int64
	U64      uint64
	F32      float32
	F64      float64
	B        bool
	S        string
	D        time.Duration
	From, To time.Time
	Opt      *int16
	Next     *Facts
	List     []int64
	Items    []Item
	Map      map[string]int
	Price    json.Number
	Big      *big.Int
	Ratio    *big.Rat
	NullOpt  sql.NullInt32
	Addr     string
	Loose    map[string]any

	// Calls records the calls of methods, in order.
	Calls []int64
}

// Item is an element of a list of structs.
type Item struct {
	Cents    int64
	Quantity uint8
}

// ErrOdd is the error of [Facts.Even].
var ErrOdd = errors.New("odd")

// Even returns n, or fails if that is odd.
func (f *Facts) Even(n int64) (int64, error) {
	f.Calls = append(f.Calls, n)
	if n%2 != 0 {
		return 0, ErrOdd
	}
	return n, nil
}

// Spoil changes facts that a rule may have read or checked, and returns I as it was.
func (f *Facts) Spoil() int {
	old := f.I
	f.Calls = append(f.Calls, int64(old))
	f.I, f.B, f.Opt, f.Next, f.List = old/2, !f.B, nil, nil, nil
	f.NullOpt.Valid, f.Loose = false, map[string]any{"n": 3}
	return old
}

// Integers are values at which arithmetic tends to go wrong.
var Integers = []int64{
	0, 1, -1, 2, -2, 3, 7, 10, 50, 63, 64, 100, 127, -128, 255, 256, 280, 1000, -1000, 1<<24 + 1,
	1<<31 - 1, -1 << 31, 1 << 32, 3037000500, 1<<53 + 1, 1<<58 - 1, 1 << 62, math.MaxInt64, math.MinInt64, math.MinInt64 + 1,
}

var floats = []float64{0, 0.1, 0.5, -2.5, 1, 3, 100, 1.005, 19.99, 1.15, 0.07, 0.30000000000000004, 1.0 / 3, 1.23456789012345e18, 1 << 53, 1 << 63, 1 << 64, 1e-300, 1e300, math.Inf(1), math.NaN()}

// Texts are the strings that facts hold.
var Texts = []string{"", "a", "ab", "Ab", " b ", "12", "-7", "字数", "\xff"}

// New returns the same facts for the same seed.
func New(seed int) *Facts { return random(rand.New(rand.NewPCG(uint64(seed), 0)), 2) }

func random(r *rand.Rand, depth int) *Facts {
	calm := r.IntN(2) == 0 // so that long expressions also reach their end
	integer := func() int64 {
		switch {
		case calm:
			return r.Int64N(40) - 8
		case r.IntN(3) == 0: // the first or last of some width
			return []int64{1, -1}[r.IntN(2)]<<r.IntN(63) - r.Int64N(2)
		}
		return Integers[r.IntN(len(Integers))]
	}
	f := &Facts{
		I8: int8(integer()), U8: uint8(integer()), I32: int32(integer()), I: int(integer()), I64: integer(), U64: uint64(integer()),
		F32: float32(floats[r.IntN(8)]), F64: floats[r.IntN(len(floats))], B: r.IntN(2) == 0, S: Texts[r.IntN(len(Texts))],
		D: time.Duration(integer()), From: time.Unix(integer()%1e11, 5), To: time.Unix(integer()%1e11, 0).UTC(),
		Map: map[string]int{"a": int(integer()), Texts[r.IntN(len(Texts))]: 1},
	}
	if r.IntN(4) > 0 {
		opt := int16(integer())
		f.Opt = &opt
	}
	if depth > 0 && r.IntN(4) > 0 {
		f.Next = random(r, depth-1)
	}
	for range r.IntN(5) {
		f.List = append(f.List, integer())
		f.Items = append(f.Items, Item{integer(), uint8(integer())})
	}
	f.Price = json.Number(fmt.Sprint(integer(), []string{"", ".5", ".005", ".125", ".99", "e-2", "e-19", "E3"}[r.IntN(8)]))
	f.Big = new(big.Int).Mul(big.NewInt(integer()), big.NewInt(integer()))
	f.Ratio = big.NewRat(integer(), integer()|1)
	f.drawLoose(r)
	return f
}
