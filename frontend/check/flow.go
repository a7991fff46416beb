package check

import (
	"go/constant"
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
	// floats names the vars that start as decimals but are assigned a float somewhere, and so are
	// floats.
	floats map[string]bool
	// guessed names the vars whose type is inferred from their initial value.
	guessed []string
	// waited says that the statements being checked run after a listen has begun, so `again` is
	// allowed.
	waited bool
}

// flow checks a flow, once: a test block that comes earlier in the file may already have asked for
// it.
//
// A var that starts as a decimal becomes a float if any statement assigns it a float. That can turn
// further vars into floats, so the flow is checked repeatedly until no var changes its type.
func (c *checker) flow(d *declaration) *ir.Flow {
	decl, flow := d.syntax.(*syntax.Flow), d.flow
	if d.progress == finished {
		return flow
	}
	d.progress = finished
	defer c.enter(d)()
	floats, reported := map[string]bool{}, len(c.diagnostics)
	for known := -1; known < len(floats); {
		known = len(floats)
		c.diagnostics, c.scope, flow.Vars, flow.States = c.diagnostics[:reported], nil, nil, nil
		(&flowChecker{checker: c, states: map[string]*ir.State{}, stateName: map[*ir.State]*local{}, floats: floats}).check(decl, flow)
	}
	return flow
}

func (f *flowChecker) check(decl *syntax.Flow, flow *ir.Flow) {
	f.openScope()
	flow.Now = &ir.Var{Pos: flow.Pos, Name: "now", Type: f.timeType()}
	if !f.isDefined("now") {
		f.defineVar(&syntax.Name{Range: decl.Range, Value: "now"}, "the time of the step", flow.Now)
	}
	f.defineParameters(decl.Params, flow.Params)
	f.noteScope(decl.Range, true)
	f.explainUnknown("heard", "heard is known only inside a listen; to keep it, assign it to a var there")
	flow.Vars = f.variables(decl.Vars)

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
		f.stateName[state] = &local{name: name.Value, at: name.Range, kind: StateObject}
		f.noteName(name.Range, f.stateName[state])
	}
	f.noteFlow(flow)
	flow.Main = f.states["main"]
	if flow.Main == nil {
		d := f.errorf(decl.Name.Range, "flow %s has no state main, which is where it starts", flow.Name).Hintf("name its first state main")
		if near := diag.Nearest("main", f.stateNames()); near != "" {
			d.Hintf("rename %s to main", near)
		}
	}
	reported := len(f.diagnostics)
	for i, written := range decl.States {
		flow.States[i].Was = f.earlierNames(written.Was, places, "state")
		f.state(written, flow.States[i])
	}
	f.waited = true
	flow.Anytime, flow.OnError = f.anytime(decl.Anytime), f.onError(decl.OnError)
	if flow.Main != nil && !f.diagnostics[reported:].HasErrors() {
		f.warnOfUnreached(decl, flow)
	}
}

// warnOfUnreached warns of the states that nothing leads to, and of an anytime that no listen tries.
func (f *flowChecker) warnOfUnreached(decl *syntax.Flow, flow *ir.Flow) {
	reached, queue, listens := map[*ir.State]bool{flow.Main: true}, []*ir.State{flow.Main}, false
	follow := func(s ir.Stmt) {
		var target *ir.State
		switch s := s.(type) {
		case *ir.Goto:
			target = s.Target
		case *ir.CallState:
			target = s.Target
		}
		if target != nil && !reached[target] {
			reached[target], queue = true, append(queue, target)
		}
	}
	if flow.OnError != nil {
		ir.WalkStmts(flow.OnError.Body, follow)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		queue[0].Walk(follow)
		if queue[0].Listen != nil && !listens && flow.Anytime != nil {
			listens = true
			for _, c := range flow.Anytime.Cases {
				ir.WalkStmts(c.Body, follow)
			}
		}
	}
	for i, state := range flow.States {
		if !reached[state] && f.states[state.Name] == state {
			f.diagnostics.Warnf(decl.States[i].Name.Range, "nothing leads to state %s", state.Name).Hintf("add a `goto %s`, or remove it", state.Name)
		}
	}
	if flow.Anytime != nil && !listens {
		f.diagnostics.Warnf(decl.Anytime.Keyword, "these cases can never be chosen, because the flow never listens")
	}
}

func (f *flowChecker) anytime(written *syntax.Anytime) *ir.Listen {
	if written == nil {
		return nil
	}
	return f.listen(&syntax.Listen{Range: written.Range, Keyword: written.Keyword, Cases: written.Cases})
}

func (f *flowChecker) onError(written *syntax.OnError) *ir.Handler {
	if written == nil {
		return nil
	}
	defer f.restoreScope(f.scope)
	f.openScope()
	text := &ir.Var{Pos: f.pos(written.Range), Name: "failure", Type: ir.String}
	if written.Name != nil {
		text.Name = written.Name.Value
		f.defineVar(written.Name, "the text of the error", text)
	}
	return &ir.Handler{Block: *f.optionalBlock(written.Body), Error: text}
}

func (f *flowChecker) stateNames() []string { return slices.Collect(maps.Keys(f.states)) }

func (c *checker) at(r diag.Range) ir.At { return ir.At{Pos: c.pos(r), Text: r.Text()} }

func (f *flowChecker) state(written *syntax.State, state *ir.State) {
	stmts := written.Body.Stmts
	var listen *syntax.Listen
	if len(stmts) > 0 {
		listen, _ = stmts[len(stmts)-1].(*syntax.Listen)
		if listen != nil {
			stmts = stmts[:len(stmts)-1]
		}
	}
	f.waited = false
	state.Body = f.block(stmts)
	f.waited = true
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
	checked := f.listen(listen)
	if ir.Leaves(state.Body) {
		f.warnUnreachable(listen.Keyword, state.Body)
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
					Hintf("write `says %[1]s` to hear those words, `contains %[1]s` to find it anywhere in what was heard, or `== %[1]s` for exactly that", quote(t.Range))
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

// clock checks the constant duration e that follows the keyword `within` or `after`. It returns the
// invalid operand if e is nil.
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
