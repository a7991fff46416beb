package check

import (
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// lazyLet checks a let of a rule set. A constant one is put in place of its name.
func (c *checker) lazyLet(set *ir.RuleSet, stmt *syntax.Let) {
	x := c.expr(stmt.Value)
	if isConstant(x) {
		c.defineConstant(stmt.Name, x)
		return
	}
	let := &ir.Let{Pos: c.pos(stmt.Range), Name: stmt.Name.Value}
	set.Lets = append(set.Lets, let)
	if isFailure(x) { // the let keeps the text, so that each use is a failure with a type of its own
		failure := x.Expr.(*ir.Builtin)
		let.Value = failure.Args[0]
		c.define(stmt.Name, "a let", func(at diag.Range) operand {
			use := *failure
			use.Args = []ir.Expr{&ir.LetRef{Node: *let.Value.Base(), Let: let}}
			return value(at, &use)
		})
		return
	}
	c.defineLet(stmt, x, func(x operand) reader {
		x = c.keep(x)
		let.Value = x.Expr
		return func(at diag.Range) operand {
			if !x.ok() {
				return invalid
			}
			return value(at, &ir.LetRef{Node: c.node(at, x.Type()), Let: let}).in(x.unit)
		}
	})
}

// let checks a let of a flow or test. It returns nil for a list of constants, which needs no variable.
func (c *checker) let(stmt *syntax.Let) ir.Stmt {
	x := c.expr(stmt.Value)
	if isUntyped(x) && isConstant(x) {
		c.defineConstant(stmt.Name, x)
		return nil
	}
	define := &ir.Define{At: c.at(stmt.Range), Var: &ir.Var{Pos: c.pos(stmt.Name.Range), Name: stmt.Name.Value}}
	c.defines[define.Var] = define
	c.defineLet(stmt, x, func(x operand) reader {
		x = c.withDefaultType(x)
		if x.ok() {
			define.Value, define.Var.Type = x.Expr, x.Type()
		}
		return c.varReader(define.Var, x.unit)
	})
	return define
}

func (c *checker) defineConstant(name *syntax.Name, x operand) {
	c.define(name, "a let", func(at diag.Range) operand { return c.reuse(at, x) }).typ = x.Type()
}

// An untypedLet is a let of a record, or of a list of them, that no use has given a type yet.
type untypedLet struct {
	ir.Node
	syntax *syntax.Let
	value  operand
	store  func(operand) reader
	read   reader // nil until it has a type
	named  bool
}

// defineLet names x. store keeps the value, once it has a type, and says how to read it.
func (c *checker) defineLet(stmt *syntax.Let, x operand, store func(operand) reader) {
	if !needsPlace(x) {
		defined := c.define(stmt.Name, "a let", store(x))
		if x.ok() {
			defined.typ = x.Type()
		}
		return
	}
	let := &untypedLet{syntax: stmt, value: x, store: store}
	c.untypedLets = append(c.untypedLets, let)
	c.define(stmt.Name, "a let", func(at diag.Range) operand {
		let.named = true
		if let.read != nil {
			return let.read(at)
		}
		return value(at, let)
	})
}

// needsPlace reports whether x can have a type only from where it goes.
func needsPlace(x operand) bool {
	switch e := x.Expr.(type) {
	case *recordLiteral, *untypedLet:
		return true
	case *listLiteral:
		return !e.constant && slices.ContainsFunc(e.elems, needsPlace) && !slices.ContainsFunc(e.elems, func(x operand) bool { return !isUntyped(x) })
	}
	return false
}

// readFor reads the let, giving it the type of p if this is its first use.
func (c *checker) readFor(let *untypedLet, at diag.Range, p place) operand {
	if let.read == nil {
		outer := c.definedAt
		c.definedAt = let.syntax
		let.read = let.store(c.assign(let.value, p))
		c.definedAt = outer
	}
	return c.assign(let.read(at), p)
}

// comesLater reports whether l was not yet defined at the let whose value is being checked.
func (c *checker) comesLater(l *local) bool {
	let := c.definedAt
	return let != nil && (l.at == let.Name.Range || l.at.Start >= let.End)
}

// refuseUntypedLets reports the lets that nothing names. Any other use has been reported.
func (c *checker) refuseUntypedLets() {
	for _, let := range c.untypedLets {
		if !let.named {
			c.withDefaultType(let.value)
		}
	}
}
