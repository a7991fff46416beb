package rulegen

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortByIsStableAndTakesNLogN(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for length := 0; length < 5000; length += 1 + length/8 {
		list, keys := make([]int, length), make([]int, length)
		for i := range list {
			list[i], keys[i] = i, r.IntN(1+length/3)
		}
		want, comparisons := slices.Clone(list), 0
		slices.SortStableFunc(want, func(a, b int) int { return keys[a] - keys[b] })
		SortBy(list, keys, func(a, b *int) bool { comparisons++; return *a < *b })
		if !slices.Equal(list, want) || comparisons > 2*length*bits.Len(uint(length)) {
			t.Fatalf("keys %v: got %v in %d comparisons, want %v", keys, list, comparisons, want)
		}
	}
}
