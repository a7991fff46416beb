package check

import (
	"fmt"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// block checks statements in a scope of their own, and drops those after a goto or end.
func (f *flowChecker) block(stmts []syntax.Stmt) (body []ir.Stmt) {
	defer f.restoreScope(f.scope)
	f.openScope()
	if len(stmts) > 0 {
		f.noteScope(stmts[0].Span().To(stmts[len(stmts)-1].Span()), true)
	}
	warned := false
	for _, stmt := range stmts {
		switch checked := f.statement(stmt); {
		case !leaves(body):
			if checked != nil {
				body = append(body, checked)
			}
		case !warned:
			f.warnUnreachable(stmt.Span())
			warned = true
		}
	}
	return body
}

// leaves reports whether the last statement of body is a goto or end.
func leaves(body []ir.Stmt) bool {
	if len(body) == 0 {
		return false
	}
	switch body[len(body)-1].(type) {
	case *ir.Goto, *ir.End:
		return true
	}
	return false
}

func (f *flowChecker) warnUnreachable(at diag.Range) {
	f.diagnostics.Warnf(at, "this never runs, because the `goto` or `end` before it leaves the state")
}

// statement returns nil if there is nothing to run.
func (f *flowChecker) statement(stmt syntax.Stmt) ir.Stmt {
	at := f.at(stmt.Span())
	switch stmt := stmt.(type) {
	case *syntax.Let:
		return f.let(stmt)
	case *syntax.Say:
		return &ir.Say{At: at, Value: f.text(f.expr(stmt.Value), "`say`").Expr}
	case *syntax.Assign:
		return f.assignment(stmt)
	case *syntax.CallStmt:
		return f.callStatement(stmt)
	case *syntax.If:
		return f.ifStatement(stmt)
	case *syntax.Match:
		return f.match(stmt)
	case *syntax.Goto:
		target := f.states[stmt.State.Value]
		if target != nil {
			f.noteName(stmt.State.Range, f.stateName[target])
		} else {
			d := f.errorf(stmt.State.Range, "unknown state %s", stmt.State.Value)
			if f.suggest(d, stmt.State.Value, f.stateNames); stmt.State.Value == "end" {
				d.Hintf("to end the flow, write `end` alone")
			}
		}
		return &ir.Goto{At: at, Target: target}
	case *syntax.End:
		return &ir.End{At: at}
	case *syntax.Listen:
		f.errorf(stmt.Keyword, "a listen must be the last statement of its state, and in no other block").
			Hintf("move it, or what follows it, to a state of its own, and `goto` there")
		f.listen(stmt)
		return nil
	}
	panic(fmt.Sprintf("check: %T in a flow", stmt))
}

func (f *flowChecker) assignment(stmt *syntax.Assign) ir.Stmt {
	name := stmt.Name
	target, _ := f.resolve(name).(*local)
	switch {
	case target != nil && target.flowVar != nil:
		p := place{typ: target.flowVar.Type, name: name.Value}
		var x operand
		if p.typ != ir.Fraction {
			x = f.exprFor(stmt.Value, p)
		} else if x = f.value(stmt.Value); x.kind().IsFloating() {
			f.floats[name.Value] = true
		} else {
			x = f.assign(x, p)
		}
		return &ir.Assign{At: f.at(stmt.Range), Var: target.flowVar, Value: x.Expr}
	case target != nil:
		f.errorf(name.Range, "%s is %s, and only a var can be assigned", name.Value, target.kind)
	case f.isDefined(name.Value):
		f.errorf(name.Range, "%s is not a var of this flow, so it cannot be assigned", name.Value)
	default:
		d := f.errorf(name.Range, "unknown var %s", name.Value).Hintf("declare it above the states: var %s = …", name.Value)
		f.suggest(d, name.Value, f.namesInScope)
	}
	return nil
}

func (f *flowChecker) callStatement(stmt *syntax.CallStmt) ir.Stmt {
	switch x := f.call(stmt.Call); x.Expr.(type) {
	case nil:
	case *ir.Call, *ir.CallRule:
		return &ir.Do{At: f.at(stmt.Range), Call: x.Expr}
	default:
		f.errorf(stmt.Range, "%s changes nothing, and its value is not used", quote(stmt.Range)).Hintf("say it, or assign it to a var")
	}
	return nil
}

func (f *flowChecker) ifStatement(stmt *syntax.If) ir.Stmt {
	chain := &ir.If{At: f.at(stmt.Range)}
	for {
		outer := f.scope
		cond := f.condition(stmt.Cond, "`if`", "")
		chain.Cases = append(chain.Cases, &ir.Case{Pos: f.pos(stmt.Range), Text: stmt.Cond.Span().Text(), Cond: cond.Expr, Body: f.block(stmt.Then.Stmts)})
		f.restoreScope(outer)
		if stmt.Else == nil {
			return chain
		}
		var next *syntax.If
		if len(stmt.Else.Stmts) == 1 {
			next, _ = stmt.Else.Stmts[0].(*syntax.If)
		}
		if next == nil {
			chain.Else = f.block(stmt.Else.Stmts)
			return chain
		}
		stmt = next
	}
}

func (f *flowChecker) match(stmt *syntax.Match) ir.Stmt {
	x := f.settle(f.expr(stmt.Value))
	match := &ir.Match{At: f.at(stmt.Range), Subject: &ir.Var{Pos: f.pos(stmt.Value.Span()), Name: "subject"}, Value: x.Expr}
	subject := func(diag.Range) operand { return invalid }
	if x.ok() {
		match.Subject.Type = x.Type()
		subject = func(diag.Range) operand { return f.ref(x.at, match.Subject).in(x.unit) }
	}
	for _, written := range stmt.Cases {
		match.Cases = append(match.Cases, f.matchCase(written, subject))
	}
	if stmt.Otherwise != nil {
		match.Otherwise = f.block(stmt.Otherwise.Stmts)
	}
	return match
}

// matchCase checks a case of a match or listen. subject gives the left side for the test at a place.
func (f *flowChecker) matchCase(written *syntax.Case, subject reader) *ir.Case {
	defer f.restoreScope(f.scope)
	terms := make([]operand, len(written.Tests))
	for i, t := range written.Tests {
		switch {
		case len(terms) > 1 && t.Op.IsOrdering():
			f.errorf(t.Range, "`%s` must stand alone in its case, because a comma could be read as `and` or as `or`", t.Op).
				Hintf("for a range of whole numbers, write: case in 1..5; otherwise give it a case of its own")
		case len(terms) > 1 && t.As != nil:
			f.errorf(t.Range, "a test with `as` must stand alone in its case: if another one held, %s would have no groups", t.As.Value)
		}
		op := t.Op
		if op == syntax.NoOp {
			op = syntax.OpEqual
		}
		terms[i] = f.comparison(subject(t.Range), test{t.Range, op, t.Negated, t.Value, t.As}, "")
	}
	all := written.Tests[0].To(written.Tests[len(terms)-1].Range)
	return &ir.Case{Pos: f.pos(written.Range), Text: all.Text(), Cond: f.join(all, syntax.OpOr, terms...).Expr, Body: f.block(written.Body.Stmts)}
}
