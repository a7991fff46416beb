// Package calendar has the type that rules call date.
package calendar

import (
	"cmp"
	"fmt"
	"time"
)

// Date is a day of the Gregorian calendar, in the years 1 to 9999 and in no time zone. Its zero is
// 0001-01-01. It compares with ==, may be the key of a map, and is "2026-01-31" as text and in JSON.
// It also works with database/sql and encoding/gob.
//
//rulegen:partial
//rulegen:keep Date.Time Date.String Date.MarshalText Date.UnmarshalText Date.Before Date.After Date.Equal Date.Compare
//rulegen:offer Date.Value Date.Scan Date.GobEncode Date.GobDecode
type Date struct {
	sinceYearOne int32 `predeclared:"date"` // in days; the generator recognizes the type by this tag
}

// LastOrdinal is the [Ordinal] of the last date, 9999-12-31.
const LastOrdinal = 3_652_058

const (
	firstUnixDay  = 719_162 // 1970-01-01
	secondsPerDay = 24 * 60 * 60
)

// Of returns a date. As in time.Date, 32 January is 1 February. A date outside the years 1 to 9999
// becomes the first or the last date.
func Of(year int, month time.Month, day int) Date {
	// Count years from March, so that the leap day comes last. With constant arguments, the Go
	// compiler computes the result.
	months := year*12 + int(month) - 3
	year = months / 12
	return Date{int32(min(max(year*365+year/4-year/100+year/400+(months%12*153+2)/5+day-307, 0), LastOrdinal))}
}

// Parse reads a date such as "2026-01-31".
func Parse(text string) (Date, error) {
	t, err := time.Parse(time.DateOnly, text)
	if err != nil || t.Year() == 0 {
		return Date{}, fmt.Errorf("%.64q is not a date such as 2026-01-31", text)
	}
	return Of(t.Date()), nil
}

// Time returns the start of d in UTC.
func (d Date) Time() time.Time {
	return time.Unix(int64(d.sinceYearOne-firstUnixDay)*secondsPerDay, 0).UTC()
}

func (d Date) String() string { return d.Time().Format(time.DateOnly) }

// MarshalText writes d as String does.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads d as Parse does.
func (d *Date) UnmarshalText(text []byte) error {
	read, err := Parse(string(text))
	if err == nil {
		*d = read
	}
	return err
}

// Before reports whether d is earlier than e.
func (d Date) Before(e Date) bool { return d.sinceYearOne < e.sinceYearOne }

// After reports whether d is later than e.
func (d Date) After(e Date) bool { return d.sinceYearOne > e.sinceYearOne }

// Equal reports whether d and e are the same day.
func (d Date) Equal(e Date) bool { return d == e }

// Compare returns -1, 0 or 1 as d is before, on or after e.
func (d Date) Compare(e Date) int { return cmp.Compare(d.sinceYearOne, e.sinceYearOne) }

// Ordinal returns the number of days from 0001-01-01 to d. The index of a rule set orders dates by
// it.
func Ordinal(d Date) uint64 { return uint64(d.sinceYearOne) }

// FromOrdinal returns the date with this [Ordinal]. Unlike [Of], it is simple enough for Go to compute
// a table of dates while it compiles, and not when the program starts.
func FromOrdinal(days int32) Date { return Date{days} }

// Earlier returns the earlier of two dates.
func Earlier(a, b Date) Date { return Date{min(a.sinceYearOne, b.sinceYearOne)} }

// Later returns the later of two dates.
func Later(a, b Date) Date { return Date{max(a.sinceYearOne, b.sinceYearOne)} }

// Days counts the days from a to b. The result is negative if b is before a.
func Days(a, b Date) int64 { return int64(b.sinceYearOne - a.sinceYearOne) }

// Months counts the whole months from a to b. From 15 March, a month is complete on 15 April. From
// 31 January, it is complete on 1 March.
func Months(a, b Date) int64 { return (position(b) - position(a)) / monthSteps }

// Years counts the whole years from a to b.
func Years(a, b Date) int64 { return Months(a, b) / 12 }

const monthSteps = 32

// position numbers d as if every month had monthSteps days, so that dividing a difference by
// monthSteps counts whole months.
func position(d Date) int64 {
	year, month, day := d.Time().Date()
	return int64((year*12+int(month))*monthSteps + day)
}

// AddDays returns the date n days after d, and false if that is outside the years 1 to 9999.
func AddDays(d Date, n int64) (Date, bool) {
	day := int64(d.sinceYearOne) + n
	if day < 0 || day > LastOrdinal { // an int64 overflow gives a negative day, so this catches it too
		return Date{}, false
	}
	return Date{int32(day)}, true
}

// AddMonths returns the same day of the month n months after d, or the last day of a shorter month.
// It returns false if that is outside the years 1 to 9999.
func AddMonths(d Date, n int64) (Date, bool) {
	year, month, day := d.Time().Date()
	months := int64(year*12+int(month)-1) + n
	if months < 12 || months >= 10_000*12 {
		return Date{}, false
	}
	year, month = int(months/12), time.Month(months%12+1)
	return Earlier(Of(year, month, day), Of(year, month+1, 0)), true
}
