package check

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

func resultOf(d ir.Callable) place {
	return place{typ: d.Sig().Result, name: "the result of " + d.Head().Name, declared: true}
}

func (c *checker) rule(decl *syntax.Rule, rule ir.Callable) ir.Callable {
	c.defineParameters(decl.Params, rule.Sig().Params)
	c.openScope()
	c.noteScope(decl.Range, true)
	switch rule := rule.(type) {
	case *ir.Rule:
		rule.Body = c.exprFor(decl.Value, resultOf(rule)).Expr
	case *ir.RuleSet:
		for _, let := range decl.Lets {
			c.explainUnknown(let.Name.Value, "a let is known only below the line that defines it")
		}
		for _, let := range decl.Lets {
			c.lazyLet(rule, let)
		}
		rule.Otherwise = c.exprFor(decl.Value, resultOf(rule)).Expr
	}
	return rule
}

func (c *checker) ruleSet(decl *syntax.RuleSet, set *ir.RuleSet) *ir.RuleSet {
	c.defineParameters(decl.Params, set.Params)
	c.openScope()
	c.noteScope(decl.Range, true)
	for _, stmt := range decl.Body {
		if let, ok := stmt.(*syntax.Let); ok {
			c.explainUnknown(let.Name.Value, "a let is known only below the line that defines it")
		}
	}
	result := resultOf(set)
	if kind := ir.KindOf(set.Result); set.Mode == ir.ModeSum && set.Result != nil && !isNumeric(set.Result) && kind != ir.KindDuration {
		c.errorf(decl.Result.Span(), "`sum` adds up numbers or durations, and %s is neither", c.typeName(set.Result)).
			Hintf("to list the results of all the rules that hold, write `all`")
		result.typ = nil
	}

	var terms []operand
	add := func(clause *ir.Clause, then syntax.Expr) {
		if set.Mode == ir.ModeSum {
			terms = append(terms, c.term(then, result))
		} else {
			clause.Then = c.exprFor(then, result).Expr
		}
		set.Clauses = append(set.Clauses, clause)
	}
	body := c.scope
	for _, stmt := range decl.Body {
		switch stmt := stmt.(type) {
		case *syntax.Let:
			c.lazyLet(set, stmt)
		case *syntax.When:
			clause := &ir.Clause{Pos: c.pos(stmt.Range), When: c.condition(stmt.Cond, "`when`", "").Expr}
			if stmt.Label != nil {
				clause.Label = stmt.Label.Value
			}
			add(clause, stmt.Value)
			c.restoreScope(body)
		case *syntax.Table:
			c.decisionTable(stmt, result.typ, add)
		}
	}

	switch {
	case set.Mode.PicksOne() && decl.Otherwise == nil:
		at := decl.Name.Range
		failure := c.builtin(at, ir.FuncFail, c.stringConstant(at, "no rule holds, since a value is none of those that its type lists"))
		failure.Base().Pos = set.Pos
		set.Otherwise, set.Exhaustive = c.assign(failure, result).Expr, true
	case set.Mode.PicksOne():
		set.Otherwise = c.exprFor(decl.Otherwise.Value, result).Expr
	case decl.Otherwise != nil:
		c.errorf(decl.Otherwise.Range, "only a `first`, `unique` or `any` rule set has `otherwise`").
			Hintf("when no rule holds, `all` gives an empty list and `sum` gives 0; for a value that always counts, write: when true then …")
	}
	if set.Mode == ir.ModeSum && result.typ != nil {
		c.total(set, terms, decl.Result.Span())
	}
	if set.Mode == ir.ModeAny && result.typ != nil {
		set.Agreement = c.agreement(set.Result, decl.Result.Span())
	}
	return set
}

// agreement returns the test by which an `any` rule set compares two of its results, which have the
// type t. at is where that type is written.
func (c *checker) agreement(t types.Type, at diag.Range) *ir.Agreement {
	a := &ir.Agreement{Earlier: &ir.Var{Pos: c.pos(at), Name: "chosen", Type: t}, Later: &ir.Var{Pos: c.pos(at), Name: "result", Type: t}}
	x, y := c.ref(at, a.Earlier), c.ref(at, a.Later)
	x.Base().Text, y.Base().Text = "an earlier result", "the result"
	switch part := c.scanForEquality(t).incomparable; {
	case part != nil:
		c.errorf(at, "`any` compares the results of rules, but %s cannot be compared", c.describeType(part)).Hintf("write `unique` or `first`")
	case ir.IsPlain(t):
		a.Equal = c.compare(at, token.EQL, x, y).Expr
	case isLoose(x): // compared as elements, so that nil, or values of different kinds, are no error
		inList := func(x operand) operand {
			list := &ir.List{Node: *x.Base(), Elems: []ir.Expr{x.Expr}}
			list.Typ = types.NewSlice(t)
			return value(at, list)
		}
		a.Equal = c.compareWhole(at, inList(x), inList(y)).Expr
	default:
		a.Equal = c.compareWhole(at, x, y).Expr
	}
	return a
}

// term checks the value that one rule adds to a `sum` rule set. The value is not converted to the
// result's type, because only the total has to fit.
func (c *checker) term(e syntax.Expr, result place) operand {
	x := c.numeric(c.value(e))
	if !x.ok() || result.typ == nil {
		return invalid
	}
	want := ir.KindOf(result.typ)
	x = c.coerce(x, want)
	if want == ir.KindDuration || !x.kind().IsNumber() || want.IsInteger() && !x.kind().IsInteger() {
		return c.nanoseconds(c.assign(x, result))
	}
	if !c.mixes(x, result) {
		return invalid
	}
	return x
}

// total finishes the `sum` rule set set. It converts terms, the values that its rules add, to a
// common type. It then sets set.Total to the variable that holds the sum, and set.Finish to the
// conversion of that variable to the result type.
func (c *checker) total(set *ir.RuleSet, terms []operand, at diag.Range) {
	if slices.ContainsFunc(terms, func(x operand) bool { return !x.ok() }) {
		return
	}
	t := workingType(terms...)
	for i, x := range terms {
		set.Clauses[i].Then = c.to(x, t).Expr
	}
	set.Total = &ir.Var{Pos: c.pos(at), Name: "total", Type: t}
	total := c.ref(at, set.Total)
	total.Base().Text = "the total"
	if isNumeric(set.Result) && !ir.KindOf(set.Result).IsNumber() {
		total = c.assign(total, resultOf(set))
	}
	set.Finish = c.to(total, set.Result).Expr
	set.Finish.Base().Text = "the total"
}

// A ruleCall is where a declaration calls a rule or rule set.
type ruleCall struct {
	callee *declaration
	at     diag.Range
}

// refuseRecursion reports an error for each cycle of rules and rule sets that call each other, at
// the call that closes the cycle.
func (c *checker) refuseRecursion() {
	var path []string
	depth := map[*declaration]int{}
	var visit func(d *declaration)
	visit = func(d *declaration) {
		d.progress, depth[d] = underway, len(path)
		path = append(path, d.name())
		for _, call := range d.calls {
			switch call.callee.progress {
			case untouched:
				visit(call.callee)
			case underway:
				c.errorf(call.at, "recursion is not allowed, so that every rule ends: %s", describeCycle(path[depth[call.callee]:])).
					Hintf("to repeat something, go through a list with `for`, or call a Go function")
			}
		}
		d.progress, path = finished, path[:len(path)-1]
	}
	for _, d := range c.declarations {
		if d.callable != nil && d.progress == untouched {
			visit(d)
		}
	}
}

func describeCycle(names []string) string {
	const shown = 8
	switch {
	case len(names) == 1:
		return names[0] + " calls itself"
	case len(names) > shown:
		return strings.Join(names[:shown], " calls ") + ", and so on back to " + names[0]
	}
	return strings.Join(names, " calls ") + " calls " + names[0]
}
