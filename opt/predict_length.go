package opt

import (
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
)

// predictLength records the least and the greatest length of a match, in bytes. A search can then
// stop where too little text remains, reject a text that is too long for an anchored pattern, and
// read the first bytes of a match without checking for the end of the text.
func predictLength(r *match.Routine) {
	least, most := r.Tree.Length()
	r.MinLength = least
	if r.Anchored && r.Tree.EndsWith(pattern.EndText) && most != pattern.Unbounded {
		r.MaxLength = most
	}
	for _, op := range r.Body {
		switch op := op.(type) {
		case *match.Search:
			op.Present = true
		case *match.SearchOneOf, *match.Define, *match.Pack, *match.Assert, *match.AssertByte:
		default:
			return
		}
	}
}
