package check

import (
	"slices"

	"fmt"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// block checks statements in a scope of their own. It warns of, and drops, any that follow a
// statement that leaves the state, such as `goto`.
func (f *flowChecker) block(stmts []syntax.Stmt) (body []ir.Stmt) {
	defer f.restoreScope(f.scope)
	f.openScope()
	if len(stmts) > 0 {
		f.noteScope(stmts[0].Span().To(stmts[len(stmts)-1].Span()), true)
	}
	warned := false
	for _, stmt := range stmts {
		switch checked := f.statement(stmt); {
		case !ir.Leaves(body):
			if checked != nil {
				body = append(body, checked)
			}
			if ir.Resumes(checked) {
				f.forgetLets()
			}
		case !warned:
			f.warnUnreachable(stmt.Span(), body)
			warned = true
		}
	}
	return body
}

// warnUnreachable warns that the statement at the given range never runs, because body ends by
// leaving the state.
func (f *flowChecker) warnUnreachable(at diag.Range, body []ir.Stmt) {
	keywords := "`goto` or `end`"
	switch body[len(body)-1].(type) {
	case *ir.Return:
		keywords = "`return`"
	case *ir.Again:
		keywords = "`again`"
	}
	f.diagnostics.Warnf(at, "this never runs, because the %s before it leaves the state", keywords)
}

// forgetLets makes it an error to read any `let` or regex match that is now in scope, for the rest
// of the block. It follows a `call`, during which the flow can be stored without them.
func (f *flowChecker) forgetLets() {
	gone := map[string]*local{}
	for s := f.scope; s != nil; s = s.outer {
		for name, l := range s.names {
			if (l.kind == LetObject || l.capture != nil) && f.localNamed(name) == l {
				gone[name] = &local{name: name, at: l.at, kind: "gone after a call", read: func(at diag.Range) operand {
					f.errorf(at, "%s is gone after a call, during which the flow may wait and be stored", name).
						Hintf("keep its value in a var before the call")
					return invalid
				}}
			}
		}
	}
	f.scope = &scope{outer: f.scope, names: gone}
	f.openScope()
}

// stateNamed returns the target of a `goto` or `call`. If there is no such state, it reports an
// error and returns nil.
func (f *flowChecker) stateNamed(name *syntax.Name) *ir.State {
	target := f.states[name.Value]
	if target != nil {
		f.noteName(name.Range, f.stateName[target])
		return target
	}
	f.offer(name.Value, func() (states []meaning) {
		for _, state := range f.states {
			states = append(states, f.stateName[state])
		}
		return states
	})
	d := f.errorf(name.Range, "unknown state %s", name.Value)
	f.suggest(d, name.Value, f.stateNames)
	if name.Value == "end" {
		d.Hintf("to end the flow, write `end` alone")
	}
	return nil
}

// statement checks one statement of a flow. It returns nil if the statement gives nothing to run.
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
		return &ir.Goto{At: at, Target: f.stateNamed(stmt.State)}
	case *syntax.CallState:
		return &ir.CallState{At: at, Target: f.stateNamed(stmt.State)}
	case *syntax.Return:
		return &ir.Return{At: at}
	case *syntax.Again:
		if !f.waited {
			f.errorf(stmt.Range, "`again` stands only in a listen, in `anytime` and in `on error`").Hintf("to start this state anew, `goto` it")
		}
		return &ir.Again{At: at}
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
		guessed := slices.Contains(f.guessed, name.Value)
		p.undeclaredVar = guessed
		if p.typ != ir.Decimal || !guessed {
			return &ir.Assign{At: f.at(stmt.Range), Var: target.flowVar, Value: f.exprFor(stmt.Value, p).Expr}
		}
		x := f.value(stmt.Value)
		if x.kind().IsFloating() {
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
	x := f.call(stmt.Call)
	_, callsGo := x.Expr.(*ir.Call)
	_, callsRule := x.Expr.(*ir.CallRule)
	switch {
	case !x.ok():
	case callsGo, callsRule, isFailure(x):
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
	x := f.withDefaultType(f.expr(stmt.Value))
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

// matchCase checks a case of a `match` or `listen`. subject supplies the left side that the case's
// tests leave out: the matched value, or heard.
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
	cond := f.join(all, syntax.OpOr, terms...)
	if written.Guard != nil {
		all = all.To(written.Guard.Span())
		cond = f.join(all, syntax.OpAnd, cond, f.condition(written.Guard, "`if`", ""))
	}
	return &ir.Case{Pos: f.pos(written.Range.To(all)), Text: all.Text(), Cond: cond.Expr, Body: f.block(written.Body.Stmts)}
}
