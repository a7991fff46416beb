package runner

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// Reached returns a rule or rule set, and then all that it may call.
func Reached(entry ir.Callable) []ir.Callable {
	reached := []ir.Callable{entry}
	for i := 0; i < len(reached); i++ {
		ir.WalkDecl(reached[i], func(e ir.Expr) {
			if call, ok := e.(*ir.CallRule); ok && !slices.Contains(reached, call.Callee) {
				reached = append(reached, call.Callee)
			}
		})
	}
	return reached
}

// GoFuncs returns the functions that decl calls by name and knows only as Go, such as rules of other packages.
func GoFuncs(decl ir.Callable) (funcs []*types.Func) {
	ir.WalkDecl(decl, func(e ir.Expr) {
		if global, ok := e.(*ir.Global); ok {
			if function, ok := global.Object.(*types.Func); ok {
				funcs = append(funcs, function)
			}
		}
	})
	return funcs
}

// AsSet returns decl if it was written as a rule set, or nil.
func AsSet(decl ir.Callable) *ir.RuleSet {
	if set, ok := decl.(*ir.RuleSet); ok && !set.IsRule() {
		return set
	}
	return nil
}

// letsOf returns the lets that decl uses.
func letsOf(decl ir.Decl) map[*ir.Let]bool {
	lets := map[*ir.Let]bool{}
	ir.WalkDecl(decl, func(e ir.Expr) {
		if ref, ok := e.(*ir.LetRef); ok {
			lets[ref.Let] = true
		}
	})
	return lets
}

// Probes say what compiled rules do besides telling which rules fired.
type Probes struct {
	// Missing makes a read of a missing fact fail. It costs each rule set its index; without it,
	// the program hands back the inputs that lack something.
	Missing bool
	Explain bool
}

// Rules is a program that is being rewritten to answer to the driver.
type Rules struct {
	Probes
	main    *Main
	driver  string
	reached []ir.Callable
	written map[ir.Decl]signature
}

// A signature is that of a rule or rule set as the user's Go knows it.
type signature struct {
	name, explainName string
	params            []*ir.Var
}

// Serve rewrites a program so that it answers a [driver.Request] with entry. A [driver.Firing]
// numbers rule sets as [Reached] does. Once the program is lowered, [Rules.Finish] must follow.
// imported are the rules of other packages that it may come to, which only get checks for missing facts.
func (m *Main) Serve(pkg *load.Package, program *ir.Program, entry ir.Callable, imported []ir.Callable, probes Probes) *Rules {
	r := &Rules{Probes: probes, main: m, driver: DriverPath(pkg), reached: Reached(entry), written: map[ir.Decl]signature{}}
	m.params, m.shown = entry.Sig().Params, append(m.shown, entry.Sig().Result)
	read := fieldsRead(slices.Concat(r.reached, imported))
	for _, decl := range r.reached {
		r.written[decl] = signature{name: decl.Head().Name, params: decl.Sig().Params}
	}
	if probes.Missing {
		r.checkFacts(program, imported)
	}
	for _, decl := range r.reached {
		if probes.Explain {
			r.explain(decl)
		}
		decl.Head().Name = "rulegenRun_" + decl.Head().Name
		program.GoNames = append(program.GoNames, decl.Head().Name)
		if set := AsSet(decl); set != nil {
			written := r.written[decl]
			written.explainName, set.ExplainName = set.ExplainName, "rulegenRun_"+set.ExplainName
			r.written[decl] = written
		}
	}
	m.statement = fmt.Sprintf("rulegen_s.Serve(%s, %s, %t, %#v)", r.written[entry].name, entry.Head().Name, probes.Missing, read)
	return r
}

// Finish makes the rules that were reached report their calls, and gives them back the names and
// parameters that the user's Go calls them by. Doing so after lowering leaves the indexes as they are.
func (r *Rules) Finish(program *hir.Program) {
	for _, code := range program.Code() {
		written, reached := r.written[code.Source]
		if !reached {
			continue
		}
		decl := code.Source.(ir.Callable)
		named := func(name string) *hir.Func {
			return code.Funcs[slices.IndexFunc(code.Funcs, func(f *hir.Func) bool { return f.Name.Name == name })]
		}
		entry := named(decl.Head().Name)
		inner := &hir.Func{Name: &hir.Symbol{Name: "rulegenBody"}, Params: entry.Params, Results: entry.Results, Body: entry.Body}
		if set := AsSet(decl); set != nil {
			inner = named(set.ExplainName)
			code.Funcs = append(code.Funcs, forwarder(written.explainName, written.params, inner))
		} else {
			code.Funcs = append(code.Funcs, inner)
		}
		r.report(entry, inner, decl)
		code.Funcs = append(code.Funcs, forwarder(written.name, written.params, entry))
	}
}

// report makes entry call inner, and tell the driver of that.
func (r *Rules) report(entry, inner *hir.Func, decl ir.Callable) {
	entry.Params, entry.Body = nil, nil
	tell := func(function string, args ...hir.Expr) {
		entry.Body = append(entry.Body, &hir.Do{Call: &hir.Call{Func: &hir.Name{Path: r.driver, Name: function}, Args: args, Effects: true}})
	}
	if pos := decl.Head().Pos; r.Explain {
		tell("Enter", hir.String(r.written[decl].name), hir.String(pos.File), hir.Int(pos.Line))
	}
	call := &hir.Call{Func: inner.Name, Effects: true}
	for _, param := range decl.Sig().Params {
		v := &hir.Var{Name: param.Name, Type: param.Type}
		entry.Params, call.Args = append(entry.Params, v), append(call.Args, v)
		if r.Explain && isSingle(param.Type) {
			tell("See", hir.String(param.Name), v)
		}
	}
	result, fired, err := &hir.Var{Name: "result"}, &hir.Var{Name: "fired"}, &hir.Var{Name: "err"}
	if AsSet(decl) != nil {
		entry.Body = append(entry.Body, &hir.Define{Vars: []*hir.Var{result, fired, err}, Value: call})
		r.reportFired(inner, slices.Index(r.reached, decl))
	} else {
		entry.Body = append(entry.Body, &hir.Define{Vars: []*hir.Var{result, err}, Value: call})
	}
	if r.Explain {
		tell("Leave", result, err)
	}
	entry.Body = append(entry.Body, &hir.Return{Values: []hir.Expr{result, err}})
}

// reportFired makes an Explain function tell the driver the numbers of the rules that it ends by
// describing. Their places would not do, since two may share one.
func (r *Rules) reportFired(explain *hir.Func, set int) {
	last := len(explain.Body) - 1
	described := explain.Body[last].(*hir.Return).Values[1].(*hir.Call)
	tell := &hir.Call{Func: &hir.Name{Path: r.driver, Name: "Fired"}, Args: append([]hir.Expr{hir.Int(set)}, described.Args...), Spread: described.Spread, Effects: true}
	explain.Body = slices.Insert(explain.Body, last, hir.Stmt(&hir.Do{Call: tell}))
}

// forwarder returns a function that passes its parameters to target, or their addresses where that takes those.
func forwarder(name string, params []*ir.Var, target *hir.Func) *hir.Func {
	f := &hir.Func{Name: hir.Declared(name), Results: target.Results}
	call := &hir.Call{Func: target.Name, Effects: true}
	for i, param := range params {
		v := &hir.Var{Name: param.Name, Type: param.Type, Role: hir.Mutable}
		f.Params, call.Args = append(f.Params, v), append(call.Args, v)
		if !types.Identical(param.Type, target.Params[i].Type) {
			call.Args[i] = hir.Address(v)
		}
	}
	f.Body = []hir.Stmt{&hir.Return{Values: []hir.Expr{call}}}
	return f
}
