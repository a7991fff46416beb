package cond

import (
	"go/constant"
	"go/token"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/valueset"
)

// allowed is the values that a test lets a fact have.
type allowed struct {
	fact  *Fact
	set   valueset.Set
	rest  valueset.Set        // the others, once asked for
	texts []valueset.TextSpan // stand for set until the fact's bounds are known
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

// A listName identifies `x in list`, so that a long list that many rules name is read once.
type listName struct {
	fact *Fact
	list *ir.ConstSet
}

// Each use of a named list may cost as much as the list is long, though it adds one word to
// the source. Once such uses have added up to maxRepeatedValues, the rest are boolean facts.
const (
	longList          = 64
	maxRepeatedValues = 1 << 18
)

// oneOf describes `x in list`, or returns nil.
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

// listed returns x and the constants, if e is `x in [constants]`, which for decimals and times is a loop.
func listed(e *ir.Fold) (x ir.Expr, constants []ir.Expr) {
	list, _ := e.Over.(*ir.List)
	equal, _ := e.Value.(*ir.Compare)
	if e.Op != ir.FoldAny || e.Filter != nil || list == nil || ir.KindOf(list.Typ) != ir.KindSlice || equal == nil || equal.Op != token.EQL {
		return nil, nil
	}
	element, _ := equal.Y.(*ir.Ref)
	subject, _ := equal.X.(*ir.Ref) // the checker names it, so that it is computed once
	if element == nil || element.Var != e.Var || subject == nil || subject.Var == e.Var || len(list.Elems) == 0 || len(list.Elems) > longList {
		return nil, nil
	}
	return subject, list.Elems
}

// anyOf describes `x in constants` for a fact that is no text, or returns nil.
func (d *describer) anyOf(x *term, constants []ir.Expr) *allowed {
	fact := d.fact(x.unconverted(), Value)
	if fact == nil || fact.Kind == valueset.Text {
		return nil
	}
	var spans []valueset.Span
	for _, c := range constants {
		one := d.against(x, token.EQL, &term{node: c})
		if one == nil {
			return nil
		}
		spans = append(spans, one.set...)
	}
	return &allowed{fact: fact, set: valueset.New(spans)}
}

// against describes `x op c` where c is a constant, or returns nil. op is not NEQ.
func (d *describer) against(x *term, op token.Token, c *term) *allowed {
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

// rankTexts gives each Text fact its bounds, and each test on one its set.
func (d *describer) rankTexts() {
	spans := map[*Fact][]valueset.TextSpan{}
	for _, v := range d.texts {
		spans[v.fact] = append(spans[v.fact], v.texts...)
	}
	for fact, all := range spans {
		var closed []valueset.TextSpan
		if d.callStep > 0 { // the index must also be right for text that Go code has made up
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
