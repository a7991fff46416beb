package rules

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// The model holds a date as its start in UTC, and computes with package time.

const secondsPerDay = 24 * 60 * 60

func dayCount(date time.Time) int64 { return date.Unix() / secondsPerDay }

func inCalendar(date time.Time) time.Time {
	if date.Year() < 1 || date.Year() > 9999 {
		panic(overflow)
	}
	return date
}

func midnight(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// step clamps a number of days or months to ±10 million. That is already outside the calendar, and
// package time cannot overflow on it.
func step(n number) int { return int(min(max(n.int64(), -1e7), 1e7)) }

// local returns a random call of the built-in local, and the text of its arguments. The zones are
// ones whose rules are old enough to be the same in every time zone database.
func (g *generator) local() (clock expr[time.Time], args string) {
	name := pick(g, "UTC", "Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "Pacific/Apia")
	zone, err := time.LoadLocation(name)
	if err != nil {
		panic(err)
	}
	t := pick(g, exprOf(func(s *state) time.Time { return s.From }, "f.From"), exprOf(func(s *state) time.Time { return s.To }, "f.To"))
	args = fmt.Sprintf("%s, %q", t, name)
	return exprOf(func(s *state) time.Time { return t.eval(s).In(zone) }, "local(%s)", args), args
}

func (g *generator) dateConstant() expr[time.Time] {
	text := pick(g, "2024-02-29", "2026-01-31", "1900-02-28", "1969-12-31", "2000-03-30", "0001-03-01", "9999-10-31")
	date, _ := time.Parse(time.DateOnly, text)
	return exprOf(func(*state) time.Time { return date }, "date(%q)", text)
}

// date returns a random expression of type date that is not a constant.
func (g *generator) date(depth int) expr[time.Time] {
	from := g.dateConstant()
	if depth > 0 {
		from = g.date(depth - 1)
	}
	n := as(integer, g.number(integer, depth-1))
	switch choice := g.IntN(4); {
	case choice == 0:
		return exprOf(func(s *state) time.Time { return inCalendar(from.eval(s).AddDate(0, 0, step(n.eval(s)))) }, "addDays(%s, %s)", from, n)
	case choice == 1:
		return exprOf(func(s *state) time.Time {
			year, month, day := from.eval(s).Date()
			last := midnight(year, month+time.Month(step(n.eval(s)))+1, 0)
			return inCalendar(midnight(last.Year(), last.Month(), min(day, last.Day())))
		}, "addMonths(%s, %s)", from, n)
	case choice == 2 && depth > 0:
		other := g.dateConstant()
		return exprOf(func(s *state) time.Time {
			return slices.MaxFunc([]time.Time{from.eval(s), other.eval(s)}, time.Time.Compare)
		}, "max(%s, %s)", from, other)
	}
	clock, args := g.local()
	return exprOf(func(s *state) time.Time { return inCalendar(midnight(clock.eval(s).Date())) }, "date(%s)", args)
}

// wholeMonths returns the number of complete months between two dates, negative if to is earlier.
// Where a month lacks the day of from, as February lacks the 31st, it is complete on the next 1st.
func wholeMonths(from, to time.Time) int64 {
	if to.Before(from) {
		return -wholeMonths(to, from)
	}
	months := (to.Year() - from.Year() + 1) * 12
	for {
		first := midnight(from.Year(), from.Month()+time.Month(months), 1)
		if !first.AddDate(0, 0, from.Day()-1).After(to) || !first.AddDate(0, 1, 0).After(to) {
			return int64(months)
		}
		months--
	}
}

// calendarForm returns a random integer expression over dates or zones, such as days(a, b).
func (g *generator) calendarForm(depth int) numeric {
	a, b := g.date(depth), pick(g, g.date(0), g.dateConstant())
	clock, _ := g.local()
	return pick(g,
		numericOf(integer, func(s *state) number { return whole(-dayCount(a.eval(s)) + dayCount(b.eval(s))) }, "days(%s, %s)", a, b),
		numericOf(integer, func(s *state) number { return whole(wholeMonths(a.eval(s), b.eval(s))) }, "months(%s, %s)", a, b),
		numericOf(integer, func(s *state) number { return whole(wholeMonths(b.eval(s), a.eval(s)) / 12) }, "years(%s, %s)", b, a),
		numericOf(integer, func(s *state) number { return whole(a.eval(s).YearDay()) }, "%s.YearDay()", a),
		numericOf(integer, func(s *state) number { return whole(clock.eval(s).Hour()) }, "%s.Hour()", clock),
	)
}

// listForm returns a random integer expression over a computed list, a map's keys or values, or a
// choice that may fail.
func (g *generator) listForm(depth int) numeric {
	switch g.IntN(4) {
	case 0:
		c, x := g.condition(depth), as(integer, g.number(integer, depth))
		return numericOf(integer, func(s *state) number {
			if !c.eval(s) {
				panic(refused)
			}
			return x.eval(s)
		}, `(%s ? %s : fail("refused"))`, c, x)
	case 1:
		keys := func(s *state) []string { return slices.Sorted(maps.Keys(s.Map)) }
		return pick(g,
			numericOf(integer, func(s *state) number { return whole(s.Map[keys(s)[0]]) }, "values(f.Map)[0]"),
			numericOf(integer, func(s *state) number { return whole(slices.Index(keys(s), "a")) }, `count(k < "a" for k in keys(f.Map))`))
	}
	defer func(outer bool) { g.inLoop = outer }(g.inLoop)
	loop, index := g.loop(depth), g.IntN(3)
	x := as(integer, g.number(integer, depth))
	return numericOf(integer, func(s *state) number {
		var list []number
		loop.eval(s)(func() bool { list = append(list, x.eval(s)); return true })
		return append(list, whole(7), whole(8), whole(9))[index]
	}, "([%s %s] + [7, 8, 9])[%d]", x, loop, index)
}

var dates = &unit{
	func(n number) (numeric, bool) {
		return constantOf(integer, n, fmt.Sprintf("date(%q)", time.Unix(n.int64()*secondsPerDay, 0).UTC().Format(time.DateOnly))), true
	},
	[]thresholdTest{against, against, between, among},
}

func (g *generator) dateSubject() subject {
	date := g.date(0)
	return subject{numericOf(integer, func(s *state) number { return whole(dayCount(date.eval(s))) }, "%s", date), dates}
}
