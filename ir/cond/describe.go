package cond

import (
	"go/constant"
	"go/token"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/valueset"
)

// A Description is the result of analysing the conditions of one rule set.
type Description struct {
	Facts []*Fact
	// Opens maps an expression of the rule set to the gates that its generated code must open just
	// before evaluating the expression.
	Opens map[ir.Expr][]*Fact

	facts   map[factName]*Fact
	set     *ir.RuleSet
	when    []*formula
	then    []risks
	lets    map[*ir.Let]*letValue
	changes func(guard) bool
}

// A formula is a condition as a boolean tree. An inner node joins its parts with `and` or `or`. A
// leaf has no parts, and tests one fact.
type formula struct {
	parts   []*formula
	isOr    bool // the parts are joined by `or`, not by `and`
	negated bool

	risks           // the side effects that evaluating a leaf may have
	values *allowed // the values for which a leaf is true; nil if it is always true
}

type describer struct {
	*Description
	effects *ir.Effects
	callsGo bool // some expression of the set calls Go
	exposed bool // Go code may assign to a parameter or let

	// In a timeline, goCalls counts the Go calls that have been passed so far. It is part of the
	// key of every term that a Go call may change, so reads before and after a call are different
	// terms. In a snapshot it stays zero.
	goCalls  int
	timeline bool // the description is a [Timeline], not a [Snapshot]

	terms map[termName]*term
	lists map[listName]*allowed
	texts []*allowed // tests of text, which get their sets once all text constants are known

	seenLists      map[*ir.ConstSet]bool
	repeatedValues int
}

// Timeline describes set for proofs about a whole evaluation, such as that a rule is dead. Each
// fact has one value throughout, so an expression that is read both before and after a Go call
// becomes two facts. A fact whose type lists its values (`type … in […]`) can have only those
// values. Use the result with [Description.Holds].
func Timeline(set *ir.RuleSet, effects *ir.Effects) *Description { return describe(set, effects, true) }

// Timelines caches the [Timeline] of each rule set, so that several analyses compute it only once.
type Timelines map[*ir.RuleSet]*Description

// Of returns the timeline of set.
func (t Timelines) Of(set *ir.RuleSet, effects *ir.Effects) *Description {
	if t[set] == nil {
		t[set] = Timeline(set, effects)
	}
	return t[set]
}

// Snapshot describes set for the index, which reads the facts again after each Go call. An
// expression is therefore one fact, whenever it is read. Use the result with
// [Description.Outcomes].
func Snapshot(set *ir.RuleSet, effects *ir.Effects) *Description {
	return describe(set, effects, false)
}

func describe(set *ir.RuleSet, effects *ir.Effects, timeline bool) *Description {
	d := &describer{
		Description: &Description{
			Opens: map[ir.Expr][]*Fact{}, facts: map[factName]*Fact{}, lets: map[*ir.Let]*letValue{},
			set: set, when: make([]*formula, len(set.Clauses)), then: make([]risks, len(set.Clauses)),
		},
		effects:   effects,
		timeline:  timeline,
		terms:     map[termName]*term{},
		lists:     map[listName]*allowed{},
		seenLists: map[*ir.ConstSet]bool{},
	}
	d.changes = d.changesFacts
	for _, clause := range set.Clauses {
		// A `first` set ends once a rule fires, so a Go call in a result cannot affect a later
		// test.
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

// countUses increments Uses of each fact that the condition f depends on, at most once for each
// rule. rule is the number of the rule that f belongs to.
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
		f.isOr = e.Op == token.LOR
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
		if d.inlinedLet(e.Let) != nil {
			return d.condition(e.Let.Value, nil)
		}
	case *ir.CallRule:
		body, inner := d.inlineCall(e, in, &f.risks)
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
		return d.asBoolean(f, d.intern(e, x))
	case *ir.InRange:
		x, lo, hi := d.operand(e.X, in, &f.risks), d.operand(e.Lo, in, &f.risks), d.operand(e.Hi, in, &f.risks)
		above, below := d.withConstant(x, token.GEQ, lo), d.withConstant(x, token.LEQ, hi)
		if above == nil || below == nil {
			return d.asBoolean(f, d.intern(e, x, lo, hi))
		}
		f.values = &allowed{fact: above.fact, set: above.set.Intersect(below.set)}
		return f
	case *ir.Fold:
		if x, list := listed(e); x != nil && d.timeline {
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
			return d.asBoolean(f, t)
		}
	}
	return d.asBoolean(f, d.operand(e, in, &f.risks))
}

// asBoolean fills in the leaf f to test that the boolean expression t is true, and returns f.
// Unless t is a constant, all of t becomes one true-or-false fact. This is the fallback for a test
// that is not a comparison with constants.
func (d *describer) asBoolean(f *formula, t *term) *formula {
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
	f.values = d.withConstant(x, op, y)
	if f.values == nil {
		f.values = d.withConstant(y, ir.Mirrored[op], x)
	}
	if f.values != nil {
		return f
	}
	// Normalize the operator to < or ==, so that a >= b becomes the negation of the fact a < b.
	// Floats are excepted, because with NaN both comparisons are false.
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
	return d.asBoolean(f, d.intern(spelled, x, y))
}

// text returns the value of a constant string.
func (t *term) text() (string, bool) {
	if c, ok := t.unconverted().node.(*ir.Const); ok && c.Value.Kind() == constant.String {
		return constant.StringVal(c.Value), true
	}
	return "", false
}
