package cond

import (
	"go/token"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/valueset"
)

// Impossible returns boxes that contain no real input, although their facts look independent.
// Exactly one of a < b, a == b and b < a is true, so a box that requires two of them, or none, is
// empty. The search for gaps counts these boxes as covered.
func (d *Description) Impossible() (boxes []Box) {
	type comparison struct {
		x, y *term
		op   token.Token
	}
	facts := map[comparison]*Fact{}
	var all []comparison
	for _, fact := range d.Facts {
		if e, ok := fact.term.node.(*ir.Compare); ok && fact.Role == Value && !ir.KindOf(e.X.Type()).IsFloating() && !ir.KindOf(e.Y.Type()).IsFloating() {
			c := comparison{fact.term.operands[0], fact.term.operands[1], e.Op}
			facts[c], all = fact, append(all, c)
		}
	}
	for _, c := range all {
		this, reverse := facts[c], facts[comparison{c.y, c.x, token.LSS}]
		if reverse == nil || reverse == this {
			continue
		}
		boxes = append(boxes, intersect(single(this, valueset.True), single(reverse, valueset.True))...)
		if less := facts[comparison{c.x, c.y, token.LSS}]; c.op == token.EQL && less != nil {
			unequal := single(this, valueset.False)
			boxes = append(boxes, intersect(single(this, valueset.True), single(less, valueset.True))...)
			boxes = append(boxes, intersect(unequal, intersect(single(less, valueset.False), single(reverse, valueset.False)))...)
		}
	}
	return boxes
}
