package ir

import (
	"go/token"
	"go/types"
	"strings"
	"time"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/calendar"
)

// Date is the type date of rules. Generated code uses the runtime's calendar.Date for it. A
// constant date is a [Time] at midnight UTC.
var Date types.Type = types.NewNamed(types.NewTypeName(token.NoPos, nil, "date", nil), types.NewStruct(nil, nil), nil)

// LastDay is the [DayNumber] of 9999-12-31, the last date.
const LastDay = calendar.LastOrdinal

// DayNumber returns the number of days from 0001-01-01 to date.
func DayNumber(date time.Time) int64 { return (date.Unix() - time.Time{}.Unix()) / (24 * 60 * 60) }

// DateNumbered is the inverse of [DayNumber].
func DateNumbered(n int64) time.Time { return time.Time{}.AddDate(0, 0, int(n)) }

func dateCount(name Func, goFunc, help string, count func(from, to calendar.Date) int64) BuiltinFunc {
	evaluate := func(args []Value) (Value, *Refusal) { return integerValue(count(args[0].date(), args[1].date())), nil }
	return BuiltinFunc{Name: name, Usage: string(name) + "(from, to)", Help: help, Forms: []Form{
		{Params: []Kind{KindDate, KindDate}, Result: KindSigned, Go: "runtime/calendar." + goFunc, Const: evaluate},
	}}
}

func dateStep(name Func, goFunc, help string, step func(calendar.Date, int64) (calendar.Date, bool)) BuiltinFunc {
	evaluate := func(args []Value) (Value, *Refusal) {
		n, fits := args[1].Number.Trunc()
		if date, ok := step(args[0].date(), n); fits && ok {
			return Value{Time: date.Time()}, nil
		}
		return Value{}, &Refusal{Message: "leads to a date outside the years 1 to 9999", Arg: 1}
	}
	return BuiltinFunc{Name: name, Usage: string(name) + "(d, n)", Help: help, Noun: "moved", Forms: []Form{
		{Params: []Kind{KindDate, KindSigned}, Result: KindDate, Go: "runtime/calendar." + goFunc, Fails: ByOverflow, Const: evaluate},
	}}
}

func (v Value) date() calendar.Date { return calendar.Of(v.Time.Date()) }

func formatDate(args []Value) (Value, *Refusal) { return Value{Text: args[0].date().String()}, nil }

func parseDate(args []Value) (Value, *Refusal) {
	text := args[0].Text
	if date, err := calendar.Parse(text); err == nil {
		return Value{Time: date.Time()}, nil
	}
	refusal := &Refusal{Message: "is not a date" + fieldOutOfRange(time.DateOnly, text), Hint: `write year-month-day: "2026-01-31"`}
	if _, err := rulegen.ParseTime(text); err == nil {
		refusal.Hint = `for the day of an instant, name the zone: date(time(…), "Europe/Berlin")`
	}
	return Value{}, refusal
}

func parseTime(args []Value) (Value, *Refusal) {
	text := args[0].Text
	if instant, err := rulegen.ParseTime(text); err == nil {
		return Value{Time: instant}, nil
	}
	refusal := &Refusal{
		Message: "is not a time" + fieldOutOfRange(time.RFC3339, text),
		Hint:    `write year-month-day, T, the time and the zone: "2026-01-31T09:30:00Z" or "2026-01-31T09:30:00+08:00"`,
	}
	if _, err := calendar.Parse(text); err == nil {
		refusal.Hint = `add the time of day and the zone: "` + text + `T00:00:00Z"`
	}
	return Value{}, refusal
}

// fieldOutOfRange returns the end of a message, such as ": day out of range", if text has the
// right layout but an impossible value. Otherwise it returns "".
func fieldOutOfRange(layout, text string) string {
	_, err := time.Parse(layout, text)
	if problem, ok := err.(*time.ParseError); ok && strings.HasSuffix(problem.Message, "out of range") {
		return problem.Message
	}
	return ""
}
