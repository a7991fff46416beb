package ir

import "slices"

// Builtin applies a built-in function to Args, which have the kinds that Form asks for. min and
// max have no Form: they take two or more values of type Typ, and the first wins a tie.
type Builtin struct {
	Node
	Func Func
	Form *Form
	Args []Expr
}

// BuiltinFunc is an entry of [Builtins].
type BuiltinFunc struct {
	Name        Func
	Usage, Help string  // how a call looks, and what it gives
	Needs       string  // what the first argument may be, for a message; unset, the kind that the first form takes
	Noun        string  // names the result in generated code
	Unnamed     bool    // rules reach it only through an operator
	KeepsName   bool    // the result counts as the named type of the first argument: round(cents * 1.15) is Cents
	Forms       []Form  // a call has the first that takes its arguments, so narrow ones go first
	Fold        *FoldOp // in place of Forms, for one that goes through a list
}

// Entry returns the entry for f.
func (f Func) Entry() *BuiltinFunc {
	if noun, ok := checkedReads[f]; ok {
		return &BuiltinFunc{Name: f, Unnamed: true, Noun: noun}
	}
	return &Builtins[slices.IndexFunc(Builtins, func(b BuiltinFunc) bool { return b.Name == f })]
}

// IsBuiltin reports whether rules can call a built-in by this name.
func IsBuiltin(name string) bool {
	return slices.ContainsFunc(Builtins, func(b BuiltinFunc) bool { return string(b.Name) == name && !b.Unnamed })
}

// Form is one signature of a built-in. In Go a kind is its plain type: bool, string, int64, uint64,
// exact.Decimal, exact.Real, time.Duration, time.Time or calendar.Date. A list, map or float keeps its own, and
// a float result has that of a float first argument, or else float64.
type Form struct {
	Params []Kind
	Result Kind
	// Go is what generated code calls: "strings.ToLower", "runtime.Abs", "runtime/exact.Float", or
	// ".Round" for a method of the first argument. Unset, the form only converts that to Result.
	Go      string
	Generic bool // Go takes the type of the result as a type argument
	// TakesZone says that the second argument names a time zone. Such a form has no Const, since the
	// rules of a zone change over the years, and machines have different versions of them.
	TakesZone bool
	Fails     Failure
	Const     Meaning // unset, a call on constants is left until it runs
}

// Failure says whether the Go function of a [Form] has a second result.
type Failure int

// The ways to fail.
const (
	Never      Failure = iota
	ByOverflow         // a bool, which is false on overflow
	WithCause          // an error
	Always             // it has only the error, so the call may have any type
)

// Meaning computes a built-in on constants. A refusal's message follows the text of the argument that it blames.
type Meaning func(args []Value) (Value, *Refusal)

// Takes reports whether a parameter of kind k takes a value of kind arg. Numbers widen.
func (k Kind) Takes(arg Kind) bool {
	return k == arg || (k == KindSigned || k == KindDecimal) && arg.IsInteger() || k == KindReal && arg.IsNumber()
}
