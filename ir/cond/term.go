package cond

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// maxInlinedSize is the largest let or called rule, counted in expression nodes including those of
// the lets and rules that it uses, whose body is analysed in place of its name.
const maxInlinedSize = 200

// A term is an expression with small rules and lets inlined. Terms are hash-consed: two expressions
// that are sure to have the same value get the same *term, so comparing pointers compares them.
type term struct {
	node       ir.Expr // supplies the operator and the type; ignore its own operands
	operands   []*term
	size       int
	costly     bool  // it is too slow or unsafe to evaluate early; see [Fact.CanReadEarly]
	mutable    bool  // a Go call may change its value
	loops      bool  // it contains a loop over a list
	gate       *Fact // the gate that must be open before this term's operator is applied, or nil
	groupsRead bool  // it is a regex match, and a rule reads its groups

	// A term with either of these flags cannot be evaluated alone, only as part of a larger term.
	inLoop   bool // it reads the element of a loop
	optional bool // it may be missing, on the left of `??`
}

// A termName is the key by which terms are hash-consed. The first two operands are x and y; any
// further ones are chained into a placeholder term, rest.
type termName struct {
	operator   reflect.Type
	detail     detail
	x, y, rest *term
	goCalls    int
}

// A detail holds the attributes that distinguish two nodes with the same Go type and the same
// operands, such as the operator of a comparison or the name of a field.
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
	table    *ir.DataTable
}

// detailOf returns the distinguishing attributes of node. Its second result is false if node must
// not be merged even with an identical node, as for a Go call, which may give a new answer each
// time.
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
	case *ir.Data:
		return detail{table: e.Table}, true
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
		return detail{number: int(e.Op), typ: e.Typ}, e.Op != ir.FoldList && e.IsSimple()
	case *ir.InSet:
		return detail{set: e.Set}, true
	case *ir.Nil, *ir.Deref, *ir.Coalesce, *ir.Cond, *ir.Range, *ir.Neg, *ir.TimeSub, *ir.Concat,
		*ir.Not, *ir.Equal, *ir.IsNil, *ir.InRange, *ir.InSlice, *ir.InMap:
		return detail{typ: node.Type()}, true
	}
	return detail{}, false
}

// intern returns the term that applies node's operator to operands, in place of node's own
// operands. It reuses an existing term that is sure to have the same value, and otherwise makes a
// new one.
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
		t.size = min(t.size+operand.size, maxInlinedSize+1)
		t.costly = t.costly || operand.costly || t.size > maxInlinedSize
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
	if gated := fresh.gated(); gated != nil && !d.timeline { // Only the index uses gates.
		fresh.gate = d.fact(gated, GateOpen)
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

// placeholder returns the unique term for name, to be used only as part of another term's key.
func (d *describer) placeholder(name termName) *term {
	if d.terms[name] == nil {
		d.terms[name] = &term{costly: true}
	}
	return d.terms[name]
}

// element returns the term for the current element, of type t, of a loop. depth is 1 for an
// outermost loop, 2 for a loop inside one, and so on.
func (d *describer) element(t types.Type, depth int) *term {
	name := termName{detail: detail{number: depth, typ: t}}
	if d.terms[name] == nil {
		d.terms[name] = &term{node: &ir.Ref{Node: ir.Node{Typ: t}}, size: 1, inLoop: true}
	}
	return d.terms[name]
}

func (t *term) isElement() bool { return t.inLoop && len(t.operands) == 0 }

// unconverted returns t without any outer conversions that preserve the value, so that int64(x) and
// x count as the same fact.
func (t *term) unconverted() *term {
	for {
		convert, ok := t.node.(*ir.Convert)
		if !ok || convert.Narrows() {
			return t
		}
		from, to := ir.KindOf(convert.X.Type()), ir.KindOf(convert.Typ)
		whole := from.IsInteger() || from == ir.KindDuration
		if !(from == to && ir.IsPlain(convert.Typ) || whole && (to.IsInteger() || to == ir.KindDuration || to == ir.KindDecimal)) {
			return t
		}
		t = t.operands[0]
	}
}

// build turns t back into an expression. t must not contain nested loops. If t is inside a loop,
// element is that loop's variable.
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
			// Inlining has put a constant where the called rule had a parameter. Bind it to a
			// variable: the checker never saw a constant here, and Go would refuse to compile a
			// division by a constant zero.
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
