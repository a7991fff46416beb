package cond

import (
	"go/constant"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// A guard is a boolean fact and the value that it must have for an evaluation to
// pass unnoticed: the pointer is not nil, the let is already computed.
type guard struct {
	fact *Fact
	want bool
	// reached says that the guard holds after any evaluation that does not fail.
	// That is not so for a let that only one branch reads.
	reached bool
	// stays says that the evaluation leaves the guard broken: it goes through a gate without opening it.
	stays bool
}

// risks are the ways in which evaluating something can be noticed.
type risks struct {
	guards  []guard
	callsGo bool // whatever the guards say
	// detached says that some guards are those of an argument. A term has the argument only
	// where, and if, it is used, so the term may have a value when the source has none.
	detached bool
}

// maxGuards bounds the work for one operand. One with more is treated like a Go call.
const maxGuards = 64

func (h *risks) add(other risks) {
	h.callsGo, h.detached = h.callsGo || other.callsGo, h.detached || other.detached
	if len(h.guards) == 0 {
		h.guards = other.guards
		return
	}
	for _, g := range other.guards {
		h.require(g)
	}
}

func (h *risks) require(g guard) {
	switch {
	case slices.Contains(h.guards, g):
	case len(h.guards) == maxGuards:
		h.callsGo = true
	default:
		h.guards = append(slices.Clip(h.guards), g)
	}
}

// A scope gives the terms for the variables that are not the rule set's parameters.
type scope struct {
	variable *ir.Var
	value    *term
	outer    *scope
	loops    int     // folds around this point
	opener   ir.Expr // opens the gates here, if each expression does not open its own
}

func (s *scope) with(v *ir.Var, value *term) *scope {
	inner := &scope{variable: v, value: value, outer: s}
	if s != nil {
		inner.loops, inner.opener = s.loops, s.opener
	}
	return inner
}

// operand returns the term for e, and adds to h what evaluating it risks.
func (d *describer) operand(e ir.Expr, in *scope, h *risks) *term {
	switch e := e.(type) {
	case *ir.Ref:
		for s := in; s != nil; s = s.outer {
			if s.variable == e.Var {
				return s.value
			}
		}
	case *ir.Bind:
		return d.operand(e.Body, in.with(e.Var, d.argument(e.Value, in, h)), h)
	case *ir.LetRef:
		return d.let(e, h)
	case *ir.CallRule:
		body, inner := d.enter(e, in, h)
		if body != nil {
			return d.operand(body, inner, h)
		}
	case *ir.Cond, *ir.Coalesce, *ir.Logical, *ir.Fold:
		return d.branching(e, in, h)
	}

	var operands []*term
	ir.Children(e, func(child *ir.Expr) { operands = append(operands, d.operand(*child, in, h)) })
	t := d.intern(e, operands...)
	d.passGate(e, t, in, h)
	canFail := ir.CanFail(e)
	switch e := e.(type) {
	case *ir.Call:
		if !e.IsPlain() {
			d.goCall(h)
			return t
		}
	case *ir.CallRule:
		s := d.effects.OfCallee(e.Callee)
		if s.CallsGo {
			d.goCall(h)
			return t
		}
		canFail = s.CanFail
	case *ir.Arith:
		canFail = canFail && !dividesSafely(e, operands[1])
	}
	if canFail {
		h.require(d.guardOf(t))
	}
	return t
}

// argument is operand for a value that is given a name.
func (d *describer) argument(e ir.Expr, in *scope, h *risks) *term {
	var own risks
	t := d.operand(e, in, &own)
	own.detached = len(own.guards) > 0
	h.add(own)
	return t
}

// dividesSafely reports whether e is an exact division by a positive constant.
func dividesSafely(e *ir.Arith, divisor *term) bool {
	c, ok := divisor.unconverted().node.(*ir.Const)
	return ok && (e.Op == ir.Quo || e.Op == ir.Div || e.Op == ir.Rem) && ir.KindOf(e.Typ) != ir.KindReal && constant.Sign(c.Value) > 0
}

func (d *describer) goCall(h *risks) {
	h.callsGo = true
	d.goCalls += d.callStep
}

// guardOf returns the guard under which t's own operator does not fail. Where a
// rule could write that test itself, it has the fact that the rule's test would have.
func (d *describer) guardOf(t *term) guard {
	test := func(text string) ir.Node { return ir.Node{Pos: t.node.Base().Pos, Text: text, Typ: ir.Bool} }
	switch e := t.node.(type) {
	case *ir.NonNil:
		isNil := &ir.IsNil{Node: test(e.Text + " == nil"), X: e.X}
		return guard{fact: d.fact(d.intern(isNil, t.operands[0]), Value), reached: true}
	case *ir.Lookup:
		inMap := &ir.InMap{Node: test(e.Key.Base().Text + " in " + e.Map.Base().Text), Key: e.Key, Map: e.Map}
		return guard{fact: d.fact(d.intern(inMap, t.operands[1], t.operands[0]), Value), want: true, reached: true}
	}
	fact := d.fact(t, Succeeds)
	if x := withSmallConstant(t); x != nil && fact.sufficient == nil {
		// Rules that scale one fact by different constants share this test.
		end := func(n int64) *ir.Const {
			return &ir.Const{Node: ir.Node{Typ: ir.Int64}, Value: constant.MakeInt64(n)}
		}
		moderate := &ir.InRange{Node: test(x.node.Base().Text + " is moderate"), X: x.node, Lo: end(-1 << moderateBits), Hi: end(1 << moderateBits)}
		fact.sufficient = []guard{{fact: d.fact(d.intern(moderate, x, d.intern(moderate.Lo), d.intern(moderate.Hi)), Value), want: true}}
	}
	return guard{fact: fact, want: true, reached: true}
}

// The sum, difference and product of a moderate integer and a small one fit in an int64.
const moderateBits, smallBits = 40, 22

// withSmallConstant returns x if t adds, subtracts or multiplies the integer x and a small constant.
func withSmallConstant(t *term) *term {
	e, ok := t.node.(*ir.Arith)
	if !ok || e.Typ != ir.Int64 || e.Op != ir.Add && e.Op != ir.Sub && e.Op != ir.Mul {
		return nil
	}
	for i, operand := range t.operands {
		if c, ok := operand.node.(*ir.Const); ok && constant.BitLen(c.Value) <= smallBits {
			return t.operands[1-i]
		}
	}
	return nil
}

// branching describes a node that may skip some operands. Their guards need not
// hold, so one guard on the whole takes their place.
func (d *describer) branching(e ir.Expr, in *scope, h *risks) *term {
	fold, _ := e.(*ir.Fold)
	_, mayStop := e.(*ir.Coalesce) // even in its first operand
	var inner risks
	var operands []*term
	first := 0 // how many of the guards are those of the first operand, which is never skipped
	outer := in
	if mayStop {
		in = in.openedBy(e)
	}
	ir.Children(e, func(child *ir.Expr) {
		operands = append(operands, d.operand(*child, in, &inner))
		if len(operands) == 1 {
			first, in = len(inner.guards), outer.skippable()
		}
		if fold != nil && child == &fold.Over {
			in = in.with(fold.Var, nil)
			in.loops++
			in.value = d.element(fold.Var.Type, in.loops)
		}
	})
	t := d.intern(e, operands...)
	t.costly = t.costly || fold != nil && in.loops > 1
	d.passGate(e, t, outer, h)
	h.add(risks{callsGo: inner.callsGo, detached: inner.detached})

	var sufficient, implies []guard
	for i, g := range inner.guards {
		certain := g.reached && i < first
		g.reached = certain && g.fact.Role == Opened
		if g.fact.Role == Computed || g.fact.Role == Opened {
			h.require(g)
			continue
		}
		if certain && !mayStop {
			implies = append(implies, guard{fact: g.fact, want: g.want, reached: true})
		}
		sufficient = append(sufficient, g)
	}
	if sufficient == nil && !ir.CanFail(e) {
		return t
	}
	whole := t
	if inner.detached {
		whole = &term{node: e, costly: true, mutable: true}
	}
	fact := d.fact(whole, Succeeds)
	fact.implies = implies
	if !ir.CanFail(e) {
		fact.sufficient = sufficient
	}
	h.require(guard{fact: fact, want: true, reached: true})
	return t
}

// enter returns the body of a called rule and the scope to read it in, if it can be
// written out. It then adds the risks of the arguments to h.
func (d *describer) enter(call *ir.CallRule, in *scope, h *risks) (ir.Expr, *scope) {
	rule, ok := call.Callee.(*ir.Rule)
	if !ok || !types.Identical(rule.Body.Type(), call.Typ) {
		return nil, nil
	}
	if s := d.effects.OfCallee(rule); s.CallsGo || s.Size > maxWrittenOut {
		return nil, nil
	}
	for i, arg := range call.Args {
		if !types.Identical(arg.Type(), rule.Params[i].Type) || d.effects.Of(arg).CallsGo {
			return nil, nil
		}
	}
	inner := in
	for i, arg := range call.Args {
		inner = inner.with(rule.Params[i], d.argument(arg, in, h))
	}
	return rule.Body, inner.openedBy(call)
}

// A letValue is what a let's expression is and risks.
type letValue struct {
	term *term
	risks
}

// writtenOut returns the description of a small let whose value does not depend on
// when it is computed, and otherwise nil.
func (d *describer) writtenOut(let *ir.Let) *letValue {
	value, ok := d.lets[let]
	if ok {
		return value
	}
	if s := d.effects.OfLet(let); !s.CallsGo && s.Size <= maxWrittenOut {
		value = new(letValue)
		value.term = d.operand(let.Value, nil, &value.risks)
		if d.callsGo && (value.term.mutable || slices.ContainsFunc(value.guards, func(g guard) bool { return g.fact.term.mutable || g.fact.Role == Opened })) {
			value = nil
		}
	}
	d.lets[let] = value
	return value
}

func (d *describer) let(ref *ir.LetRef, h *risks) *term {
	if value := d.writtenOut(ref.Let); value != nil && !value.term.costly && value.term.gates(nil) == nil {
		h.add(value.risks)
		return value.term
	}
	if d.effects.OfLet(ref.Let).CallsGo {
		d.goCalls += d.callStep
	}
	t := d.intern(ref)
	isNew := d.facts[factName{term: t, role: Computed}] == nil
	fact := d.fact(t, Computed)
	if isNew && d.callStep == 0 { // only outcomes need this
		var own risks
		d.operand(ref.Let.Value, nil, &own)
		fact.implies = slices.DeleteFunc(slices.Clone(own.guards), func(g guard) bool {
			return !g.reached || g.fact.Role == Opened || d.callsGo && g.fact.term.mutable
		})
	}
	h.require(guard{fact: fact, want: true, reached: true})
	return t
}

// changesFacts reports whether breaking g may call Go.
func (d *describer) changesFacts(g guard) bool {
	return g.fact.Role == Computed && d.effects.OfLet(g.fact.term.node.(*ir.LetRef).Let).CallsGo
}
