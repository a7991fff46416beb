package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/cond"
	"github.com/rulegen/rulegen/lower/probe"
)

// ruleSet holds the state for lowering one rule set. A set named Fee becomes three functions: Fee
// and ExplainFee, which users call, and the evaluator evaluateFee, which both of those call and
// which holds the code of the rules.
//
// Rules are numbered from 0. The evaluator of a `first` or `unique` set returns the number of the
// rule that fired. That of an `all`, `sum` or `any` set appends the numbers to a list, which is nil
// unless the caller is ExplainFee.
type ruleSet struct {
	*lowerer
	source *ir.RuleSet
	code   *hir.Code
	labels *hir.Symbol // the generated table of each rule's label and line
	agree  *hir.Symbol // in an `any` set, the function that compares results; nil until it is needed

	lets      *hir.Struct // the generated struct that holds the lets, or nil if none is needed
	letPlaces map[*ir.Let]letPlace
	letFields map[string]bool // the field names that are taken in that struct
	gates     []*cond.Fact    // the gates of the index, whose flags are also fields of that struct

	silent *probe.SilentCopy // what the index of an instrumented set was planned from, if not from source
}

// frame gives one generated function of a rule set access to the state of the current evaluation.
type frame struct {
	set   *ruleSet
	lets  hir.Expr // the address of the struct of lets, or nil
	fired hir.Expr // a pointer through which fired rules are recorded; nil in a `first` set
	tally *hir.Var // the result so far; nil in a `first` set
}

var noRule = supportName("NoRule")

func (l *lowerer) ruleSet(source *ir.RuleSet) *hir.Code {
	s := &ruleSet{lowerer: l, source: source, code: &hir.Code{Source: source}, letPlaces: map[*ir.Let]letPlace{}, letFields: map[string]bool{}}
	s.labels = s.symbol("Labels")
	if !source.IsRule() {
		s.planIndex()
	}
	if len(source.Lets)+len(s.gates) > 0 {
		s.lets = &hir.Struct{Name: s.symbol("Lets"), Doc: []string{"$name holds the lets of one evaluation of " + source.Name + "."}}
		s.code.Structs = append(s.code.Structs, s.lets)
	}
	if len(s.gates) > 0 {
		s.letField(gatesField, s.gatesType())
	}
	if source.IsRule() {
		s.ruleWithLets()
		return s.code
	}
	evaluator := &hir.Symbol{Name: "evaluate" + ir.Capitalized(source.Name)}
	s.entryPoint(evaluator)
	if l.variant == nil {
		s.explainer(evaluator)
	}
	s.evaluator(evaluator)
	s.labelTable()
	return s.code
}

// symbol returns a name for a helper of the set: the set's name in lower case, and then suffix.
func (s *ruleSet) symbol(suffix string) *hir.Symbol {
	return &hir.Symbol{Name: ir.Uncapitalized(s.source.Name) + suffix}
}

func (s *ruleSet) first() bool { return s.source.Mode == ir.ModeFirst }

// firesOne reports whether at most one rule fires, whose number the evaluator then returns.
func (s *ruleSet) firesOne() bool { return s.first() || s.source.Mode == ir.ModeUnique }

func (s *ruleSet) resultType() types.Type {
	if s.source.Mode == ir.ModeAll {
		return types.NewSlice(s.source.Result)
	}
	return s.source.Result
}

func (s *ruleSet) tallyType() types.Type {
	if s.source.Mode == ir.ModeSum {
		return s.source.Total.Type
	}
	return s.resultType()
}

// exported starts fn, one of the two functions that users call, with the set's parameters. It also
// returns a call of the evaluator with those parameters, which the caller completes and emits.
func (s *ruleSet) exported(fn *hir.Func, evaluator *hir.Symbol) (*function, *hir.Call) {
	f := s.newFunction(s.code, fn)
	for _, param := range s.source.Params {
		f.param(param)
	}
	return f, &hir.Call{Func: evaluator, Args: s.arguments(f), Effects: true}
}

func (s *ruleSet) entryPoint(evaluator *hir.Symbol) {
	f, call := s.exported(&hir.Func{
		Name:    s.functionOf(s.source),
		Doc:     s.source.DocOr(fmt.Sprintf("$name is a rule set of %s.", s.source.Pos.File)),
		Results: []types.Type{s.resultType(), hir.ErrorType},
	}, evaluator)
	if !s.firesOne() {
		call.Args = append(call.Args, hir.Nil)
		f.returns(call)
		return
	}
	result, err := &hir.Var{Name: "result"}, newErr()
	f.emit(&hir.Define{Vars: []*hir.Var{result, {Name: "rule"}, err}, Value: call})
	f.returns(result, err)
}

func (s *ruleSet) explainer(evaluator *hir.Symbol) {
	f, call := s.exported(&hir.Func{
		Name:    hir.Declared(s.source.ExplainName),
		Doc:     []string{"$name is " + s.source.Name + ", and also returns the rules that fired."},
		Results: []types.Type{s.resultType(), types.NewSlice(supportName("Fired")), hir.ErrorType},
	}, evaluator)
	result := &hir.Var{Name: "result"}
	if s.firesOne() {
		rule := &hir.Var{Name: "rule"}
		f.fallible(call, f.inRule, result, rule)
		f.returns(result, hir.CallMethod(s.labels, "Fired", rule), hir.Nil)
		return
	}
	firings := f.define("firings", supportName("Firings"), nil)
	call.Args = append(call.Args, hir.Address(firings))
	f.fallible(call, f.inRule, result)
	f.returns(result, &hir.Call{Func: hir.Field(s.labels, "Fired"), Args: []hir.Expr{firings}, Spread: true}, hir.Nil)
}

func (s *ruleSet) evaluator(name *hir.Symbol) {
	fn := &hir.Func{
		Name:    name,
		Doc:     []string{"$name tries the rules of " + s.source.Name + ", and notes in firings those that hold."},
		Results: []types.Type{s.resultType(), hir.ErrorType},
	}
	if s.firesOne() {
		fn.Doc = []string{"$name tries the rules of " + s.source.Name + ", and also returns the number of the one that holds."}
		fn.Results = []types.Type{s.resultType(), ir.Int, hir.ErrorType}
	}
	f := s.helper(fn)
	s.defineLets(f)
	if s.source.Mode == ir.ModeUnique {
		held := f.define("held", ir.Int, noRule)
		held.Role = hir.Mutable
		f.frame.fired = hir.Address(held)
	} else if s.source.Mode == ir.ModeAny {
		firings := f.addParam("firings", types.NewPointer(supportName("Firings")))
		held := f.define("held", supportName("Held"), &hir.Composite{Type: supportName("Held"), Elems: []hir.Elem{{Field: "Fired", Value: firings}}})
		held.Role = hir.Mutable
		f.frame.fired = hir.Address(held)
	} else if !s.first() {
		s.addFired(f)
	}
	if !s.first() {
		f.frame.tally = f.define(s.tallyName(), s.tallyType(), nil)
	}

	if s.code.Index.Plan != nil {
		s.tryIndexed(f)
	} else {
		s.tryInOrder(f)
	}

	switch s.source.Mode {
	case ir.ModeUnique:
		held := hir.Deref(f.frame.fired)
		f.emitIf(hir.Op(held, token.NEQ, noRule), func() { f.returns(f.frame.tally, held, hir.Nil) })
		fallthrough
	case ir.ModeFirst:
		f.emit(&hir.Comment{Text: s.otherwiseHeading()})
		f.reportFiring(noRule)
		f.returnValue(s.source.Otherwise, func(result hir.Expr) { f.returns(stored(result, s.source.Result), noRule, hir.Nil) })
	case ir.ModeAny:
		f.emitIf(hir.Field(f.frame.fired, "Some"), func() { f.returns(f.frame.tally, hir.Nil) })
		f.emit(&hir.Comment{Text: s.otherwiseHeading()})
		f.reportFiring(noRule)
		f.returnValue(s.source.Otherwise, func(result hir.Expr) { f.returns(stored(result, s.source.Result), hir.Nil) })
	case ir.ModeAll:
		f.returns(f.frame.tally, hir.Nil)
	case ir.ModeSum:
		f.vars[s.source.Total] = f.frame.tally
		f.returns(stored(f.value(s.source.Finish), s.source.Result), hir.Nil)
	}
}

func (s *ruleSet) tallyName() string {
	return [...]string{ir.ModeAll: "results", ir.ModeSum: "result", ir.ModeUnique: "chosen", ir.ModeAny: "chosen"}[s.source.Mode]
}

// addFired adds to f the parameter through which f records the rules that fire.
func (s *ruleSet) addFired(f *function) {
	switch s.source.Mode {
	case ir.ModeUnique:
		f.frame.fired = f.addParam("held", types.NewPointer(ir.Int))
	case ir.ModeAny:
		f.frame.fired = f.addParam("held", types.NewPointer(supportName("Held")))
	default:
		f.frame.fired = f.addParam("firings", types.NewPointer(supportName("Firings")))
	}
}

// claim emits, in a `unique` set, the code that records that the rule with the given number holds,
// and that fails if another rule already does. In other sets it emits nothing.
func (s *ruleSet) claim(f *function, number hir.Expr) {
	if s.source.Mode == ir.ModeUnique {
		f.fallible(hir.CallMethod(s.labels, "Claim", f.frame.fired, number), func(err hir.Expr) hir.Expr { return err })
	}
}

// byAddress reports whether the set's generated functions pass param to each other by pointer. They
// do if it may be large, or if the user's Go code may change it.
func (s *ruleSet) byAddress(param *ir.Var) bool {
	kind := ir.KindOf(param.Type)
	return s.addressed[param] || kind == ir.KindStruct || kind == ir.KindArray
}

// helper starts an unexported function of the set, whose first parameters are the set's own.
func (s *ruleSet) helper(fn *hir.Func) *function {
	f := s.newFunction(s.code, fn)
	f.frame = &frame{set: s}
	for _, param := range s.source.Params {
		if s.byAddress(param) {
			f.vars[param] = hir.Deref(f.addParam(param.Name, types.NewPointer(param.Type)))
		} else {
			f.param(param)
		}
	}
	return f
}

// helperWithLets is like helper, but the function also takes a pointer to its caller's struct of
// lets, if the set has one.
func (s *ruleSet) helperWithLets(fn *hir.Func) *function {
	f := s.helper(fn)
	if s.lets != nil {
		f.frame.lets = f.addParam("lets", types.NewPointer(s.lets.Name))
	}
	return f
}

func (f *function) addParam(name string, t types.Type) *hir.Var {
	param := &hir.Var{Name: name, Type: t}
	f.fn.Params = append(f.fn.Params, param)
	return param
}

// arguments returns the arguments that f passes to a helper: the set's parameters and, if f has
// one, the pointer to the struct of lets.
func (s *ruleSet) arguments(f *function) []hir.Expr {
	var args []hir.Expr
	for _, param := range s.source.Params {
		if s.byAddress(param) {
			args = append(args, hir.Address(f.vars[param]))
		} else {
			args = append(args, f.vars[param])
		}
	}
	if f.frame != nil && f.frame.lets != nil {
		args = append(args, f.frame.lets)
	}
	return args
}

// heading returns the comment above the code of a rule, which quotes the whole rule.
func heading(clause *ir.Clause) string {
	text := ""
	if clause.Label != "" {
		text += strconv.Quote(clause.Label) + ": "
	}
	return text + "when " + clause.When.Base().Source() + " then " + clause.Then.Base().Source()
}

// otherwiseHeading returns the comment above the code that runs when no rule holds.
func (s *ruleSet) otherwiseHeading() string {
	if s.source.Exhaustive {
		return "The rules cover every listed value, so only a value that Go code made up gets here."
	}
	return "otherwise " + s.source.Otherwise.Base().Source()
}

// try emits the code that tests the rule with the given number, and fires it if it holds. when is
// the condition to test, or nil if the index has already established that the rule holds.
func (s *ruleSet) try(f *function, number int, when ir.Expr) {
	clause := s.source.Clauses[number]
	f.emit(&hir.Comment{Text: heading(clause)})

	f.label = clause.Label
	fire := func(value hir.Expr) {
		s.fire(f, hir.Int(number), stored(value, s.source.Result), func(cause hir.Expr) hir.Expr {
			return f.failure(clause.Pos, cause)
		})
	}
	then := func() {
		s.claim(f, hir.Int(number))
		fire(f.value(clause.Then))
	}
	if s.first() {
		then = func() { f.returnValue(clause.Then, fire) }
	}
	holds := func() {
		f.reportFiring(hir.Int(number))
		then()
	}
	if when == nil {
		s.reportSelected(f, hir.Int(number))
		holds()
	} else {
		f.when(when, holds)
	}
	f.label = ""
}

// fire emits the code that runs when the rule with the given number holds and has the result value:
// a return, an append or an addition, according to the set's mode. If a sum overflows, the code
// fails with wrap(cause).
func (s *ruleSet) fire(f *function, number, value hir.Expr, wrap func(cause hir.Expr) hir.Expr) {
	switch s.source.Mode {
	case ir.ModeFirst:
		f.returns(value, number, hir.Nil)
		return
	case ir.ModeUnique:
		f.emit(hir.Set(f.frame.tally, value))
		return
	case ir.ModeAny:
		agreed := &hir.Var{Name: "agreed", Type: s.source.Result}
		call := &hir.Call{Func: s.agreeFunction(), Args: []hir.Expr{f.frame.fired, number, f.frame.tally, value}, Effects: true}
		f.fallible(call, func(err hir.Expr) hir.Expr { return err }, agreed)
		f.emit(hir.Set(f.frame.tally, agreed))
		return
	case ir.ModeAll:
		f.emit(hir.Set(f.frame.tally, hir.CallTo(hir.Universe, "append", f.frame.tally, value)))
	case ir.ModeSum:
		f.addTo(f.frame.tally, value, wrap)
	}
	f.emit(&hir.Do{Call: hir.CallMethod(f.frame.fired, "Note", number)})
}

// agreeFunction returns the name of the function that each rule of an `any` set calls when it holds,
// and generates that function on first use.
func (s *ruleSet) agreeFunction() *hir.Symbol {
	if s.agree != nil {
		return s.agree
	}
	s.agree = s.symbol("Agree")
	t, agreement := s.source.Result, s.source.Agreement
	f := s.newFunction(s.code, &hir.Func{
		Name:    s.agree,
		Doc:     []string{"$name notes that a rule holds with this result, which must equal that of an earlier rule, chosen. It returns the first result."},
		Results: []types.Type{t, hir.ErrorType},
	})
	held, rule := f.addParam("held", types.NewPointer(supportName("Held"))), f.addParam("rule", ir.Int)
	chosen, result := f.addParam("chosen", t), f.addParam("result", t)
	f.vars[agreement.Earlier], f.vars[agreement.Later] = chosen, result
	if !types.Identical(t, agreement.Later.Type) { // an instrumented variant holds a struct by pointer
		f.vars[agreement.Earlier], f.vars[agreement.Later] = hir.Deref(chosen), hir.Deref(result)
	}
	isFirst := f.define("isFirst", ir.Bool, &hir.Call{Func: hir.Field(held, "Note"), Args: []hir.Expr{rule}, Effects: true})
	f.emitIf(isFirst, func() { f.returns(result, hir.Nil) })
	f.guard(hir.Not(f.value(agreement.Equal)), hir.CallMethod(s.labels, "Disagree", held, rule))
	f.returns(chosen, hir.Nil)
	return s.agree
}

// fireRow is like fire, for a rule that has no code of its own because its result is in the index's
// table. number is known only at run time.
func (s *ruleSet) fireRow(f *function, number, value hir.Expr) {
	s.reportSelected(f, number)
	f.reportFiring(number)
	s.claim(f, number)
	s.fire(f, number, value, func(cause hir.Expr) hir.Expr { return hir.CallMethod(s.labels, "Fail", number, cause) })
}

// rowType returns the type in which the index's table stores the constant results of rules: the
// type of the running total in a `sum` set, and otherwise the set's result type.
func (s *ruleSet) rowType() types.Type {
	if s.source.Mode == ir.ModeSum {
		return s.source.Total.Type
	}
	return s.source.Result
}

// row returns the result of clause as a value for the index's table of results. It reports false if
// the result is not a constant that such a table can hold.
func (s *ruleSet) row(clause *ir.Clause) (hir.Expr, bool) {
	if !isStatic(clause.Then) {
		return nil, false
	}
	return stored((&function{lowerer: s.lowerer}).value(clause.Then), s.rowType()), true
}

// isStatic reports whether e is a constant, nil, or a record of such values. A static table can
// hold such a value, and a caller that changes its copy cannot affect the table.
func isStatic(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Const:
		return isStaticConstant(lowerConstant(e))
	case *ir.Nil:
		return true
	case *ir.Record:
		return e.Rest == nil && !slices.ContainsFunc(e.Fields, func(field ir.FieldValue) bool { return !isStatic(field.Value) })
	}
	return false
}

func (s *ruleSet) labelTable() {
	label := supportName("Label")
	rules := &hir.Composite{Type: types.NewSlice(label), Elems: make([]hir.Elem, len(s.source.Clauses))}
	file := s.source.Pos.File
	if clauses := s.source.Clauses; len(clauses) > 0 {
		// a guess at the most common file; the rules from other files name theirs
		file = clauses[len(clauses)/2].Pos.File
	}
	for i, clause := range s.source.Clauses {
		row := &hir.Composite{Type: label, Elems: []hir.Elem{{Field: "Rule", Value: hir.String(clause.Label)}, {Field: "Line", Value: hir.Line(clause.Pos)}}}
		if clause.Label == "" {
			row.Elems = row.Elems[1:]
		}
		if clause.Pos.File != file {
			row.Elems = append(row.Elems, hir.Elem{Field: "File", Value: hir.String(clause.Pos.File)})
		}
		rules.Elems[i].Value = row
	}
	fields := []hir.Elem{{Field: "File", Value: hir.String(file)}, {Field: "Rules", Value: rules}}
	if sheets := s.reportedSheets(); sheets != nil {
		fields = append(fields, hir.Elem{Field: "Sheets", Value: hir.ListOf(supportName("Sheet"), sheets)})
	}
	s.code.Tables = append(s.code.Tables, &hir.Table{
		Name:  s.labels,
		Doc:   []string{"$name describes the rules of " + s.source.Name + " by number."},
		Value: &hir.Composite{Type: supportName("Labels"), Elems: fields},
	})
}
