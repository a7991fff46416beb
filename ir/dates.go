package ir

import (
	"go/token"
	"go/types"
	"math/big"
	"strings"
	"time"
)

// Date is a day of the calendar, and the runtime's calendar.Date in the output. A constant is a
// [Time] at the start of that day in UTC.
var Date types.Type = types.NewNamed(types.NewTypeName(token.NoPos, nil, "date", nil), types.NewStruct(nil, nil), nil)

// LastDay is the [DayNumber] of 9999-12-31, the last date.
const LastDay = 3_652_058

// DayNumber numbers the dates from 0, which is 0001-01-01.
func DayNumber(date time.Time) int64 { return (date.Unix() - time.Time{}.Unix()) / (24 * 60 * 60) }

// DateNumbered is the inverse of [DayNumber].
func DateNumbered(n int64) time.Time { return time.Time{}.AddDate(0, 0, int(n)) }

// isRuntimeDate reports whether t is [Date] as Go code has it, from any copy of the runtime.
func isRuntimeDate(t *types.Named) bool {
	fields, ok := t.Underlying().(*types.Struct)
	return ok && t.Obj().Name() == "Date" && fields.NumFields() == 1 && fields.Field(0).Name() == "sinceYearOne"
}

// ZoneFuncs is the start of the Go of each form whose second argument names a time zone. None
// is computed while generating: the laws of a zone change, and machines differ in what they know.
const ZoneFuncs = "runtime/zone."

func dateCount(name Func, goFunc, help string, count func(from, to time.Time) int64) BuiltinFunc {
	known := func(args []Value) (Value, *Refusal) {
		return Value{Number: big.NewRat(count(args[0].Time, args[1].Time), 1)}, nil
	}
	return BuiltinFunc{Name: name, Usage: string(name) + "(from, to)", Help: help, Forms: []Form{
		{Params: []Kind{KindDate, KindDate}, Result: KindSigned, Go: "runtime/calendar." + goFunc, Const: known},
	}}
}

func daysBetween(from, to time.Time) int64  { return DayNumber(to) - DayNumber(from) }
func yearsBetween(from, to time.Time) int64 { return monthsBetween(from, to) / 12 }

func monthsBetween(from, to time.Time) int64 {
	if to.Before(from) {
		return -monthsBetween(to, from)
	}
	months := (to.Year()-from.Year())*12 + int(to.Month()-from.Month())
	if to.Day() < from.Day() {
		months--
	}
	return int64(months)
}

func dateStep(name Func, goFunc, help string, step func(date time.Time, n int) time.Time) BuiltinFunc {
	known := func(args []Value) (Value, *Refusal) {
		if n := args[1].Number.Num(); n.CmpAbs(big.NewInt(LastDay)) <= 0 {
			if date := step(args[0].Time, int(n.Int64())); 1 <= date.Year() && date.Year() <= 9999 {
				return Value{Time: date}, nil
			}
		}
		return Value{}, &Refusal{Message: "leads to a date outside the years 1 to 9999", Arg: 1}
	}
	return BuiltinFunc{Name: name, Usage: string(name) + "(d, n)", Help: help, Noun: "moved", Forms: []Form{
		{Params: []Kind{KindDate, KindSigned}, Result: KindDate, Go: "runtime/calendar." + goFunc, Fails: ByOverflow, Const: known},
	}}
}

func addDays(date time.Time, n int) time.Time { return date.AddDate(0, 0, n) }

func addMonths(date time.Time, n int) time.Time {
	later := date.AddDate(0, n, 0)
	if later.Day() != date.Day() { // it ran over into the next month
		return later.AddDate(0, 0, -later.Day())
	}
	return later
}

func formatDate(args []Value) (Value, *Refusal) {
	return Value{Text: args[0].Time.Format(time.DateOnly)}, nil
}

func parseDate(args []Value) (Value, *Refusal) {
	date, err := time.Parse(time.DateOnly, args[0].Text)
	if err == nil && date.Year() > 0 {
		return Value{Time: date}, nil
	}
	refusal := &Refusal{Message: "is not a date", Hint: `write year-month-day: "2026-01-31"`}
	if _, notTime := parseTime(args); notTime == nil {
		refusal.Hint = `for the day of an instant, name the zone: date(time(…), "Europe/Berlin")`
	} else if problem, ok := err.(*time.ParseError); ok && strings.HasSuffix(problem.Message, "out of range") {
		refusal.Message += problem.Message
	}
	return Value{}, refusal
}
