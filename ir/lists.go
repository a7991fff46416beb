package ir

import rulegen "github.com/rulegen/rulegen/runtime"

// The built-ins for lists and their text that other code refers to by name.
const (
	FuncFirst    Func = "first"
	FuncLast     Func = "last"
	FuncTake     Func = "take"
	FuncSort     Func = "sort"
	FuncReverse  Func = "reverse"
	FuncDistinct Func = "distinct"
	FuncJoinText Func = "join"
	FuncAllocate Func = "allocate"
	FuncUTC      Func = "utc"      // a time in UTC, where Go's == compares instants
	FuncSlice    Func = "slice"    // xs[a..<b]; its arguments are xs, a, b and the source text of xs
	FuncLastPart Func = "lastPart" // a list of the last element alone, or an empty one: last(xs) is lastPart(xs)[0]
)

// ofList returns the one signature of a built-in that takes a list, and gives a list of the same type.
func ofList(goFunc string) []Form {
	return []Form{{Params: []Kind{KindSlice}, Result: KindSlice, Go: goFunc}}
}

// Two forms of distinct, for elements that Go's == cannot compare as rules do. The second argument
// is the source text of the list, and the third is as own in record.EqualFunc.
var (
	DistinctByParts = Form{Params: []Kind{KindSlice, KindString, KindInterface}, Result: KindSlice, Go: "runtime/record.Distinct", Fails: WithCause}
	DistinctLoose   = Form{Params: []Kind{KindSlice, KindString, KindInterface}, Result: KindSlice, Go: "runtime/loose.Distinct", Fails: WithCause}
)

func padding(name Func, goFunc, help string, pad func(string, int64, string) (string, error)) BuiltinFunc {
	known := func(args []Value) (Value, *Refusal) {
		width, fits := args[1].Number.Trunc()
		text, err := pad(args[0].Text, width, args[2].Text)
		switch {
		case args[2].Text == "":
			return Value{}, &Refusal{Message: "has no character to fill with", Arg: 2}
		case !fits || err != nil:
			return Value{}, &Refusal{Message: "is too wide", Arg: 1}
		}
		return Value{Text: text}, nil
	}
	return BuiltinFunc{Name: name, Usage: string(name) + "(s, n, fill)", Help: help, Noun: "padded", Forms: []Form{
		{Params: []Kind{KindString, KindSigned, KindString}, Result: KindString, Go: "runtime." + goFunc, Fails: WithCause, Const: known},
	}}
}

func replaceText(args []Value) (Value, *Refusal) {
	text, err := rulegen.Replace(args[0].Text, args[1].Text, args[2].Text)
	if err != nil {
		return Value{}, &Refusal{Message: "would become too long"}
	}
	return Value{Text: text}, nil
}

func sliceText(args []Value) (Value, *Refusal) {
	from, fromFits := args[1].Number.Trunc()
	end, endFits := args[2].Number.Trunc()
	text, err := rulegen.SliceText(args[0].Text, from, end, "")
	if !fromFits || !endFits || err != nil {
		return Value{}, &Refusal{Message: "has no characters at these positions", Hint: "positions count from 0"}
	}
	return Value{Text: text}, nil
}
