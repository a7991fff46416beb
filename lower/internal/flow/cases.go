package flow

import (
	"go/token"
	"slices"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// listen generates a method with the given name and doc comment, and returns a method expression
// for it. The method runs the first case of listen that holds, or returns flow.NoCase. inPieces
// says that input arrives in pieces, so that the cases are tested again as the text grows.
func (l *lowerer) listen(name, doc string, at context, listen *ir.Listen, inPieces bool) hir.Expr {
	try := func(a *action, cases []*ir.Case) {
		for _, c := range cases {
			a.Emit(&hir.Comment{Text: "case " + c.Quote()})
			a.If(a.shareReading(c.Cond, listen.Heard, inPieces), func() {
				a.When(c.Cond, func() {
					a.statements(c.Body, at.inside("case "+c.Text))
					a.leave(at.exit)
				})
			})
		}
	}
	a := l.action(name, doc, at.text)
	if runs := l.runs(listen.Cases); len(runs) > 1 {
		for _, run := range runs {
			part := l.part(run, at)
			try(part, run)
			part.finish(Name("NoCase"))
			a.delegate(part, nil, nil)
		}
	} else {
		try(a, listen.Cases)
	}
	a.finish(Name("NoCase"))
	return a.reference()
}

// firstThatHolds emits an `if` chain or a `match`: the body of the first case that holds, or else
// otherwise. keyword is "if " or "case ", for describing where a call stands.
func (a *action) firstThatHolds(cases []*ir.Case, otherwise []ir.Stmt, at context, keyword string) {
	rest := func() { a.statements(otherwise, at.inside("else")) }
	if len(cases) <= a.flow.Nesting {
		a.nest(cases, func(c *ir.Case) { a.statements(c.Body, at.inside(keyword+c.Text)) }, rest)
		return
	}
	try := func(a *action, cases []*ir.Case, done hir.Stmt) {
		for _, c := range cases {
			a.When(c.Cond, func() {
				a.statements(c.Body, at.inside(keyword+c.Text))
				a.Emit(done)
			})
		}
	}
	runs := a.flow.runs(cases)
	a.Leavable("cases", func(block *hir.Block) {
		for _, run := range runs {
			locals, movable := a.locals(run, at)
			if len(runs) == 1 || !movable {
				try(a, run, &hir.Break{Target: block})
				continue
			}
			part := a.flow.part(run, at)
			var args []hir.Expr
			for _, local := range locals {
				part.Param(local.Var)
				args = append(args, a.Value(local))
			}
			try(part, run, &hir.Return{Values: []hir.Expr{Name("Proceed"), hir.Nil}})
			part.finish(Name("NoCase"))
			a.delegate(part, args, block)
		}
		rest()
	})
}

func (a *action) nest(cases []*ir.Case, body func(*ir.Case), otherwise func()) {
	if len(cases) == 0 {
		otherwise()
		return
	}
	then, rest := func() { body(cases[0]) }, func() { a.nest(cases[1:], body, otherwise) }
	if ir.Leaves(cases[0].Body) {
		a.When(cases[0].Cond, then)
		rest()
	} else {
		a.Branch(cases[0].Cond, then, rest)
	}
}

// runs splits cases into consecutive groups that each fit in one function.
func (l *lowerer) runs(cases []*ir.Case) [][]*ir.Case {
	const own = 6 // the lines of a case's comment, test and exit
	return ir.Runs(cases, l.PartLines, func(c *ir.Case) int { return own + ir.Lines(c.Cond) + ir.StatementLines(c.Body...) })
}

// part starts a helper method that tests one group of cases, for a list too long for one method.
func (l *lowerer) part(run []*ir.Case, at context) *action {
	return l.action("casesFrom"+ir.Words(run[0].Text), "$name tries some cases of "+at.String()+".", at.text)
}

// locals returns one reference to each local variable of this method that cases read. movable
// reports whether they can all be passed as arguments, so that the cases can move to a helper
// method.
func (a *action) locals(cases []*ir.Case, at context) (locals []*ir.Ref, movable bool) {
	movable = true
	note := func(e ir.Expr) {
		ref, _ := e.(*ir.Ref)
		if ref != nil && (ref.Var == at.text || ref.Var == a.flow.source.Now) {
			return
		}
		local, canPass := a.Local(e)
		movable = movable && (!local || canPass)
		if local && canPass && !slices.ContainsFunc(locals, func(other *ir.Ref) bool { return other.Var == ref.Var }) {
			locals = append(locals, ref)
		}
	}
	for _, c := range cases {
		c.Roots(func(root *ir.Expr) { ir.Walk(*root, note) })
	}
	return locals, movable
}

// delegate emits a call of the helper method part. If one of part's cases held, this method returns
// part's result; but if that case ran to its end and block is not nil, it only breaks out of block.
func (a *action) delegate(part *action, args []hir.Expr, block *hir.Block) {
	next, err := &hir.Var{Name: "next", Role: hir.Status}, &hir.Var{Name: "err", Role: hir.Status}
	a.Emit(&hir.Define{Vars: []*hir.Var{next, err}, Value: a.invoke(part, args...)})
	a.If(hir.Op(next, token.NEQ, Name("NoCase")), func() {
		if block != nil {
			a.If(hir.Op(next, token.EQL, Name("Proceed")), func() { a.Emit(&hir.Break{Target: block}) })
		}
		a.Returns(next, err)
	})
}
