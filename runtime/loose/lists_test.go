package loose

import (
	"encoding/json"
	"slices"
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

func TestTextsThatBeatEachOtherInACircleHaveNoOrder(t *testing.T) {
	for _, test := range []struct {
		texts   []any
		ordered bool
	}{
		{[]any{"5m", "10m", "1x"}, false},
		{[]any{"1x", "5m", "10m"}, false},
		{[]any{"2026-01-31T23:00:00-05:00", "2026-02-01", "2026-02-01T01:00:00Z"}, false},
		{[]any{"5m", "10m", "never", ""}, true},
		{[]any{"1d", "2b", "3d"}, true},
		{[]any{"2026-01-31T23:00:00-05:00", "", "2026-02-01T01:00:00Z"}, true},
	} {
		order := Order{Path: "x"}
		var keys []SortKey
		for _, text := range test.texts {
			keys = append(keys, order.Key(text))
		}
		slices.SortFunc(keys, SortKey.Compare)
		_, noMin := Min(test.texts, "xs")
		_, noMax := Max(test.texts, "xs")
		for _, err := range []error{order.Err, noMin, noMax} {
			if (err == nil) != test.ordered {
				t.Errorf("%q: the error is %v, but ordered is %v", test.texts, err, test.ordered)
			}
		}
	}
}
