package flow

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"time"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// states adds the method by which the runtime finds a state, and the methods of each state.
func (l *lowerer) states() {
	name, stateType := &hir.Var{Name: "name", Type: ir.String}, Name("State", l.script)
	f := l.begin(&hir.Func{
		Name: hir.Declared("State"), Receiver: &hir.Var{Name: "_", Type: l.script}, Params: []*hir.Var{name}, Results: []types.Type{stateType},
	})
	find := &hir.Switch{Tag: name}
	for _, state := range l.source.States {
		found := &hir.Return{Values: []hir.Expr{&hir.Composite{Type: stateType, Elems: l.state(state)}}}
		find.Cases = append(find.Cases, &hir.Case{Values: []hir.Expr{hir.String(state.Name)}, Body: []hir.Stmt{found}})
	}
	f.Emit(find)
	f.Returns(&hir.Composite{Type: stateType})
}

// state adds the methods of one state, and returns the fields of its flow.State.
func (l *lowerer) state(state *ir.State) []hir.Elem {
	fields := []hir.Elem{{Field: "Name", Value: hir.String(state.Name)}, {Field: "Position", Value: hir.String(state.Pos.Place())}}
	// part adds a method that gives next if it runs to its end.
	part := func(field, what string, pos ir.Pos, next string, build func(a *action)) {
		a := l.action(ir.Uncapitalized(field)+ir.Capitalized(state.Name), fmt.Sprintf("$name is %sstate %s, at %s.", what, state.Name, pos.Place()))
		heard := &hir.Var{Name: "heard", Type: ir.String}
		if state.Listen != nil {
			a.Keep(state.Listen.Heard, heard)
		}
		build(a)
		a.leave(Name(next))
		if hir.CountReads(a.fn.Body)[heard] > 0 {
			a.fn.Body = slices.Insert[[]hir.Stmt, hir.Stmt](a.fn.Body, 0, &hir.Define{Vars: []*hir.Var{heard}, Value: hir.Field(a.step, "Heard")})
		}
		fields = append(fields, hir.Elem{Field: field, Value: &hir.Select{X: hir.Deref(l.script), Name: a.fn.Name.Name}})
	}
	listen := state.Listen
	if listen == nil {
		part("Enter", "", state.Pos, "End", func(a *action) { a.statements(state.Body) })
		return fields
	}
	part("Enter", "the start of ", state.Pos, "Listen", func(a *action) { a.statements(state.Body) })
	part("Cases", "the listen of ", listen.Pos, "Listen", func(a *action) { a.listenCases(listen) })
	if block := listen.Otherwise; block != nil {
		part("Otherwise", "the otherwise of ", block.Pos, "End", func(a *action) { a.statements(block.Body) })
	}
	if block := listen.Silence; block != nil {
		part("Silence", "the silence of ", block.Pos, "End", func(a *action) { a.statements(block.Body) })
	}
	if listen.After > 0 {
		fields = append(fields, hir.Elem{Field: "After", Value: clockTime(listen.After)})
	}
	if listen.Within > 0 {
		fields = append(fields, hir.Elem{Field: "Within", Value: clockTime(listen.Within)})
	}
	return fields
}

// clockTime spells d in the largest unit that divides it.
func clockTime(d time.Duration) hir.Expr {
	name, unit := "Nanosecond", time.Nanosecond
	for larger, size := range map[string]time.Duration{"Millisecond": time.Millisecond, "Second": time.Second, "Minute": time.Minute, "Hour": time.Hour} {
		if d%size == 0 && size > unit {
			name, unit = larger, size
		}
	}
	return hir.Op(hir.Int(int64(d/unit)), token.MUL, &hir.Name{Path: "time", Name: name})
}

// action builds a flow.Action: a method that runs statements and returns where to go next.
type action struct {
	method
	flow *lowerer
	step *hir.Var
}

func (l *lowerer) action(name, doc string) *action {
	a := &action{l.method(name, doc, Name("Next")), l, &hir.Var{Name: "step", Type: types.NewPointer(Name("Step"))}}
	a.fn.Params = []*hir.Var{a.step}
	a.OnFailure(func(err hir.Expr) { a.Returns(Name("End"), err) })
	return a
}

func (a *action) leave(next hir.Expr) { a.Returns(next, hir.Nil) }

func (a *action) statements(body []ir.Stmt) {
	for _, s := range body {
		switch s := s.(type) {
		case *ir.Define:
			a.Let(s.Var, s.Value)
		case *ir.Assign:
			a.Assign(a.flow.field(a.method, s.Var), a.Value(s.Value))
		case *ir.Say:
			a.Emit(&hir.Do{Call: hir.Effect(a.step, "Say", a.Value(s.Value))})
		case *ir.Do:
			a.Value(s.Call)
		case *ir.If:
			a.firstThatHolds(s.Cases, s.Else)
		case *ir.Match:
			a.Let(s.Subject, s.Value)
			a.firstThatHolds(s.Cases, s.Otherwise)
		case *ir.Goto:
			a.leave(hir.CallTo(Package, "Goto", hir.String(s.Target.Name)))
		case *ir.End:
			a.leave(Name("End"))
		default:
			panic(fmt.Sprintf("lower: unknown statement %T in a flow", s))
		}
	}
}

func (a *action) firstThatHolds(cases []*ir.Case, otherwise []ir.Stmt) {
	if len(cases) > a.flow.Nesting {
		a.Leavable("cases", func(block *hir.Block) {
			for _, c := range cases {
				a.When(c.Cond, func() {
					a.statements(c.Body)
					a.Emit(&hir.Break{Target: block})
				})
			}
			a.statements(otherwise)
		})
		return
	}
	if len(cases) == 0 {
		a.statements(otherwise)
		return
	}
	then, rest := func() { a.statements(cases[0].Body) }, func() { a.firstThatHolds(cases[1:], otherwise) }
	if slices.ContainsFunc(cases[0].Body, leavesState) {
		a.When(cases[0].Cond, then)
		rest()
	} else {
		a.Branch(cases[0].Cond, then, rest)
	}
}

func leavesState(s ir.Stmt) bool {
	switch s.(type) {
	case *ir.Goto, *ir.End:
		return true
	}
	return false
}

func (a *action) listenCases(listen *ir.Listen) {
	for _, c := range listen.Cases {
		var possible hir.Expr = hir.Bool(true)
		if listen.Within > 0 {
			possible = a.skipRejected(c.Cond, listen.Heard)
		}
		a.Emit(&hir.Comment{Text: c.Pos.Place() + ": case " + (&ir.Node{Text: c.Text}).Quote()})
		a.If(possible, func() {
			a.When(c.Cond, func() {
				a.statements(c.Body)
				a.leave(Name("End"))
			})
		})
	}
}
