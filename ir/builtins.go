package ir

import (
	"strconv"
	"strings"
	"unicode/utf8"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/calendar"
	"github.com/rulegen/rulegen/runtime/exact"
)

// Func is the name of an entry of [Builtins].
type Func string

// The built-ins that other code refers to by name. A new built-in usually needs no constant here.
const (
	FuncContains   Func = "contains"
	FuncStartsWith Func = "startsWith"
	FuncEndsWith   Func = "endsWith"
	FuncSays       Func = "says"
	FuncJoinLists  Func = "joinLists"
	FuncCopy       Func = "copy"
	FuncMerge      Func = "merge"
	FuncSetKey     Func = "setKey"
	FuncDecimal    Func = "decimal"
	FuncFloat      Func = "float"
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
	FuncTrunc      Func = "trunc"
	FuncAbs        Func = "abs"
	FuncInt        Func = "int"
	FuncString     Func = "string"
	FuncQuotient   Func = "quotient"
	FuncRemainder  Func = "remainder"
	FuncAnd        Func = "bitAnd"
	FuncOr         Func = "bitOr"
	FuncXor        Func = "bitXor"
	FuncShiftLeft  Func = "shiftLeft"
	FuncShiftRight Func = "shiftRight"
)

// Builtins describes every built-in function. The checker, lowering and the editor support all read
// it.
var Builtins = []BuiltinFunc{
	{Name: FuncContains, Unnamed: true, Forms: textTest("strings.Contains", strings.Contains)},
	{Name: FuncStartsWith, Unnamed: true, Forms: textTest("strings.HasPrefix", strings.HasPrefix)},
	{Name: FuncEndsWith, Unnamed: true, Forms: textTest("strings.HasSuffix", strings.HasSuffix)},
	{Name: FuncSays, Unnamed: true, Forms: []Form{{Params: []Kind{KindString, KindString}, Result: KindBool, Go: "runtime/words.Says"}}},
	{Name: FuncJoinLists, Unnamed: true, Forms: []Form{{Params: []Kind{KindSlice, KindSlice}, Result: KindSlice, Go: "slices.Concat"}}},
	{Name: FuncCopy, Unnamed: true}, // [CopyOf] makes its form
	{Name: FuncMerge, Unnamed: true, Forms: []Form{{Params: []Kind{KindMap, KindMap}, Result: KindMap, Go: "runtime.Merge"}}},
	{Name: FuncSetKey, Unnamed: true, Forms: setKeys},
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

	{Name: FuncAbs, Usage: "abs(x)", Help: "a number or duration without its sign", Needs: "a number or a duration", Noun: "magnitude", KeepsName: true, Forms: []Form{
		{Params: []Kind{KindUnsigned}, Result: KindUnsigned},
		{Params: []Kind{KindSigned}, Result: KindSigned, Go: "runtime.Abs", Fails: ByOverflow, Const: absolute},
		{Params: []Kind{KindDuration}, Result: KindDuration, Go: "runtime.Abs", Fails: ByOverflow, Const: absolute},
		{Params: []Kind{KindDecimal}, Result: KindDecimal, Go: ".Abs", Const: absolute},
		{Params: []Kind{KindFloat}, Result: KindFloat, Go: "runtime.AbsFloat", Const: absolute},
		{Params: []Kind{KindReal}, Result: KindReal, Go: ".Abs", Const: absolute},
	}},
	rounding(FuncRound, "the nearest integer, or number with so many places; a half goes away from zero", ".Round", exact.Decimal.RoundTo),
	rounding("roundEven", "as round, but a half goes to the even neighbour", ".RoundEven", exact.Decimal.RoundEvenTo),
	rounding("floor", "the greatest integer, or number with so many places, that is not above x", ".Floor", exact.Decimal.FloorTo),
	rounding("ceil", "the least integer, or number with so many places, that is not below x", ".Ceil", exact.Decimal.CeilTo),
	{Name: FuncTrunc, Unnamed: true, Noun: "rounded", Forms: []Form{
		{Params: []Kind{KindDecimal}, Result: KindSigned, Go: ".Trunc", Fails: ByOverflow, Const: truncate},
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
	// converts a decimal to another package's number, with [Foreign.Write] as its form
	{Name: FuncStore, Unnamed: true, Noun: "number"},
	decimalOperator(FuncQuotient, "Quotient", WithCause),
	decimalOperator(FuncRemainder, "Remainder", WithCause),
	decimalOperator(FuncAnd, "And", Never),
	decimalOperator(FuncOr, "Or", Never),
	decimalOperator(FuncXor, "Xor", Never),
	decimalOperator(FuncShiftLeft, "ShiftLeft", WithCause),
	decimalOperator(FuncShiftRight, "ShiftRight", WithCause),
	{Name: FuncInt, Usage: "int(x)", Help: "an integer, from one of a named type or from its text", Needs: "a whole number or its text", Noun: "parsed", Forms: []Form{
		{Params: []Kind{KindSigned}, Result: KindSigned},
		{Params: []Kind{KindString}, Result: KindSigned, Go: "runtime.ParseInt", Fails: WithCause, Const: parseInt},
	}},
	{Name: FuncFloat, Usage: "float(x)", Help: "the nearest float to a number or its text", Needs: "a number or its text", Noun: "parsed", Forms: []Form{
		{Params: []Kind{KindReal}, Result: KindFloat},
		{Params: []Kind{KindString}, Result: KindFloat, Go: "runtime.ParseFloat", Fails: WithCause, Const: parseFloat},
	}},
	{Name: "time", Usage: "time(s)", Help: "the time that RFC 3339 text spells", Needs: "text", Noun: "parsed", Forms: []Form{
		{Params: []Kind{KindString}, Result: KindTime, Go: "runtime.ParseTime", Fails: WithCause, Const: parseTime},
		{Params: []Kind{KindTime}, Result: KindTime},
	}},
	{Name: FuncString, Usage: "string(x)", Help: "the text of a value", Needs: "a number, a time, a date, a duration, or true or false", Noun: "text", Forms: []Form{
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
		{Params: []Kind{KindTime, KindString}, Result: KindDate, Go: "runtime/zone.Date", TakesZone: true, Fails: WithCause},
	}},
	{Name: "local", Usage: "local(t, zone)", Help: "the same instant, with the clock of a zone", Noun: "local", Forms: []Form{
		{Params: []Kind{KindTime, KindString}, Result: KindTime, Go: "runtime/zone.Local", TakesZone: true, Fails: WithCause},
	}},
	{Name: FuncUTC, Unnamed: true, Forms: []Form{{Params: []Kind{KindTime}, Result: KindTime, Go: ".UTC"}}},
	{Name: FuncMidnight, Unnamed: true, Forms: []Form{{Params: []Kind{KindDate}, Result: KindTime, Go: ".Time"}}},
	dateCount("days", "Days", "the days from one date to another", calendar.Days),
	dateCount("months", "Months", "the whole months from one date to another", calendar.Months),
	dateCount("years", "Years", "the whole years from one date to another, such as an age", calendar.Years),
	dateStep("addDays", "AddDays", "the date so many days later", calendar.AddDays),
	dateStep("addMonths", "AddMonths", "the same day so many months later, or the last of that month", calendar.AddMonths),

	{Name: FuncFirst, Usage: "first(xs)", Help: "the first value of a list", ListArgs: 1},
	{Name: FuncLast, Usage: "last(xs)", Help: "the last value of a list", ListArgs: 1},
	{Name: FuncLastPart, Unnamed: true, Forms: ofList("runtime.LastPart")},
	{Name: FuncSort, Usage: "sort(xs)", Help: "the values of a list from least to greatest", ListArgs: 1},
	{Name: FuncReverse, Usage: "reverse(xs)", Help: "the values of a list from last to first", ListArgs: 1, Forms: ofList("runtime.Reverse")},
	{Name: FuncDistinct, Usage: "distinct(xs)", Help: "a list without the values that equal an earlier one", Noun: "distinct", ListArgs: 1, Forms: ofList("runtime.Distinct")},
	{Name: FuncTake, Usage: "take(xs, n)", Help: "the first n values of a list, or all if it has fewer", Noun: "taken", ListArgs: 2, Forms: []Form{
		{Params: []Kind{KindSlice, KindSigned}, Result: KindSlice, Go: "runtime.Take", Fails: WithCause},
	}},
	{Name: FuncSlice, Unnamed: true, Noun: "part", Forms: []Form{
		{Params: []Kind{KindSlice, KindSigned, KindSigned, KindString}, Result: KindSlice, Go: "runtime.Slice", Fails: WithCause},
		{Params: []Kind{KindString, KindSigned, KindSigned, KindString}, Result: KindString, Go: "runtime.SliceText", Fails: WithCause, Const: sliceText},
	}},
	{Name: FuncAllocate, Usage: "allocate(amount, weights, places)", Help: "shares in proportion to the weights, which add up to the amount exactly", Needs: "a number", Noun: "shares", ListArgs: 3, Forms: []Form{
		{Params: []Kind{KindDecimal, KindSlice, KindSigned, KindString}, Result: KindSlice, Elem: Decimal, Go: "runtime/exact.Allocate", Fails: WithCause},
	}},
	{Name: FuncJoinText, Usage: "join(texts, separator)", Help: "the texts of a list as one, with the separator between them", Noun: "joined", ListArgs: 2, Forms: []Form{
		{Params: []Kind{KindSlice, KindString}, Result: KindString, Go: "runtime.Join", Fails: WithCause},
	}},
	{Name: "split", Usage: "split(s, separator)", Help: "the parts of text between the separators", Noun: "parts", Forms: []Form{
		{Params: []Kind{KindString, KindString}, Result: KindSlice, Elem: String, Go: "runtime.Split", Fails: WithCause},
	}},
	{Name: "replace", Usage: "replace(s, old, new)", Help: "the text with each old replaced by new", Noun: "replaced", Forms: []Form{
		{Params: []Kind{KindString, KindString, KindString}, Result: KindString, Go: "runtime.Replace", Fails: WithCause, Const: replaceText},
	}},
	padding("padLeft", "PadLeft", "the text, with fill before it to make n characters", rulegen.PadLeft),
	padding("padRight", "PadRight", "the text, with fill after it to make n characters", rulegen.PadRight),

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

// mapParts returns the three signatures of the built-in keys or values. The first calls the runtime's
// function goFunc, for a map whose keys Go's < can order. The second calls "Compared"+goFunc, for
// keys that are dates or decimals, and the third "Time"+goFunc. The checker picks one by the map's key type.
func mapParts(goFunc string) []Form {
	return []Form{
		{Params: []Kind{KindMap}, Result: KindSlice, Go: "runtime." + goFunc},
		{Params: []Kind{KindMap}, Result: KindSlice, Go: "runtime.Compared" + goFunc},
		{Params: []Kind{KindMap}, Result: KindSlice, Go: "runtime.Time" + goFunc},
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
	return integerValue(int64(utf8.RuneCountInString(args[0].Text))), nil
}

func formatBool(args []Value) (Value, *Refusal) {
	return Value{Text: strconv.FormatBool(args[0].Bool)}, nil
}

// DecimalOperators gives the built-in that applies an integer operator to decimals, which [Arith] cannot do.
var DecimalOperators = map[ArithOp]Func{
	Div: FuncQuotient, Rem: FuncRemainder, BitAnd: FuncAnd, BitOr: FuncOr, BitXor: FuncXor, Shl: FuncShiftLeft, Shr: FuncShiftRight,
}

func decimalOperator(name Func, goFunc string, fails Failure) BuiltinFunc {
	return BuiltinFunc{Name: name, Unnamed: true, Noun: string(name), Forms: []Form{
		{Params: []Kind{KindDecimal, KindDecimal}, Result: KindDecimal, Go: "runtime/exact." + goFunc, Fails: fails},
	}}
}
