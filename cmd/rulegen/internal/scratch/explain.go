package scratch

import (
	"go/constant"
	"go/types"

	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/probe"
)

// Explain rewrites the conditions of a rule set, or of a rule that gives a bool, to tell the
// driver what they try and see. It reports whether decl is one of those.
func (m *Main) Explain(pkg *load.Package, decl ir.Decl) bool {
	e := explainer{main: m, driver: DriverPath(pkg)}
	switch decl := decl.(type) {
	case *ir.RuleSet:
		if decl.IsRule() {
			return e.rule(decl.Head(), &decl.Otherwise)
		}
		for _, clause := range decl.Clauses {
			clause.When = e.condition(clause.Label, clause.Pos, clause.When)
		}
		for _, result := range []*ir.Expr{&decl.Otherwise, &decl.Finish} {
			if *result != nil {
				finish := probe.Call(ir.Node{Pos: decl.Pos, Typ: ir.Bool}, e.driver, "Finish")
				*result = probe.Value(m.Scope, *result, e.driver, "After", finish)
			}
		}
		return true
	case *ir.Rule:
		return e.rule(decl.Head(), &decl.Body)
	}
	return false
}

type explainer struct {
	main   *Main
	driver string
}

// rule explains the body of a rule, and reports whether that is a condition.
func (e explainer) rule(head *ir.Header, body *ir.Expr) bool {
	if convert, ok := (*body).(*ir.Convert); ok {
		body = &convert.X
	}
	if !types.Identical((*body).Type(), ir.Bool) {
		return false
	}
	*body = e.condition(head.Name, head.Pos, *body)
	return true
}

// condition turns `a and b` into `Try() and Clause() and a and Clause() and b and Fire()`.
// The clauses stay terms of one chain, where later ones can read the groups of earlier ones.
func (e explainer) condition(label string, pos ir.Pos, cond ir.Expr) ir.Expr {
	at := ir.Node{Pos: pos, Text: cond.Base().Text, Typ: ir.Bool}
	note := func(function string, args ...ir.Expr) ir.Expr {
		return probe.Call(at, e.driver, function, args...)
	}
	clauses := []ir.Expr{cond}
	if and, ok := cond.(*ir.And); ok {
		clauses = and.Terms
	}
	line := &ir.Const{Node: ir.Node{Pos: pos, Typ: ir.Int}, Value: constant.MakeInt64(int64(pos.Line))}
	terms := []ir.Expr{note("Try", probe.Text(pos, label), probe.Text(pos, pos.File), line)}
	for _, clause := range clauses {
		terms = append(terms, note("Clause", probe.Text(pos, clause.Base().Quote())), probe.Condition(clause, e.see))
	}
	return &ir.And{Node: at, Terms: append(terms, note("Fire"))}
}

func (e explainer) see(value ir.Expr) ir.Expr {
	if _, written := value.(*ir.Const); written {
		return value
	}
	at := *value.Base()
	e.main.shown = append(e.main.shown, at.Typ)
	return probe.Value(e.main.Scope, value, e.driver, "See", probe.Text(at.Pos, at.Quote()))
}
