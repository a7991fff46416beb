package cond

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/valueset"
)

// Some facts must not be evaluated ahead of need, because a test to their left or a rule above
// may be there to prevent just that: another goroutine may be writing the map, or the text may be
// too long to work on. Such a fact has a gate, a boolean fact of the role [Opened]. A rule opens
// the gate when it gets there itself, and any Go call closes it again.

// gated returns the term whose gate must be open for t's own operator to be applied, or nil.
// That is the map that it reads, or t if it may cost more than reading its operands does.
func (t *term) gated() *term {
	switch e := t.node.(type) {
	case *ir.Lookup:
		return t.operands[0]
	case *ir.InMap:
		return t.operands[1]
	case *ir.Fold, *ir.Concat:
		return t
	case *ir.Arith:
		if e.Op == ir.Pow {
			return t
		}
	case *ir.Convert:
		if ir.KindOf(e.X.Type()) == ir.KindSlice && t.isText() {
			return t
		}
	case *ir.Builtin, *ir.Call:
		texts := 0 // a search of one for another may take the product of their lengths
		for _, operand := range t.operands {
			if ir.KindOf(operand.node.Type()) == ir.KindMap {
				return operand
			}
			if _, constant := operand.text(); operand.isText() && !constant {
				texts++
			}
		}
		if t.isText() || ir.KindOf(e.Type()) == ir.KindSlice || texts > 1 {
			return t
		}
	}
	return nil
}

func (t *term) isText() bool { return ir.KindOf(t.node.Type()) == ir.KindString }

// gates adds to list those that must be open for t to be evaluated.
func (t *term) gates(list []*Fact) []*Fact {
	if t.gate != nil && !slices.Contains(list, t.gate) {
		list = append(list, t.gate)
	}
	if t.gate == nil || t.gate.term != t { // otherwise a rule has evaluated all of t
		for _, operand := range t.operands {
			list = operand.gates(list)
		}
	}
	return list
}

// Gates lists the gates that must be open for the fact to be read.
func (d *Description) Gates(fact *Fact) []*Fact {
	var list []*Fact
	if fact.Kind == valueset.Tags && ir.KindOf(fact.term.node.Type()) == ir.KindMap {
		list = append(list, d.facts[factName{term: fact.term, role: Opened}])
	}
	return fact.term.gates(list)
}

// passGate notes that evaluating e, whose term is t, gets to t's gate, if it has one.
func (d *describer) passGate(e ir.Expr, t *term, in *scope, h *risks) {
	if t.gate == nil {
		return
	}
	if in != nil && in.opener != nil {
		e = in.opener
	}
	opens := e != nobody
	if opens && !slices.Contains(d.Opens[e], t.gate) {
		d.Opens[e] = append(d.Opens[e], t.gate)
	}
	h.require(guard{fact: t.gate, want: true, reached: opens, stays: !opens})
}

// nobody is the opener of the gates that the real one is not sure to get to.
var nobody ir.Expr = new(ir.Nil)

// openedBy returns s for a part of e that has no code in the rule, or that may stop half way.
func (s *scope) openedBy(e ir.Expr) *scope {
	inner := s.with(nil, nil)
	if inner.opener == nil {
		inner.opener = e
	}
	return inner
}

// skippable returns s for an operand that may not be evaluated.
func (s *scope) skippable() *scope {
	if s == nil || s.opener == nil {
		return s
	}
	inner := s.with(nil, nil)
	inner.opener = nobody
	return inner
}
