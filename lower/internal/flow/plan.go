package flow

import (
	"go/constant"
	"go/types"
	"slices"
	"time"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/api"
)

// record builds a literal of one of the runtime's structs.
type record struct{ *hir.Composite }

func (l *lowerer) record(typeName string) record {
	return record{&hir.Composite{Type: Name(typeName, l.script)}}
}

func (r record) set(field string, value hir.Expr) {
	r.Elems = append(r.Elems, hir.Elem{Field: field, Value: value})
}

// setList sets a field to a slice of values, unless there are none.
func (r record) setList(field string, values []hir.Expr, elem types.Type) {
	if len(values) > 0 {
		r.set(field, listOf(elem, values))
	}
}

func listOf(elem types.Type, values []hir.Expr) *hir.Composite {
	for _, value := range values {
		if literal, ok := value.(*hir.Composite); ok {
			literal.Type = elem // With the element's exact type, codegen leaves the type out of the literal.
		}
	}
	return hir.ListOf(elem, values)
}

func texts(list ...string) (values []hir.Expr) {
	for _, text := range list {
		values = append(values, hir.String(text))
	}
	return values
}

// table adds a package-level variable that holds value, named after the flow with suffix added.
func (l *lowerer) table(suffix, doc string, value hir.Expr) *hir.Symbol {
	table := &hir.Table{Name: &hir.Symbol{Name: ir.Uncapitalized(l.source.Name) + suffix}, Doc: []string{doc}, Value: value}
	l.code.Tables = append(l.code.Tables, table)
	return table.Name
}

// scriptMethod starts one of the methods of the runtime's interface flow.Script.
func (l *lowerer) scriptMethod(name string, result types.Type, params ...*hir.Var) Function {
	return l.begin(&hir.Func{Name: hir.Declared(name), Receiver: &hir.Var{Name: "_", Type: l.script}, Params: params, Results: []types.Type{result}})
}

// plan generates the methods that run the flow, and the flow.Plan table from which the runtime
// learns the flow's name, variables, calls, and `anytime` and `on error` handlers.
func (l *lowerer) plan() {
	plan := l.record("Plan")
	l.scriptMethod("Plan", types.NewPointer(plan.Type)).
		Returns(hir.Address(l.table("Plan", "$name lists the parts of "+l.source.Name+" that belong to no state.", plan.Composite)))
	l.scriptMethod("Variables", &hir.Name{Path: hir.Universe, Name: "any"}, l.receiver).Returns(hir.Address(hir.Field(l.receiver, varsField)))

	plan.set("Name", hir.String(l.source.Name))
	plan.set("File", hir.String(l.source.Pos.File))
	plan.setList("Variables", l.variables(), Name("Variable", l.script))
	if slices.ContainsFunc(l.source.Vars, func(v *ir.Variable) bool { return !ir.IsPlain(v.Var.Type) }) {
		plan.set("HoldsReferences", hir.Bool(true))
	}
	l.states()
	if anytime := l.source.Anytime; anytime != nil {
		timed := slices.ContainsFunc(l.source.States, func(s *ir.State) bool { return s.Listen != nil && s.Listen.Within > 0 })
		at := context{in: "(anytime)", text: anytime.Heard, exit: Name("End"), interrupts: true}
		plan.set("Anytime", l.listen("anytime", "$name tries the cases of anytime.", at, anytime, timed))
	}
	if handler := l.source.OnError; handler != nil {
		at := context{in: "(on error)", text: handler.Error, exit: Name("End"), interrupts: true}
		plan.set("OnError", l.block("onError", "$name runs in place of a step that failed.", at, handler.Body).reference())
	}
	plan.setList("Calls", l.callTable(), Name("Call", l.script))
}

// variables generates, for each `var` of the flow, a method that gives it its initial value. It
// returns a flow.Variable literal for each.
func (l *lowerer) variables() (list []hir.Expr) {
	for _, v := range l.source.Vars {
		a := l.action("init"+v.Field, "$name gives var "+v.Var.Name+" its initial value.", nil)
		a.setVariable(v.Var, v.Value)
		a.finish(Name("End"))

		entry := l.record("Variable")
		entry.set("Name", hir.String(v.Var.Name))
		entry.setList("Was", texts(v.Was...), ir.String)
		entry.set("Initialize", a.reference())
		entry.setList("Uses", texts(l.variablesIn(v.Value)...), ir.String)
		list = append(list, entry.Composite)
	}
	return list
}

// variablesIn lists the names of the flow's variables that e reads.
func (l *lowerer) variablesIn(e ir.Expr) (names []string) {
	ir.Walk(e, func(e ir.Expr) {
		if ref, ok := e.(*ir.Ref); ok && l.isVariable[ref.Var] && !slices.Contains(names, ref.Var.Name) {
			names = append(names, ref.Var.Name)
		}
	})
	return names
}

// states adds the method by which the runtime finds a state, and the methods of each state.
func (l *lowerer) states() {
	name, stateType := &hir.Var{Name: "name", Type: ir.String}, Name("State", l.script)
	f := l.scriptMethod("State", types.NewPointer(stateType), name)
	var states []hir.Expr
	for _, state := range l.source.States {
		states = append(states, l.state(state))
	}
	table := l.table("States", "$name lists the states of "+l.source.Name+".", listOf(stateType, states))
	find := &hir.Switch{Tag: name}
	for i, state := range l.source.States {
		found := &hir.Return{Values: []hir.Expr{hir.Address(&hir.Index{X: table, Index: hir.Int(i)})}}
		find.Cases = append(find.Cases, &hir.Case{Values: append(texts(state.Name), texts(state.Was...)...), Body: []hir.Stmt{found}})
	}
	f.Emit(find)
	f.Returns(hir.Nil)
}

// state adds the methods of one state, and returns its flow.State.
func (l *lowerer) state(state *ir.State) hir.Expr {
	entry, listen, suffix := l.record("State"), state.Listen, ir.Capitalized(state.Name)
	entry.set("Name", hir.String(state.Name))
	entry.set("Line", hir.Line(state.Pos))
	doc := func(what string) string { return "$name is " + what + "state " + state.Name + "." }
	at := context{in: state.Name, exit: Name("End")}
	if l.hasCalls {
		at.exit = Name("Return")
	}
	if listen == nil {
		entry.set("Enter", l.block("enter"+suffix, doc(""), at, state.Body).reference())
		return entry.Composite
	}
	entry.set("Enter", l.block("enter"+suffix, doc("the start of "), context{in: state.Name, exit: Name("Listen")}, state.Body).reference())
	at.text = listen.Heard
	entry.set("Cases", l.listen("cases"+suffix, doc("the listen of "), at, listen, listen.Within > 0))
	if block := listen.Otherwise; block != nil {
		entry.set("Otherwise", l.block("otherwise"+suffix, doc("the otherwise of "), at.inside("otherwise"), block.Body).reference())
	}
	if block := listen.Silence; block != nil {
		entry.set("Silence", l.block("silence"+suffix, doc("the silence of "), at.inside("silence"), block.Body).reference())
	}
	if listen.After > 0 {
		entry.set("After", duration(listen.After))
	}
	if listen.Within > 0 {
		entry.set("Within", duration(listen.Within))
	}
	return entry.Composite
}

// duration returns d as a time.Duration constant, which codegen writes as, say, 10 * time.Second.
func duration(d time.Duration) hir.Expr {
	return &hir.Const{Value: constant.MakeInt64(int64(d)), Type: api.Duration}
}
