// Package ordering has the Go types for the tests of sorting, grouping and slices.
package ordering

import (
	"math"
	"math/big"
	"time"
)

// Cents is a named integer.
type Cents int64

// Names is a named list.
type Names []string

// Place can be the key of a map.
type Place struct {
	Country string
	Height  float64
}

// Node points to the node before it.
type Node struct {
	N      int
	Before *Node
}

var (
	nan    = math.NaN()
	floats = []float64{0.3, -1, 0.1, 0.3}
	triple = [3]int{3, 1, 2}
	longs  = []*big.Int{big.NewInt(9), new(big.Int).Lsh(big.NewInt(1), 70), big.NewInt(9), big.NewInt(2)}
	names  = Names{"b", "a"}
	noon   = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	times  = []time.Time{noon.Add(time.Hour), noon.In(time.FixedZone("", 7200)), noon}
	places = []Place{{"AT", 1}, {"DE", 2}, {"AT", 1}}
	event  = map[string]any{
		"numbers": []any{2.5, 1, 10.0, int8(1)},
		"stamps":  []any{"2026-03-01T13:00:00+02:00", "2026-03-01T12:00:00Z", "2026-03-01T11:00:00Z"},
		"mixed":   []any{1, "1"},
		"odd":     []any{1, nan},
		"gaps":    []any{nil, "a", nil},
		"zip":     "规则12",
		"lines":   []any{map[string]any{"kind": "a", "n": 1}, map[string]any{"kind": "b", "n": 2}, map[string]any{"kind": "a", "n": 1.0}},
	}
)

func sizes(n int) []int { return make([]int, n) }
