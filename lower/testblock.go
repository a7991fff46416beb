package lower

import (
	"crypto/sha256"
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/internal/flow"
	"github.com/rulegen/rulegen/lower/probe"
)

const testPackage = hir.Runtime + "/ruletest"

// testBody builds the function that holds the statements of a test block. That function returns an
// error on failure, as the code of a rule does. The generated Go test function only passes it to
// ruletest.Run.
type testBody struct {
	*function
	test       *ir.Var  // the *ruletest.Test parameter, to which expectations are reported
	simulation *hir.Var // the simulated conversation; nil until the first `start` statement
	shown      []types.Type
}

func (l *lowerer) test(source *ir.Test) *hir.Code {
	code := &hir.Code{Source: source, Test: true}
	steps := &hir.Symbol{Name: "run" + source.FuncName}
	t := &hir.Var{Name: "t", Type: types.NewPointer(&hir.Name{Path: "testing", Name: "T"})}
	entry := l.newFunction(code, &hir.Func{
		Name:   hir.Declared(source.FuncName),
		Doc:    source.DocOr(fmt.Sprintf("$name is the test %s of %s.", strconv.Quote(source.Name), source.Pos.File)),
		Params: []*hir.Var{t},
	})
	entry.emit(&hir.Do{Call: hir.Effect(l.sourceTable(code), "Check", t)})
	entry.emit(&hir.Do{Call: &hir.Call{Func: &hir.Name{Path: testPackage, Name: "Run"}, Args: []hir.Expr{t, steps}, Effects: true}})

	b := &testBody{test: &ir.Var{Name: "test", Type: types.NewPointer(&hir.Name{Path: testPackage, Name: "Test"})}}
	b.function = l.newFunction(code, &hir.Func{Name: steps, Results: []types.Type{hir.ErrorType}})
	b.param(b.test)
	b.observe = func(e *ir.Observe) hir.Expr { return flow.Observe(b.simulation, e) }
	statements := b.nested(func() {
		const report = 2 // the lines that each statement adds for reporting its position and outcome
		runs := ir.Runs(source.Body, l.limits.partLines, func(s ir.Stmt) int { return report + ir.StatementLines(s) })
		for _, rest := range runs {
			for len(rest) > 0 {
				run := rest
				if end := slices.IndexFunc(run, needsLocals); end >= 0 {
					run = run[:max(end, 1)]
				}
				rest = rest[len(run):]
				if len(runs) > 1 && !needsLocals(run[0]) {
					b.delegate(steps.Name, run)
					continue
				}
				for _, s := range run {
					b.statement(s)
				}
			}
		}
	})
	for _, constant := range ir.NamedConstants(l.pkg, b.shown...) {
		b.report("Name", hir.String(constant.Name()), &hir.Name{Path: constant.Pkg().Path(), Name: constant.Name()})
	}
	b.emitAll(statements)
	b.returns(hir.Nil)
	return code
}

// sourceTable returns the table of the digests of all source files, and declares it in code on
// first use in a file. A generated test fails if a source file no longer has its digest, since the
// test is then stale.
func (l *lowerer) sourceTable(code *hir.Code) *hir.Symbol {
	if l.sources == nil {
		digests := &hir.Composite{Type: types.NewMap(ir.String, ir.String)}
		for _, input := range l.source.Inputs {
			sum := sha256.Sum256([]byte(input.Content))
			digests.Elems = append(digests.Elems, hir.Elem{Key: hir.String(input.Path), Value: hir.String(fmt.Sprintf("%x", sum[:8]))})
		}
		output := strings.TrimSuffix(l.file.Name, ".rules") + "_rules_test.go"
		l.sources = &hir.Symbol{Name: "rulesSources"}
		code.Tables = append(code.Tables, &hir.Table{Name: l.sources, Value: &hir.Composite{
			Type:  &hir.Name{Path: testPackage, Name: "Sources"},
			Elems: []hir.Elem{{Field: "Output", Value: hir.String(output)}, {Field: "Digests", Value: digests}},
		}})
	}
	return l.sources
}

// needsLocals reports whether s declares a variable of the test, or may read one.
func needsLocals(s ir.Stmt) (needs bool) {
	switch s.(type) {
	case *ir.Define, *ir.Start:
		return true
	}
	own := map[*ir.Var]bool{}
	ir.WalkDecl(&ir.Test{Body: []ir.Stmt{s}}, func(e ir.Expr) {
		switch e := e.(type) {
		case *ir.Bind:
			own[e.Var] = true
		case *ir.Fold:
			ir.Children(e, func(operand *ir.Expr) { own[e.VarFrom(operand)] = true })
		case *ir.Ref:
			needs = needs || !own[e.Var]
		}
	})
	return needs
}

// delegate lowers the statements in run into a function of their own, and emits a call of that
// function. It keeps the functions of a long test short.
func (b *testBody) delegate(name string, run []ir.Stmt) {
	caller, simulation := b.function, b.simulation
	fn := &hir.Func{Name: &hir.Symbol{Name: name + "Part"}, Results: []types.Type{hir.ErrorType}}
	call := &hir.Call{Func: fn.Name, Args: []hir.Expr{b.vars[b.test]}, Effects: true}
	b.function = b.newFunction(b.owner, fn)
	b.observe = caller.observe
	b.param(b.test)
	if simulation != nil {
		b.simulation = b.addParam(simulation.Name, types.NewPointer(simulation.Type))
		call.Args = append(call.Args, hir.Address(simulation))
	}
	for _, s := range run {
		b.statement(s)
	}
	b.returns(hir.Nil)
	b.function, b.simulation = caller, simulation
	b.fallible(call, func(err hir.Expr) hir.Expr { return err })
}

func (b *testBody) report(method string, args ...hir.Expr) {
	b.emit(&hir.Do{Call: hir.Effect(b.vars[b.test], method, args...)})
}

func (b *testBody) statement(s ir.Stmt) {
	at := func(text string) {
		b.report("At", hir.String(s.Position().File), hir.Line(s.Position()), hir.String(text))
	}
	switch s := s.(type) {
	case *ir.Define:
		at("let " + s.Var.Name + " = " + s.Value.Base().Quote())
		b.let(s.Var, s.Value)
	case *ir.Expect:
		at("expect " + s.Cond.Base().Quote())
		for i, side := range s.Sides {
			b.value(b.see(sideNames[i], side))
		}
		b.report("Expect", b.value(b.probed(s.Cond)))
	case *ir.ExpectFailure:
		at("expect fails " + s.X.Base().Quote())
		failure, attempt := b.define("failure", hir.ErrorType, nil), s.X
		failure.Role = hir.Mutable
		if attempt.Type() != nil {
			attempt = b.see("got:", attempt)
		}
		b.catching(func(err hir.Expr) { b.assign(failure, err) }, func() { b.value(attempt) })
		b.report("ExpectError", failure)
	case *ir.Start:
		at("start " + s.Flow.Name)
		if b.simulation == nil {
			b.simulation = b.define("conversation", flow.Name("Simulation"), nil)
			b.simulation.Role = hir.Mutable
		}
		args := b.values(s.Args...)
		for i, param := range s.Flow.Params {
			args[i] = stored(args[i], param.Type)
		}
		b.simulate("Begin", &hir.Call{Func: hir.Declared(s.Flow.NewName), Args: args})
	case *ir.Hear:
		at("hear " + s.Value.Base().Quote())
		b.simulate("Deliver", b.value(s.Value))
	case *ir.Wait:
		at("wait " + s.Value.Base().Quote())
		b.simulate("Wait", b.value(s.Value))
	default:
		panic(fmt.Sprintf("lower: unknown statement %T in a test", s))
	}
}

func (b *testBody) simulate(method string, arg hir.Expr) {
	b.fallible(hir.Effect(b.simulation, method, arg), func(err hir.Expr) hir.Expr { return err })
}

var sideNames = []string{"left: ", "right:"}

// probed returns cond rewritten to record the values that it compares, for the message of a failed
// `expect`. The two sides of a single comparison are recorded as "left" and "right". Otherwise each
// value is recorded under its source text.
func (b *testBody) probed(cond ir.Expr) ir.Expr {
	var sides []string
	if len(probe.Operands(cond)) == 2 {
		sides = sideNames
	}
	return probe.Condition(cond, func(value ir.Expr) ir.Expr {
		if len(sides) > 0 {
			side := sides[0]
			sides = sides[1:]
			return b.see(side, value)
		}
		if _, written := value.(*ir.Const); written {
			return value
		}
		return b.see(value.Base().Quote()+" =", value)
	})
}

// see returns an expression that evaluates value, and also records it under name for the message of
// a failed test.
func (b *testBody) see(name string, value ir.Expr) ir.Expr {
	at := *value.Base()
	b.shown = append(b.shown, at.Typ)
	test := &ir.Ref{Node: ir.Node{Pos: at.Pos, Typ: b.test.Type}, Var: b.test}
	return probe.Value(b.pkg, value, testPackage, "See", test, probe.Text(at.Pos, name))
}
