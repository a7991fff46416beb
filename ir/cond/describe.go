package cond

import (
	"go/constant"
	"go/token"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/valueset"
)

// A Description holds the conditions of one rule set.
type Description struct {
	Facts []*Fact
	// Opens gives the gates that the code for an expression must open before it evaluates that.
	Opens map[ir.Expr][]*Fact

	facts   map[factName]*Fact
	set     *ir.RuleSet
	when    []*formula
	then    []risks
	lets    map[*ir.Let]*letValue
	changes func(guard) bool
}

// A formula is a condition: the and, or the or, of its parts, or else one test.
type formula struct {
	parts   []*formula
	any     bool // the parts are joined by or
	negated bool

	risks           // of a test
	values *allowed // what the test asks; nil if it is always true
}

type describer struct {
	*Description
	effects *ir.Effects
	callsGo bool // anywhere in the set
	exposed bool // Go code may assign to a parameter or let

	// goCalls counts the Go calls read so far, if callStep is 1. It is part of
	// the name of each term that a call may change.
	goCalls, callStep int

	terms map[termName]*term
	lists map[listName]*allowed
	texts []*allowed // those that wait for their fact's bounds

	seenLists      map[*ir.ConstSet]bool
	repeatedValues int
}

// Timeline describes set so that a fact has one value throughout an evaluation:
// a fact that is read before and after a Go call is two facts. One of a `type … in […]` has
// only the values of that. Use it with [Description.Holds].
func Timeline(set *ir.RuleSet, effects *ir.Effects) *Description { return describe(set, effects, 1) }

// Timelines holds the [Timeline] of each set that was asked for, so that analyses can share the work.
type Timelines map[*ir.RuleSet]*Description

// Of returns the timeline of set.
func (t Timelines) Of(set *ir.RuleSet, effects *ir.Effects) *Description {
	if t[set] == nil {
		t[set] = Timeline(set, effects)
	}
	return t[set]
}

// Snapshot describes set so that a fact is a fact at whatever time it is read.
// Use it with [Description.Outcomes].
func Snapshot(set *ir.RuleSet, effects *ir.Effects) *Description { return describe(set, effects, 0) }

func describe(set *ir.RuleSet, effects *ir.Effects, callStep int) *Description {
	d := &describer{
		Description: &Description{
			Opens: map[ir.Expr][]*Fact{}, facts: map[factName]*Fact{}, lets: map[*ir.Let]*letValue{},
			set: set, when: make([]*formula, len(set.Clauses)), then: make([]risks, len(set.Clauses)),
		},
		effects:   effects,
		callStep:  callStep,
		terms:     map[termName]*term{},
		lists:     map[listName]*allowed{},
		seenLists: map[*ir.ConstSet]bool{},
	}
	d.changes = d.changesFacts
	for _, clause := range set.Clauses {
		// Nothing is tested after the result of a first rule.
		d.callsGo = d.callsGo || effects.Of(clause.When).CallsGo || set.Mode != ir.ModeFirst && effects.Of(clause.Then).CallsGo
	}
	ir.Addressed(set, func(e ir.Expr) {
		switch e.(type) {
		case *ir.Ref, *ir.LetRef:
			d.exposed = d.callsGo
		}
	})
	for i, clause := range set.Clauses {
		d.when[i] = d.condition(clause.When, nil)
		d.when[i].countUses(i)
		if set.Mode != ir.ModeFirst && d.callsGo {
			d.operand(clause.Then, nil, &d.then[i])
		}
	}
	d.rankTexts()
	return d.Description
}

// countUses counts f for a rule.
func (f *formula) countUses(rule int) {
	use := func(fact *Fact) {
		if fact.lastRule != rule+1 {
			fact.lastRule = rule + 1
			fact.Uses++
		}
	}
	var useAll func([]guard)
	useAll = func(guards []guard) {
		for _, g := range guards {
			use(g.fact)
			useAll(g.fact.sufficient)
		}
	}
	useAll(f.guards)
	for _, part := range f.parts {
		part.countUses(rule)
	}
	if f.values != nil {
		use(f.values.fact)
		if subject := f.values.fact.Subject; subject != nil {
			use(subject)
		}
	}
}

func not(f *formula) *formula {
	f.negated = !f.negated
	return f
}

func (d *describer) condition(e ir.Expr, in *scope) *formula {
	f := new(formula)
	after := func(body ir.Expr, in *scope) *formula { return &formula{parts: []*formula{f, d.condition(body, in)}} }
	switch e := e.(type) {
	case *ir.Logical:
		f.any = e.Op == token.LOR
		for _, term := range e.Terms {
			f.parts = append(f.parts, d.condition(term, in))
			in = in.skippable()
		}
		return f
	case *ir.Not:
		return not(d.condition(e.X, in))
	case *ir.Bind:
		return after(e.Body, in.with(e.Var, d.operand(e.Value, in, &f.risks)))
	case *ir.LetRef:
		if d.writtenOut(e.Let) != nil {
			return d.condition(e.Let.Value, nil)
		}
	case *ir.CallRule:
		body, inner := d.enter(e, in, &f.risks)
		if body != nil {
			return after(body, inner)
		}
	case *ir.Compare:
		x := d.operand(e.X, in, &f.risks)
		return d.compare(f, e, x, d.operand(e.Y, in, &f.risks))
	case *ir.InSet:
		x := d.operand(e.X, in, &f.risks)
		f.values = d.oneOf(x, e.Set)
		if f.values != nil {
			return f
		}
		return d.whole(f, d.intern(e, x))
	case *ir.InRange:
		x, lo, hi := d.operand(e.X, in, &f.risks), d.operand(e.Lo, in, &f.risks), d.operand(e.Hi, in, &f.risks)
		above, below := d.against(x, token.GEQ, lo), d.against(x, token.LEQ, hi)
		if above == nil || below == nil {
			return d.whole(f, d.intern(e, x, lo, hi))
		}
		f.values = &allowed{fact: above.fact, set: above.set.Intersect(below.set)}
		return f
	case *ir.Fold:
		if x, list := listed(e); x != nil && d.callStep > 0 {
			var own risks
			f.values = d.anyOf(d.operand(x, in, &own), list)
			if f.values != nil {
				f.risks = own
				return f
			}
		}
	case *ir.Builtin:
		if e.Func == ir.FuncStartsWith {
			x := d.operand(e.Args[0], in, &f.risks)
			prefix := d.operand(e.Args[1], in, &f.risks)
			if text, ok := prefix.text(); ok {
				f.values = d.textValues(d.fact(x.unconverted(), Value), valueset.Prefixed(text))
				return f
			}
			t := d.intern(e, x, prefix)
			d.passGate(e, t, in, &f.risks)
			return d.whole(f, t)
		}
	}
	return d.whole(f, d.operand(e, in, &f.risks))
}

// whole makes f test that t, taken as a whole, is true.
func (d *describer) whole(f *formula, t *term) *formula {
	t = t.unconverted()
	if c, ok := t.node.(*ir.Const); ok {
		f.negated = !constant.BoolVal(c.Value)
		return f
	}
	isNew := d.facts[factName{term: t}] == nil
	fact := d.fact(t, Value)
	if isNew {
		d.findNeeds(fact)
	}
	f.values = &allowed{fact: fact, set: valueset.True, rest: valueset.False}
	return f
}

func (d *describer) compare(f *formula, e *ir.Compare, x, y *term) *formula {
	op := e.Op
	if op == token.NEQ {
		op, f.negated = token.EQL, true
	}
	f.values = d.against(x, op, y)
	if f.values == nil {
		f.values = d.against(y, ir.Mirrored[op], x)
	}
	if f.values != nil {
		return f
	}
	// Spell it one way, so that a >= b is known to be the opposite of a < b. With NaN it is not.
	if !ir.KindOf(e.X.Type()).IsFloating() && !ir.KindOf(e.Y.Type()).IsFloating() {
		switch op {
		case token.GEQ:
			op, f.negated = token.LSS, true
		case token.LEQ:
			op, f.negated = token.GTR, true
		}
	}
	if op == token.GTR || op == token.GEQ {
		op, x, y = ir.Mirrored[op], y, x
	}
	spelled := &ir.Compare{Node: e.Node, Op: op, X: x.node, Y: y.node}
	spelled.Text = x.node.Base().Text + " " + op.String() + " " + y.node.Base().Text
	return d.whole(f, d.intern(spelled, x, y))
}

// text returns the value of a constant string.
func (t *term) text() (string, bool) {
	if c, ok := t.unconverted().node.(*ir.Const); ok && c.Value.Kind() == constant.String {
		return constant.StringVal(c.Value), true
	}
	return "", false
}
