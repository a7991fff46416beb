package facts

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"time"
)

// An Input identifies the facts for one evaluation: those of New(Seed), and if Turned, with
// Dials[Dial] then set to Position.
type Input struct {
	Seed     int
	Turned   bool
	Dial     int
	Position int64
}

// Facts returns new facts, the same each time.
func (in Input) Facts() *Facts {
	f := New(in.Seed)
	if in.Turned {
		Dials[in.Dial].Set(f, in.Position)
	}
	return f
}

// A Dial sets one fact from an integer position between Min and Max. Neighbouring positions give
// neighbouring values, so a test can search for the exact point at which a rule's answer changes.
type Dial struct {
	Min, Max int64
	Set      func(f *Facts, position int64)
}

// Dials has at least one [Dial] for each fact that random rules compare with thresholds.
var Dials = []Dial{
	{-128, 127, func(f *Facts, n int64) { f.I8 = int8(n) }},
	{0, 255, func(f *Facts, n int64) { f.U8 = uint8(n) }},
	{-500, 5000, func(f *Facts, n int64) { f.I32 = int32(n) }},
	{-50, 50, func(f *Facts, n int64) { f.NullOpt.Int32, f.NullOpt.Valid = int32(n), true }},
	{-500, 5000, func(f *Facts, cents int64) { f.Loose["n"] = float64(cents) / 100 }},
	{-100, 100, func(f *Facts, n int64) { f.I = int(n) }},
	{-1 << 60, 1 << 60, func(f *Facts, n int64) { f.I64 = n }},
	{-100, 100, func(f *Facts, n int64) { f.U64 = uint64(n) }},
	{-500, 5000, func(f *Facts, cents int64) { f.F64 = float64(cents) / 100 }},
	{-500, 5000, func(f *Facts, cents int64) { f.F32 = float32(cents) / 100 }},
	{int64(math.Float64bits(0.01)), int64(math.Float64bits(64)), func(f *Facts, bits int64) { f.F64 = math.Float64frombits(uint64(bits)) }},
	{int64(math.Float32bits(0.01)), int64(math.Float32bits(64)), func(f *Facts, bits int64) { f.F32 = math.Float32frombits(uint32(bits)) }},
	{-5e7, 5e8, func(f *Facts, n int64) { f.Price = json.Number(fmt.Sprint(n, "e-7")) }},
	{-3e12, 3e12, func(f *Facts, n int64) { f.Big = big.NewInt(n) }},
	{-3e7, 3e7, func(f *Facts, n int64) { f.Ratio = big.NewRat(n, 3e6) }},
	{-int64(5 * time.Hour), int64(50 * time.Hour), func(f *Facts, n int64) { f.D = time.Duration(n) }},
	{-1e18, 2e18, func(f *Facts, n int64) { f.From = time.Unix(0, n) }},
	{-50, 50, func(f *Facts, n int64) { opt := int16(n); f.Opt = &opt }},
	{-50, 50, func(f *Facts, n int64) { f.Next = &Facts{I32: int32(n)} }},
	{-50, 50, func(f *Facts, n int64) { f.Map["a"] = int(n) }},
	{-50, 50, func(f *Facts, n int64) { f.List = append([]int64{n}, f.List...) }},
}
