package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/hir/tuning"
	"github.com/rulegen/rulegen/ir"
)

// A residual is a rule, by its number in the set, with the condition that code must still test.
// when is nil if the index has already established that the rule holds.
type residual struct {
	number int
	when   ir.Expr
}

// tryInOrder emits into f the code that tries every rule of the set, from top to bottom.
func (s *ruleSet) tryInOrder(f *function) {
	rules := make([]residual, len(s.source.Clauses))
	for i, clause := range s.source.Clauses {
		rules[i] = residual{i, clause.When}
	}
	s.tryRuns(f, s.runs(rules))
}

// runs splits rules into runs: lists of consecutive rules whose code fits in one function.
func (s *ruleSet) runs(rules []residual) [][]residual {
	own := [...]int{
		ir.ModeFirst: tuning.FirstRuleLines, ir.ModeAll: tuning.AllRuleLines, ir.ModeUnique: tuning.UniqueRuleLines, ir.ModeSum: tuning.SumRuleLines,
		ir.ModeAny: tuning.UniqueRuleLines,
	}[s.source.Mode]
	return ir.Runs(rules, s.limits.partLines, func(rule residual) int {
		return own + ir.Lines(rule.when) + ir.Lines(s.source.Clauses[rule.number].Then)
	})
}

// groups splits runs into groups of consecutive runs, each of which gets one function. It makes no
// more groups than one function may call.
func (s *ruleSet) groups(runs [][]residual) [][][]residual {
	size := 1
	for size*s.limits.partCalls < len(runs) {
		size *= s.limits.partCalls
	}
	return slices.Collect(slices.Chunk(runs, size))
}

// tryRuns emits into f the code that tries the rules of runs in order. A single run is written in f
// itself. Several runs are spread over a tree of functions, which f calls.
func (s *ruleSet) tryRuns(f *function, runs [][]residual) {
	if len(runs) == 1 {
		for _, rule := range runs[0] {
			s.try(f, rule.number, rule.when)
		}
		return
	}
	for _, group := range s.groups(runs) {
		part := s.part("Rules", "tries the rules", group)
		s.tryRuns(part, group)
		s.endPart(part)
		s.delegate(f, part.fn.Name)
	}
}

// dispatcher generates a function that takes the number of a rule and tries that rule alone, and
// returns the function's name. The function does nothing for a number that is not among rules,
// which must be sorted by number. [ruleSet.delegate] emits a call of it.
func (s *ruleSet) dispatcher(rules []residual) *hir.Symbol { return s.dispatchRuns(s.runs(rules)) }

func (s *ruleSet) dispatchRuns(runs [][]residual) *hir.Symbol {
	f := s.part("Rule", "tries one, by its number, of the rules", runs)
	number := f.addParam("rule", ir.Int)
	if len(runs) > 1 {
		s.bisect(f, number, s.groups(runs))
		return f.fn.Name
	}
	choice := &hir.Switch{Tag: number}
	for _, rule := range runs[0] {
		body := f.nested(func() { s.try(f, rule.number, rule.when) })
		choice.Cases = append(choice.Cases, &hir.Case{Values: []hir.Expr{hir.Int(rule.number)}, Body: body})
	}
	f.emit(choice)
	s.endPart(f)
	return f.fn.Name
}

// bisect emits a binary search for the group that contains the rule with the given number, and a
// call of that group's dispatcher.
func (s *ruleSet) bisect(f *function, number *hir.Var, groups [][][]residual) {
	if len(groups) == 1 {
		f.returns(s.partCall(f, s.dispatchRuns(groups[0]), number))
		return
	}
	half := len(groups) / 2
	f.emitIf(hir.Op(number, token.LSS, hir.Int(groups[half][0][0].number)), func() { s.bisect(f, number, groups[:half]) })
	s.bisect(f, number, groups[half:])
}

// part starts one of the functions into which a large rule set is split, for the rules in runs.
// suffix goes into the function's name, and purpose into its comment.
//
// In a `first` set, the function returns a result and the number of the rule that fired, or NoRule
// if its caller is to try further rules. In other sets it takes the result so far, and returns it
// updated.
func (s *ruleSet) part(suffix, purpose string, runs [][]residual) *function {
	fn := &hir.Func{Name: s.symbol(suffix), Results: []types.Type{s.tallyType(), hir.ErrorType}}
	if lastRun := runs[len(runs)-1]; len(lastRun) > 0 {
		first, last := runs[0][0].number, lastRun[len(lastRun)-1].number
		fn.Name.Name += fmt.Sprintf("%dTo%d", first, last)
		fn.Doc = []string{fmt.Sprintf("$name %s from number %d to %d.", purpose, first, last)}
	}
	f := s.helperWithLets(fn)
	if s.first() {
		fn.Results = []types.Type{s.resultType(), ir.Int, hir.ErrorType}
	} else {
		s.addFired(f)
		f.frame.tally = f.addParam(s.tallyName(), s.tallyType())
	}
	return f
}

// endPart emits the return at the end of a function that [ruleSet.part] started.
func (s *ruleSet) endPart(f *function) {
	if s.first() {
		f.returns(&hir.Zero{Type: s.resultType()}, noRule, hir.Nil)
	} else {
		f.returns(f.frame.tally, hir.Nil)
	}
}

func (s *ruleSet) partCall(f *function, part *hir.Symbol, more ...hir.Expr) *hir.Call {
	args := s.arguments(f)
	if !s.first() {
		args = append(args, f.frame.fired, f.frame.tally)
	}
	return &hir.Call{Func: part, Args: append(args, more...), Effects: true}
}

// delegate emits into f a call of part, which is a function from [ruleSet.part] or a dispatcher. A
// dispatcher also takes the number of a rule. f returns if the call fails or, in a `first` set, if
// a rule fired.
func (s *ruleSet) delegate(f *function, part *hir.Symbol, number ...hir.Expr) {
	call, err := s.partCall(f, part, number...), newErr()
	if s.first() {
		result, rule := &hir.Var{Name: "result", Role: hir.Status}, &hir.Var{Name: "fired", Role: hir.Status}
		f.emit(&hir.Define{Vars: []*hir.Var{result, rule, err}, Value: call})
		// A failed call returns the rule number 0, which differs from NoRule, so this test also
		// catches errors.
		f.emitIf(hir.Op(rule, token.NEQ, noRule), func() { f.returns(result, rule, err) })
		return
	}
	tally := &hir.Var{Name: "updated"}
	f.emit(&hir.Define{Vars: []*hir.Var{tally, err}, Value: call})
	f.guard(hir.Op(err, token.NEQ, hir.Nil), err)
	f.emit(hir.Set(f.frame.tally, tally))
}
