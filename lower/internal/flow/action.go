package flow

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// action builds a flow.Action: a method that runs statements and returns where to go next.
type action struct {
	Function
	flow *lowerer
	fn   *hir.Func
	step *hir.Var
	text *hir.Var // stands for `heard` or the error's text, if either is in scope
	// readsText says whether the method, or anything that goes on from it, needs that.
	readsText bool
}

// context is what surrounds some statements.
type context struct {
	in, under  string  // as in the runtime's Call
	text       *ir.Var // `heard` or the error's text, or nil
	interrupts bool    // this is `anytime` or `on error`
	// A resumed call that gets to the end of the statements goes on with after, or else gives exit.
	after *action
	exit  hir.Expr
}

func (c context) String() string {
	return (&ir.Node{Text: strings.TrimSuffix(c.in+" / "+c.under, " / ")}).Quote()
}

// inside returns the context of the block that has this heading.
func (c context) inside(heading string) context {
	if c.under != "" {
		c.under += " / "
	}
	c.under += heading
	return c
}

// action starts a method of the script, in which the flow's parameters and variables can be used.
func (l *lowerer) action(wish, doc string, text *ir.Var) *action {
	a := &action{flow: l, step: &hir.Var{Name: "step", Type: types.NewPointer(Name("Step"))}}
	a.fn = &hir.Func{
		Name: hir.Declared(l.member(wish)), Doc: []string{doc}, Receiver: l.receiver,
		Params: []*hir.Var{a.step}, Results: []types.Type{Name("Next"), hir.ErrorType},
	}
	a.Function = l.begin(a.fn)
	a.OnFailure(func(err hir.Expr) { a.Returns(Name("End"), err) })
	a.Keep(l.source.Now, hir.Field(a.step, "Now"))
	if text != nil {
		a.text = &hir.Var{Name: text.Name, Type: ir.String}
		a.Keep(text, a.text)
	}
	return a
}

// finish ends the method, which gives next if it gets there.
func (a *action) finish(next hir.Expr) {
	a.leave(next)
	if hir.CountReads(a.fn.Body)[a.text] > 0 {
		a.readsText = true
		a.fn.Body = slices.Insert[[]hir.Stmt, hir.Stmt](a.fn.Body, 0, &hir.Define{Vars: []*hir.Var{a.text}, Value: hir.Field(a.step, "Text")})
	}
}

func (a *action) leave(next hir.Expr) { a.Returns(next, hir.Nil) }

// reference returns the method as a value.
func (a *action) reference() hir.Expr {
	return &hir.Select{X: hir.Deref(a.flow.script), Name: a.fn.Name.Name}
}

// invoke returns a call of another, finished method.
func (a *action) invoke(other *action, args ...hir.Expr) hir.Expr {
	a.readsText = a.readsText || other.readsText
	return hir.Effect(a.fn.Receiver, other.fn.Name.Name, append([]hir.Expr{a.step}, args...)...)
}

// block adds a method that runs body, and then whatever follows it.
func (l *lowerer) block(name, doc string, at context, body []ir.Stmt) *action {
	a := l.action(name, doc, at.text)
	if cut := l.cut(body); cut < len(body) {
		at.after = l.block("continue"+ir.Words(at.in+" "+at.under), "$name goes on with "+at.String()+", which is too long for one method.", at, body[cut:])
		body = body[:cut]
	}
	a.statements(body, at)
	if at.after != nil && !hir.Leaves(a.fn.Body) {
		a.Returns(a.invoke(at.after))
	}
	a.finish(at.exit)
	return a
}

// cut returns how many statements of a block fit in one method. It parts no let from its readers.
func (l *lowerer) cut(body []ir.Stmt) int {
	lines, defined := 0, map[*ir.Var]bool{}
	for i, s := range body {
		lines += ir.StatementLines(s)
		if lines > l.PartLines && i > 0 && !readsAny(body[i:], defined) {
			return i
		}
		if ir.Resumes(s) { // what follows is a block of its own
			break
		}
		if let, ok := s.(*ir.Define); ok {
			defined[let.Var] = true
		}
	}
	return len(body)
}

func readsAny(body []ir.Stmt, variables map[*ir.Var]bool) (reads bool) {
	for i := 0; i < len(body) && len(variables) > 0 && !reads; i++ {
		ir.WalkDecl(&ir.Test{Body: body[i : i+1]}, func(e ir.Expr) {
			ref, ok := e.(*ir.Ref)
			reads = reads || ok && variables[ref.Var]
		})
	}
	return reads
}

// statements emits body up to its first call. What follows a call is a method of its own, since a
// later step runs it.
func (a *action) statements(body []ir.Stmt, at context) {
	for i, s := range body {
		_, isCall := s.(*ir.CallState)
		if rest := body[i+1:]; ir.Resumes(s) && (len(rest) > 0 || isCall && at.after == nil) {
			at.after = a.flow.block("resume"+ir.Words(at.in+" "+at.under), "$name is what follows a call in "+at.String()+".", at, rest)
			a.statement(s, at)
			a.Returns(a.invoke(at.after))
			return
		}
		a.statement(s, at)
	}
}

func (a *action) statement(s ir.Stmt, at context) {
	switch s := s.(type) {
	case *ir.Define:
		a.Let(s.Var, s.Value)
	case *ir.Assign:
		a.setVariable(s.Var, s.Value)
	case *ir.Say:
		a.Emit(&hir.Do{Call: hir.Effect(a.step, "Say", a.Value(s.Value))})
	case *ir.Do:
		a.Value(s.Call)
	case *ir.If:
		a.firstThatHolds(s.Cases, s.Else, at, "if ")
	case *ir.Match:
		a.Let(s.Subject, s.Value)
		a.firstThatHolds(s.Cases, s.Otherwise, at.inside("match "+s.Value.Base().Text), "case ")
	case *ir.Goto:
		if target := hir.String(s.Target.Name); at.interrupts && a.flow.hasCalls {
			a.leave(hir.Effect(a.step, "Abandon", target))
		} else {
			a.leave(hir.CallTo(Package, "Goto", target))
		}
	case *ir.CallState:
		a.call(s, at)
	case *ir.Return:
		a.leave(Name("Return"))
	case *ir.Again:
		a.leave(Name("Again"))
	case *ir.End:
		a.leave(Name("End"))
	default:
		panic(fmt.Sprintf("lower: unknown statement %T in a flow", s))
	}
}

// setVariable assigns to a variable of the flow, and gives the variable its own copy of the value.
func (a *action) setVariable(v *ir.Var, value ir.Expr) {
	place := a.flow.places[v]
	a.Assign(place, a.Value(value))
	if !ir.IsPlain(v.Type) {
		a.Emit(&hir.Do{Call: &hir.Call{Func: Name("Unshare"), Args: []hir.Expr{hir.Address(place)}, Effects: true}})
	}
}
