package compare

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"example.com/scratch/facts"
	"example.com/scratch/indexed"
	"example.com/scratch/inturn"
	"example.com/scratch/small"
	"example.com/scratch/traced"
)

func TestIndexChangesNothing(t *testing.T)   { compare(t, indexed.Sets, inturn.Sets) }
func TestTracingChangesNothing(t *testing.T) { compare(t, traced.Traced, traced.Sets) }

// compare checks that each of sets behaves as the one at the same position in models.
func compare(t *testing.T, sets, models []facts.Set) {
	observe := func(set facts.Set, seed uint64) (all []any, explained facts.Outcome) {
		a, b := facts.Random(seed), facts.Random(seed)
		if seed == 0 {
			plain, explained := set(nil, nil, 0)
			return []any{plain, explained}, explained
		}
		plain, explained := set(a, b, int(seed%5))
		return []any{plain, a.Calls, explained, b.Calls}, explained
	}
	for i := range sets {
		fired, failures := map[int]bool{}, 0
		const events = 3000
		for seed := range uint64(events) {
			got, _ := observe(sets[i], seed)
			want, outcome := observe(models[i], seed)
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("Set%d on %+v:\n got %+v\nwant %+v", i, facts.Random(seed), got, want)
			}
			for _, line := range outcome.Lines {
				fired[line] = true
			}
			if outcome.Error != "" {
				failures++
			}
		}
		t.Logf("Set%d: %d rules fired, %d of %d events failed", i, len(fired), failures, events)
		if len(fired) < 5 {
			t.Errorf("Set%d shows little: only %d rules ever fired", i, len(fired))
		}
	}
}

// TestDeadRulesNeverFire tries all combinations of values on, between and beyond the small sets' constants.
func TestDeadRulesNeverFire(t *testing.T) {
	events := []facts.Event{{}}
	vary(&events, func(e *facts.Event, v int) { e.Amount = v }, -1, 0, 1, 2, 3, 4)
	vary(&events, func(e *facts.Event, v int) { e.Count = v }, 0, 1, 2)
	vary(&events, func(e *facts.Event, v bool) { e.Flag = v }, false, true)
	vary(&events, func(e *facts.Event, v float64) { e.Score = v }, math.NaN(), -1, 0, 0.25, 0.5, 1)
	vary(&events, func(e *facts.Event, v string) { e.Text = v }, "", "a", "ab", "abc", "AB", "b", "ba", "cab", "c")
	vary(&events, func(e *facts.Event, v *facts.Customer) { e.Customer = v }, nil, &facts.Customer{Age: 0}, &facts.Customer{Age: 1}, &facts.Customer{Age: 2})
	for i, set := range small.Sets {
		for _, event := range events {
			a, b := event, event
			_, outcome := set(&a, &b, 1)
			for _, line := range outcome.Lines {
				if slices.Contains(small.DeadLines, line) {
					t.Fatalf("Set%d: the rule on line %d was reported dead, but fires on %+v", i, line, event)
				}
			}
		}
	}
}

func vary[T any](events *[]facts.Event, set func(*facts.Event, T), values ...T) {
	var all []facts.Event
	for _, event := range *events {
		for _, value := range values {
			set(&event, value)
			all = append(all, event)
		}
	}
	*events = all
}
