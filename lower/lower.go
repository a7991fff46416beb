// Package lower turns ir, which says what a program means, into hir, which says how it runs.
//
// This package lowers expressions, rules, rule sets and tests. Its subpackages lower flows, regexes
// and regex sets, and plan indexes. An ir expression may fail, but a hir expression may not, so
// lowering an expression emits statements that make the checks, and returns what remains. For a
// pointer o, `o.Count + 1` becomes the statements
//
//	if o == nil { return …, rulegen.Fail(…) }
//	sum, ok := rulegen.Add(o.Count, 1)
//	if !ok { return …, rulegen.Fail(…) }
//
// and the value `sum`. Lowering emits every check and the general form of all arithmetic. The
// passes of package opt then drop repeated checks and add fast paths.
package lower

import (
	"go/types"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/tuning"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/internal/matcher"
	"github.com/rulegen/rulegen/lower/internal/regexset"
	"github.com/rulegen/rulegen/lower/probe"
)

// The techniques that a test can name in [ir.Switches].Force. Each is otherwise used only for large inputs.
const (
	FlatConditions = "flat-conditions" // write every chain of conditions without nesting
	SplitFunctions = "split-functions" // give every rule and statement a function of its own
)

// Forcible lists the techniques of rule lowering that a test can force.
var Forcible = []string{FlatConditions, SplitFunctions}

// limits holds the thresholds of package tuning that a test can lower by forcing a technique.
type limits struct {
	nesting   int // see tuning.NestingDepth
	partLines int // see tuning.FunctionLines
	partCalls int // see tuning.FunctionCalls
}

func limitsFor(force map[string]bool) limits {
	l := limits{nesting: tuning.NestingDepth, partLines: tuning.FunctionLines, partCalls: tuning.FunctionCalls}
	if force[FlatConditions] {
		l.nesting = 1
	}
	if force[SplitFunctions] {
		l.partLines, l.partCalls = 1, 2
	}
	return l
}

// lowerer holds the state that all declarations of a program share while they are lowered.
type lowerer struct {
	source      *ir.Program
	pkg         *types.Package
	switches    ir.Switches
	limits      limits
	effects     *ir.Effects
	addressed   map[*ir.Var]bool // the variables whose address is passed to the user's Go code
	sets        map[*ir.ConstSet]*hir.ConstSet
	substitutes map[ir.Expr]hir.Expr // expressions for which flow lowering supplies the value itself
	tables      map[tableKey]*hir.Symbol

	variant *probe.Variant // the instrumented rule being lowered, or nil
	// variantsOf holds the instrumented copies of each rule, and privateNames the names of those that users never call.
	variantsOf   map[ir.Decl][]*probe.Variant
	privateNames map[ir.Callable]*hir.Symbol

	file    *ir.File    // the file being lowered
	sources *hir.Symbol // the table of digests for that file's tests, or nil until it is declared
	version *hir.Symbol // that file's variable for the version of the rules, or nil until it is declared
}

// callsGo reports whether evaluating e may run the user's Go code, which may change any fact.
func (l *lowerer) callsGo(e ir.Expr) bool { return l.effects.Of(e).CallsGo }

// Program lowers every declaration of source, with the techniques that switches allow.
// Each of variants is lowered into the file of its source.
func Program(source *ir.Program, switches ir.Switches, variants ...*probe.Variant) *hir.Program {
	l := &lowerer{
		source: source, pkg: source.Package, switches: switches, limits: limitsFor(switches.Force), effects: ir.NewEffects(source.Package), addressed: map[*ir.Var]bool{},
		sets: map[*ir.ConstSet]*hir.ConstSet{}, tables: map[tableKey]*hir.Symbol{},
		substitutes: map[ir.Expr]hir.Expr{},
		variantsOf:  map[ir.Decl][]*probe.Variant{}, privateNames: map[ir.Callable]*hir.Symbol{},
	}
	for _, v := range variants {
		l.variantsOf[v.Source] = append(l.variantsOf[v.Source], v)
		if v.Options().Private {
			l.privateNames[v.Decl] = &hir.Symbol{Name: v.Decl.Head().Name}
		}
	}
	program := &hir.Program{Source: source}
	for _, file := range source.Files {
		lowered := &hir.File{Source: file}
		l.file, l.sources, l.version = file, nil, nil
		for decl := range ir.EachDecl(file.Decls) {
			if own := l.variantsOf[decl]; own != nil && own[0].ReplacesSource {
				continue
			}
			l.noteAddressed(decl)
			switch decl := decl.(type) {
			case *ir.RegexSet:
				lowered.Sets = append(lowered.Sets, regexset.Lower(decl, switches))
			case *ir.Rule:
				lowered.Code = append(lowered.Code, l.rule(decl))
			case *ir.RuleSet:
				lowered.Code = append(lowered.Code, l.ruleSet(decl))
			case *ir.Flow:
				lowered.Code = append(lowered.Code, l.flow(decl))
			case *ir.Test:
				lowered.Code = append(lowered.Code, l.test(decl))
			}
		}
		for decl := range ir.EachDecl(file.Decls) {
			if service, ok := decl.(*ir.Service); ok {
				lowered.Code = append(lowered.Code, l.service(service))
			} else if rule, ok := decl.(ir.Callable); ok && rule.Sig().TraceName != "" {
				lowered.Code = append(lowered.Code, l.tracer(rule))
			}
			for _, v := range l.variantsOf[decl] {
				lowered.Code = append(lowered.Code, l.instrumented(v))
			}
		}
		for _, code := range lowered.Code {
			code.Constraint = file.Constraint
		}
		program.Files = append(program.Files, lowered)
	}
	addMatchers(program, switches)
	return program
}

// noteAddressed adds to l.addressed the variables of decl that Go code gets a pointer to.
func (l *lowerer) noteAddressed(decl ir.Decl) {
	ir.Addressed(decl, func(e ir.Expr) {
		if ref, ok := e.(*ir.Ref); ok {
			l.addressed[ref.Var] = true
		}
	})
}

// Regex lowers one regex by itself, for a caller that wants to know its strategy and has no program.
func Regex(regex *ir.Regex, switches ir.Switches) *match.Matcher {
	return matcher.Lower(regex, switches)
}

// addMatchers lowers the regexes of program. It skips a regex that is written inline in a rule but
// that no code calls, as happens when the rule set's index searches for the regex instead.
func addMatchers(program *hir.Program, switches ir.Switches) {
	called := map[*ir.Regex]bool{}
	note := func(e hir.Expr) {
		switch e := e.(type) {
		case *hir.Matches:
			called[e.Regex] = true
		case *hir.MatchFunc:
			called[e.Regex] = true
		}
	}
	for _, code := range program.Code() {
		for _, table := range code.Tables {
			hir.Walk(table.Value, note)
		}
		for _, fn := range code.Funcs {
			hir.WalkReads(fn.Body, note)
		}
	}
	for _, file := range program.Files {
		for decl := range ir.EachDecl(file.Source.Decls) {
			if regex, ok := decl.(*ir.Regex); ok && (!regex.Inline || called[regex]) {
				file.Matchers = append(file.Matchers, matcher.Lower(regex, switches))
			}
		}
	}
}
