// Package flow lowers flows. A flow becomes two types. The one that users know only passes calls on to
// the runtime's flow.Machine. The other, the script, holds the parameters and variables, and has the
// states as its methods.
package flow

import (
	"go/token"
	"go/types"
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
	// Local reports whether e reads a variable or capture that the function has so far, and whether
	// e is an [ir.Ref] whose value could be passed to another.
	Local(e ir.Expr) (local, canPass bool)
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
	// Begin starts the body of a function, and adds that to the code. It finds the variables in shared there.
	Begin     func(code *hir.Code, fn *hir.Func, shared map[*ir.Var]hir.Expr) Function
	Nesting   int // how deep one chain of cases may indent
	PartLines int // how large one function may grow
}

// Package is the path of the runtime's support for flows.
const Package = hir.Runtime + "/flow"

// Name names something in [Package].
func Name(name string, typeArgs ...types.Type) *hir.Name {
	return &hir.Name{Path: Package, Name: name, TypeArgs: typeArgs}
}

type lowerer struct {
	Config
	source   *ir.Flow
	code     *hir.Code
	script   *hir.Symbol
	receiver *hir.Var // of the script's methods

	members    map[string]bool      // the names of the script's fields and methods
	places     map[*ir.Var]hir.Expr // of the parameters and variables
	isVariable map[*ir.Var]bool
	hasCalls   bool
	calls      []callSite
	patterns   map[ir.Decl]*hir.Symbol
}

// varsField is the field of the script that holds the variables.
const varsField = "vars"

// Lower returns the code of source.
func Lower(source *ir.Flow, config Config) *hir.Code {
	l := &lowerer{
		Config: config, source: source, code: &hir.Code{Source: source},
		script:  &hir.Symbol{Name: ir.Uncapitalized(source.Name) + "Script"},
		members: map[string]bool{"Plan": true, "State": true, "Variables": true, varsField: true, "_": true},
		places:  map[*ir.Var]hir.Expr{}, isVariable: map[*ir.Var]bool{}, patterns: map[ir.Decl]*hir.Symbol{},
	}
	l.receiver = &hir.Var{Name: "s", Type: types.NewPointer(l.script)}
	source.Walk(func(s ir.Stmt) {
		_, isCall := s.(*ir.CallState)
		l.hasCalls = l.hasCalls || isCall
	})

	variables := &hir.Struct{Name: hir.Declared(source.VariablesName), Doc: []string{"$name holds the variables of " + source.Name + "."}}
	for _, v := range source.Vars {
		variables.Fields = append(variables.Fields, &hir.Var{Name: v.Field, Type: v.Var.Type})
		l.places[v.Var], l.isVariable[v.Var] = hir.Field(hir.Field(l.receiver, varsField), v.Field), true
	}
	script := &hir.Struct{Name: l.script, Doc: []string{"$name holds the parameters and variables of " + source.Name + "; its methods are the states."}}
	for _, param := range source.Params {
		field := &hir.Var{Name: l.member(param.Name), Type: param.Type}
		script.Fields, l.places[param] = append(script.Fields, field), hir.Field(l.receiver, field.Name)
	}
	script.Fields = append(script.Fields, &hir.Var{Name: varsField, Type: variables.Name})
	l.code.Structs = []*hir.Struct{l.userType(script), variables, script}
	l.plan()
	return l.code
}

func (l *lowerer) begin(fn *hir.Func) Function { return l.Begin(l.code, fn, l.places) }

// member returns a free name like wish for a field or method of the script.
func (l *lowerer) member(wish string) string {
	name := wish
	for n := 2; l.members[name] || token.IsKeyword(name); n++ {
		name = wish + strconv.Itoa(n)
	}
	l.members[name] = true
	return name
}
