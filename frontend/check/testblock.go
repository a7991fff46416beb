package check

import (
	"fmt"
	"go/types"
	"strings"
	"unicode"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// aspects are what a test can read of the flow that it has started.
var aspects = []struct {
	name   string
	aspect ir.Aspect
	typ    types.Type
}{
	{"said", ir.AspectSaid, ir.String},
	{"state", ir.AspectState, ir.String},
	{"done", ir.AspectDone, ir.Bool},
}

func (c *checker) test(decl *syntax.Test) *ir.Test {
	test := &ir.Test{Header: c.header(decl.Name.Value, decl.Doc, decl.Range), FuncName: c.freshName(testFuncName(decl.Name.Value))}
	c.owner, c.goNames = test.FuncName, append(c.goNames, test.FuncName)
	c.openScope()
	// the scope of said, state and done; it is outside the test's own scope, so that a let can hide
	// them
	ofFlow := c.scope
	for _, a := range aspects {
		c.explainUnknown(a.name, a.name+" is known only after `start`")
	}
	c.explainUnknown("vars", "vars is known only after `start`")
	c.openScope()
	c.noteScope(decl.Body.Range, true)

	started := false
	needStart := func(at diag.Range, keyword string) {
		if !started {
			c.errorf(at, "`%s` needs a flow that has started", keyword).Hintf("put `start Name(…)` above it")
		}
	}
	for _, stmt := range decl.Body.Stmts {
		var checked ir.Stmt
		at := c.at(stmt.Span())
		switch stmt := stmt.(type) {
		case *syntax.Let:
			checked = c.let(stmt)
		case *syntax.Expect:
			checked = c.expect(stmt)
		case *syntax.Start:
			checked = c.start(stmt)
			if !started {
				c.defineAspects(ofFlow, stmt.Range)
			}
			if start, ok := checked.(*ir.Start); ok && ofFlow.names["vars"] != nil {
				ofFlow.names["vars"].started = start.Flow
			}
			started = true
		case *syntax.Hear:
			needStart(stmt.Range, "hear")
			checked = &ir.Hear{At: at, Value: c.text(c.expr(stmt.Value), "`hear`").Expr}
		case *syntax.Wait:
			needStart(stmt.Range, "wait")
			x := c.exprFor(stmt.Value, place{typ: c.durationType(), name: "the time to wait"})
			if x.constant() != nil && durationOf(x) < 0 {
				c.errorf(x.at, "the time to wait cannot be negative")
			}
			checked = &ir.Wait{At: at, Value: x.Expr}
		default:
			panic(fmt.Sprintf("check: %T in a test", stmt))
		}
		if checked != nil {
			test.Body = append(test.Body, checked)
		}
	}
	return test
}

// testFuncName returns the name of the Go function for a test's label: "large first order" gives
// TestLargeFirstOrder.
func testFuncName(label string) string {
	name := "Test"
	for _, word := range strings.FieldsFunc(label, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		word = ir.Capitalized(word)
		if unicode.IsLower([]rune(word)[0]) {
			name += "_" // go test ignores a function with a lower-case letter right after Test
		}
		name += word
	}
	if name == "Test" || name == "TestMain" {
		return name + "Rules"
	}
	return name
}

func (c *checker) defineAspects(in *scope, at diag.Range) {
	defer c.restoreScope(c.scope)
	c.scope = in
	for _, a := range aspects {
		c.define(&syntax.Name{Range: at, Value: a.name}, "part of the flow", func(at diag.Range) operand {
			return value(at, &ir.Observe{Node: c.node(at, a.typ), Aspect: a.aspect})
		}).typ = a.typ
	}
	if !c.isDefined("vars") {
		c.define(&syntax.Name{Range: at, Value: "vars"}, "part of the flow", func(at diag.Range) operand {
			c.errorf(at, "vars is not a value").Hintf("name one of the flow's variables, as in vars.amount")
			return invalid
		})
	}
}

// observeVariable checks `vars.name`.
func (c *checker) observeVariable(e *syntax.Selector, flow *ir.Flow) operand {
	c.noteVariable(e.Name, flow)
	var names []string
	for _, v := range flow.Vars {
		names = append(names, v.Var.Name)
		if v.Var.Name != e.Name.Value {
			continue
		}
		if v.Var.Type == nil {
			return invalid
		}
		return value(e.Range, &ir.Observe{Node: c.node(e.Range, v.Var.Type), Aspect: ir.AspectVariable, Flow: flow, Variable: v})
	}
	c.suggest(c.errorf(e.Name.Range, "flow %s has no var %s", flow.Name, e.Name.Value), e.Name.Value, func() []string { return names })
	return invalid
}

func (c *checker) expect(stmt *syntax.Expect) ir.Stmt {
	defer c.restoreScope(c.scope)
	if !stmt.Fails {
		cond := c.condition(stmt.Value, "`expect`", "")
		expect := &ir.Expect{At: c.at(stmt.Range), Cond: cond.Expr}
		if cond.constant() != nil {
			expect.Sides = c.constantSides(stmt.Value)
		}
		return expect
	}
	c.expectingFailure = true
	defer func() { c.expectingFailure = false }()
	var x operand
	if call, ok := syntax.Unparen(stmt.Value).(*syntax.Call); ok {
		x = c.call(call)
	} else {
		x = c.expr(stmt.Value)
	}
	if list, ok := x.Expr.(*listLiteral); ok && !list.constant { // eval prints this list, so its numbers must stay exact
		x = c.listWithDefaultType(x.at, list, forLoop)
	}
	return &ir.ExpectFailure{At: c.at(stmt.Range), X: c.withDefaultType(x).Expr}
}

// constantSides returns the two operands of cond if it compares two constants that fit in Go's
// types, and otherwise nil. It reports no errors.
func (c *checker) constantSides(cond syntax.Expr) []ir.Expr {
	comparison, ok := syntax.Unparen(cond).(*syntax.Binary)
	if !ok || !comparison.Op.IsComparison() || comparison.Op == syntax.OpIn || comparison.Op == syntax.OpMatches {
		return nil
	}
	reported := c.diagnostics
	defer func() { c.diagnostics = reported }()
	x, y := c.withDefaultType(c.expr(comparison.X)), c.withDefaultType(c.expr(comparison.Y))
	if !x.ok() || !y.ok() || !isConstant(x) || !isConstant(y) {
		return nil
	}
	return []ir.Expr{x.Expr, y.Expr}
}

func (c *checker) start(stmt *syntax.Start) ir.Stmt {
	at := stmt.Call.Func.Span()
	d, _ := c.resolve(&syntax.Name{Range: at, Value: at.Text()}).(*declaration)
	if d == nil || d.flow == nil {
		c.offer(at.Text(), func() (flows []meaning) {
			for _, other := range c.declarations {
				if other.flow != nil {
					flows = append(flows, other)
				}
			}
			return flows
		})
		c.suggest(c.errorf(at, "%s is not a flow of this package", quote(at)), at.Text(), func() (names []string) {
			for _, other := range c.declarations {
				if other.flow != nil {
					names = append(names, other.name())
				}
			}
			return names
		})
		return nil
	}
	args, _ := c.arguments(stmt.Call, d.flow.Params)
	return &ir.Start{At: c.at(stmt.Range), Flow: c.flow(d), Args: args}
}
