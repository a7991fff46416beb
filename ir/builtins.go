package ir

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Func is the name of an entry of [Builtins].
type Func string

// The built-ins that some stage knows by name. Most need no constant here.
const (
	FuncContains   Func = "contains"
	FuncStartsWith Func = "startsWith"
	FuncEndsWith   Func = "endsWith"
	FuncSays       Func = "says"
	FuncJoin       Func = "join"
	FuncDecimal    Func = "decimal"
	FuncOneOf      Func = "oneOf"
	FuncDate       Func = "date"
	FuncMidnight   Func = "midnight"
	FuncKeys       Func = "keys"
	FuncValues     Func = "values"
	FuncFail       Func = "fail"
	FuncLen        Func = "len"
	FuncLower      Func = "lower"
	FuncUpper      Func = "upper"
	FuncMin        Func = "min"
	FuncMax        Func = "max"
	FuncRound      Func = "round"
	FuncStore      Func = "store"
	FuncWhole      Func = "whole"
	FuncTrunc      Func = "trunc"
)

// Builtins is all that the compiler knows of each built-in function.
var Builtins = []BuiltinFunc{
	{Name: FuncContains, Unnamed: true, Forms: textTest("strings.Contains", strings.Contains)},
	{Name: FuncStartsWith, Unnamed: true, Forms: textTest("strings.HasPrefix", strings.HasPrefix)},
	{Name: FuncEndsWith, Unnamed: true, Forms: textTest("strings.HasSuffix", strings.HasSuffix)},
	{Name: FuncSays, Unnamed: true, Forms: []Form{{Params: []Kind{KindString, KindString}, Result: KindBool, Go: "runtime/words.Says"}}},
	{Name: FuncJoin, Unnamed: true, Forms: []Form{{Params: []Kind{KindSlice, KindSlice}, Result: KindSlice, Go: "slices.Concat"}}},
	{Name: FuncOneOf, Unnamed: true, Noun: "text", Forms: []Form{{Params: []Kind{KindString, KindString, KindSlice}, Result: KindString, Go: "runtime.OneOf", Fails: WithCause}}},
	{Name: FuncLower, Usage: "lower(s)", Help: "the text in lower case", Forms: textChange("strings.ToLower", strings.ToLower)},
	{Name: FuncUpper, Usage: "upper(s)", Help: "the text in upper case", Forms: textChange("strings.ToUpper", strings.ToUpper)},
	{Name: "trim", Usage: "trim(s)", Help: "the text without white space at its ends", Forms: textChange("strings.TrimSpace", strings.TrimSpace)},
	{Name: FuncLen, Usage: "len(x)", Help: "the characters of text; the elements of a list or map", Needs: "text, a list or a map", Forms: []Form{
		{Params: []Kind{KindString}, Result: KindSigned, Go: "unicode/utf8.RuneCountInString", Const: countCharacters},
		{Params: []Kind{KindSlice}, Result: KindSigned, Go: "len"},
		{Params: []Kind{KindArray}, Result: KindSigned, Go: "len"},
		{Params: []Kind{KindMap}, Result: KindSigned, Go: "len"},
	}},

	{Name: "abs", Usage: "abs(x)", Help: "a number or duration without its sign", Needs: "a number or a duration", Noun: "magnitude", KeepsName: true, Forms: []Form{
		{Params: []Kind{KindUnsigned}, Result: KindUnsigned},
		{Params: []Kind{KindSigned}, Result: KindSigned, Go: "runtime.Abs", Fails: ByOverflow, Const: magnitude},
		{Params: []Kind{KindDuration}, Result: KindDuration, Go: "runtime.Abs", Fails: ByOverflow, Const: magnitude},
		{Params: []Kind{KindDecimal}, Result: KindDecimal, Go: ".Abs", Const: magnitude},
		{Params: []Kind{KindFloat}, Result: KindFloat, Go: "runtime.AbsFloat", Const: magnitude},
		{Params: []Kind{KindReal}, Result: KindReal, Go: ".Abs", Const: magnitude},
	}},
	rounding(FuncRound, "the nearest integer, or number with so many places; a half goes away from zero", ".Round", halfAway),
	rounding("roundEven", "as round, but a half goes to the even neighbour", ".RoundEven", halfEven),
	rounding("floor", "the greatest integer, or number with so many places, that is not above x", ".Floor", func(sign, _ int, _ bool) bool { return sign < 0 }),
	rounding("ceil", "the least integer, or number with so many places, that is not below x", ".Ceil", func(sign, _ int, _ bool) bool { return sign > 0 }),
	{Name: FuncTrunc, Unnamed: true, Noun: "rounded", Forms: []Form{
		{Params: []Kind{KindDecimal}, Result: KindSigned, Go: ".Trunc", Fails: ByOverflow, Const: roundBy(func(int, int, bool) bool { return false })},
	}},
	{Name: "fixed", Usage: "fixed(x, places)", Help: "the text of a number, rounded to so many places and with all of them", Needs: "a number", Noun: "text", Forms: []Form{
		{Params: []Kind{KindDecimal, KindSigned}, Result: KindString, Go: "runtime/exact.Fixed", Fails: ByOverflow, Const: formatFixed},
		{Params: []Kind{KindReal, KindSigned}, Result: KindString, Go: ".Fixed", Fails: WithCause, Const: formatFixed},
	}},

	{Name: FuncDecimal, Usage: "decimal(x)", Help: "the exact number that a number or its text stands for", Needs: "a number or its text", Noun: "number", Forms: []Form{
		{Params: []Kind{KindDecimal}, Result: KindDecimal},
		{Params: []Kind{KindReal}, Result: KindDecimal, Go: ".Decimal", Fails: WithCause, Const: printedDecimal},
		{Params: []Kind{KindString}, Result: KindDecimal, Go: "runtime/exact.Parse", Fails: WithCause, Const: parseDecimal},
	}},
	{Name: FuncStore, Unnamed: true, Noun: "number"}, // its forms are those of [Foreign]
	{Name: FuncWhole, Unnamed: true, Forms: []Form{ // div, % and the operators on bits, for decimals
		{Params: []Kind{KindDecimal, KindString, KindDecimal}, Result: KindDecimal, Go: "runtime/exact.Whole", Fails: WithCause},
	}},
	{Name: "int", Usage: "int(x)", Help: "an integer, from one of a named type or from its text", Needs: "a whole number or its text", Noun: "parsed", Forms: []Form{
		{Params: []Kind{KindSigned}, Result: KindSigned},
		{Params: []Kind{KindString}, Result: KindSigned, Go: "runtime.ParseInt", Fails: WithCause, Const: parseInt},
	}},
	{Name: "float", Usage: "float(x)", Help: "the nearest float to a number or its text", Needs: "a number or its text", Noun: "parsed", Forms: []Form{
		{Params: []Kind{KindReal}, Result: KindFloat},
		{Params: []Kind{KindString}, Result: KindFloat, Go: "runtime.ParseFloat", Fails: WithCause, Const: parseFloat},
	}},
	{Name: "time", Usage: "time(s)", Help: "the time that RFC 3339 text spells", Needs: "text", Noun: "parsed", Forms: []Form{
		{Params: []Kind{KindString}, Result: KindTime, Go: "runtime.ParseTime", Fails: WithCause, Const: parseTime},
		{Params: []Kind{KindTime}, Result: KindTime},
	}},
	{Name: "string", Usage: "string(x)", Help: "the text of a value", Needs: "a number, a time, a date, a duration, or true or false", Noun: "text", Forms: []Form{
		{Params: []Kind{KindString}, Result: KindString},
		{Params: []Kind{KindBool}, Result: KindString, Go: "strconv.FormatBool", Const: formatBool},
		{Params: []Kind{KindUnsigned}, Result: KindString, Go: "runtime.FormatInt", Const: formatInt},
		{Params: []Kind{KindSigned}, Result: KindString, Go: "runtime.FormatInt", Const: formatInt},
		{Params: []Kind{KindDecimal}, Result: KindString, Go: ".String"},
		{Params: []Kind{KindFloat}, Result: KindString, Go: "runtime.FormatFloat"},
		{Params: []Kind{KindReal}, Result: KindString, Go: ".String"},
		{Params: []Kind{KindDuration}, Result: KindString, Go: ".String"},
		{Params: []Kind{KindTime}, Result: KindString, Go: "runtime.FormatTime", Fails: WithCause},
		{Params: []Kind{KindDate}, Result: KindString, Go: ".String", Const: formatDate},
	}},

	{Name: FuncDate, Usage: "date(s), date(t, zone)", Help: "the date that text spells, or the day of a time in a zone", Needs: "text, or a time and a zone", Noun: "day", Forms: []Form{
		{Params: []Kind{KindString}, Result: KindDate, Go: "runtime/calendar.Parse", Fails: WithCause, Const: parseDate},
		{Params: []Kind{KindDate}, Result: KindDate},
		{Params: []Kind{KindTime, KindString}, Result: KindDate, Go: ZoneFuncs + "Date", Fails: WithCause},
	}},
	{Name: "local", Usage: "local(t, zone)", Help: "the same instant, with the clock of a zone", Noun: "local", Forms: []Form{
		{Params: []Kind{KindTime, KindString}, Result: KindTime, Go: ZoneFuncs + "Local", Fails: WithCause},
	}},
	{Name: FuncMidnight, Unnamed: true, Forms: []Form{{Params: []Kind{KindDate}, Result: KindTime, Go: ".Time"}}},
	dateCount("days", "Days", "the days from one date to another", daysBetween),
	dateCount("months", "Months", "the whole months from one date to another", monthsBetween),
	dateCount("years", "Years", "the whole years from one date to another, such as an age", yearsBetween),
	dateStep("addDays", "AddDays", "the date so many days later", addDays),
	dateStep("addMonths", "AddMonths", "the same day so many months later, or the last of that month", addMonths),

	{Name: FuncKeys, Usage: "keys(m)", Help: "the keys of a map, in order", Forms: mapParts("Keys")},
	{Name: FuncValues, Usage: "values(m)", Help: "the values of a map, in the order of their keys", Forms: mapParts("Values")},

	{Name: FuncFail, Usage: "fail(text)", Help: "no value: it ends the evaluation with that error", Forms: []Form{
		{Params: []Kind{KindString}, Result: KindBool, Go: "runtime.Cause", Fails: Always},
	}},

	{Name: FuncMin, Fold: new(FoldMin), Usage: "min(a, b, …)", Help: "the least of some values, or of a list"},
	{Name: FuncMax, Fold: new(FoldMax), Usage: "max(a, b, …)", Help: "the greatest of some values, or of a list"},
	{Name: "any", Fold: new(FoldAny), Usage: "any(condition for x in xs)", Help: "whether it holds for some element"},
	{Name: "all", Fold: new(FoldAll), Usage: "all(condition for x in xs)", Help: "whether it holds for every element"},
	{Name: "count", Fold: new(FoldCount), Usage: "count(condition for x in xs)", Help: "for how many elements it holds"},
	{Name: "sum", Fold: new(FoldSum), Usage: "sum(value for x in xs)", Help: "the total of numbers or durations"},
}

// mapParts has a form for keys that Go can order, and one for dates. The checker chooses.
func mapParts(goFunc string) []Form {
	return []Form{
		{Params: []Kind{KindMap}, Result: KindSlice, Go: "runtime." + goFunc},
		{Params: []Kind{KindMap}, Result: KindSlice, Go: "runtime.Compared" + goFunc},
	}
}

func textTest(goFunc string, test func(s, part string) bool) []Form {
	known := func(args []Value) (Value, *Refusal) { return Value{Bool: test(args[0].Text, args[1].Text)}, nil }
	return []Form{{Params: []Kind{KindString, KindString}, Result: KindBool, Go: goFunc, Const: known}}
}

func textChange(goFunc string, change func(string) string) []Form {
	known := func(args []Value) (Value, *Refusal) { return Value{Text: change(args[0].Text)}, nil }
	return []Form{{Params: []Kind{KindString}, Result: KindString, Go: goFunc, Const: known}}
}

func countCharacters(args []Value) (Value, *Refusal) {
	return Value{Number: big.NewRat(int64(utf8.RuneCountInString(args[0].Text)), 1)}, nil
}

func magnitude(args []Value) (Value, *Refusal) {
	return Value{Number: new(big.Rat).Abs(args[0].Number)}, nil
}

func formatBool(args []Value) (Value, *Refusal) {
	return Value{Text: strconv.FormatBool(args[0].Bool)}, nil
}
func formatInt(args []Value) (Value, *Refusal) { return Value{Text: args[0].Number.RatString()}, nil }

func parseInt(args []Value) (Value, *Refusal) {
	n, err := strconv.ParseInt(args[0].Text, 10, 64)
	if err != nil {
		return Value{}, &Refusal{Message: "is not a whole number that fits in 64 bits"}
	}
	return Value{Number: big.NewRat(n, 1)}, nil
}

// DecimalText matches the text of a number, as the built-in float reads it.
var DecimalText = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

func parseFloat(args []Value) (Value, *Refusal) {
	f, err := strconv.ParseFloat(args[0].Text, 64)
	if err != nil || !DecimalText.MatchString(args[0].Text) {
		return Value{}, &Refusal{Message: "is not a finite decimal number"}
	}
	return Value{Number: new(big.Rat).SetFloat64(f)}, nil
}

// timeText is the grammar of RFC 3339, to which package time does not keep.
var timeText = regexp.MustCompile(`^(\d{4}-\d\d-\d\dT\d\d:\d\d:)(\d\d)((?:\.\d+)?(?:Z|[+-](?:[01]\d|2[0-3]):[0-5]\d))$`)

func parseTime(args []Value) (Value, *Refusal) {
	text := strings.ToUpper(args[0].Text)
	parts := timeText.FindStringSubmatch(text)
	leap := parts != nil && parts[2] == "60"
	if leap {
		text = parts[1] + "59" + parts[3]
	}
	// Parse would use the zone of this machine where the offset happens to match.
	instant, err := time.ParseInLocation(time.RFC3339, text, time.UTC)
	if err == nil && parts != nil && (!leap || instant.UTC().Format(time.TimeOnly) == "23:59:59") {
		return Value{Time: instant}, nil
	}
	refusal := &Refusal{Message: "is not a time", Hint: `write year-month-day, T, the time and the zone: "2026-01-31T09:30:00Z" or "2026-01-31T09:30:00+08:00"`}
	if _, dateErr := time.Parse(time.DateOnly, text); dateErr == nil {
		refusal.Hint = `add the time of day and the zone: "` + text + `T00:00:00Z"`
	} else if problem, ok := err.(*time.ParseError); ok {
		refusal.Message += problem.Message
	}
	return Value{}, refusal
}
