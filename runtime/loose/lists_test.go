package loose

import (
	"encoding/json"
	"testing"
	"time"
)

func TestDistinctFindsEachFormOfAValue(t *testing.T) {
	noon := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	for _, forms := range [][]any{
		{1, 1.0, json.Number("1.00"), uint8(1)},
		{noon, "2026-03-01T14:00:00+02:00"},
		{time.Hour, "60m"},
		{[]any{1, 2}, []int{1, 2}},
		{map[string]any{"a": 1, "b": "x"}, map[any]any{"b": "x", "a": 1.0}},
	} {
		if kept, err := Distinct(forms, "xs", nil); err != nil || len(kept) != 1 {
			t.Errorf("Distinct(%v) = %v, %v, want one value", forms, kept, err)
		}
	}
}
