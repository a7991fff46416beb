// Package flow lowers flows. A flow becomes two types. The one that users know only passes calls on to
// the runtime's flow.Machine. The other, the script, holds the parameters and variables, and has the
// states as its methods.
package flow

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// Function builds the body of one function. Package lower supplies it, with the meaning of expressions.
type Function interface {
	// Param adds a parameter that stands for v.
	Param(v *ir.Var) *hir.Var
	// Keep says where v is kept.
	Keep(v *ir.Var, place hir.Expr)
	// Substitute has x stand for the value of e.
	Substitute(e ir.Expr, x hir.Expr)
	// Value emits what e needs and returns its value.
	Value(e ir.Expr) hir.Expr
	// OnFailure sets what emits the statements that leave, given an error. At first they return it.
	OnFailure(leave func(err hir.Expr))
	Let(v *ir.Var, value ir.Expr)
	Assign(target, value hir.Expr)
	Emit(hir.Stmt)
	Returns(values ...hir.Expr)
	If(cond hir.Expr, then func())
	When(cond ir.Expr, then func())
	Branch(cond ir.Expr, then, otherwise func())
	Leavable(name string, body func(*hir.Block))
}

// Config is what package lower supplies.
type Config struct {
	// Begin starts the body of a function, and adds that to the code.
	Begin   func(*hir.Code, *hir.Func) Function
	Nesting int // how deep one chain of cases may indent
}

type lowerer struct {
	Config
	source *ir.Flow
	code   *hir.Code
	script *hir.Symbol

	fields  map[*ir.Var]string
	members map[string]bool // the names of the script's fields and methods
}

// Package is the path of the runtime's support for flows.
const Package = hir.Runtime + "/flow"

// Name names something in [Package].
func Name(name string, typeArgs ...types.Type) *hir.Name {
	return &hir.Name{Path: Package, Name: name, TypeArgs: typeArgs}
}

// Lower returns the code of source.
func Lower(source *ir.Flow, config Config) *hir.Code {
	l := &lowerer{
		Config: config, source: source, code: &hir.Code{Source: source},
		script:  &hir.Symbol{Name: ir.Uncapitalized(source.Name) + "Script"},
		fields:  map[*ir.Var]string{},
		members: map[string]bool{"Name": true, "State": true, "Variables": true, "_": true},
	}
	script := &hir.Struct{Name: l.script, Doc: []string{"$name holds the parameters and variables of " + source.Name + "; its methods are the states."}}
	held := slices.Clone(source.Params)
	for _, v := range source.Vars {
		held = append(held, v.Var)
	}
	for _, v := range held {
		l.fields[v] = l.member(v.Name)
		script.Fields = append(script.Fields, &hir.Var{Name: l.fields[v], Type: v.Type})
	}
	l.code.Structs = []*hir.Struct{l.userType(), script}

	l.begin(&hir.Func{
		Name: hir.Declared("Name"), Receiver: &hir.Var{Name: "_", Type: l.script}, Results: []types.Type{ir.String},
	}).Returns(hir.String(source.Name))
	l.variables()
	l.states()
	return l.code
}

func (l *lowerer) begin(fn *hir.Func) Function { return l.Begin(l.code, fn) }

// member returns a free name like wish for a field or method of the script.
func (l *lowerer) member(wish string) string {
	name := wish
	for n := 2; l.members[name] || token.IsKeyword(name); n++ {
		name = wish + strconv.Itoa(n)
	}
	l.members[name] = true
	return name
}

// method is a method of the script.
type method struct {
	Function
	fn *hir.Func
}

// field gives the place of one of the flow's parameters and variables.
func (l *lowerer) field(m method, v *ir.Var) hir.Expr { return hir.Field(m.fn.Receiver, l.fields[v]) }

// method starts a method of the script in which the flow's parameters and variables can be used.
func (l *lowerer) method(wish, doc string, results ...types.Type) method {
	receiver := &hir.Var{Name: "s", Type: types.NewPointer(l.script)}
	fn := &hir.Func{
		Name: hir.Declared(l.member(wish)), Doc: []string{doc}, Receiver: receiver, Results: append(results, hir.ErrorType),
	}
	m := method{l.begin(fn), fn}
	for v := range l.fields {
		m.Keep(v, l.field(m, v))
	}
	return m
}

// variables adds the method that lists the variables for the runtime, and one that initializes each.
func (l *lowerer) variables() {
	held := &hir.Var{Name: "s", Type: types.NewPointer(l.script)}
	variableType := Name("Variable")
	list := &hir.Composite{Type: types.NewSlice(variableType)}
	l.begin(&hir.Func{
		Name: hir.Declared("Variables"), Receiver: &hir.Var{Name: "_", Type: l.script}, Params: []*hir.Var{held}, Results: []types.Type{list.Type},
	}).Returns(list)

	for _, v := range l.source.Vars {
		f := l.method("init"+ir.Capitalized(v.Var.Name), fmt.Sprintf("$name is the var at %s.", v.Pos.Place()))
		f.Assign(l.field(f, v.Var), f.Value(v.Value))
		f.Returns(hir.Nil)

		entry := &hir.Composite{Type: variableType, Elems: []hir.Elem{
			{Field: "Name", Value: hir.String(v.Var.Name)},
			{Field: "Value", Value: hir.CallTo(Package, storedKinds[ir.KindOf(v.Var.Type)], hir.Address(hir.Field(held, l.fields[v.Var])))},
			{Field: "Initialize", Value: hir.Field(held, f.fn.Name.Name)},
		}}
		if uses := l.variablesIn(v.Value); uses != nil {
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
func (l *lowerer) variablesIn(e ir.Expr) (names []hir.Elem) {
	listed := map[*ir.Var]bool{}
	ir.Walk(e, func(e ir.Expr) bool {
		if ref, ok := e.(*ir.Ref); ok && l.fields[ref.Var] != "" && !listed[ref.Var] && !slices.Contains(l.source.Params, ref.Var) {
			listed[ref.Var] = true
			names = append(names, hir.Elem{Value: hir.String(ref.Var.Name)})
		}
		return true
	})
	return names
}
