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
	symbols   map[*hir.Symbol]string // shared by the files of a package
	userDoc   []string               // of the declaration being written, which stays as it is
	landmarks map[string][]landmark  // by .rules file
	lineNames map[ir.Pos]string      // of the landmarks that this file refers to
	*locals                          // of the function being written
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
		if table.Value == nil {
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

// symbol settles the name of s.
func (e *emitter) symbol(s *hir.Symbol) string {
	if s.Exact {
		return s.Name
	}
	if _, named := e.symbols[s]; !named {
		e.symbols[s] = e.Fresh(s.Name)
	}
	return e.symbols[s]
}

// declare is [gen.File.Declare] for a comment that may start with "$name".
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
	// Types come first, so that their packages keep their names and a parameter gives way.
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
