// Package flow lowers flows. A flow becomes two Go types. The exported type only forwards its
// methods to the runtime's flow.Machine. The other type, the script, holds the parameters and
// variables, and has a method for each block of each state.
package flow

import (
	"go/token"
	"go/types"
	"strconv"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// A Function builds the body of one Go function. Package lower implements it, since lowering
// expressions is the same for flows as for rules.
type Function interface {
	// Param adds a parameter that stands for v.
	Param(v *ir.Var) *hir.Var
	// Keep makes later reads of v use the expression place.
	Keep(v *ir.Var, place hir.Expr)
	// Local reports whether e reads a local variable or regex capture of this function and, if so,
	// whether its value can be passed as an argument to another function.
	Local(e ir.Expr) (local, canPass bool)
	// Substitute makes e lower to x.
	Substitute(e ir.Expr, x hir.Expr)
	// Value emits the statements that compute e, and returns an expression for its value.
	Value(e ir.Expr) hir.Expr
	// OnFailure sets the function that emits the return statement when an expression fails with
	// err.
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

// Config holds what lowering a flow needs from package lower.
type Config struct {
	// Begin adds fn to code, and returns the builder of its body. shared gives the place of each
	// variable that is not local to fn.
	Begin     func(code *hir.Code, fn *hir.Func, shared map[*ir.Var]hir.Expr) Function
	Nesting   int // how many cases may nest as if-else before they are written as a flat list
	PartLines int // the most lines of one function, as ir.Lines estimates them
}

// Package is the import path of runtime/flow.
const Package = hir.Runtime + "/flow"

// Name returns a reference to a function, type or constant of runtime/flow.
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
	places     map[*ir.Var]hir.Expr // the script's field for each parameter and variable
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

// member reserves a name for a field or method of the script: wish, with a number if wish is taken.
func (l *lowerer) member(wish string) string {
	name := ir.Shortened(wish, ir.MaxName)
	for n := 2; l.members[name] || token.IsKeyword(name); n++ {
		name = ir.Shortened(wish, ir.MaxName-len(strconv.Itoa(n))) + strconv.Itoa(n)
	}
	l.members[name] = true
	return name
}
