package ir

import "go/types"

// CanFail reports whether the operator of e can end the evaluation with an error. It looks only at
// the operator and the types, and ignores failures of the operands. An Optional step that is merely
// missing does not count.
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
		return e.IsLimited() || e.Op == FoldMin || e.Op == FoldMax || e.Op == FoldSum && KindOf(e.Typ) != KindDecimal
	case *Builtin:
		return e.Form != nil && e.Form.Fails != Never
	}
	return false
}

// IsOptional reports whether node is a nil check, index, map lookup or conversion that has Optional
// set. Where such a node would fail, the enclosing `??` gives its fallback instead.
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

// MaxCounted is the greatest value of [Effect.Size].
const MaxCounted = 1 << 10

// An Effect summarizes what evaluating an expression may do, including every let and rule that it
// uses.
type Effect struct {
	CallsGo bool // it calls Go code, which may change any fact
	CanFail bool
	Size    int // the number of nodes, capped at MaxCounted
}

func (e *Effect) add(other Effect) {
	*e = Effect{e.CallsGo || other.CallsGo, e.CanFail || other.CanFail, min(e.Size+other.Size, MaxCounted)}
}

// Effects computes the [Effect] of expressions in one program. It caches the result for each rule
// and let.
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
		effect.CanFail = isSet && (set.Mode == ModeSum || set.Mode == ModeUnique || set.Mode == ModeAny)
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

// IsPlain reports whether call is to a pure function of the standard library: one that only
// computes a result from its arguments, and never panics. Skipping or repeating such a call changes
// nothing, so passes treat it as an operator.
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
			return f.Object.Name() != "Jn" && f.Object.Name() != "Yn" // their running time grows with an argument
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

// Addressed calls visit with each value in decl whose address is taken. For the address of a field
// or array element, it passes the enclosing value; see [Container].
func Addressed(decl Decl, visit func(Expr)) {
	WalkDecl(decl, func(e Expr) {
		if address, ok := e.(*Address); ok {
			visit(Container(address.X))
		}
	})
}

// Container returns the outermost struct or array that holds e in its own memory: a for a.b[0].c,
// if no step goes through a pointer or slice. If there is none, it returns e.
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
