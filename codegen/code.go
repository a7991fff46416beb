package codegen

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/codegen/internal/indextable"
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// emitter writes the code of rules, flows and tests into one file.
type emitter struct {
	*gen.File
	source    *ir.Program
	symbols   map[*hir.Symbol]string // the final name of each symbol, shared by all files of the package
	userDoc   []string               // the user's comment on the current declaration, in which "$name" is not replaced
	landmarks map[string][]landmark  // keyed by the name of the .rules file
	lineNames map[ir.Pos]string      // the name of the constant for each landmark that this file uses
	*locals                          // the variables and labels of the current function
}

func (e *emitter) code(code *hir.Code) {
	e.userDoc = code.Source.Head().Doc
	for _, s := range code.Structs {
		if s.Name.Exact {
			e.structType(s)
		}
	}
	for _, fn := range code.Funcs {
		e.function(fn)
	}
	for _, s := range code.Structs {
		if !s.Name.Exact {
			e.structType(s)
		}
	}
	for _, table := range code.Tables {
		name := e.symbol(table.Name)
		var value jen.Code
		if table.Integers != nil {
			value = indextable.Writer{File: e.File}.Integers(table.Integers)
		} else if table.Value == nil {
			value = indextable.Writer{File: e.File}.Words(table.Words)
		} else {
			value = e.typed(table.Value)
		}
		e.declare(name, table.Doc, jen.Var().Id(name).Op("=").Add(value))
	}
	if code.Index != nil {
		e.ruleIndex(code.Index)
	}
}

// symbol returns the final name of s, which it chooses on first use.
func (e *emitter) symbol(s *hir.Symbol) string {
	if s.Exact {
		return s.Name
	}
	if _, named := e.symbols[s]; !named {
		e.symbols[s] = e.Fresh(s.Name)
	}
	return e.symbols[s]
}

// declare adds a package-level declaration under the comment doc. A leading "$name" in doc is
// replaced by name, unless the user wrote the comment.
func (e *emitter) declare(name string, doc []string, declaration jen.Code) {
	if len(doc) > 0 && strings.HasPrefix(doc[0], "$name") && !slices.Equal(doc, e.userDoc) {
		doc = append(wrap(name+strings.TrimPrefix(doc[0], "$name")), doc[1:]...)
	}
	e.Declare(declaration, doc...)
}

func (e *emitter) structType(s *hir.Struct) {
	fields := gen.Each(s.Fields, func(field *hir.Var) *jen.Statement { return jen.Id(field.Name).Add(e.typeName(field.Type)) })
	name := e.symbol(s.Name)
	e.declare(name, s.Doc, jen.Type().Id(name).Struct(fields...))
}

func (e *emitter) function(fn *hir.Func) {
	// Write the types before naming the parameters. If a parameter is named like a package that a
	// type comes from, the parameter is then renamed, and the import keeps its usual name.
	params := fn.Params
	if fn.Receiver != nil {
		params = append([]*hir.Var{fn.Receiver}, params...)
	}
	declared := gen.Each(params, func(param *hir.Var) *jen.Statement { return e.typeName(param.Type) })
	results := e.typeNames(fn.Results)
	e.locals = newLocals(e.Package, fn.Body)
	for i, param := range params {
		if param == fn.Receiver && param.Name == "_" {
			continue
		}
		name, _ := e.define(param)
		declared[i] = jen.Id(name).Add(declared[i])
	}

	name, head := fn.Name.Name, jen.Func()
	if fn.Receiver != nil {
		head.Params(declared[0])
		declared = declared[1:]
	} else {
		name = e.symbol(fn.Name)
	}
	head.Id(name).Params(declared...)
	if len(results) > 0 {
		head.Params(results...)
	}
	e.declare(name, fn.Doc, head.Block(e.stmts(fn.Body)...))
	e.locals = nil
}
