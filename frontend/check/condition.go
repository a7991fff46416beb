package check

import (
	"go/constant"
	"go/token"
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// condition checks that e is true or false. user names the construct that needs a condition, for
// messages.
//
// The groups that e names with `matches … as` stay in scope until the caller restores the scope.
// under is the enclosing "or" or "not" that forbids naming groups, or "".
func (c *checker) condition(e syntax.Expr, user, under string) operand {
	switch e := syntax.Unparen(e).(type) {
	case *syntax.Unary:
		if e.Op == syntax.OpNot {
			return c.not(e.Range, c.condition(e.X, "`not`", "not"))
		}
	case *syntax.Binary:
		switch {
		case e.Op == syntax.OpAnd:
			return c.chain(e, under)
		case e.Op == syntax.OpOr:
			return c.chain(e, "or")
		case e.Op.IsComparison():
			return c.comparison(c.expr(e.X), test{e.Range, e.Op, e.Negated, e.Y, e.As}, under)
		}
	}
	x := c.coerce(c.value(e), ir.KindBool)
	if x.ok() && x.kind() != ir.KindBool {
		d := c.wrongKind(x, user, "true or false")
		hintAtCondition(d, x)
		if x.constant() != nil && user == "`or`" {
			d.Hintf("each side needs its own comparison; to test for several values, write x in [a, %s]", x)
		}
		return invalid
	}
	return c.to(x, ir.Bool)
}

// hintAtCondition adds a hint on how to turn x into a condition, such as by comparing it.
func hintAtCondition(d *diag.Diagnostic, x operand) {
	switch kind := x.kind(); {
	case kind.IsNumber():
		d.Hintf("compare it with something, such as %s > 0", x)
	case kind == ir.KindString:
		d.Hintf(`compare it with something, such as %s != ""`, x)
	case isList(kind) || kind == ir.KindMap:
		d.Hintf("to test that it is not empty, write len(%s) > 0", x)
	case kind == ir.KindStruct && isFollowed(x):
		d.Hintf("to test that it is there, write %s != nil", x)
	}
}

// enclosedCondition checks the condition e, and then takes the groups that it named with `as` out
// of scope.
func (c *checker) enclosedCondition(e syntax.Expr) operand {
	defer c.restoreScope(c.scope)
	return c.condition(e, "", "")
}

// chain checks `a and b and …` or `a or b or …`. It loops over the terms, so a long chain needs no
// deep recursion.
func (c *checker) chain(e *syntax.Binary, under string) operand {
	var written []syntax.Expr
	var rest syntax.Expr = e
	for {
		link, ok := rest.(*syntax.Binary)
		if !ok || link.Op != e.Op {
			break
		}
		written, rest = append(written, link.Y), link.X
	}
	written = append(written, rest)
	slices.Reverse(written)

	user := "`" + e.Op.String() + "`"
	terms := make([]operand, len(written))
	for i, term := range written {
		terms[i] = c.condition(term, user, under)
	}
	return c.join(e.Range, e.Op, terms...)
}

// join combines bool terms with op, which is `and` or `or`. It computes the result if all terms are
// constants.
func (c *checker) join(at diag.Range, op syntax.Op, terms ...operand) operand {
	isOr, joint := op == syntax.OpOr, token.LAND
	if isOr {
		joint = token.LOR
	}
	var exprs []ir.Expr
	known, decided := true, false
	for _, term := range terms {
		if !term.ok() {
			return invalid
		}
		known = known && term.constant() != nil
		decided = decided || known && constant.BoolVal(term.constant()) == isOr
		exprs = append(exprs, ir.Terms(term.Expr, joint)...)
	}
	switch {
	case known:
		return c.boolConstant(at, decided == isOr)
	case len(terms) == 1:
		return terms[0]
	}
	return value(at, &ir.Logical{Node: c.node(at, ir.Bool), Op: joint, Terms: exprs})
}

func (c *checker) not(at diag.Range, x operand) operand {
	if !x.ok() {
		return invalid
	}
	return c.fold(at, &ir.Not{Node: c.node(at, ir.Bool), X: x.Expr})
}

// conditional checks `c ? a : b`. If p is not nil, each branch is converted for that place.
// Otherwise the branches are converted to a common type.
func (c *checker) conditional(e *syntax.Conditional, p *place) operand {
	branch := c.expr
	if p != nil {
		branch = func(e syntax.Expr) operand { return c.exprFor(e, *p) }
	}
	outer := c.scope
	cond := c.condition(e.Cond, "`?`", "")
	yes := branch(e.Then)
	c.restoreScope(outer)
	branches, ok := []operand{yes, branch(e.Else)}, true
	if p == nil {
		branches, ok = c.unify(branches, "the two choices of `?`")
	}
	if !ok || !cond.ok() || !branches[0].ok() || !branches[1].ok() {
		return invalid
	}
	yes, no := branches[0], branches[1]
	if cond.constant() != nil && isConstant(yes) && isConstant(no) {
		if constant.BoolVal(cond.constant()) {
			return c.reuse(e.Range, yes)
		}
		return c.reuse(e.Range, no)
	}
	return value(e.Range, &ir.Cond{Node: c.node(e.Range, yes.Type()), If: cond.Expr, Then: yes.Expr, Else: no.Expr}).in(yes.unit)
}
