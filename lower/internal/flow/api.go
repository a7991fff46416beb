package flow

import (
	"cmp"
	"fmt"
	"go/types"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/api"
)

// userType returns the flow's exported type, and adds its constructor and methods. held is the
// script's struct, whose first fields are the flow's parameters.
func (l *lowerer) userType(held *hir.Struct) *hir.Struct {
	name := hir.Declared(l.source.Name)
	f := l.begin(&hir.Func{
		Name:    hir.Declared(l.source.NewName),
		Doc:     []string{"$name returns a " + name.Name + " that is ready for Start, Run or UnmarshalJSON."},
		Results: []types.Type{types.NewPointer(name)},
	})
	script := &hir.Composite{Type: l.script}
	for i, param := range l.source.Params {
		script.Elems = append(script.Elems, hir.Elem{Field: held.Fields[i].Name, Value: f.Param(param)})
	}
	f.Returns(hir.Address(&hir.Composite{Type: name, Elems: []hir.Elem{{Field: "machine", Value: hir.CallTo(Package, "New", script)}}}))

	for _, method := range api.FlowMethods {
		fn := &hir.Func{
			Name: hir.Declared(method.Name), Doc: []string{"$name " + method.Doc},
			Receiver: &hir.Var{Name: "f", Type: types.NewPointer(name)}, Results: method.Results,
		}
		if method.ByValue {
			fn.Receiver.Type = name
		}
		call := hir.Effect(hir.Field(fn.Receiver, "machine"), cmp.Or(method.Target, method.Name))
		for _, param := range method.Params {
			v := &hir.Var{Name: param.Name(), Type: param.Type()}
			fn.Params, call.Args = append(fn.Params, v), append(call.Args, v)
		}
		l.begin(fn).Returns(call)
	}
	receiver := &hir.Var{Name: "f", Type: types.NewPointer(name)}
	l.begin(&hir.Func{
		Name: hir.Declared("Variables"), Doc: []string{"$name returns a copy of the variables. Before Start they are zero."},
		Receiver: receiver, Results: []types.Type{hir.Declared(l.source.VariablesName)},
	}).Returns(hir.Field(hir.CallMethod(hir.Field(receiver, "machine"), "Script"), varsField))
	return &hir.Struct{
		Name:   name,
		Doc:    l.source.DocOr(fmt.Sprintf("$name is a flow of %s.", l.source.Pos.File)),
		Fields: []*hir.Var{{Name: "machine", Type: Name("Machine", l.script)}},
	}
}

// Observe returns the code for `said`, `state`, `done` or `vars.x` in a test block. simulation is
// the test's flow.Simulation.
func Observe(simulation hir.Expr, e *ir.Observe) hir.Expr {
	if e.Aspect != ir.AspectVariable {
		return hir.CallMethod(simulation, [...]string{ir.AspectSaid: "Said", ir.AspectState: "State", ir.AspectDone: "Done"}[e.Aspect])
	}
	started := &hir.Call{Func: Name("Started", types.NewPointer(hir.Declared(e.Flow.Name))), Args: []hir.Expr{hir.Field(simulation, "Flow")}}
	return hir.Field(hir.CallMethod(started, "Variables"), e.Variable.Field)
}
