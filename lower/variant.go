package lower

import (
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/probe"
)

// instrumented lowers the instrumented copy of a rule or rule set. The copy is lowered like any other,
// except that a rule set has no Explain function, and reports the rules that fire.
func (l *lowerer) instrumented(v *probe.Variant) *hir.Code {
	l.variant = v
	defer func() { l.variant = nil }()
	l.noteAddressed(v.Decl)
	for _, line := range v.Lines {
		l.substitutes[line] = hir.Line(line.Base().Pos)
	}
	if set, ok := v.Decl.(*ir.RuleSet); ok {
		return l.ruleSet(set)
	}
	return l.rule(v.Decl.(*ir.Rule))
}

// reportFiring emits, in an instrumented rule set, the report that the rule of the given number fired.
// The report is not part of the ir, because a call there would keep the set from having an index.
func (f *function) reportFiring(number hir.Expr) {
	if report := f.variant.Fire(f.place, number); report != nil {
		f.emit(report)
	}
}
