package coverage

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/cond"
)

// results compares the results of the rules of an `any` set. A nil *results stands for a `unique`
// set, in which any two rules count as having different results.
type results struct {
	clauses []*ir.Clause
	texts   []string // each rule's result, as [ir.Format] prints it
}

func resultsOf(set *ir.RuleSet) *results {
	if set.Mode != ir.ModeAny {
		return nil
	}
	r := &results{clauses: set.Clauses}
	for _, clause := range set.Clauses {
		r.texts = append(r.texts, ir.Format(clause.Then))
	}
	return r
}

// same reports whether the rules of the pieces a and b compute their results in the same way.
func (r *results) same(a, b *piece) bool { return r != nil && r.texts[a.rule] == r.texts[b.rule] }

// differ reports whether the rules of a and b are sure to give different results for the inputs that
// search has just found. Results that cannot be computed here are left to the check at run time.
func (r *results) differ(search *cond.Search, a, b *piece) bool {
	return r == nil || differ(search, r.clauses[a.rule].Then, r.clauses[b.rule].Then)
}

func differ(search *cond.Search, x, y ir.Expr) bool {
	if ir.HasEqualMethod(x.Type()) && !ir.IsPlain(x.Type()) || ir.ForeignOf(x.Type()) != nil || !types.Identical(x.Type(), y.Type()) {
		return false
	}
	switch x := x.(type) {
	case *ir.Nil:
		_, isPointer := y.(*ir.Address)
		return isPointer
	case *ir.Address:
		_, isNil := y.(*ir.Nil)
		other, isPointer := y.(*ir.Address)
		return isNil || isPointer && differ(search, x.X, other.X)
	case *ir.Record:
		other, ok := y.(*ir.Record)
		return ok && !ir.HasOrderMethod(x.Typ) && slices.ContainsFunc(x.Fields, func(mine ir.FieldValue) bool {
			return slices.ContainsFunc(other.Fields, func(theirs ir.FieldValue) bool {
				return mine.Field == theirs.Field && differ(search, mine.Value, theirs.Value)
			})
		})
	case *ir.List:
		other, ok := y.(*ir.List)
		return ok && ir.KindOf(x.Typ) == ir.KindSlice && !slices.EqualFunc(x.Elems, other.Elems, func(a, b ir.Expr) bool { return !differ(search, a, b) })
	}
	if !ir.IsPlain(x.Type()) {
		return false
	}
	x, y = search.ValueOf(x), search.ValueOf(y)
	return x != nil && y != nil && ir.CompareConstants(x, token.NEQ, y)
}
