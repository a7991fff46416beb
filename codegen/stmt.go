package codegen

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/hir"
)

// block writes body in a scope of its own.
func (e *emitter) block(body []hir.Stmt) []jen.Code {
	defer e.openScope()()
	return e.stmts(body)
}

func (e *emitter) stmts(body []hir.Stmt) []jen.Code {
	var code []jen.Code
	for i := 0; i < len(body); i++ {
		if heading, ok := body[i].(*hir.Comment); ok && !heading.Remark && i > 0 {
			code = append(code, jen.Empty())
		}
		if define, test := e.ifWithInit(body[i:]); test != nil {
			closeScope := e.openScope()
			code = append(code, e.ifStmt(e.defineStmt(define), test))
			closeScope()
			i++
		} else {
			code = append(code, e.stmt(body[i]))
		}
	}
	return code
}

// ifWithInit returns the first two statements of body if they can be joined, as in `if err := f();
// err != nil`. That is so when the first defines only status variables and unread ones, and the
// second is an if. Otherwise the returned *hir.If is nil.
func (e *emitter) ifWithInit(body []hir.Stmt) (*hir.Define, *hir.If) {
	define, ok := body[0].(*hir.Define)
	if !ok || len(body) < 2 || define.Vars[len(define.Vars)-1].Role != hir.Status ||
		slices.ContainsFunc(define.Vars, func(v *hir.Var) bool { return v.Role != hir.Status && e.reads[v] > 0 }) {
		return nil, nil
	}
	test, _ := body[1].(*hir.If)
	return define, test
}

func (e *emitter) stmt(s hir.Stmt) jen.Code {
	switch s := s.(type) {
	case *hir.Comment:
		return comment(s.Text)
	case *hir.Define:
		return e.defineStmt(s)
	case *hir.Assign:
		return e.assignStmt(s)
	case *hir.Do:
		return e.expr(s.Call)
	case *hir.If:
		return e.ifStmt(nil, s)
	case *hir.Switch:
		return e.labelled(s, func() *jen.Statement { return e.switchStmt(s) })
	case *hir.Range:
		return e.labelled(s, func() *jen.Statement { return e.rangeStmt(s) })
	case *hir.Loop:
		return e.labelled(s, func() *jen.Statement { return e.loopStmt(s) })
	case *hir.Block:
		if !hir.Breaks(s.Body, s) {
			return jen.Block(e.block(s.Body)...)
		}
		return e.labelled(s, func() *jen.Statement { return jen.Switch().Block(jen.Default().Block(e.block(s.Body)...)) })
	case *hir.Break:
		return jen.Break().Id(e.labelFor(s.Target))
	case *hir.Return:
		return jen.Return(e.exprs(s.Values)...)
	}
	panic(fmt.Sprintf("codegen: unknown statement %T", s))
}

func (e *emitter) defineStmt(s *hir.Define) jen.Code {
	if _, zero := s.Value.(*hir.Zero); zero || s.Value == nil {
		declarations := jen.Null()
		for _, v := range s.Vars {
			if e.reads[v] > 0 {
				typeName := e.typeName(v.Type)
				name, _ := e.define(v)
				if len(*declarations) > 1 {
					declarations.Line()
				}
				declarations.Var().Id(name).Add(typeName)
			}
		}
		return declarations
	}

	value := e.typed(s.Value)
	if c, ok := s.Value.(*hir.Const); ok && c.Type == nil && s.Vars[0].Type != nil {
		value = e.typed(&hir.Const{Value: c.Value, Type: s.Vars[0].Type, Literal: c.Literal})
	}
	names, op := make([]jen.Code, len(s.Vars)), "="
	for i, v := range s.Vars {
		name, fresh := e.defineIfRead(v)
		names[i] = jen.Id(name)
		if fresh {
			op = ":="
		}
	}
	return jen.List(names...).Op(op).Add(value)
}

func (e *emitter) assignStmt(s *hir.Assign) jen.Code {
	targets, value := make([]jen.Code, len(s.Targets)), e.expr
	for i, target := range s.Targets {
		if v, ok := target.(*hir.Var); ok && e.names[v] == "" { // never read, so never declared
			targets[i], value = jen.Id("_"), e.typed
		} else {
			targets[i] = e.expr(target)
		}
	}
	if update, ok := s.Value.(*hir.Binary); ok && update.Op == token.ADD && update.X == s.Targets[0] {
		if step, ok := hir.IntValue(update.Y); ok && step == 1 {
			return jen.Add(targets[0]).Op("++")
		}
		return jen.Add(targets[0]).Op("+=").Add(e.expr(update.Y))
	}
	return jen.List(targets...).Op("=").Add(value(s.Value))
}

func (e *emitter) ifStmt(init jen.Code, s *hir.If) *jen.Statement {
	code := jen.If(init, e.expr(s.Cond)).Block(e.block(s.Then)...)
	if len(s.Else) == 0 {
		return code
	}
	if next, ok := s.Else[0].(*hir.If); ok && len(s.Else) == 1 {
		return code.Else().Add(e.ifStmt(nil, next))
	}
	return code.Else().Block(e.block(s.Else)...)
}

// labelled writes s, a loop, switch or block, by calling write. It puts a label before s if a
// nested break needs one.
func (e *emitter) labelled(s hir.Stmt, write func() *jen.Statement) jen.Code {
	closeScope := e.openScope()
	e.breakable = append(e.breakable, s)
	code := write()
	e.breakable = e.breakable[:len(e.breakable)-1]
	closeScope()
	if label := e.labels[s]; label != "" {
		return jen.Id(label).Op(":").Line().Add(code)
	}
	return code
}

func (e *emitter) switchStmt(s *hir.Switch) *jen.Statement {
	tag := e.expr(s.Tag)
	var cases []jen.Code
	for _, c := range s.Cases {
		cases = append(cases, jen.Case(inLines(e.exprs(c.Values))...).Block(e.block(c.Body)...))
	}
	if len(s.Default) > 0 {
		cases = append(cases, jen.Default().Block(e.block(s.Default)...))
	}
	return jen.Switch(tag).Block(cases...)
}

func (e *emitter) rangeStmt(s *hir.Range) *jen.Statement {
	over := jen.Range().Add(e.operand(s.Over))
	key, _ := e.defineIfRead(s.Key)
	switch value, _ := e.defineIfRead(s.Value); {
	case value != "_":
		over = jen.List(jen.Id(key), jen.Id(value)).Op(":=").Add(over)
	case key != "_":
		over = jen.Id(key).Op(":=").Add(over)
	}
	return jen.For(over).Block(e.block(s.Body)...)
}

func (e *emitter) loopStmt(s *hir.Loop) *jen.Statement {
	clauses := []jen.Code{jen.Empty(), jen.Empty(), jen.Empty()} // gofmt drops the semicolons that are not needed
	if s.Init != nil {
		clauses[0] = e.defineStmt(s.Init)
	}
	if s.Cond != nil {
		clauses[1] = e.expr(s.Cond)
	}
	if s.Post != nil {
		clauses[2] = e.assignStmt(s.Post)
	}
	return jen.For(clauses...).Block(e.block(s.Body)...)
}
