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
	var code *hir.Code
	if set, ok := v.Decl.(*ir.RuleSet); ok {
		code = l.ruleSet(set)
	} else {
		code = l.rule(v.Decl.(*ir.Rule))
	}
	doc := "$name is " + v.Source.Head().Name + ", and also reports to recorder."
	if v.Options().Missing {
		doc += " It fails where it reads a fact that the input left out."
	}
	code.Funcs[0].Doc = []string{doc}
	return code
}

// functionOf returns the name of the function that is generated for rule, which may be an instrumented copy.
func (l *lowerer) functionOf(rule ir.Callable) *hir.Symbol {
	if name := l.privateNames[rule]; name != nil {
		return name
	}
	return hir.Declared(rule.Head().Name)
}

// reportSelected emits, in an instrumented rule set, the report of a rule whose condition is not
// evaluated, because the index has established that it holds.
func (s *ruleSet) reportSelected(f *function, number hir.Expr) {
	if report := s.variant.Select(f.place, hir.CallMethod(s.labels, "Describe", number)); report != nil {
		f.emit(report)
	}
}

// reportedSheets returns the entries of Labels.Sheets, from which reportSelected takes the sheet of a rule.
func (s *ruleSet) reportedSheets() (sheets []*hir.Composite) {
	if s.variant == nil {
		return nil
	}
	last := ""
	for i, clause := range s.source.Clauses {
		if name := s.variant.Sheets[clause.Row]; name != last {
			last = name
			sheets = append(sheets, &hir.Composite{Type: supportName("Sheet"), Elems: []hir.Elem{
				{Field: "From", Value: hir.Int(i)},
				{Field: "Name", Value: hir.String(name)},
			}})
		}
	}
	return sheets
}

// reportFiring emits, in an instrumented rule set, the report that the rule of the given number fired.
// The report is not part of the ir, because a call there would keep the set from having an index.
func (f *function) reportFiring(number hir.Expr) {
	if report := f.variant.Fire(f.place, number); report != nil {
		f.emit(report)
	}
}
