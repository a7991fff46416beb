package cond

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/valueset"
)

// The index reads facts before any rule asks for them. For some facts that would be wrong, because
// an earlier test may be there precisely to prevent the read. In
//
//	when o.Ready and "beta" in o.Flags then …
//
// another goroutine may be writing the map o.Flags until o.Ready is true. Likewise a test of length
// may keep a huge text from being processed.
//
// Such a fact has a gate: a boolean fact with the role [GateOpen], which starts false. While the
// gate is closed, the index does not read the fact, and selects every rule that could reach it. The
// first rule that does reach the fact opens the gate, and the index then reads it. Any Go call
// closes all gates again, since it may have changed what made the read safe.

// gated returns the term whose gate must be open before t's operator may be applied, or nil if the
// operator is always safe. For a read of a map, the result is the map. For an operator that may
// take long, such as a loop or a power, the result is t itself.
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
		// Count the texts that are not constant: searching one such text for another can take time
		// proportional to the product of their lengths.
		texts := 0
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

// gates appends to list the gates that must be open before the index may evaluate t, without
// duplicates, and returns the list. A gate is a flag that is set once a rule has itself made a read
// that would be unsafe or slow to make early.
func (t *term) gates(list []*Fact) []*Fact {
	if t.gate != nil && !slices.Contains(list, t.gate) {
		list = append(list, t.gate)
	}
	// If t itself is gated, an open gate means that a rule has evaluated all of t, so the gates of
	// its operands need no test.
	if t.gate == nil || t.gate.term != t {
		for _, operand := range t.operands {
			list = operand.gates(list)
		}
	}
	return list
}

// Gates returns the flags that must be true before the index may read fact. Each flag, or gate, is
// set once a rule has itself made a read that would be unsafe or slow to make early, such as that
// of a map.
func (d *Description) Gates(fact *Fact) []*Fact {
	var list []*Fact
	if fact.Kind == valueset.Tags && ir.KindOf(fact.term.node.Type()) == ir.KindMap {
		list = append(list, d.facts[factName{term: fact.term, role: GateOpen}])
	}
	return fact.term.gates(list)
}

// passGate does nothing unless t, the term for expression e, has a gate: a flag that keeps the
// index from reading t until a rule has. It records in d.Opens that the code of e, or of in.opener
// if that is set, opens the gate; with noOpener, no code does. It also adds to r the guard that the
// gate is open.
func (d *describer) passGate(e ir.Expr, t *term, in *scope, r *risks) {
	if t.gate == nil {
		return
	}
	if in != nil && in.opener != nil {
		e = in.opener
	}
	opens := e != noOpener
	if opens && !slices.Contains(d.Opens[e], t.gate) {
		d.Opens[e] = append(d.Opens[e], t.gate)
	}
	r.require(guard{fact: t.gate, want: true, established: opens, staysBroken: !opens})
}

// noOpener is a value of scope.opener which says that no code opens the gates in that scope.
//
// Normally the call of an inlined rule opens the gates inside the rule's body. But given
//
//	rule Beta(o Order) bool = o.Ready and "beta" in o.Flags
//
// the call Beta(o) may never read o.Flags, so opening that gate at the call would let the index
// read the map too early. [scope.skippable] sets noOpener for such operands.
var noOpener ir.Expr = new(ir.Nil)

// openedBy returns a copy of s in which expression e opens the gates of its subexpressions, unless
// an enclosing expression already does. It is used where the subexpressions cannot open their own
// gates: in the body of an inlined rule, and on the left of `??`, which may stop halfway.
func (s *scope) openedBy(e ir.Expr) *scope {
	inner := s.with(nil, nil)
	if inner.opener == nil {
		inner.opener = e
	}
	return inner
}

// skippable returns the scope for an operand that evaluation may skip, such as the right side of
// `and`. An enclosing expression must not open the gates of such an operand; see noOpener.
func (s *scope) skippable() *scope {
	if s == nil || s.opener == nil {
		return s
	}
	inner := s.with(nil, nil)
	inner.opener = noOpener
	return inner
}
