package ir

import (
	"go/types"
	"slices"
)

// Builtin calls a built-in function with Args, which have the kinds that Form asks for. Form is nil
// for min and max: they take two or more values of type Typ, and return the first of equal values.
type Builtin struct {
	Node
	Func Func
	Form *Form
	Args []Expr
}

// BuiltinFunc is an entry of [Builtins].
type BuiltinFunc struct {
	Name        Func
	Usage, Help string // how a call looks, and what it gives
	// for error messages, what the first argument may be; if empty, the kind that the first form
	// takes
	Needs     string
	Noun      string  // the name of the variable that holds the result in generated code
	Unnamed   bool    // rules cannot call it by name; the checker uses it for an operator or a conversion
	KeepsName bool    // the result counts as the named type of the first argument: round(cents * 1.15) is Cents
	Forms     []Form  // a call uses the first form that accepts its arguments, so list the narrowest first
	Fold      *FoldOp // set instead of Forms for a built-in that loops over a list, such as sum
	// ListArgs is the number of arguments of a built-in that works on the elements of a list, and is
	// otherwise 0. The checker adapts such a call to the type of the elements before it uses Forms.
	ListArgs int
}

// Entry returns the description of the built-in f.
func (f Func) Entry() *BuiltinFunc {
	if call, ok := runtimeCalls[f]; ok {
		return &BuiltinFunc{Name: f, Unnamed: true, Noun: call.noun}
	}
	return &Builtins[slices.IndexFunc(Builtins, func(b BuiltinFunc) bool { return b.Name == f })]
}

// IsBuiltin reports whether rules can call a built-in by this name.
func IsBuiltin(name string) bool {
	return slices.ContainsFunc(Builtins, func(b BuiltinFunc) bool { return string(b.Name) == name && !b.Unnamed })
}

// Form is one signature of a built-in, together with its implementation.
//
// The Go function receives each kind as one fixed type: bool, string, int64, uint64, exact.Decimal,
// exact.Real, time.Duration, time.Time or calendar.Date. A list, map or float is passed with its
// own type. A float result has the type of the first argument if that is a float, and is otherwise
// a float64.
type Form struct {
	Params []Kind
	Result Kind
	Elem   types.Type // the type of the elements of a list result, unless that has the type of the first argument
	// Go names the function that generated code calls: "strings.ToLower", "runtime.Abs",
	// "runtime/exact.Float", or ".Round" for a method of the first argument. If Go is empty, the
	// form only converts its argument to Result.
	Go      string
	Generic bool // the Go function takes the type of the result as a type argument
	// TakesZone says that the second argument names a time zone. Such a form has no Const, since the
	// rules of a zone change over the years, and machines have different versions of them.
	TakesZone bool
	Fails     Failure
	Const     Meaning // if nil, a call is computed at run time even when its arguments are constants
}

// Failure says how the Go function of a [Form] reports that it failed.
type Failure int

// The ways to fail.
const (
	Never      Failure = iota
	ByOverflow         // its second result is a bool, which is false on overflow
	WithCause          // its second result is an error
	Always             // its only result is an error, so the call can stand for a value of any type
)

// Meaning computes a built-in on constant arguments. The message of a Refusal is appended to the
// source text of the argument at fault, as in `"12a" is not a whole number`.
type Meaning func(args []Value) (Value, *Refusal)

// Takes reports whether a parameter of kind k accepts a value of kind arg. Any integer is accepted
// as a signed integer or a decimal, and any number as a Real.
func (k Kind) Takes(arg Kind) bool {
	return k == arg || (k == KindSigned || k == KindDecimal) && arg.IsInteger() || k == KindReal && arg.IsNumber()
}
