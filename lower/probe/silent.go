package probe

import "github.com/rulegen/rulegen/ir"

// A SilentCopy is a rule set as it was before its variant got the reporting calls. The index of the
// variant is planned from the copy, because to the planner each report is a call of Go, which no
// index may skip.
type SilentCopy struct {
	Set *ir.RuleSet
	// Exprs gives, for each expression of the variant but the reports, the same expression in Set.
	Exprs map[ir.Expr]ir.Expr
	// Lets gives, for each let of Set, the variant's let.
	Lets map[*ir.Let]*ir.Let
}

// newSilentCopy copies variant, which must not be instrumented yet.
func newSilentCopy(variant *ir.RuleSet) *SilentCopy {
	silent := &SilentCopy{Set: clone(variant).(*ir.RuleSet), Exprs: map[ir.Expr]ir.Expr{}, Lets: map[*ir.Let]*ir.Let{}}
	for i, let := range silent.Set.Lets {
		silent.Lets[let] = variant.Lets[i]
	}
	var copies []ir.Expr
	ir.WalkDecl(silent.Set, func(e ir.Expr) { copies = append(copies, e) })
	ir.WalkDecl(variant, func(e ir.Expr) { silent.Exprs[e], copies = copies[0], copies[1:] })
	return silent
}
