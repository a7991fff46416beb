package lower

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
func (fl *flowLowerer) states() {
	name, stateType := &hir.Var{Name: "name", Type: ir.String}, flowName("State", fl.script)
	f := fl.newFunction(fl.code, &hir.Func{
		Name: declared("State"), Receiver: &hir.Var{Name: "_", Type: fl.script}, Params: []*hir.Var{name}, Results: []types.Type{stateType},
	})
	find := &hir.Switch{Tag: name}
	for _, state := range fl.source.States {
		found := &hir.Return{Values: []hir.Expr{&hir.Composite{Type: stateType, Elems: fl.state(state)}}}
		find.Cases = append(find.Cases, &hir.Case{Values: []hir.Expr{hir.String(state.Name)}, Body: []hir.Stmt{found}})
	}
	f.emit(find)
	f.returns(&hir.Composite{Type: stateType})
}

// state adds the methods of one state, and returns the fields of its flow.State.
func (fl *flowLowerer) state(state *ir.State) []hir.Elem {
	fields := []hir.Elem{{Field: "Name", Value: hir.String(state.Name)}, {Field: "Position", Value: hir.String(place(state.Pos))}}
	// part adds a method that gives next if it runs to its end.
	part := func(field, what string, pos ir.Pos, next string, build func(a *action)) {
		a := fl.action(uncapitalized(field)+capitalized(state.Name), fmt.Sprintf("$name is %sstate %s, at %s.", what, state.Name, place(pos)))
		heard := &hir.Var{Name: "heard", Type: ir.String}
		if state.Listen != nil {
			a.vars[state.Listen.Heard] = heard
		}
		build(a)
		a.leave(flowName(next))
		if hir.CountReads(a.fn.Body)[heard] > 0 {
			a.fn.Body = slices.Insert[[]hir.Stmt, hir.Stmt](a.fn.Body, 0, &hir.Define{Vars: []*hir.Var{heard}, Value: hir.Field(a.step, "Heard")})
		}
		fields = append(fields, hir.Elem{Field: field, Value: &hir.Select{X: hir.Deref(fl.script), Name: a.fn.Name.Name}})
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
	*function
	step *hir.Var
}

func (fl *flowLowerer) action(name, doc string) *action {
	a := &action{fl.method(name, doc, flowName("Next")), &hir.Var{Name: "step", Type: types.NewPointer(flowName("Step"))}}
	a.fn.Params = []*hir.Var{a.step}
	a.onFailure = func(err hir.Expr) { a.returns(flowName("End"), err) }
	return a
}

func (a *action) leave(next hir.Expr) { a.returns(next, hir.Nil) }

func (a *action) statements(body []ir.Stmt) {
	for _, s := range body {
		switch s := s.(type) {
		case *ir.Define:
			a.let(s.Var, s.Value)
		case *ir.Assign:
			a.assign(a.vars[s.Var], a.value(s.Value))
		case *ir.Say:
			a.emit(&hir.Do{Call: effect(a.step, "Say", a.value(s.Value))})
		case *ir.Do:
			a.value(s.Call)
		case *ir.If:
			a.firstThatHolds(s.Cases, s.Else)
		case *ir.Match:
			a.let(s.Subject, s.Value)
			a.firstThatHolds(s.Cases, s.Otherwise)
		case *ir.Goto:
			a.leave(hir.CallTo(flowPackage, "Goto", hir.String(s.Target.Name)))
		case *ir.End:
			a.leave(flowName("End"))
		default:
			panic(fmt.Sprintf("lower: unknown statement %T in a flow", s))
		}
	}
}

func (a *action) firstThatHolds(cases []*ir.Case, otherwise []ir.Stmt) {
	if len(cases) > maxNesting {
		a.leavable("cases", func(block *hir.Block) {
			for _, c := range cases {
				a.when(c.Cond, func() {
					a.statements(c.Body)
					a.emit(&hir.Break{Target: block})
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
		a.when(cases[0].Cond, then)
		rest()
	} else {
		a.branch(cases[0].Cond, then, rest)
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
		cond := c.Cond
		if listen.Within > 0 {
			cond = a.skipRejected(cond, listen.Heard)
		}
		a.emit(&hir.Comment{Text: place(c.Pos) + ": case " + (&ir.Node{Text: c.Text}).Quote()})
		a.when(cond, func() {
			a.statements(c.Body)
			a.leave(flowName("End"))
		})
	}
}

// standIn returns an expression that lowers to x.
func (f *function) standIn(at ir.Node, x hir.Expr) ir.Expr {
	v := &ir.Var{Pos: at.Pos, Name: "value", Type: at.Typ}
	f.vars[v] = x
	return &ir.Ref{Node: at, Var: v}
}
