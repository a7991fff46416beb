package cond

import (
	"go/constant"
	"go/token"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/valueset"
)

// An allowed is the set of values of one fact for which a test is true.
type allowed struct {
	fact *Fact
	set  valueset.Set
	rest valueset.Set // the complement of set, computed on first use
	// for a text fact, the values as ranges of text, until rankTexts turns them into set
	texts []valueset.TextSpan
}

func (v *allowed) where(want bool) valueset.Set {
	if want {
		return v.set
	}
	if v.rest == nil {
		v.rest = v.fact.Domain.Minus(v.set)
	}
	return v.rest
}

// A listName is the key for caching the test `fact in list`, so that a long list which many rules
// name is converted to a set only once.
type listName struct {
	fact *Fact
	list *ir.ConstSet
}

// Each use of a named list costs the analysis time proportional to the list's length, though it
// adds only one word to the source. To keep the total linear, once the repeated uses of lists of at
// least longList values add up to maxRepeatedValues, each further use is treated as an opaque
// boolean fact.
const (
	longList          = 64
	maxRepeatedValues = 1 << 18
)

// oneOf returns the values that `x in list` allows, or nil if the test cannot be written as a set.
func (d *describer) oneOf(x *term, list *ir.ConstSet) *allowed {
	fact := d.fact(x.unconverted(), Value)
	if fact == nil || len(list.Values) == 0 {
		return nil
	}
	if len(list.Values) >= longList && d.seenLists[list] {
		if d.repeatedValues > maxRepeatedValues {
			return nil
		}
		d.repeatedValues += len(list.Values)
	}
	d.seenLists[list] = true
	name := listName{fact, list}
	if v := d.lists[name]; v != nil {
		return v
	}
	v := &allowed{fact: fact}
	var spans []valueset.Span
	for _, c := range list.Values {
		if fact.Kind == valueset.Text {
			v.texts = append(v.texts, valueset.CompareText(token.EQL, constant.StringVal(c.Value)))
		} else if set, ok := fact.Compare(token.EQL, c); ok {
			spans = append(spans, set...)
		} else {
			return nil
		}
	}
	if fact.Kind == valueset.Text {
		d.texts = append(d.texts, v)
	}
	v.set = valueset.New(spans)
	d.lists[name] = v
	return v
}

// listed recognizes `x in [constants]` for decimals and times, which the checker has turned into a
// loop. It returns x and the constants, or nil for any other loop.
func listed(e *ir.Fold) (x ir.Expr, constants []ir.Expr) {
	list, _ := e.Over.(*ir.List)
	equal, _ := e.Value.(*ir.Compare)
	if e.Op != ir.FoldAny || !e.IsSimple() || e.Filter != nil || list == nil || ir.KindOf(list.Typ) != ir.KindSlice || equal == nil || equal.Op != token.EQL {
		return nil, nil
	}
	element, _ := equal.Y.(*ir.Ref)
	subject, _ := equal.X.(*ir.Ref) // The checker binds x to a variable, so that x is computed only once.
	if element == nil || element.Var != e.Var || subject == nil || subject.Var == e.Var || len(list.Elems) == 0 || len(list.Elems) > longList {
		return nil, nil
	}
	return subject, list.Elems
}

// anyOf returns the values that `x in constants` allows. It returns nil if x is text, or if the
// test cannot be written as a set.
func (d *describer) anyOf(x *term, constants []ir.Expr) *allowed {
	fact := d.fact(x.unconverted(), Value)
	if fact == nil || fact.Kind == valueset.Text {
		return nil
	}
	var spans []valueset.Span
	for _, c := range constants {
		one := d.withConstant(x, token.EQL, &term{node: c})
		if one == nil {
			return nil
		}
		spans = append(spans, one.set...)
	}
	return &allowed{fact: fact, set: valueset.New(spans)}
}

// withConstant returns the values that `x op c` allows. It returns nil if c is not a constant, or
// if the test cannot be written as a set. op must not be NEQ.
func (d *describer) withConstant(x *term, op token.Token, c *term) *allowed {
	limit := c.unconverted().node
	if !ir.IsConstant(limit) {
		return nil
	}
	fact := d.fact(x.unconverted(), Value)
	if fact == nil {
		return nil
	}
	if fact.Kind != valueset.Text {
		if set, ok := fact.Compare(op, limit); ok {
			return &allowed{fact: fact, set: set}
		}
		return nil
	}
	text, _ := c.text()
	return d.textValues(fact, valueset.CompareText(op, text))
}

func (d *describer) textValues(fact *Fact, spans ...valueset.TextSpan) *allowed {
	v := &allowed{fact: fact, texts: spans}
	d.texts = append(d.texts, v)
	return v
}

// rankTexts numbers the values of each string fact, once all conditions have been read. It cuts the
// sorted strings into ranges at the constants that the fact is compared with, and converts each
// test of the fact to a set of those ranges' numbers.
func (d *describer) rankTexts() {
	spans := map[*Fact][]valueset.TextSpan{}
	for _, v := range d.texts {
		spans[v.fact] = append(spans[v.fact], v.texts...)
	}
	for fact, all := range spans {
		var closed []valueset.TextSpan
		// Only a timeline may assume that a fact has one of its type's listed values. The index
		// must also be right for any other text that Go code converts to the type.
		if d.timeline {
			for _, value := range ir.EnumValues(fact.Source().Type()) {
				closed = append(closed, valueset.CompareText(token.EQL, constant.StringVal(value.Val())))
			}
		}
		fact.Divide(append(all, closed...))
		if closed != nil {
			fact.Domain = fact.Texts(closed)
		}
	}
	for _, v := range d.texts {
		v.set, v.texts = v.fact.Texts(v.texts).Intersect(v.fact.Domain), nil
	}
}
