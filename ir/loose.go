package ir

// The built-ins that work on loose values. Each is the function of that name in runtime/loose, which
// documents it. Unless noted, each value among the arguments is followed by its path, for error messages.
const (
	// These return their first argument as another type, or check it.
	LooseText            Func = "loose.Text"
	LooseBool            Func = "loose.Bool"
	LooseNumber          Func = "loose.Number"
	LooseTerm            Func = "loose.Term"
	LooseFloat           Func = "loose.Float" // may only be compared with a constant of at most 15 digits
	LooseWhole           Func = "loose.Whole"
	LooseTime            Func = "loose.Time"
	LooseDate            Func = "loose.Date"
	LooseDuration        Func = "loose.Duration"
	LooseList            Func = "loose.List"
	LooseMap             Func = "loose.Map"
	LooseAs              Func = "loose.As" // takes the zero value of its result type as a last argument
	LooseUnrounded       Func = "loose.Unrounded"
	LooseUnroundedID     Func = "loose.UnroundedID"
	LooseForFloatList    Func = "loose.ForFloatList"
	LooseCandidate       Func = "loose.Candidate"
	LooseUnroundedWinner Func = "loose.UnroundedWinner"
	LooseAsFloat64       Func = "loose.AsFloat64"
	LooseAsFloat32       Func = "loose.AsFloat32"

	// These are operators.
	LooseAdd        Func = "loose.Add"
	LooseSubtract   Func = "loose.Subtract"
	LooseMin        Func = "loose.Min"
	LooseMax        Func = "loose.Max"
	LooseCompare    Func = "loose.Compare"
	LooseEqual      Func = "loose.Equal"
	LooseEqualParts Func = "loose.EqualParts"
	LooseSlice      Func = "loose.Slice" // takes its two positions as last arguments

	// These cannot fail, and take no path.
	LooseIsText        Func = "loose.IsText"
	LooseIsBool        Func = "loose.IsBool"
	LooseIsNumber      Func = "loose.IsNumber"
	LooseIsTime        Func = "loose.IsTime"
	LooseIsDuration    Func = "loose.IsDuration"
	LooseIsList        Func = "loose.IsList"
	LooseIsMap         Func = "loose.IsMap"
	LooseFromNumber    Func = "loose.FromNumber"
	LooseFromProduct   Func = "loose.FromProduct"
	LooseWithAllDigits Func = "loose.WithAllDigits"
)

// The built-ins behind `addr in "10.0.0.0/8"`, from runtime/network.
const (
	NetworkIn       Func = "network.In"
	NetworkInRanges Func = "network.InRanges"
	NetworkHasText  Func = "network.HasText"
	NetworkCovers   Func = "network.Covers"
)

// A runtimeCall describes a built-in that the checker inserts, and that rules cannot call by name.
// Such a built-in has no fixed [Form]: [CheckedRead] makes one for each call.
type runtimeCall struct {
	noun       string // what generated code names the result
	converts   bool   // the result is the first argument, as another type
	binary     bool   // arguments 0 and 2 are operands; otherwise only argument 0 is
	neverFails bool
}

var runtimeCalls = map[Func]runtimeCall{
	LooseText: {noun: "text", converts: true}, LooseBool: {noun: "truth", converts: true},
	LooseNumber: {noun: "number", converts: true}, LooseFloat: {noun: "number", converts: true}, LooseWhole: {noun: "whole", converts: true},
	LooseTime: {noun: "instant", converts: true}, LooseDate: {noun: "day", converts: true}, LooseDuration: {noun: "duration", converts: true},
	LooseList: {noun: "list", converts: true}, LooseMap: {noun: "entries", converts: true}, LooseAs: {noun: "value", converts: true},
	LooseUnrounded: {noun: "unrounded", converts: true}, LooseUnroundedID: {noun: "unrounded", converts: true},
	LooseForFloatList: {noun: "element", converts: true}, LooseTerm: {noun: "number", converts: true},
	LooseCandidate: {noun: "number", converts: true}, LooseUnroundedWinner: {noun: "unrounded", converts: true},
	LooseAsFloat64: {noun: "float", converts: true}, LooseAsFloat32: {noun: "float", converts: true},

	LooseAdd: {noun: "sum", binary: true}, LooseSubtract: {noun: "difference", binary: true}, LooseMin: {noun: "least"}, LooseMax: {noun: "greatest"},
	LooseCompare: {noun: "sign", binary: true}, LooseEqual: {noun: "equal", binary: true}, LooseEqualParts: {noun: "equal", binary: true},
	LooseSlice: {noun: "part"},

	LooseIsText: {neverFails: true}, LooseIsBool: {neverFails: true}, LooseIsNumber: {neverFails: true}, LooseIsTime: {neverFails: true},
	LooseIsDuration: {neverFails: true}, LooseIsList: {neverFails: true}, LooseIsMap: {neverFails: true}, LooseFromNumber: {neverFails: true},
	LooseFromProduct: {neverFails: true}, LooseWithAllDigits: {neverFails: true},

	NetworkIn: {noun: "inside", binary: true}, NetworkInRanges: {noun: "inside"}, NetworkHasText: {noun: "inside", neverFails: true},
	NetworkCovers: {noun: "inside", neverFails: true},
}

// IsLoose reports whether the built-in f only converts or checks a loose value, which is an input
// of Go type `any`. The result of f is then the same value as its first argument, perhaps as
// another type.
func (f Func) IsLoose() bool { return runtimeCalls[f].converts }

// IsLooseNumber reports whether the built-in f reads a value of Go type `any` as a number of type
// [Real].
func (f Func) IsLooseNumber() bool { return f == LooseNumber || f == LooseTerm || f == LooseCandidate }

// ReadValues returns the one or two arguments of e that the rule's author wrote, if e calls one of
// the loose or network built-ins that the checker inserts. It leaves out the arguments that the
// checker added, such as source text for error messages. For any other built-in it returns nil.
func (e *Builtin) ReadValues() []Expr {
	switch call, ok := runtimeCalls[e.Func]; {
	case !ok:
		return nil
	case call.binary:
		return []Expr{e.Args[0], e.Args[2]}
	}
	return e.Args[:1]
}

// CheckedRead builds the call f(args...), where f is one of the loose or network built-ins that the
// checker inserts. at gives the position and the result type of the call.
func CheckedRead(at Node, f Func, args ...Expr) *Builtin {
	form := &Form{Result: KindOf(at.Typ), Go: "runtime/" + string(f), Fails: WithCause}
	if runtimeCalls[f].neverFails {
		form.Fails = Never
	}
	for _, arg := range args {
		form.Params = append(form.Params, KindOf(arg.Type()))
	}
	return &Builtin{Node: at, Func: f, Form: form, Args: args}
}
