package ruleindex

import (
	"math"
	"slices"
	"testing"
	"time"
)

func TestOrdinalsKeepOrder(t *testing.T) {
	tiny := math.SmallestNonzeroFloat64
	for name, ordinals := range map[string][]uint64{
		"Int":   {Int(math.MinInt64), Int(-1), Int(0), Int(1), Int(math.MaxInt64)},
		"Float": {Float(math.Inf(-1)), Float(-1), Float(-tiny), Float(0), Float(tiny), Float(1), Float(math.Inf(1)), Float(math.NaN())},
		"Time":  {Time(time.Time{}), Time(time.Unix(-9e9, 0)), Time(time.Unix(0, 0)), Time(time.Unix(0, 1)), Time(time.Unix(9e9, 0)), Time(time.Unix(1e10, 0))},
	} {
		for i := 1; i < len(ordinals); i++ {
			if ordinals[i-1] >= ordinals[i] {
				t.Errorf("%s: ordinal %d is not above the one before", name, i)
			}
		}
	}
	if Float(math.Copysign(0, -1)) != Float(0) || Float(math.Copysign(math.NaN(), -1)) != Float(math.NaN()) {
		t.Error("the sign of a zero or a NaN counts")
	}
}

func TestRank(t *testing.T) {
	var bounds []uint64
	for n := range uint64(20) {
		for ordinal := range 3*n + 5 {
			want, _ := slices.BinarySearch(bounds, ordinal+1)
			if got := Rank(ordinal, bounds); int(got) != want {
				t.Fatalf("Rank(%d, %v) = %d, want %d", ordinal, bounds, got, want)
			}
		}
		bounds = append(bounds, 3*n+2)
	}
}
