package tables

import (
	"fmt"
	"math"
	"testing"
	"time"
)

func TestListsOfDecimalsAndTimesDoNotAllocate(t *testing.T) {
	day := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	allocations := testing.AllocsPerRun(10, func() {
		for _, band := range []int{1, 19} {
			if tax, err := Tax(50, band, day); tax != 10 || err != nil {
				t.Errorf("band %d: got %d, %v; want 10", band, tax, err)
			}
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestATimeKeepsItsZone(t *testing.T) {
	if day, _ := Holiday(1); day.Format(time.RFC3339) != "2026-05-29T00:00:00+05:45" {
		t.Errorf("got %v", day)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for want, got := range map[string]string{
		"0 tables.rules:11: overflow: 18446744073709551615 does not fit in int64\n": fmt.Sprintln(Next(math.MaxUint64)),
		"false tables.rules:12: a value in ns is nil\n":                             fmt.Sprintln(HasOne([]*int{nil})),
		"0 tables.rules:13: a value in ns is nil\n":                                 fmt.Sprintln(Total([]*int{nil})),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestGoCannotChangeAConstantOrAResult(t *testing.T) {
	for range 2 {
		if found, err := IsLetter("a"); !found || err != nil {
			t.Errorf("got %v, %v", found, err)
		}
		letters, _ := AllLetters()
		sample := &Sample{Name: "s"}
		pointers, _ := Pointers(sample)
		sample.Name = "reused"
		if got := letters[0] + *pointers[0] + *pointers[1] + *pointers[2]; got != "aaas" {
			t.Errorf("got %q", got)
		}
		letters[0], *pointers[0], *pointers[1] = "x", "x", "x"
	}
	if allocations := testing.AllocsPerRun(10, func() { IsLetter("q") }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
