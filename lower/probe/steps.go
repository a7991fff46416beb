package probe

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// reportSteps makes v report its conditions, lets and calls to the runtime's package trace.
func (v *Variant) reportSteps() {
	switch decl := v.Decl.(type) {
	case *ir.Rule:
		v.reportBody(&decl.Body)
	case *ir.RuleSet:
		for _, let := range decl.Lets {
			let.Value = after(v.begin("Let", let.Name, let.Pos), v.reportResult(let.Value))
		}
		if decl.IsRule() {
			v.reportBody(&decl.Otherwise)
			break
		}
		for _, clause := range decl.Clauses {
			clause.When = v.reportCondition(clause.Label, v.Sheets[clause.Row], clause.Pos, clause.When)
		}
		for _, result := range []*ir.Expr{&decl.Otherwise, &decl.Finish} {
			if *result != nil {
				*result = after(v.report(decl.Pos, "EndRule"), *result)
			}
		}
	}
	ir.Roots(v.Decl, func(root *ir.Expr) { *root = ir.Rewrite(*root, v.reportCall) })
}

// reportBody rewrites *body, the body of a `rule`, so that it reports its terms to the trace as a
// condition in a rule set does. It does nothing unless the body is a bool.
func (v *Variant) reportBody(body *ir.Expr) {
	if convert, ok := (*body).(*ir.Convert); ok {
		body = &convert.X
	}
	if head := v.Source.Head(); types.Identical((*body).Type(), ir.Bool) {
		*body = v.reportCondition(head.Name, "", head.Pos, *body)
	}
}

// reportCondition turns `a and b` into `Try() and Clause() and a and Clause() and b and Hold()`.
// a and b stay operands of one `and`, so b can still read the groups that a regex captured in a.
func (v *Variant) reportCondition(label, sheet string, pos ir.Pos, cond ir.Expr) ir.Expr {
	see := func(value ir.Expr) ir.Expr {
		if isLiteral(value) {
			return value
		}
		return v.reportValue(value, "See", Text(pos, value.Base().Quote()))
	}
	terms := []ir.Expr{v.begin("Try", label, pos)}
	if sheet != "" {
		terms = append(terms, v.report(pos, "InSheet", Text(pos, sheet)))
	}
	for _, clause := range ir.Terms(cond, token.LAND) {
		terms = append(terms, v.report(pos, "Clause", Text(pos, clause.Base().Quote())), Condition(clause, see))
	}
	return &ir.Logical{Node: nodeOf(cond, ir.Bool), Op: token.LAND, Terms: append(terms, v.report(pos, "Hold"))}
}

// isLiteral reports whether the source of e already shows its value, as that of `[1, 2]` does.
func isLiteral(e ir.Expr) bool {
	if list, ok := e.(*ir.List); ok && list.Name == "" {
		return !slices.ContainsFunc(list.Elems, func(element ir.Expr) bool { return !isLiteral(element) })
	}
	return ir.IsConstant(e)
}

// reportCall makes e report its scalar arguments and its result, if e is the call of a rule.
// The arguments are computed first, so that the steps inside them do not appear under the call.
func (v *Variant) reportCall(e ir.Expr) ir.Expr {
	call, ok := e.(*ir.CallRule)
	if !ok {
		return e
	}
	return bindEach(operandsOf(call), func() ir.Expr {
		reported := v.reportResult(call)
		for i := len(call.Args) - 1; i >= 0; i-- {
			if param := call.Callee.Sig().Params[i]; isScalar(param.Type) {
				reported = after(v.reportValue(ir.ShallowCopy(call.Args[i]), "See", Text(call.Pos, param.Name)), reported)
			}
		}
		return after(v.begin("Call", call.Callee.Head().Name, call.Callee.Head().Pos), reported)
	})
}

// reportResult reports value as the result of the innermost let or call.
func (v *Variant) reportResult(value ir.Expr) ir.Expr { return v.reportValue(value, "Result") }

// reportValue passes value through a generic function of package trace, as the last argument after args.
func (v *Variant) reportValue(value ir.Expr, function string, args ...ir.Expr) ir.Expr {
	call := v.report(value.Base().Pos, function, append(args, value)...)
	call.Node, call.Report = *value.Base(), ir.ReportsValue
	return call
}

// begin returns a call of the given function of package trace, which records that the rule, let or
// call with the given name starts at pos. It adds the constant for the line number to v.Lines.
func (v *Variant) begin(function, name string, pos ir.Pos) ir.Expr {
	line := integer(pos, pos.Line)
	v.Lines = append(v.Lines, line)
	return v.report(pos, function, Text(pos, name), Text(pos, pos.File), line)
}

// report calls a function of package trace that takes the recorder and then args. The call counts as true.
func (v *Variant) report(pos ir.Pos, function string, args ...ir.Expr) *ir.Call {
	args = append([]ir.Expr{ref(pos, v.recorder)}, args...)
	call := Call(ir.Node{Pos: pos, Text: function, Typ: ir.Bool}, v.options.Runtime+"/trace", function, args...)
	call.Report = ir.ReportsEvent
	return call
}
