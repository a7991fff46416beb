package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// A flow becomes two types. The one that users know only passes calls on to the runtime's
// flow.Machine. The other, the script, holds the parameters and variables, and has the states
// as its methods.
type flowLowerer struct {
	*lowerer
	source *ir.Flow
	code   *hir.Code
	script *hir.Symbol

	fields  map[*ir.Var]string
	members map[string]bool // the names of the script's fields and methods
}

const flowPackage = hir.Runtime + "/flow"

func flowName(name string, typeArgs ...types.Type) *hir.Name {
	return &hir.Name{Path: flowPackage, Name: name, TypeArgs: typeArgs}
}

func (l *lowerer) flow(source *ir.Flow) *hir.Code {
	fl := &flowLowerer{
		lowerer: l, source: source, code: &hir.Code{Source: source},
		script:  &hir.Symbol{Name: uncapitalized(source.Name) + "Script"},
		fields:  map[*ir.Var]string{},
		members: map[string]bool{"Name": true, "State": true, "Variables": true, "_": true},
	}
	script := &hir.Struct{Name: fl.script, Doc: []string{"$name holds the parameters and variables of " + source.Name + "; its methods are the states."}}
	held := slices.Clone(source.Params)
	for _, v := range source.Vars {
		held = append(held, v.Var)
	}
	for _, v := range held {
		fl.fields[v] = fl.member(v.Name)
		script.Fields = append(script.Fields, &hir.Var{Name: fl.fields[v], Type: v.Type})
	}
	fl.code.Structs = []*hir.Struct{fl.userType(), script}

	fl.newFunction(fl.code, &hir.Func{
		Name: declared("Name"), Receiver: &hir.Var{Name: "_", Type: fl.script}, Results: []types.Type{ir.String},
	}).returns(hir.String(source.Name))
	fl.variables()
	fl.states()
	return fl.code
}

// member returns a free name like wish for a field or method of the script.
func (fl *flowLowerer) member(wish string) string {
	name := wish
	for n := 2; fl.members[name] || token.IsKeyword(name); n++ {
		name = wish + strconv.Itoa(n)
	}
	fl.members[name] = true
	return name
}

// method starts a method of the script in which the flow's parameters and variables can be used.
func (fl *flowLowerer) method(wish, doc string, results ...types.Type) *function {
	receiver := &hir.Var{Name: "s", Type: types.NewPointer(fl.script)}
	f := fl.newFunction(fl.code, &hir.Func{
		Name: declared(fl.member(wish)), Doc: []string{doc}, Receiver: receiver, Results: append(results, hir.ErrorType),
	})
	for v, field := range fl.fields {
		f.vars[v] = hir.Field(receiver, field)
	}
	return f
}

// variables adds the method that lists the variables for the runtime, and one that initializes each.
func (fl *flowLowerer) variables() {
	held := &hir.Var{Name: "s", Type: types.NewPointer(fl.script)}
	variableType := flowName("Variable")
	list := &hir.Composite{Type: types.NewSlice(variableType)}
	fl.newFunction(fl.code, &hir.Func{
		Name: declared("Variables"), Receiver: &hir.Var{Name: "_", Type: fl.script}, Params: []*hir.Var{held}, Results: []types.Type{list.Type},
	}).returns(list)

	for _, v := range fl.source.Vars {
		f := fl.method("init"+capitalized(v.Var.Name), fmt.Sprintf("$name is the var at %s.", place(v.Pos)))
		f.assign(f.vars[v.Var], f.value(v.Value))
		f.returns(hir.Nil)

		entry := &hir.Composite{Type: variableType, Elems: []hir.Elem{
			{Field: "Name", Value: hir.String(v.Var.Name)},
			{Field: "Value", Value: hir.CallTo(flowPackage, storedKinds[ir.KindOf(v.Var.Type)], hir.Address(hir.Field(held, fl.fields[v.Var])))},
			{Field: "Initialize", Value: hir.Field(held, f.fn.Name.Name)},
		}}
		if uses := fl.variablesIn(v.Value); uses != nil {
			entry.Elems = append(entry.Elems, hir.Elem{Field: "Uses", Value: &hir.Composite{Type: types.NewSlice(ir.String), Elems: uses}})
		}
		list.Elems = append(list.Elems, hir.Elem{Value: entry})
	}
}

// storedKinds names the runtime's function that stores each kind of variable.
var storedKinds = map[ir.Kind]string{
	ir.KindBool: "Bool", ir.KindString: "Text", ir.KindSigned: "Integer", ir.KindUnsigned: "Integer",
	ir.KindFloat: "Float", ir.KindFraction: "Fraction", ir.KindDuration: "Duration", ir.KindTime: "Time",
}

// variablesIn lists the names of the flow's variables that e reads.
func (fl *flowLowerer) variablesIn(e ir.Expr) (names []hir.Elem) {
	listed := map[*ir.Var]bool{}
	ir.Walk(e, func(e ir.Expr) bool {
		if ref, ok := e.(*ir.Ref); ok && fl.fields[ref.Var] != "" && !listed[ref.Var] && !slices.Contains(fl.source.Params, ref.Var) {
			listed[ref.Var] = true
			names = append(names, hir.Elem{Value: hir.String(ref.Var.Name)})
		}
		return true
	})
	return names
}
