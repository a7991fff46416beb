// Package opt holds the optimizations, as named passes over ir and hir. Results
// are the same with any of them switched off.
package opt

import (
	"fmt"
	"slices"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// A Pass is one named optimization. Exactly one of IR and HIR is set, and changes the program in
// place.
type Pass struct {
	Name string
	IR   func(*ir.Program)
	HIR  func(*hir.Program)
	// Required marks a pass that cannot be switched off, because go vet would fail users' tests.
	Required bool
}

// Passes lists every pass in the order in which they run: the IR passes before lowering, and the
// HIR passes after it.
var Passes = slices.Concat(PatternPasses, RulePasses)

// PatternPasses improve regexes.
var PatternPasses = []Pass{
	{Name: "drop-empty-iterations", IR: dropEmptyIterations},
	{Name: "drop-atomic-groups", IR: dropAtomicGroups},
	{Name: "shorten-lookaround", IR: onNodes(shortenLookaround)},
	{Name: "factor-branches", IR: factorBranches},
	{Name: "merge-charsets", IR: onNodes(mergeCharsets)},
	{Name: "merge-loops", IR: onNodes(mergeLoops)},
	{Name: "expand-charsets", IR: onTrees(expandCharsets)},
	{Name: "unroll-counters", IR: onTrees(unrollCounters)},
	{Name: "drop-covered-choices", IR: dropCoveredChoices},
	{Name: "drop-choices", IR: onFollowed(dropChoices)},
	{Name: "run-branches", IR: onFollowed(runBranches)},
	{Name: "first-byte-dispatch", IR: onFollowed(dispatchOnFirstByte)},

	{Name: "prefix-compare", HIR: onRoutines(comparePrefixes)},
	{Name: "dot-star-find", HIR: onOperators(findAfterDotStar)},
	{Name: "set-loops", HIR: onOperators(scanSetLoops)},
	{Name: "scan-last-run", HIR: onRoutines(scanLastRun)},
	{Name: "predict-length", HIR: onRoutines(predictLength)},
	{Name: "fixed-format", HIR: onMatchers(testFixedFormat)},
	{Name: "locate-runs", HIR: onMatchers(locateRuns)},
	{Name: "spell-chars", HIR: onOperators(spellChars)},
	{Name: "inline-chars", HIR: onMatchers(inlineChars)},
	{Name: "vector-steps", HIR: onRoutines(stepBackByVector)},
	{Name: "list-bytes", HIR: onOperators(listBytes)},
	{Name: "pack-states", HIR: onOperators(packStates)},
	{Name: "pair-bytes", HIR: onOperators(pairBytes)},
	{Name: "groups-in-variables", HIR: onRoutines(keepGroupsInVariables)},
	{Name: "stack-in-frame", HIR: onRoutines(keepStackInFrame)},
}

// RulePasses improve the code of rules, flows and tests.
var RulePasses = []Pass{
	{Name: "inline-lets", IR: inlineLets},
	{Name: "fold-constants", IR: foldConstants},

	{Name: "drop-repeated-checks", HIR: eachFunc(dropRepeatedChecks)},
	{Name: "estimate-floats", HIR: eachFunc(estimateFloats)},
	{Name: "join-conditions", HIR: eachFunc(joinConditions)},
	{Name: "decimals-as-integers", HIR: eachFunc(decimalsAsIntegers)},
	{Name: "raw-decimals", HIR: eachFunc(keepDecimalsRaw)},
	{Name: "constant-sets", HIR: constantSets},
	{Name: "static-lists", HIR: staticLists},
	{Name: "drop-repeated-terms", HIR: dropRepeatedTerms, Required: true},
}

// passOrder lists the passes that depend on their order: each of earlier runs before each of later.
var passOrder = []struct {
	earlier, later []string
	reason         string
}{
	{
		[]string{"drop-empty-iterations"}, []string{"factor-branches", "merge-charsets"},
		"the other passes over patterns skip a tree that has a loop whose body can be empty",
	},
	{
		[]string{"drop-atomic-groups", "shorten-lookaround", "factor-branches", "merge-charsets", "merge-loops", "expand-charsets", "unroll-counters"},
		[]string{"drop-covered-choices", "drop-choices", "run-branches", "first-byte-dispatch"},
		"rebuilding a pattern's tree drops the marks on its nodes",
	},
	{[]string{"drop-covered-choices"}, []string{"drop-choices"}, "a loop can be possessive only once its body has no choice left"},
	{[]string{"drop-choices"}, []string{"run-branches"}, "only loops that are marked as possessive get runs"},
	{[]string{"locate-runs", "spell-chars"}, []string{"inline-chars"}, "a test that reads a position mask or compares bytes needs no decoding"},
	{[]string{"predict-length"}, []string{"fixed-format"}, "a fixed format checks the length itself"},
	{[]string{"pack-states"}, []string{"pair-bytes"}, "a packed DFA is faster than a paired one"},
	{[]string{"inline-lets"}, []string{"fold-constants"}, "inlining puts constants into the expressions that use a let"},
	{[]string{"drop-repeated-checks"}, []string{"join-conditions"}, "conditions are joined only where no check is left between them"},
	{[]string{"estimate-floats", "decimals-as-integers"}, []string{"raw-decimals"}, "the fast paths make decimals that can stay raw"},
	{[]string{"join-conditions", "constant-sets"}, []string{"drop-repeated-terms"}, "joining conditions and sharing sets can make terms repeat"},
}

func init() {
	err := checkOrder(Passes)
	if err != nil {
		panic(err)
	}
}

// checkOrder returns an error if passes break a constraint of passOrder, or lack a pass that it names.
func checkOrder(passes []Pass) error {
	position := func(name string) int { return slices.IndexFunc(passes, func(p Pass) bool { return p.Name == name }) }
	for _, constraint := range passOrder {
		for _, earlier := range constraint.earlier {
			for _, later := range constraint.later {
				if position(earlier) < 0 || position(later) < position(earlier) {
					return fmt.Errorf("opt: there must be a pass %s before a pass %s, because %s", earlier, later, constraint.reason)
				}
			}
		}
	}
	return nil
}

// Optional returns the names of the passes that can be switched off.
func Optional(passes []Pass) (names []string) {
	for _, pass := range passes {
		if !pass.Required {
			names = append(names, pass.Name)
		}
	}
	return names
}

// OptimizeIR runs the passes that come before lowering, except those named in off. It calls trace,
// if set, after each pass.
func OptimizeIR(program *ir.Program, off map[string]bool, trace func(pass string, program *ir.Program)) {
	run(program, off, trace, func(pass Pass) func(*ir.Program) { return pass.IR })
}

// OptimizeHIR is like [OptimizeIR], for the passes that come after lowering.
func OptimizeHIR(program *hir.Program, off map[string]bool, trace func(pass string, program *hir.Program)) {
	run(program, off, trace, func(pass Pass) func(*hir.Program) { return pass.HIR })
}

func run[Program any](program Program, off map[string]bool, trace func(string, Program), stepOf func(Pass) func(Program)) {
	for _, pass := range Passes {
		if step := stepOf(pass); step != nil && (pass.Required || !off[pass.Name]) {
			ir.InStage("pass "+pass.Name, func() { step(program) })
			if trace != nil {
				trace(pass.Name, program)
			}
		}
	}
}
