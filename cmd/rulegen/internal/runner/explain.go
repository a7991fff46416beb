package runner

import (
	"go/constant"
	"go/token"
	"go/types"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/probe"
)

// explain rewrites the lets and conditions of a rule or rule set to tell the driver what they try and see.
func (r *Rules) explain(decl ir.Callable) {
	r.main.shown = append(r.main.shown, decl.Sig().Result)
	for _, param := range decl.Sig().Params {
		r.main.shown = append(r.main.shown, param.Type)
	}
	for let := range letsOf(decl) {
		r.main.shown = append(r.main.shown, let.Value.Type())
		let.Value = probe.Value(r.main.Scope, let.Value, r.driver, "LetIs", r.begin("Let", let.Name, let.Pos))
	}
	switch decl := decl.(type) {
	case *ir.Rule:
		r.body(decl.Head(), &decl.Body)
	case *ir.RuleSet:
		if AsSet(decl) == nil {
			r.body(decl.Head(), &decl.Otherwise)
			return
		}
		for _, clause := range decl.Clauses {
			clause.When = r.condition(clause.Label, clause.Pos, clause.When)
		}
		for _, result := range []*ir.Expr{&decl.Otherwise, &decl.Finish} {
			if *result != nil {
				*result = probe.Value(r.main.Scope, *result, r.driver, "After", r.note(decl.Pos, "Finish"))
			}
		}
	}
}

// body explains that of a rule, if it is a condition.
func (r *Rules) body(head *ir.Header, body *ir.Expr) {
	if convert, ok := (*body).(*ir.Convert); ok {
		body = &convert.X
	}
	if types.Identical((*body).Type(), ir.Bool) {
		*body = r.condition(head.Name, head.Pos, *body)
	}
}

// note calls a function of the driver that returns true.
func (r *Rules) note(pos ir.Pos, function string, args ...ir.Expr) ir.Expr {
	return probe.Call(ir.Node{Pos: pos, Text: function, Typ: ir.Bool}, r.driver, function, args...)
}

// begin is note for a function that starts a step.
func (r *Rules) begin(function, name string, pos ir.Pos) ir.Expr {
	line := &ir.Const{Node: ir.Node{Pos: pos, Typ: ir.Int}, Value: constant.MakeInt64(int64(pos.Line))}
	return r.note(pos, function, probe.Text(pos, name), probe.Text(pos, pos.File), line)
}

// condition turns `a and b` into `Try() and Clause() and a and Clause() and b and Fire()`.
// The clauses stay terms of one chain, where later ones can read the groups of earlier ones.
func (r *Rules) condition(label string, pos ir.Pos, cond ir.Expr) ir.Expr {
	terms := []ir.Expr{r.begin("Try", label, pos)}
	for _, clause := range ir.Terms(cond, token.LAND) {
		terms = append(terms, r.note(pos, "Clause", probe.Text(pos, clause.Base().Quote())), probe.Condition(clause, r.see))
	}
	return &ir.Logical{Node: ir.Node{Pos: pos, Text: cond.Base().Text, Typ: ir.Bool}, Op: token.LAND, Terms: append(terms, r.note(pos, "Fire"))}
}

func (r *Rules) see(value ir.Expr) ir.Expr {
	if ir.IsConstant(value) {
		return value
	}
	at := *value.Base()
	r.main.shown = append(r.main.shown, at.Typ)
	return probe.Value(r.main.Scope, value, r.driver, "See", probe.Text(at.Pos, at.Quote()))
}
