package cond

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// maxWrittenOut is the most nodes that a let or a called rule may have, with
// those that it uses in turn, to be described in place of its name.
const maxWrittenOut = 200

// A term is an expression with small rules and lets written out. Terms that
// are sure to have the same value are one and the same.
type term struct {
	node     ir.Expr // gives the operator and type; its own operands do not count
	operands []*term
	size     int
	costly   bool  // see [Fact.CanReadEarly]
	mutable  bool  // a Go call may change its value
	loops    bool  // it goes through a list
	gate     *Fact // must be open for its own operator to be applied, or nil

	// These two have a value only as part of a larger term.
	inLoop   bool // it reads the element of a loop
	optional bool // it may be missing, on the left of `??`
}

// A termName identifies a term. Operands after the second are linked through rest.
type termName struct {
	operator   reflect.Type
	detail     detail
	x, y, rest *term
	goCalls    int
}

// A detail is what tells apart nodes of one type that have the same operands.
type detail struct {
	flag     bool
	number   int
	text     string
	typ      types.Type
	object   types.Object
	variable *ir.Var
	let      *ir.Let
	callee   ir.Callable
	regex    *ir.Regex
	regexSet *ir.RegexSet
	set      *ir.ConstSet
}

// detailOf returns false for a node that is never taken to equal another.
func detailOf(node ir.Expr) (detail, bool) {
	switch e := node.(type) {
	case *ir.Const:
		return detail{text: e.Value.ExactString(), typ: e.Typ}, true
	case *ir.Time:
		return detail{text: e.Value.String(), typ: e.Typ}, true
	case *ir.Ref:
		return detail{variable: e.Var}, true
	case *ir.LetRef:
		return detail{let: e.Let}, true
	case *ir.Global:
		return detail{object: e.Object}, len(e.TypeArgs) == 0
	case *ir.Field:
		return detail{object: e.Field}, true
	case *ir.Method:
		return detail{object: e.Func}, true
	case *ir.Call:
		return detail{}, e.IsPlain()
	case *ir.CallRule:
		return detail{callee: e.Callee}, true
	case *ir.Matches:
		return detail{regex: e.Regex, regexSet: e.Set}, true
	case *ir.NonNil, *ir.Index, *ir.Lookup:
		return detail{flag: ir.IsOptional(e)}, true
	case *ir.TimeAdd:
		return detail{flag: e.Subtract}, true
	case *ir.Convert:
		return detail{flag: e.Optional, typ: e.Typ}, true
	case *ir.Logical:
		return detail{number: int(e.Op), typ: e.Typ}, true
	case *ir.Arith:
		return detail{number: int(e.Op)}, true
	case *ir.Compare:
		return detail{number: int(e.Op)}, true
	case *ir.Builtin:
		return detail{text: string(e.Func), typ: e.Typ}, true
	case *ir.Fold:
		return detail{number: int(e.Op), typ: e.Typ}, e.Op != ir.FoldList
	case *ir.InSet:
		return detail{set: e.Set}, true
	case *ir.Nil, *ir.Deref, *ir.Coalesce, *ir.Cond, *ir.Range, *ir.Neg, *ir.TimeSub, *ir.Concat,
		*ir.Not, *ir.Equal, *ir.IsNil, *ir.InRange, *ir.InSlice, *ir.InMap:
		return detail{typ: node.Type()}, true
	}
	return detail{}, false
}

// intern returns the term that applies node's operator to operands.
func (d *describer) intern(node ir.Expr, operands ...*term) *term {
	detail, comparable := detailOf(node)
	t := term{node: node, size: 1, costly: !comparable}
	switch e := node.(type) {
	case *ir.Ref, *ir.LetRef:
		t.mutable = d.exposed || !ir.IsPlain(e.Type()) && ir.KindOf(e.Type()) != ir.KindPointer
	case *ir.Field, *ir.Deref, *ir.Index, *ir.Global, *ir.Method:
		t.mutable = true
	case *ir.CallRule:
		t.costly, t.mutable = true, true
		comparable = !d.effects.OfCallee(e.Callee).CallsGo
	case *ir.Matches, *ir.Range:
		t.costly = true
	case *ir.Fold:
		t.loops = true
		t.costly = t.costly || slices.ContainsFunc(operands, func(operand *term) bool { return operand.loops })
	case *ir.Lookup:
		t.costly = !ir.IsPlain(e.Key.Type()) // Go panics on a map key that cannot be hashed
	case *ir.InMap:
		t.costly = !ir.IsPlain(e.Key.Type())
	}
	_, isFold := node.(*ir.Fold)
	_, isCoalesce := node.(*ir.Coalesce)
	t.optional = ir.IsOptional(node)
	for i, operand := range operands {
		t.loops = t.loops || operand.loops
		t.inLoop = t.inLoop || operand.inLoop && !isFold
		t.optional = t.optional || operand.optional && (!isCoalesce || i > 0)
		t.size = min(t.size+operand.size, maxWrittenOut+1)
		t.costly = t.costly || operand.costly || t.size > maxWrittenOut
		t.mutable = t.mutable || operand.mutable
	}
	name := d.nameOf(reflect.TypeOf(node), detail, operands)
	if t.mutable {
		name.goCalls = d.goCalls
	}
	if known := d.terms[name]; known != nil && comparable {
		return known
	}
	fresh := t
	fresh.operands = slices.Clone(operands)
	if gated := fresh.gated(); gated != nil && d.callStep == 0 { // only outcomes need this
		fresh.gate = d.fact(gated, Opened)
	}
	if comparable {
		d.terms[name] = &fresh
	}
	return &fresh
}

func (d *describer) nameOf(operator reflect.Type, detail detail, operands []*term) termName {
	name := termName{operator: operator, detail: detail}
	for i, operand := range operands {
		switch i {
		case 0:
			name.x = operand
		case 1:
			name.y = operand
		default:
			name.rest = d.placeholder(termName{x: operand, rest: name.rest})
		}
	}
	return name
}

// placeholder returns a term that stands for name and cannot be evaluated.
func (d *describer) placeholder(name termName) *term {
	if d.terms[name] == nil {
		d.terms[name] = &term{costly: true}
	}
	return d.terms[name]
}

// element returns the term for the element of a loop that is inside depth-1 others.
func (d *describer) element(t types.Type, depth int) *term {
	name := termName{detail: detail{number: depth, typ: t}}
	if d.terms[name] == nil {
		d.terms[name] = &term{node: &ir.Ref{Node: ir.Node{Typ: t}}, size: 1, inLoop: true}
	}
	return d.terms[name]
}

func (t *term) isElement() bool { return t.inLoop && len(t.operands) == 0 }

// unconverted looks through the conversions that keep a value as it is.
func (t *term) unconverted() *term {
	for {
		convert, ok := t.node.(*ir.Convert)
		if !ok || convert.Narrows() {
			return t
		}
		from, to := ir.KindOf(convert.X.Type()), ir.KindOf(convert.Typ)
		whole := from.IsInteger() || from == ir.KindDuration
		if !(from == to && ir.IsPlain(convert.Typ) || whole && (to.IsInteger() || to == ir.KindDuration || to == ir.KindFraction)) {
			return t
		}
		t = t.operands[0]
	}
}

// build makes an expression of a term that has no loop in a loop. element is that of the loop around it.
func (t *term) build(element *ir.Var) ir.Expr {
	if t.isElement() {
		return &ir.Ref{Node: *t.node.Base(), Var: element}
	}
	clone := reflect.New(reflect.TypeOf(t.node).Elem())
	clone.Elem().Set(reflect.ValueOf(t.node).Elem())
	e := clone.Interface().(ir.Expr)
	switch e := e.(type) {
	case *ir.Fold:
		element = e.Var
	case *ir.Call:
		e.Args = slices.Clone(e.Args)
	case *ir.Builtin:
		e.Args = slices.Clone(e.Args)
	case *ir.Concat:
		e.Parts = slices.Clone(e.Parts)
	case *ir.Logical:
		e.Terms = slices.Clone(e.Terms)
	}
	operands := t.operands
	ir.Children(e, func(place *ir.Expr) {
		_, wasConst := (*place).(*ir.Const)
		*place, operands = operands[0].build(element), operands[1:]
		if c, isConst := (*place).(*ir.Const); isConst && !wasConst {
			// An argument stays a variable: the checker never saw it here, and it may be a zero divisor.
			v := &ir.Var{Pos: c.Pos, Name: "argument", Type: c.Typ}
			*place = &ir.Bind{Node: c.Node, Var: v, Value: c, Body: &ir.Ref{Node: c.Node, Var: v}}
		}
	})
	return e
}

func (t *term) lets(list []*ir.Let) []*ir.Let {
	if ref, ok := t.node.(*ir.LetRef); ok && !slices.Contains(list, ref.Let) {
		return append(list, ref.Let)
	}
	for _, operand := range t.operands {
		list = operand.lets(list)
	}
	return list
}
