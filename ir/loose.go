package ir

import "strings"

// The built-ins that read an `any`. Each value is followed by its path, for the error.
const (
	LooseKind     Func = "loose.Kind"
	LooseText     Func = "loose.Text"
	LooseBool     Func = "loose.Bool"
	LooseNumber   Func = "loose.Number"
	LooseFloat    Func = "loose.Float" // stands for the number only beside a short constant
	LooseWhole    Func = "loose.Whole"
	LooseTime     Func = "loose.Time"
	LooseDate     Func = "loose.Date"
	LooseDuration Func = "loose.Duration"
	LooseList     Func = "loose.List"
	LooseMap      Func = "loose.Map"
	LooseAs       Func = "loose.As" // its last argument is the zero value of the type that it gives
	LooseCompare  Func = "loose.Compare"
	LooseEqual    Func = "loose.Equal"
)

// The built-ins behind `addr in "10.0.0.0/8"`.
const (
	NetworkIn       Func = "network.In"
	NetworkInRanges Func = "network.InRanges"
	NetworkHasText  Func = "network.HasText"
)

// IsLoose reports whether f gives what its first argument holds, as a value of a definite type.
func (f Func) IsLoose() bool {
	return strings.HasPrefix(string(f), "loose.") && f != LooseKind && f != LooseCompare && f != LooseEqual
}

// checkedReads has the noun of each of these built-ins. Each call has a form of its own.
var checkedReads = map[Func]string{
	LooseKind: "kind", LooseText: "text", LooseBool: "truth", LooseNumber: "number", LooseFloat: "number", LooseWhole: "whole",
	LooseTime: "instant", LooseDate: "day", LooseDuration: "duration", LooseList: "list", LooseMap: "entries", LooseAs: "value",
	LooseCompare: "sign", LooseEqual: "equal", NetworkIn: "inside", NetworkInRanges: "inside", NetworkHasText: "inside",
}

// ReadValues returns the arguments that the rule has written, if e calls one of these built-ins.
func (e *Builtin) ReadValues() []Expr {
	switch {
	case e.Func == LooseCompare || e.Func == LooseEqual || e.Func == NetworkIn:
		return []Expr{e.Args[0], e.Args[2]}
	case checkedReads[e.Func] != "":
		return e.Args[:1]
	}
	return nil
}

// CheckedRead returns a call of one of these built-ins.
func CheckedRead(at Node, f Func, args ...Expr) *Builtin {
	form := &Form{Result: KindOf(at.Typ), Go: "runtime/" + string(f), Fails: WithCause}
	if f == LooseKind || f == NetworkHasText {
		form.Fails = Never
	}
	for _, arg := range args {
		form.Params = append(form.Params, KindOf(arg.Type()))
	}
	return &Builtin{Node: at, Func: f, Form: form, Args: args}
}
