package cond

import (
	"go/constant"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// A guard is a condition under which evaluating an expression has no side effect, such as that a
// pointer is not nil or that a let is already computed. It is kept if the boolean fact has the
// value want, and broken otherwise.
type guard struct {
	fact *Fact
	want bool
	// established says that the guard is sure to be kept after any evaluation that does not fail.
	// It is false, for example, for a let that only one branch of an `if` reads.
	established bool
	// staysBroken says that fact is a gate (a flag that lets the index make a read; see gate.go) and
	// that no code in this evaluation sets it, so a closed gate stays closed.
	staysBroken bool
}

// risks describes the side effects that evaluating an expression may have: failing, computing a
// let, opening a gate or calling Go. There are none if all guards are kept and callsGo is false.
type risks struct {
	guards  []guard
	callsGo bool // it calls Go even if all guards are kept
	// fromArgument says that some guards belong to an argument of an inlined rule. The program
	// evaluates an argument before the call, but the term contains it only where the body uses it.
	// So the term may have a value for inputs on which the program fails.
	fromArgument bool
}

// maxGuards bounds the work for one operand. An operand with more guards is treated as if it called
// Go, which is always safe.
const maxGuards = 64

func (r *risks) add(other risks) {
	r.callsGo, r.fromArgument = r.callsGo || other.callsGo, r.fromArgument || other.fromArgument
	if len(r.guards) == 0 {
		r.guards = other.guards
		return
	}
	for _, g := range other.guards {
		r.require(g)
	}
}

func (r *risks) require(g guard) {
	switch {
	case slices.Contains(r.guards, g):
	case len(r.guards) == maxGuards:
		r.callsGo = true
	default:
		r.guards = append(slices.Clip(r.guards), g)
	}
}

// A scope is a linked list that maps local variables to their terms: the parameters of inlined
// rules, loop variables and bound values. The rule set's own parameters are not in it.
type scope struct {
	variable *ir.Var
	value    *term
	outer    *scope
	loops    int // how many loops enclose this point
	// the enclosing expression that opens the gates here; nil if each expression opens its own
	opener ir.Expr
}

func (s *scope) with(v *ir.Var, value *term) *scope {
	inner := &scope{variable: v, value: value, outer: s}
	if s != nil {
		inner.loops, inner.opener = s.loops, s.opener
	}
	return inner
}

// operand returns the term for e, which is its shared form with small rules and lets inlined. It
// looks up local variables in the scope in, and adds the side effects of evaluating e to r.
func (d *describer) operand(e ir.Expr, in *scope, r *risks) *term {
	switch e := e.(type) {
	case *ir.Ref:
		for s := in; s != nil; s = s.outer {
			if s.variable == e.Var {
				return s.value
			}
		}
	case *ir.Bind:
		return d.operand(e.Body, in.with(e.Var, d.argument(e.Value, in, r)), r)
	case *ir.LetRef:
		return d.let(e, r)
	case *ir.CallRule:
		body, inner := d.inlineCall(e, in, r)
		if body != nil {
			return d.operand(body, inner, r)
		}
	case *ir.Cond, *ir.Coalesce, *ir.Logical, *ir.Fold:
		return d.branching(e, in, r)
	}

	var operands []*term
	ir.Children(e, func(child *ir.Expr) { operands = append(operands, d.operand(*child, in, r)) })
	t := d.intern(e, operands...)
	d.passGate(e, t, in, r)
	canFail := ir.CanFail(e)
	switch e := e.(type) {
	case *ir.Call:
		if !e.IsPlain() {
			d.goCall(r)
			return t
		}
	case *ir.CallRule:
		s := d.effects.OfCallee(e.Callee)
		if s.CallsGo {
			d.goCall(r)
			return t
		}
		canFail = s.CanFail
	case *ir.Matches:
		t.groupsRead = t.groupsRead || e.Capture != nil
	case *ir.Arith:
		canFail = canFail && !dividesSafely(e, operands[1])
	}
	if canFail {
		r.require(d.guardOf(t))
	}
	return t
}

// argument returns the term for e and adds its side effects to r, as [describer.operand] does. It
// is for a value that is bound to a variable or passed to an inlined rule, and also sets
// r.fromArgument if e has any guards.
func (d *describer) argument(e ir.Expr, in *scope, r *risks) *term {
	var own risks
	t := d.operand(e, in, &own)
	own.fromArgument = len(own.guards) > 0
	r.add(own)
	return t
}

// dividesSafely reports whether e divides an integer or decimal by a positive constant, which
// cannot fail.
func dividesSafely(e *ir.Arith, divisor *term) bool {
	c, ok := divisor.unconverted().node.(*ir.Const)
	return ok && (e.Op == ir.Quo || e.Op == ir.Div || e.Op == ir.Rem) && ir.KindOf(e.Typ) != ir.KindReal && constant.Sign(c.Value) > 0
}

func (d *describer) goCall(r *risks) {
	r.callsGo = true
	d.countGoCall()
}

// guardOf returns the guard under which the operator of t does not fail. Where the language has a
// test for that, such as `p == nil` or `k in m`, the guard uses the same fact as the test, so that
// a rule which makes the test is known to be safe.
func (d *describer) guardOf(t *term) guard {
	test := func(text string) ir.Node { return ir.Node{Pos: t.node.Base().Pos, Text: text, Typ: ir.Bool} }
	switch e := t.node.(type) {
	case *ir.NonNil:
		isNil := &ir.IsNil{Node: test(e.Text + " == nil"), X: e.X}
		return guard{fact: d.fact(d.intern(isNil, t.operands[0]), Value), established: true}
	case *ir.Lookup:
		inMap := &ir.InMap{Node: test(e.Key.Base().Text + " in " + e.Map.Base().Text), Key: e.Key, Map: e.Map, ByInstant: e.ByInstant}
		return guard{fact: d.fact(d.intern(inMap, t.operands[1], t.operands[0]), Value), want: true, established: true}
	}
	fact := d.fact(t, Succeeds)
	if x := withSmallConstant(t); x != nil && fact.sufficient == nil {
		// x * 3 and x * 7 cannot overflow if x is moderate. That is one fact for all such rules,
		// where their Succeeds facts would be one for each.
		end := func(n int64) *ir.Const {
			return &ir.Const{Node: ir.Node{Typ: ir.Int64}, Value: constant.MakeInt64(n)}
		}
		moderate := &ir.InRange{Node: test(x.node.Base().Text + " is moderate"), X: x.node, Lo: end(-1 << moderateBits), Hi: end(1 << moderateBits)}
		fact.sufficient = []guard{{fact: d.fact(d.intern(moderate, x, d.intern(moderate.Lo), d.intern(moderate.Hi)), Value), want: true}}
	}
	return guard{fact: fact, want: true, established: true}
}

// An integer is moderate if its magnitude is at most 2^moderateBits, and a constant is small if it
// has at most smallBits bits. The sum, difference and product of the two fit in an int64.
const moderateBits, smallBits = 40, 22

// withSmallConstant returns the other operand if t is an int64 sum, difference or product with a
// constant of at most smallBits bits: x for x + 1 or 3 * x. Otherwise it returns nil.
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

// branching returns the term for an operator that may skip some of its operands: `if`, `??`, `and`,
// `or` or a loop. A skipped operand's guards need not be kept, so they are replaced by a single
// guard: that the whole expression succeeds.
func (d *describer) branching(e ir.Expr, in *scope, r *risks) *term {
	fold, _ := e.(*ir.Fold)
	_, mayStop := e.(*ir.Coalesce) // `??` may stop halfway through even its first operand
	var inner risks
	var operands []*term
	first := 0 // how many guards come from the first operand, which is never skipped
	outer := in
	if mayStop {
		in = in.openedBy(e)
	}
	ir.Children(e, func(child *ir.Expr) {
		operands = append(operands, d.operand(*child, in, &inner))
		if len(operands) == 1 {
			first, in = len(inner.guards), outer.skippable()
		}
		if fold != nil && fold.VarFrom(child) != nil {
			in = in.with(fold.VarFrom(child), nil)
			in.loops++
			in.value = d.element(in.variable.Type, in.loops)
		}
	})
	t := d.intern(e, operands...)
	t.costly = t.costly || fold != nil && in.loops > 1
	d.passGate(e, t, outer, r)
	r.add(risks{callsGo: inner.callsGo, fromArgument: inner.fromArgument})

	var sufficient, implies []guard
	for i, g := range inner.guards {
		certain := g.established && i < first
		g.established = certain && g.fact.Role == GateOpen
		if g.fact.Role == Computed || g.fact.Role == GateOpen {
			r.require(g)
			continue
		}
		if certain && !mayStop {
			implies = append(implies, guard{fact: g.fact, want: g.want, established: true})
		}
		sufficient = append(sufficient, g)
	}
	if sufficient == nil && !ir.CanFail(e) {
		return t
	}
	whole := t
	if inner.fromArgument {
		whole = &term{node: e, costly: true, mutable: true}
	}
	fact := d.fact(whole, Succeeds)
	fact.implies = implies
	if !ir.CanFail(e) {
		fact.sufficient = sufficient
	}
	r.require(guard{fact: fact, want: true, established: true})
	return t
}

// inlineCall returns the body of the called rule, and a scope that binds its parameters to the
// arguments. It adds the side effects of the arguments to r. If the rule cannot be inlined, because
// it is large or calls Go, the results are nil.
func (d *describer) inlineCall(call *ir.CallRule, in *scope, r *risks) (ir.Expr, *scope) {
	rule, ok := call.Callee.(*ir.Rule)
	if !ok || !types.Identical(rule.Body.Type(), call.Typ) {
		return nil, nil
	}
	if s := d.effects.OfCallee(rule); s.CallsGo || s.Size > maxInlinedSize {
		return nil, nil
	}
	for i, arg := range call.Args {
		if !types.Identical(arg.Type(), rule.Params[i].Type) || d.effects.Of(arg).CallsGo {
			return nil, nil
		}
	}
	inner := in
	for i, arg := range call.Args {
		inner = inner.with(rule.Params[i], d.argument(arg, in, r))
	}
	return rule.Body, inner.openedBy(call)
}

// A letValue is the term for the expression of a let, and the side effects of computing it.
type letValue struct {
	term *term
	risks
}

// inlinedLet returns the description of a let's expression if the let can be inlined, and otherwise
// nil. It can be if it is small, and its value does not depend on when it is first computed.
func (d *describer) inlinedLet(let *ir.Let) *letValue {
	value, ok := d.lets[let]
	if ok {
		return value
	}
	if s := d.effects.OfLet(let); !s.CallsGo && s.Size <= maxInlinedSize {
		value = new(letValue)
		value.term = d.operand(let.Value, nil, &value.risks)
		if d.callsGo && (value.term.mutable || slices.ContainsFunc(value.guards, func(g guard) bool { return g.fact.term.mutable || g.fact.Role == GateOpen })) {
			value = nil
		}
	}
	d.lets[let] = value
	return value
}

func (d *describer) let(ref *ir.LetRef, r *risks) *term {
	if value := d.inlinedLet(ref.Let); value != nil && !value.term.costly && value.term.gates(nil) == nil {
		r.add(value.risks)
		return value.term
	}
	if d.effects.OfLet(ref.Let).CallsGo {
		d.countGoCall()
	}
	t := d.intern(ref)
	isNew := d.facts[factName{term: t, role: Computed}] == nil
	fact := d.fact(t, Computed)
	if isNew && !d.timeline { // Only the index uses implied guards.
		var own risks
		d.operand(ref.Let.Value, nil, &own)
		fact.implies = slices.DeleteFunc(slices.Clone(own.guards), func(g guard) bool {
			return !g.established || g.fact.Role == GateOpen || d.callsGo && g.fact.term.mutable
		})
	}
	r.require(guard{fact: fact, want: true, established: true})
	return t
}

// changesFacts reports whether an evaluation that finds g broken may call Go, and so change the
// facts. That is the case when g says that a let is already computed, and the let calls Go.
func (d *describer) changesFacts(g guard) bool {
	return g.fact.Role == Computed && d.effects.OfLet(g.fact.term.node.(*ir.LetRef).Let).CallsGo
}

// countGoCall records that the rules call Go code at this point, so that an expression which the
// call may change counts as a new value from here on. It does so only while building a [Timeline].
func (d *describer) countGoCall() {
	if d.timeline {
		d.goCalls++
	}
}
