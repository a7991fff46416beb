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
	text *hir.Var // the local variable for `heard` or the error's text, if either is in scope
	// readsText says whether this method, or a method that continues it, reads Step.Text.
	readsText bool
}

// A context says where in a flow some statements stand, and what runs after them.
type context struct {
	in, under  string  // see the fields In and Under of the runtime's flow.Call
	text       *ir.Var // `heard` or the error's text, or nil
	interrupts bool    // the statements are in `anytime` or `on error`
	// after is the method that continues once the statements have run. If it is nil, exit is the
	// flow.Next to return then.
	after *action
	exit  hir.Expr
}

func (c context) String() string {
	return (&ir.Node{Text: strings.TrimSuffix(c.in+" / "+c.under, " / ")}).Quote()
}

// inside returns the context of a nested block with the given heading, such as "if n > 3" or
// "else".
func (c context) inside(heading string) context {
	if c.under != "" {
		c.under += " / "
	}
	c.under += heading
	return c
}

// action starts a new method of the flow's generated struct, with the comment doc, and returns its
// builder. The method is named wish, with a number if that is taken. text is the source variable,
// such as `heard`, whose value is Step.Text, or nil.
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

// finish completes the method: it returns next if control reaches the end, and declares the local
// variable for Step.Text if the body reads it.
func (a *action) finish(next hir.Expr) {
	a.leave(next)
	if hir.CountReads(a.fn.Body)[a.text] > 0 {
		a.readsText = true
		a.fn.Body = slices.Insert[[]hir.Stmt, hir.Stmt](a.fn.Body, 0, &hir.Define{Vars: []*hir.Var{a.text}, Value: hir.Field(a.step, "Text")})
	}
}

func (a *action) leave(next hir.Expr) { a.Returns(next, hir.Nil) }

// reference returns the method expression (*script).name, for a table of the runtime.
func (a *action) reference() hir.Expr {
	return &hir.Select{X: hir.Deref(a.flow.script), Name: a.fn.Name.Name}
}

// invoke returns a call of another, finished method.
func (a *action) invoke(other *action, args ...hir.Expr) hir.Expr {
	a.readsText = a.readsText || other.readsText
	return hir.Effect(a.fn.Receiver, other.fn.Name.Name, append([]hir.Expr{a.step}, args...)...)
}

// block generates and returns a method with the given name and doc comment. The method runs body,
// and then calls at.after or, if that is nil, returns at.exit. A body that is too long for one
// method is split into several.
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

// cut returns how many leading statements of body fit in one method. It never separates a `let`
// from a statement that reads it.
func (l *lowerer) cut(body []ir.Stmt) int {
	lines, defined := 0, map[*ir.Var]bool{}
	for i, s := range body {
		lines += ir.StatementLines(s)
		if lines > l.PartLines && i > 0 && !readsAny(body[i:], defined) {
			return i
		}
		if ir.Resumes(s) { // The statements after a call get a method of their own anyway.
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

// statements emits body up to its first `call`. The statements after the call become a separate
// method, the continuation, because they may run in a later step.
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
