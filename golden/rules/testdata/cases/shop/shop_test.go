package shop

import (
	"errors"
	"reflect"
	"strconv"
	"testing"
	"time"

	"example.com/scratch/internal/rulegen"
)

type outcome struct {
	result any
	err    error
}

func of[T any](result T, err error) outcome { return outcome{result, err} }

func account() *Account {
	return &Account{
		Email: "li+x@example.com", Tier: "gold", Active: true, Slots: map[uint8]string{1: "one"}, Scores: [3]int{7, 8, 9},
		Lines: []Line{{Price: 3}, {Price: 9}, {Price: 4}}, Opened: time.Date(2025, 12, 31, 18, 29, 59, 0, time.UTC), Raw: []byte("abc"),
	}
}

func TestResults(t *testing.T) {
	a := account()
	for i, c := range []struct {
		got  outcome
		want any
	}{
		{of(Host(a)), "example.com+x"},
		{of(Host(&Account{Active: true, Email: "li@b"})), "b"},
		{of(Host(&Account{Active: true, Email: "root@b"})), "none"},
		{of(Slot(a, 1)), "one"},
		{of(Slot(&Account{Audit: &Audit{"me"}, Slots: a.Slots}, 257)), "me"},
		{of(Score(a, 2)), 9},
		{of(Dearest(a)), Cents(9)},
		{of(Overdue(a)), true},
		{of(Overdue(&Account{Opened: a.Opened.Add(time.Second)})), false},
		{of(Text(a, 1e-7)), "abc0.375 0.0000001 1h30m0s 2025-12-31T18:29:59Z"},
		{of(Types(1)), "uint8 float64 time.Duration shop.Tier uint8"},
		{of(Build("n")), &Verdict{"n", []string{"a", "n"}, map[string]any{"n": 2.5}, &Audit{"me"}}},
		{of(Ticks(Meter{})), []int{5, 2}},
		{of(Root(6.25)), 3},
		{of(Outer("?")), Cents(120)},
		{of(Rate(1, true)), 0.1},
		{of(Rate(3, true)), 0.5},
	} {
		if c.got.err != nil || !reflect.DeepEqual(c.got.result, c.want) {
			t.Errorf("case %d: got %#v, %v; want %#v", i, c.got.result, c.got.err, c.want)
		}
	}
}

func TestErrors(t *testing.T) {
	a := account()
	for want, got := range map[string]outcome{
		`shop.rules:6: a is nil`:                                                 of(Host(nil)),
		`shop.rules:8: a.Limits has no key "gold"`:                               of(Limit(a)),
		`shop.rules:10: a.Audit is nil`:                                          of(Slot(a, 2)),
		`shop.rules:12: index -1 is out of range: a.Scores has length 3`:         of(Score(a, -1)),
		`shop.rules:14: max of no values`:                                        of(Dearest(&Account{})),
		`shop.rules:18: a.Hook is nil`:                                           of(Hooked(a)),
		`shop.rules:25: not a number`:                                            of(Root(-1)),
		"shop.rules:39: rule \"100% \"sure\"\n\": rule \"ask\": service is down": of(Outer("")),
	} {
		var failure *rulegen.Error
		if !errors.As(got.err, &failure) || got.err.Error() != want || !reflect.ValueOf(got.result).IsZero() {
			t.Errorf("got %v, %q; want the zero value and %q", got.result, got.err, want)
		}
	}
	if _, err := Outer(""); !errors.Is(err, errDown) {
		t.Errorf("%v does not wrap the error of the Go call", err)
	}
}

func TestExplain(t *testing.T) {
	want := []rulegen.Fired{{Rule: "base", File: "shop.rules", Line: 44}, {Rule: "100% \"sure\"\n", File: "shop.rules", Line: 46}}
	if total, fired, err := ExplainOuter("?"); total != 120 || err != nil || !reflect.DeepEqual(fired, want) {
		t.Errorf("got %v, %v, %v", total, fired, err)
	}
}

func TestNoAllocation(t *testing.T) {
	a := account()
	if n := testing.AllocsPerRun(10, func() {
		Slot(a, 1)
		Dearest(a)
		Overdue(a)
		Outer("?")
		Rate(3, false)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestAnIntConstantOfOver32Bits(t *testing.T) {
	n, err := Large()
	if fits := strconv.IntSize == 64; fits && int64(n) != 5e9 || fits == errors.Is(err, rulegen.ErrOverflow) {
		t.Errorf("got %d, %v", n, err)
	}
}
