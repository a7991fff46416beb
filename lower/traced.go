package lower

import (
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/probe"
)

const tracePath = hir.Runtime + "/trace"

// tracer lowers the function that `traced` adds to a rule or rule set:
//
//	func TraceFee(p Parcel) (int, rulegen.Trace, error) {
//		recorder := trace.NewRecorder(nil)
//		result, err := tracedFee(recorder, p)
//		return result, recorder.Trace("Fee", rulesVersion, err), err
//	}
func (l *lowerer) tracer(rule ir.Callable) *hir.Code {
	name, code := rule.Head().Name, &hir.Code{Source: rule}
	f := l.newFunction(code, &hir.Func{
		Name:    hir.Declared(rule.Sig().TraceName),
		Doc:     []string{"$name is " + name + ", and also returns the steps that led to its result or error."},
		Results: []types.Type{probe.ResultType(rule), supportName("Trace"), hir.ErrorType},
	})
	var args []hir.Expr
	for _, param := range rule.Sig().Params {
		args = append(args, f.param(param))
	}
	start := hir.CallTo(tracePath, "NewRecorder", l.namesTable(code, rule))
	start.Effects = true
	recorder := f.define("recorder", types.NewPointer(&hir.Name{Path: tracePath, Name: "Recorder"}), start)
	result, err := &hir.Var{Name: "result"}, &hir.Var{Name: "err", Type: hir.ErrorType}
	f.emit(&hir.Define{Vars: []*hir.Var{result, err}, Value: &hir.Call{Func: l.tracedVariant(rule), Args: slices.Insert(args, 0, hir.Expr(recorder)), Effects: true}})
	f.returns(result, hir.CallMethod(recorder, "Trace", hir.String(name), l.versionOfRules(code), err), err)
	return code
}

// tracedVariant returns the name of the copy of rule that reports its steps, and has no other checks.
func (l *lowerer) tracedVariant(rule ir.Callable) hir.Expr {
	return l.privateVariant(rule, func(v *probe.Variant) bool { return !v.Options().Missing })
}

// privateVariant returns the name of the wanted one among the variants that [probe.Declared] made of rule, or nil.
func (l *lowerer) privateVariant(rule ir.Callable, wanted func(*probe.Variant) bool) hir.Expr {
	for _, v := range l.variantsOf[rule] {
		if v.Options().Private && wanted(v) {
			return l.functionOf(v.Decl)
		}
	}
	return nil
}

// versionOfRules returns the current file's variable that holds [ir.Program.Version], and declares
// it in code on first use. With a variable, an edit to the rules changes one line for the version.
func (l *lowerer) versionOfRules(code *hir.Code) *hir.Symbol {
	if l.version == nil {
		l.version = &hir.Symbol{Name: "rulesVersion"}
		code.Tables = append(code.Tables, &hir.Table{
			Name:  l.version,
			Doc:   []string{"$name is a hash of the rules, tables and lists that this package was generated from."},
			Value: hir.String(l.source.Version()),
		})
	}
	return l.version
}

// namedConstants returns the Go constants by whose names the input of rule can give values, and its trace shows them.
func (l *lowerer) namedConstants(rule ir.Callable) []*types.Const {
	shown := append(probe.ShownTypes(rule), rule.Sig().Result)
	for _, param := range rule.Sig().Params {
		shown = append(shown, param.Type)
	}
	return slices.DeleteFunc(ir.NamedConstants(l.pkg, shown...), func(c *types.Const) bool { return !l.source.IsPortable(c) })
}

// constantList returns the literal that lists constants with their names, for the runtime's package trace.
func constantList(constants []*types.Const) *hir.Composite {
	named := &hir.Name{Path: tracePath, Name: "Constant"}
	var list []*hir.Composite
	for _, c := range constants {
		list = append(list, &hir.Composite{Type: named, Elems: []hir.Elem{
			{Field: "Name", Value: hir.String(c.Name())},
			{Field: "Value", Value: &hir.Name{Path: c.Pkg().Path(), Name: c.Name(), Object: c}},
		}})
	}
	return hir.ListOf(named, list)
}

// namesTable declares in code the names of the constants that a trace of rule can show. It returns the table, or nil if there are none.
func (l *lowerer) namesTable(code *hir.Code, rule ir.Callable) hir.Expr {
	constants := l.namedConstants(rule)
	if len(constants) == 0 {
		return hir.Nil
	}
	table := &hir.Table{
		Name:  &hir.Symbol{Name: ir.Uncapitalized(rule.Head().Name) + "Names"},
		Doc:   []string{"$name lets a trace of " + rule.Head().Name + " show constants by name."},
		Value: hir.CallTo(tracePath, "Names", constantList(constants)),
	}
	code.Tables = append(code.Tables, table)
	return table.Name
}
