package ir

import "go/types"

// CanFail reports whether e itself can end the evaluation with an error, whatever its operands
// do. It judges by operator and type alone. Being missing is not failing.
func CanFail(e Expr) bool {
	switch e := e.(type) {
	case *LetRef, *CallRule, *TimeAdd, *TimeSub:
		return true
	case *NonNil, *Index:
		return !IsOptional(e)
	case *Lookup:
		return !e.Optional || HasManyForms(e.Key.Type())
	case *Call:
		return e.Fallible
	case *Convert:
		return !e.Optional && e.Narrows()
	case *Neg:
		return KindOf(e.Typ) == KindSigned
	case *Arith:
		if KindOf(e.Typ) == KindDecimal {
			return e.Op == Quo
		}
		return e.Op != BitAnd && e.Op != BitOr && e.Op != BitXor
	case *Fold:
		_, counts := e.Over.(*Range)
		return e.Op == FoldList && counts || e.Op == FoldMin || e.Op == FoldMax || e.Op == FoldSum && KindOf(e.Typ) != KindDecimal
	case *Builtin:
		return e.Form != nil && e.Form.Fails != Never
	}
	return false
}

// IsOptional reports whether e is missing where it would otherwise fail.
func IsOptional(node Expr) bool {
	switch e := node.(type) {
	case *NonNil:
		return e.Optional
	case *Index:
		return e.Optional
	case *Lookup:
		return e.Optional
	case *Convert:
		return e.Optional
	}
	return false
}

// Narrows reports whether some value of X's type is out of the range of Typ.
func (c *Convert) Narrows() bool {
	from, to := KindOf(c.X.Type()), KindOf(c.Typ)
	switch {
	case to.IsInteger() || to == KindDuration:
		return !Fits(c.X.Type(), c.Typ)
	case to == KindFloat && from == KindFloat:
		fromBits, _ := Bits(c.X.Type())
		toBits, _ := Bits(c.Typ)
		return toBits < fromBits
	}
	return to == KindFloat && (from == KindDecimal || from == KindReal)
}

// MaxCounted is where [Effect.Size] stops counting.
const MaxCounted = 1 << 10

// An Effect is what evaluating something may do, through every let and rule that it uses.
type Effect struct {
	CallsGo bool // and so may change any fact
	CanFail bool
	Size    int // nodes, up to MaxCounted
}

func (e *Effect) add(other Effect) {
	*e = Effect{e.CallsGo || other.CallsGo, e.CanFail || other.CanFail, min(e.Size+other.Size, MaxCounted)}
}

// Effects works out effects in one program, and looks at each rule and let once.
type Effects struct {
	Package *types.Package
	callees map[Callable]Effect
	lets    map[*Let]Effect
}

// NewEffects returns the Effects for the program of pkg, which must not change from then on.
func NewEffects(pkg *types.Package) *Effects {
	return &Effects{pkg, map[Callable]Effect{}, map[*Let]Effect{}}
}

// Of returns the effect of evaluating root.
func (m *Effects) Of(root Expr) (effect Effect) {
	Walk(root, func(e Expr) {
		switch e := e.(type) {
		case *LetRef:
			effect.add(m.OfLet(e.Let))
		case *CallRule:
			effect.add(m.OfCallee(e.Callee))
		case *Call:
			effect.add(Effect{CallsGo: !e.IsPlain(), CanFail: e.Fallible})
		default:
			effect.add(Effect{CanFail: CanFail(e)})
		}
		effect.add(Effect{Size: 1})
	})
	return effect
}

// OfCallee returns the effect of calling a rule or rule set, without that of its arguments.
func (m *Effects) OfCallee(callee Callable) Effect {
	effect, known := m.callees[callee]
	if !known {
		set, isSet := callee.(*RuleSet)
		effect.CanFail = isSet && (set.Mode == ModeSum || set.Mode == ModeUnique)
		Roots(callee, func(root *Expr) { effect.add(m.Of(*root)) })
		m.callees[callee] = effect
	}
	return effect
}

// OfLet returns the effect of computing let.
func (m *Effects) OfLet(let *Let) Effect {
	if _, known := m.lets[let]; !known {
		m.lets[let] = m.Of(let.Value)
	}
	return m.lets[let]
}

// IsPlain reports whether call is to one of the standard functions that
// only compute a result from their arguments and never panic. Nobody can tell
// whether such a call was made, so it is treated as an operator.
func (call *Call) IsPlain() bool {
	if call.Fallible || call.Spread || !IsPlain(call.Typ) {
		return false
	}
	for _, arg := range call.Args {
		if !IsPlain(arg.Type()) {
			return false
		}
	}
	switch f := call.Func.(type) {
	case *Global:
		if _, ok := f.Object.(*types.Func); !ok || f.Object.Pkg() == nil {
			return false
		}
		switch f.Object.Pkg().Path() {
		case "math":
			return f.Object.Name() != "Jn" && f.Object.Name() != "Yn" // these loop as often as an argument says
		case "strings":
			return f.Object.Name() != "Repeat"
		case "unicode", "unicode/utf8":
			return true
		}
	case *Method:
		kind := KindOf(f.Recv.Type())
		return kind == KindTime || kind == KindDuration
	}
	return false
}

// Addressed calls visit with each value of decl that Go code gets a pointer to, or into.
func Addressed(decl Decl, visit func(Expr)) {
	WalkDecl(decl, func(e Expr) {
		if address, ok := e.(*Address); ok {
			visit(Container(address.X))
		}
	})
}

// Container gives the outermost struct or array value that e is a part of, or else e.
func Container(e Expr) Expr {
	switch e := e.(type) {
	case *Field:
		if KindOf(e.X.Type()) != KindPointer {
			return Container(e.X)
		}
	case *Index:
		if KindOf(e.X.Type()) == KindArray {
			return Container(e.X)
		}
	}
	return e
}
