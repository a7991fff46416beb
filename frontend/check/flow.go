package check

import (
	"go/constant"
	"go/types"
	"maps"
	"slices"
	"time"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// A flowChecker checks the states of one flow.
type flowChecker struct {
	*checker
	states    map[string]*ir.State
	stateName map[*ir.State]*local
	// floats names the vars that start as fractions but are assigned a float somewhere.
	floats map[string]bool
}

// flow checks a flow. A var that starts as a fraction stays exact unless a float is assigned to
// it, which changes the type of what reads it, so the flow is read again until none changes.
func (c *checker) flow(decl *syntax.Flow, flow *ir.Flow) *ir.Flow {
	floats, reported := map[string]bool{}, len(c.diagnostics)
	for known := -1; known < len(floats); {
		known = len(floats)
		c.diagnostics, c.scope, flow.Vars, flow.States = c.diagnostics[:reported], nil, nil, nil
		(&flowChecker{checker: c, states: map[string]*ir.State{}, stateName: map[*ir.State]*local{}, floats: floats}).check(decl, flow)
	}
	return flow
}

func (f *flowChecker) check(decl *syntax.Flow, flow *ir.Flow) {
	f.defineParameters(decl.Params, flow.Params)
	f.noteScope(decl.Range, true)
	f.explainUnknown("heard", "heard is known only inside a listen; to keep it, assign it to a var there")
	for _, v := range decl.Vars {
		f.explainUnknown(v.Name.Value, "a var starts from only the parameters and the vars above it")
	}
	for _, v := range decl.Vars {
		flow.Vars = append(flow.Vars, f.variable(v))
	}

	places := map[string]diag.Range{}
	for _, written := range decl.States {
		name := written.Name
		state := &ir.State{Pos: f.pos(written.Range), Name: name.Value}
		flow.States = append(flow.States, state)
		if first, twice := places[name.Value]; twice {
			f.errorf(name.Range, "state %s is declared twice", name.Value).Notef(first, "it is also declared here")
			continue
		}
		places[name.Value], f.states[name.Value] = name.Range, state
		f.stateName[state] = &local{name: name.Value, at: name.Range, kind: "a state"}
		f.noteName(name.Range, f.stateName[state])
	}
	if flow.Main = f.states["main"]; flow.Main == nil {
		d := f.errorf(decl.Name.Range, "flow %s has no state main, which is where it starts", flow.Name).Hintf("name its first state main")
		if near := diag.Nearest("main", f.stateNames()); near != "" {
			d.Hintf("rename %s to main", near)
		}
	}
	reported := len(f.diagnostics)
	for i, written := range decl.States {
		f.state(written, flow.States[i])
	}
	if flow.Main != nil && !f.diagnostics[reported:].HasErrors() {
		reached := reachable(flow.Main)
		for name, state := range f.states {
			if !reached[state] {
				f.diagnostics.Warnf(places[name], "nothing leads to state %s", name).Hintf("add a `goto %s`, or remove it", name)
			}
		}
	}
}

func (f *flowChecker) stateNames() []string { return slices.Collect(maps.Keys(f.states)) }

func reachable(start *ir.State) map[*ir.State]bool {
	reached := map[*ir.State]bool{start: true}
	for queue := []*ir.State{start}; len(queue) > 0; queue = queue[1:] {
		queue[0].Walk(func(s ir.Stmt) {
			if jump, ok := s.(*ir.Goto); ok && !reached[jump.Target] {
				reached[jump.Target] = true
				queue = append(queue, jump.Target)
			}
		})
	}
	return reached
}

func (f *flowChecker) variable(decl *syntax.Var) *ir.Define {
	v := &ir.Var{Pos: f.pos(decl.Name.Range), Name: decl.Name.Value}
	p := place{name: v.Name, declared: true}
	var x operand
	if decl.Type != nil {
		p.typ = f.storable(f.typ(decl.Type), decl.Type.Span())
		x = f.exprFor(decl.Value, p)
	} else if x = f.keep(f.value(decl.Value)); x.ok() {
		if p.typ = f.storable(f.variableFor(x.at, variableType(x)), x.at); f.floats[v.Name] {
			p.typ = ir.Float64
		}
		x = f.assign(x, p)
	}
	v.Type = p.typ
	if v.Name == "_" {
		f.errorf(decl.Name.Range, "a var needs a name to be stored under")
	}
	f.defineVar(decl.Name, "a var", v).flowVar = v
	return &ir.Define{At: f.at(decl.Range), Var: v, Value: x.Expr}
}

// variableType returns the type of a var that starts as x: a named one if it has one, and else the widest.
func variableType(x operand) types.Type {
	named := x.named()
	switch {
	case named != nil && (x.isKindOf(named) || x.kind().IsInteger() && ir.KindOf(named).IsNumber()):
		return named
	case x.kind().IsInteger():
		return widest(x.Type())
	case x.kind().IsFloating():
		return ir.Float64
	}
	return x.Type()
}

// storable returns t if a flow can store it, and otherwise nil.
func (c *checker) storable(t types.Type, at diag.Range) types.Type {
	if kind := ir.KindOf(t); t != nil && !isScalar(kind) && kind != ir.KindTime && kind != ir.KindFraction {
		c.errorf(at, "a var cannot hold %s", c.describeType(t)).
			Hintf("it is stored with the flow, so it is true or false, a number, text, a time or a duration; pass anything else as a parameter")
		return nil
	}
	return t
}

func (c *checker) at(r diag.Range) ir.At { return ir.At{Pos: c.pos(r)} }

func (f *flowChecker) state(written *syntax.State, state *ir.State) {
	stmts := written.Body.Stmts
	var listen *syntax.Listen
	if len(stmts) > 0 {
		if listen, _ = stmts[len(stmts)-1].(*syntax.Listen); listen != nil {
			stmts = stmts[:len(stmts)-1]
		}
	}
	state.Body = f.block(stmts)
	if listen == nil {
		return
	}
	defer f.restoreScope(f.scope)
	f.openScope()
	for _, stmt := range stmts {
		if let, ok := stmt.(*syntax.Let); ok {
			f.explainUnknown(let.Name.Value, "a let above a listen is gone when the flow waits; make it a var, or define it again here")
		}
	}
	if checked := f.listen(listen); leaves(state.Body) {
		f.warnUnreachable(listen.Keyword)
	} else {
		state.Listen = checked
	}
}

func (f *flowChecker) listen(e *syntax.Listen) *ir.Listen {
	listen := &ir.Listen{Pos: f.pos(e.Range), Heard: &ir.Var{Pos: f.pos(e.Range), Name: "heard", Type: ir.String}}
	within, after := f.clock(e.Within, "within"), f.clock(e.After, "after")
	listen.Within, listen.After = durationOf(within), durationOf(after)
	switch {
	case within.ok() && listen.Within <= 0:
		f.errorf(within.at, "`within` must be longer than 0s").Hintf("to wait with no limit, leave it out")
	case listen.After < 0:
		f.errorf(after.at, "`after` cannot be negative")
	case within.ok() && listen.After > listen.Within:
		f.errorf(after.at, "`after %s` is longer than `within %s`", after, within).Hintf("`within` is the longest wait, and `after` the shortest")
	}
	switch {
	case e.Within != nil && e.Silence == nil:
		f.errorf(e.Keyword, "a listen with `within` needs `silence`, for when the time runs out").Hintf("add: silence { … }")
	case e.Within == nil && e.Silence != nil:
		f.errorf(e.Silence.Range, "`silence` never comes in a listen without `within`").Hintf("say how long to wait: listen within 10s")
	}

	defer f.restoreScope(f.scope)
	f.openScope()
	if f.localNamed("heard") == nil {
		f.defineVar(&syntax.Name{Range: e.Keyword, Value: "heard"}, "what was heard", listen.Heard)
	}
	for _, written := range e.Cases {
		for _, t := range written.Tests {
			if t.Op == syntax.NoOp {
				f.errorf(t.Range, "a case of a listen must say how to compare").
					Hintf("write `contains %[1]s` to find it anywhere in what was heard, or `== %[1]s` for exactly that", quote(t.Range))
			}
		}
		listen.Cases = append(listen.Cases, f.matchCase(written, func(at diag.Range) operand {
			heard := f.ref(at, listen.Heard)
			heard.Base().Text, heard.label = "heard", "heard"
			return heard
		}))
	}
	listen.Otherwise, listen.Silence = f.optionalBlock(e.Otherwise), f.optionalBlock(e.Silence)
	return listen
}

// clock checks the time after `within` or `after`. It is invalid if that is omitted.
func (f *flowChecker) clock(e syntax.Expr, keyword string) operand {
	if e == nil {
		return invalid
	}
	user := "the time after `" + keyword + "`"
	x := f.exprFor(e, place{typ: f.durationType(), name: user})
	if x.ok() && x.constant() == nil {
		f.notConstant(x, user, "write a duration such as 10s, or the name of a const")
		return invalid
	}
	return x
}

func durationOf(x operand) time.Duration {
	if !x.ok() {
		return 0
	}
	nanoseconds, _ := constant.Int64Val(x.constant())
	return time.Duration(nanoseconds)
}

func (f *flowChecker) optionalBlock(block *syntax.Block) *ir.Block {
	if block == nil {
		return nil
	}
	return &ir.Block{Pos: f.pos(block.Range), Body: f.block(block.Stmts)}
}
