package check

import (
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// lazyLet checks a let of a rule set, whose value is computed at its first use, and adds the let to
// set. A constant let is not added: each use of its name is replaced by the constant.
func (c *checker) lazyLet(set *ir.RuleSet, stmt *syntax.Let) {
	x := c.expr(stmt.Value)
	if isConstant(x) || isData(x) {
		c.defineConstant(stmt.Name, x)
		return
	}
	let := &ir.Let{Pos: c.pos(stmt.Range), Name: stmt.Name.Value}
	set.Lets = append(set.Lets, let)
	// `let x = fail(text)` stores only the text, so that each use can be a call of fail with the
	// type that it needs
	if isFailure(x) {
		failure := x.Expr.(*ir.Builtin)
		let.Value = failure.Args[0]
		c.define(stmt.Name, LetObject, func(at diag.Range) operand {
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

// let checks a let of a flow or test, whose value is computed where the let stands. It returns the
// statement that defines the variable, or nil for a list of constants, which needs no variable.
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
	c.define(name, LetObject, func(at diag.Range) operand { return c.reuse(at, x) }).typ = x.Type()
}

// An untypedLet is a let whose value is a record literal, or a list of them. Such a value has no
// type of its own, and takes the type that its first use asks for.
type untypedLet struct {
	ir.Node
	syntax *syntax.Let
	value  operand
	store  func(operand) reader
	read   reader // reads the let; nil until a use has given it a type
	// the let's name has been used
	named bool
}

// defineLet puts the let's name in scope, for the value x. It calls store once x has a type, which
// for a record literal is at the first use. store saves the value, and returns the function that
// reads it back.
func (c *checker) defineLet(stmt *syntax.Let, x operand, store func(operand) reader) {
	if !needsPlace(x) {
		defined := c.define(stmt.Name, LetObject, c.storeList(x, store))
		if x.ok() {
			defined.typ = x.Type()
		}
		return
	}
	let := &untypedLet{syntax: stmt, value: x, store: store}
	c.untypedLets = append(c.untypedLets, let)
	c.define(stmt.Name, LetObject, let.use)
}

// use is the [reader] of the let. It gives the let itself while that has no type.
func (let *untypedLet) use(at diag.Range) operand {
	let.named = true
	if let.read != nil {
		return let.read(at)
	}
	return value(at, let)
}

// storeList returns store(x), with one difference for a list literal of computed floats, such as [a / 3, 1].
// Such a list is stored with its exact numbers, and each use of the let xs reads as the literal [v for v in xs].
// So the numbers become floats only where those of the original literal would.
func (c *checker) storeList(x operand, store func(operand) reader) reader {
	literal, ok := x.Expr.(*listLiteral)
	if !ok || literal.constant {
		return store(x)
	}
	list := c.exactList(x)
	read := store(list)
	if !list.ok() || ir.Elem(list.Type()) != ir.Real {
		return read
	}
	return func(at diag.Range) operand {
		stored := read(at)
		if !stored.ok() {
			return invalid
		}
		return c.asLiteral(stored, literal.elems)
	}
}

// needsPlace reports whether x has no type until it is assigned to something, as a record literal
// has none.
func needsPlace(x operand) bool {
	switch e := x.Expr.(type) {
	case *recordLiteral, *untypedLet:
		return true
	case *listLiteral:
		return !e.constant && slices.ContainsFunc(e.elems, needsPlace) && !slices.ContainsFunc(e.elems, func(x operand) bool { return !isUntyped(x) })
	}
	return false
}

// readFor reads an untyped let for the place p. If this is the let's first use, the let takes the
// type of p, or its default type if p has none.
func (c *checker) readFor(let *untypedLet, at diag.Range, p place) operand {
	convert := func(x operand) operand { return c.assign(x, p) }
	if p.typ == nil {
		convert = c.withDefaultType
	}
	if let.read == nil {
		outer := c.definedAt
		c.definedAt = let.syntax
		let.read = let.store(convert(let.value))
		c.definedAt = outer
	}
	return convert(let.read(at))
}

// comesLater reports whether the local l must be hidden from the untyped let that is being checked.
// The value of such a let is checked at its first use, when the let itself and names defined below
// it are already in scope.
func (c *checker) comesLater(l *local) bool {
	let := c.definedAt
	return let != nil && (l.at == let.Name.Range || l.at.Start >= let.End)
}

// refuseUntypedLets reports an error for each untyped let that is never used, since nothing gives
// it a type. A use that gives no type has already had an error of its own. A let of a record copy
// needs no use: it takes the type of what is copied.
func (c *checker) refuseUntypedLets() {
	for _, let := range c.untypedLets {
		if let.read == nil && holdsCopy(let.value) {
			c.readFor(let, let.syntax.Name.Range, place{})
		} else if !let.named {
			c.withDefaultType(let.value)
		}
	}
}
