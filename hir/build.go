package hir

import (
	"go/constant"
	"go/token"
	"go/types"

	"github.com/rulegen/rulegen/ir"
)

// Types that generated code often names.
var (
	ErrorType = types.Universe.Lookup("error").Type()
	Nil       = &Zero{}
)

// Int returns an untyped integer constant.
func Int[T int | int64](n T) *Const { return &Const{Value: constant.MakeInt64(int64(n))} }

// Line returns a constant for the line number of pos. Codegen writes such a constant relative to a
// named line nearby. Line numbers must reach the output only this way, so that inserting a line in
// a .rules file changes one line of the output.
func Line(pos ir.Pos) *Const { return &Const{Value: constant.MakeInt64(int64(pos.Line)), LineOf: &pos} }

// String returns an untyped string constant.
func String(s string) *Const { return &Const{Value: constant.MakeString(s)} }

// Bool returns an untyped bool constant.
func Bool(b bool) *Const { return &Const{Value: constant.MakeBool(b)} }

// IsBool reports whether e is the constant b.
func IsBool(e Expr, b bool) bool {
	c, ok := e.(*Const)
	return ok && c.Value.Kind() == constant.Bool && constant.BoolVal(c.Value) == b
}

// IntValue returns the value of e, and true, if e is an integer constant that fits in an int64.
func IntValue(e Expr) (int64, bool) {
	if c, ok := e.(*Const); ok && c.Value.Kind() == constant.Int {
		return constant.Int64Val(c.Value)
	}
	return 0, false
}

// CallTo builds a call of the function name in the package at path. The function must have no side
// effects.
func CallTo(path, name string, args ...Expr) *Call {
	return &Call{Func: &Name{Path: path, Name: name}, Args: args}
}

// CallMethod builds a call of the named method of x. The method must have no side effects.
func CallMethod(x Expr, name string, args ...Expr) *Call {
	return &Call{Func: Field(x, name), Args: args}
}

// Effect builds a call of a method of x that has side effects, such as changing x.
func Effect(x Expr, method string, args ...Expr) *Call {
	return &Call{Func: Field(x, method), Args: args, Effects: true}
}

// Declared returns a symbol whose name users rely on, so that codegen writes the name unchanged.
func Declared(name string) *Symbol { return &Symbol{Name: name, Exact: true} }

// ListOf returns the slice literal []elem{values...}.
func ListOf[T Expr](elem types.Type, values []T) *Composite {
	list := &Composite{Type: types.NewSlice(elem)}
	for _, value := range values {
		list.Elems = append(list.Elems, Elem{Value: value})
	}
	return list
}

// Len returns len(x).
func Len(x Expr) *Call { return CallTo(Universe, "len", x) }

// LengthOf gives x if e is len(x) or uint64(len(x)), and otherwise nil.
func LengthOf(e Expr) Expr {
	if unsigned, ok := e.(*Convert); ok && unsigned.Type == ir.Uint64 {
		e = unsigned.X
	}
	if call, ok := e.(*Call); ok {
		if name, ok := call.Func.(*Name); ok && name.Path == Universe && name.Name == "len" {
			return call.Args[0]
		}
	}
	return nil
}

// Op returns x op y.
func Op(x Expr, op token.Token, y Expr) *Binary { return &Binary{Op: op, X: x, Y: y} }

// Field returns the selector x.name. If x is &v, it returns v.name, which means the same in Go,
// unless v is a composite literal.
func Field(x Expr, name string) *Select {
	if u, ok := x.(*Unary); ok && u.Op == token.AND {
		if _, literal := u.X.(*Composite); !literal {
			x = u.X
		}
	}
	return &Select{X: x, Name: name}
}

// Deref returns *x.
func Deref(x Expr) Expr {
	if u, ok := x.(*Unary); ok && u.Op == token.AND {
		return u.X
	}
	return &Unary{Op: token.MUL, X: x}
}

// Address returns &x.
func Address(x Expr) Expr {
	if u, ok := x.(*Unary); ok && u.Op == token.MUL {
		return u.X
	}
	return &Unary{Op: token.AND, X: x}
}

var opposites = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL,
	token.LSS: token.GEQ, token.GEQ: token.LSS,
	token.GTR: token.LEQ, token.LEQ: token.GTR,
}

// Not returns the negation of x, simplified where possible. It turns `a < b` into `a >= b` only if
// an operand is a length, because the two differ for a float that is NaN.
func Not(x Expr) Expr {
	switch x := x.(type) {
	case *Const:
		return Bool(IsBool(x, false))
	case *Unary:
		if x.Op == token.NOT {
			return x.X
		}
	case *Binary:
		if x.Op == token.EQL || x.Op == token.NEQ || LengthOf(x.X) != nil || LengthOf(x.Y) != nil {
			return Op(x.X, opposites[x.Op], x.Y)
		}
	}
	return &Unary{Op: token.NOT, X: x}
}

// And joins any number of terms with &&.
func And(terms ...Expr) Expr { return Join(token.LAND, terms...) }

// Or joins any number of terms with ||.
func Or(terms ...Expr) Expr { return Join(token.LOR, terms...) }

// Join joins any number of terms with op, which is token.LAND or token.LOR. It flattens nested
// chains of the same operator, and simplifies terms that are the constants true and false.
func Join(op token.Token, terms ...Expr) Expr {
	neutral := op == token.LAND
	var flat []Expr
	for _, term := range terms {
		if inner, ok := term.(*Logical); ok && inner.Op == op {
			flat = append(flat, inner.Terms...)
		} else if IsBool(term, !neutral) {
			return Bool(!neutral)
		} else if !IsBool(term, neutral) {
			flat = append(flat, term)
		}
	}
	switch len(flat) {
	case 0:
		return Bool(neutral)
	case 1:
		return flat[0]
	}
	return &Logical{Op: op, Terms: flat}
}

// Set returns the statement target = value.
func Set(target, value Expr) *Assign { return &Assign{Targets: []Expr{target}, Value: value} }
