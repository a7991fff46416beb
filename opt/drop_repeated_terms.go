package opt

import (
	"slices"

	"github.com/rulegen/rulegen/hir"
)

// dropRepeatedTerms turns `a || b || a` into `a || b`, and likewise for &&. go vet reports such a
// repeat, which would fail the user's `go test`.
func dropRepeatedTerms(program *hir.Program) {
	for code := range hir.EachCode(program.Code()) {
		replaceExprs(code, withoutRepeats)
	}
}

func withoutRepeats(x hir.Expr) hir.Expr {
	chain, ok := x.(*hir.Logical)
	if !ok {
		return x
	}
	// Flatten first: in `a || (b && b)`, the inner chain has just been replaced by its one term,
	// which may itself be a chain of ||.
	flat, ok := hir.Join(chain.Op, chain.Terms...).(*hir.Logical)
	if !ok {
		return x
	}
	var keys hir.Keys
	seen := map[string]bool{}
	terms := slices.DeleteFunc(flat.Terms, func(term hir.Expr) bool {
		key := keys.Of(term)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
	if slices.Equal(terms, chain.Terms) {
		return x
	}
	return hir.Join(chain.Op, terms...)
}
