package flow

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

var (
	instantType = &hir.Name{Path: "time", Name: "Time"}
	bytesType   = types.NewSlice(types.Universe.Lookup("byte").Type())
	stepResults = []types.Type{types.NewSlice(ir.String), hir.ErrorType}
)

// methods are those of a flow's Go type. Each calls the machine's method named by target, or else its namesake.
var methods = []struct {
	name, target, doc string
	params            []hir.Var
	results           []types.Type
	byValue           bool
}{
	{
		name: "Start", doc: "runs to the first listen or the end, and returns the lines said.",
		params: []hir.Var{{Name: "now", Type: instantType}}, results: stepResults,
	},
	{
		name: "Hear", doc: "delivers text and returns the lines said. Once the listen has run out, it acts as Tick.",
		params: []hir.Var{{Name: "now", Type: instantType}, {Name: "text", Type: ir.String}}, results: stepResults,
	},
	{
		name: "Tick", doc: "acts on the deadline if it has come, and returns the lines said.",
		params: []hir.Var{{Name: "now", Type: instantType}}, results: stepResults,
	},
	{name: "Deadline", doc: "returns when to call Tick next, if ever.", results: []types.Type{instantType, ir.Bool}},
	{name: "State", doc: "returns the name of the state that the flow starts, waits or ended in.", results: []types.Type{ir.String}},
	{name: "Done", doc: "reports whether the flow has ended.", results: []types.Type{ir.Bool}},
	{
		// With a pointer receiver, a flow held by value would silently be stored as {}.
		name: "MarshalJSON", target: "Marshal", doc: "stores all but the parameters.",
		results: []types.Type{bytesType, hir.ErrorType}, byValue: true,
	},
	{
		name: "UnmarshalJSON", target: "Unmarshal", doc: "restores a stored flow, keeping the parameters of this one.",
		params: []hir.Var{{Name: "data", Type: bytesType}}, results: []types.Type{hir.ErrorType},
	},
	{
		name: "Run", doc: "drives the flow with real timers until it ends, a step fails or ctx is done.",
		params: []hir.Var{
			{Name: "ctx", Type: &hir.Name{Path: "context", Name: "Context"}},
			{Name: "in", Type: types.NewChan(types.RecvOnly, ir.String)},
			{Name: "say", Type: types.NewSignatureType(nil, nil, nil, types.NewTuple(types.NewParam(token.NoPos, nil, "", ir.String)), nil, false)},
		},
		results: []types.Type{hir.ErrorType},
	},
}

// userType returns the type that users know, and adds its constructor and methods.
func (l *lowerer) userType() *hir.Struct {
	name := hir.Declared(l.source.Name)
	f := l.begin(&hir.Func{
		Name:    hir.Declared(l.source.NewName),
		Doc:     []string{"$name returns a " + name.Name + " that is ready for Start, Run or UnmarshalJSON."},
		Results: []types.Type{types.NewPointer(name)},
	})
	script := &hir.Composite{Type: l.script}
	for _, param := range l.source.Params {
		script.Elems = append(script.Elems, hir.Elem{Field: l.fields[param], Value: f.Param(param)})
	}
	f.Returns(hir.Address(&hir.Composite{Type: name, Elems: []hir.Elem{{Field: "machine", Value: hir.CallTo(Package, "New", script)}}}))

	for _, method := range methods {
		fn := &hir.Func{
			Name: hir.Declared(method.name), Doc: []string{"$name " + method.doc},
			Receiver: &hir.Var{Name: "f", Type: types.NewPointer(name)}, Results: method.results,
		}
		if method.byValue {
			fn.Receiver.Type = name
		}
		call := hir.Effect(hir.Field(fn.Receiver, "machine"), cmp.Or(method.target, method.name))
		for _, param := range method.params {
			fn.Params, call.Args = append(fn.Params, &param), append(call.Args, &param)
		}
		l.begin(fn).Returns(call)
	}
	return &hir.Struct{
		Name:   name,
		Doc:    l.source.DocOr(fmt.Sprintf("$name is the flow at %s.", l.source.Pos.Place())),
		Fields: []*hir.Var{{Name: "machine", Type: Name("Machine", l.script)}},
	}
}
