package cond

import (
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/ir/pattern/required"
	"github.com/rulegen/rulegen/ir/valueset"
)

// findNeeds fills in the Subject and Needs of a new boolean fact, if the fact is a search in a
// text, list or map.
func (d *describer) findNeeds(fact *Fact) {
	t := fact.term
	need := func(subject *Fact, equivalent bool, anyOf []required.Literal) {
		if subject != nil && anyOf != nil {
			fact.Subject, fact.Needs, fact.Equivalent = subject, [][]required.Literal{anyOf}, equivalent
		}
	}
	switch e := t.node.(type) {
	case *ir.Matches:
		subject := d.fact(t.operands[0].unconverted(), Value)
		if subject != nil && e.Set == nil {
			fact.Subject = subject
			fact.Needs, fact.Equivalent = required.Literals(e.Regex.Pattern)
		}
	case *ir.Builtin:
		if e.Func == ir.FuncContains || e.Func == ir.FuncEndsWith {
			need(d.fact(t.operands[0].unconverted(), Value), e.Func == ir.FuncContains, t.operands[1].literal())
		}
	case *ir.InSlice, *ir.InMap:
		need(d.tags(t.operands[1], nil), true, t.operands[0].literal())
	case *ir.Fold:
		if e.Op != ir.FoldAny || !e.IsSimple() {
			return
		}
		tests := t.operands[1:]
		if last := tests[len(tests)-1]; isAnd(last) {
			tests = last.operands
		}
		for _, test := range tests {
			if tag, anyOf := test.equality(); anyOf != nil && fact.Needs == nil {
				need(d.elementTags(t.operands[0], tag), len(tests) == 1, anyOf)
			}
		}
	}
}

// Pattern returns a regex that matches the fact's Subject, a text, exactly when the fact is true.
// It returns nil for a literal that contains invalid UTF-8 or U+FFFD, which a regex cannot tell
// apart.
func (fact *Fact) Pattern() *pattern.Pattern {
	if matches, ok := fact.term.node.(*ir.Matches); ok {
		return matches.Regex.Pattern
	}
	text := fact.Needs[0][0].Text
	if strings.ContainsRune(text, utf8.RuneError) {
		return nil
	}
	source, tree := regexp.QuoteMeta(text), pattern.NewLiteral(text)
	if !fact.Equivalent {
		source, tree = source+"$", pattern.NewConcat(tree, &pattern.Node{Op: pattern.Assert, Assertion: pattern.EndText})
	}
	p := pattern.New(source, []string{""}, tree)
	p.Program = pattern.Compile(tree)
	return p
}

// IsRegexMatch reports whether the fact is a `matches` test of one regex.
func (fact *Fact) IsRegexMatch() bool {
	matches, ok := fact.term.node.(*ir.Matches)
	return ok && matches.Set == nil
}

// GroupsAreRead reports whether the fact is a regex match whose groups a rule of this set reads.
func (fact *Fact) GroupsAreRead() bool { return fact.term.groupsRead }

func isAnd(t *term) bool {
	chain, ok := t.node.(*ir.Logical)
	return ok && chain.Op == token.LAND
}

// literal returns the value of t as the only element of a list of texts to search for, if t is an
// integer constant or a non-empty string constant. Otherwise it returns nil.
func (t *term) literal() []required.Literal {
	if c, ok := t.unconverted().node.(*ir.Const); ok {
		return asLiterals(c)
	}
	return nil
}

func asLiterals(constants ...*ir.Const) (literals []required.Literal) {
	for _, c := range constants {
		switch kind := ir.KindOf(c.Typ); {
		case kind.IsInteger():
			literals = append(literals, required.Literal{Text: c.Value.ExactString()})
		case kind == ir.KindString && constant.StringVal(c.Value) != "":
			literals = append(literals, required.Literal{Text: constant.StringVal(c.Value)})
		default:
			return nil
		}
	}
	return literals
}

// equality returns x and the constants, as literals to search for, if t is `x == constant` or `x in
// [a few constants]`. For any other t, anyOf is nil.
func (t *term) equality() (x *term, anyOf []required.Literal) {
	switch e := t.node.(type) {
	case *ir.Compare:
		if e.Op == token.EQL {
			return t.operands[0].unconverted(), t.operands[1].literal()
		}
	case *ir.InSet:
		if len(e.Set.Values) < longList {
			return t.operands[0].unconverted(), asLiterals(e.Set.Values...)
		}
	}
	return nil, nil
}

// elementTags returns the fact that stands for all the values that the expression tag takes in a
// loop over list, such as every item.SKU in o.Items. It returns nil unless list is a slice, tag is
// the loop's element or a field of it, and [describer.tags] accepts them.
func (d *describer) elementTags(list, tag *term) *Fact {
	field, _ := tag.node.(*ir.Field)
	switch {
	case ir.KindOf(list.node.Type()) != ir.KindSlice:
		return nil
	case tag.isElement():
		return d.tags(list, nil)
	case field != nil && tag.operands[0].isElement():
		return d.tags(list, field.Field)
	}
	return nil
}

// tags returns the fact that stands for all the elements of the slice t, or all the keys of the map
// t, and makes it on first use. If field is not nil, the fact has that field of each element
// instead. The result is nil unless those values are strings or, for a slice, integers, and
// generated code can name the type of t.
func (d *describer) tags(t *term, field *types.Var) *Fact {
	var tag types.Type
	switch container := t.node.Type().Underlying().(type) {
	case *types.Slice:
		tag = container.Elem()
	case *types.Map:
		tag = container.Key()
		if ir.KindOf(tag) != ir.KindString {
			return nil
		}
	}
	if field != nil {
		tag = field.Type()
	}
	if kind := ir.KindOf(tag); kind != ir.KindString && !kind.IsInteger() || !d.canSpell(t.node.Type().Underlying()) {
		return nil
	}
	name := factName{term: t, field: field}
	if d.facts[name] == nil {
		d.facts[name] = &Fact{ID: len(d.Facts), Scale: valueset.Scale{Kind: valueset.Tags}, Field: field, term: t}
		d.Facts = append(d.Facts, d.facts[name])
	}
	return d.facts[name]
}

// canSpell reports whether t is a simple type that the generated code is sure to be able to name.
func (d *describer) canSpell(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return t.Kind() != types.UnsafePointer
	case *types.Named:
		return t.TypeArgs().Len() == 0 && ir.CanName(d.effects.Package, t.Obj())
	case *types.Map:
		return d.canSpell(t.Key()) && d.canSpell(t.Elem())
	case *types.Struct:
		return t.NumFields() == 0
	case *types.Interface:
		return t.Empty()
	case interface{ Elem() types.Type }:
		return d.canSpell(t.Elem())
	}
	return false
}
