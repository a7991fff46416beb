package calendar

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestEveryDateAgreesWithPackageTime(t *testing.T) {
	var d Date
	for day := (time.Time{}); day.Year() < 10_000; day = day.Add(24 * time.Hour) {
		if Of(day.Date()) != d || !d.Time().Equal(day) {
			t.Fatalf("%v is %v and %v", day, Of(day.Date()), d)
		}
		next, ok := AddDays(d, 1)
		if ok == (d == Of(9999, 12, 31)) {
			t.Fatalf("the day after %v: %v", d, ok)
		}
		d = next
	}
}

func TestMonthsAgreeWithCounting(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		from := Of(1896+r.IntN(8), time.Month(1+r.IntN(12)), 25+r.IntN(10))
		to, _ := AddDays(from, r.Int64N(1500))
		year, month, day := from.Time().Date()
		var whole int64
		for ; ; whole++ {
			first := time.Date(year, month+time.Month(whole)+1, 1, 0, 0, 0, 0, time.UTC)
			length := first.AddDate(0, 1, -1).Day()
			if moved, _ := AddMonths(from, whole+1); !moved.Time().Equal(first.AddDate(0, 0, min(day, length)-1)) {
				t.Fatalf("%v and %d months: %v", from, whole+1, moved)
			}
			if first.AddDate(0, 0, min(day-1, length)).After(to.Time()) {
				break
			}
		}
		if Months(from, to) != whole || Months(to, from) != -whole || Years(to, from) != -whole/12 {
			t.Fatalf("from %v to %v: %d months, want %d", from, to, Months(from, to), whole)
		}
	}
}
