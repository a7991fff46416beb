package opt

import (
	"slices"

	"github.com/rulegen/rulegen/hir"
)

// dropRepeatedTerms drops the terms of a chain that repeat an earlier one, which go vet would report.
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
	// A term that lost its own repeats may now be part of this chain.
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
