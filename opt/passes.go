// Package opt holds the optimizations, as named passes over ir and hir. Results
// are the same with any of them switched off.
package opt

import (
	"slices"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// Pass is one optimization. It has either IR or HIR.
type Pass struct {
	Name string
	IR   func(*ir.Program)
	HIR  func(*hir.Program)
	// Required marks a pass that cannot be switched off, because go vet would fail users' tests.
	Required bool
}

// Passes lists every pass. Those over ir run in this order, and after lowering those over hir.
var Passes = slices.Concat(PatternPasses, RulePasses)

// PatternPasses improve regexes.
var PatternPasses = []Pass{
	{Name: "star-of-star", IR: dropStarOfStar},
	{Name: "factor-branches", IR: factorBranches},
	{Name: "merge-charsets", IR: onNodes(mergeCharsets)},
	{Name: "merge-loops", IR: onNodes(mergeLoops)},
	{Name: "expand-charsets", IR: onTrees(expandCharsets)},
	{Name: "unroll-counters", IR: onTrees(unrollCounters)},
	{Name: "drop-choices", IR: onFollowed(dropChoices)},
	{Name: "run-branches", IR: onFollowed(runBranches)},
	{Name: "first-byte-dispatch", IR: onFollowed(dispatchOnFirstByte)},

	{Name: "prefix-compare", HIR: onRoutines(comparePrefixes)},
	{Name: "dot-star-find", HIR: onOperators(findAfterDotStar)},
	{Name: "set-loops", HIR: onOperators(scanSetLoops)},
	{Name: "predict-length", HIR: onRoutines(predictLength)},
	{Name: "locate-runs", HIR: onMatchers(locateRuns)},
	{Name: "vector-steps", HIR: onRoutines(stepBackByVector)},
	{Name: "list-bytes", HIR: onOperators(listBytes)},
	{Name: "pack-states", HIR: onOperators(packStates)},
	{Name: "groups-in-variables", HIR: onRoutines(keepGroupsInVariables)},
	{Name: "room-for-rounds", HIR: onRoutines(makeRoomForRounds)},
}

// RulePasses improve the code of rules, flows and tests.
var RulePasses = []Pass{
	{Name: "inline-lets", IR: inlineLets},
	{Name: "fold-constants", IR: foldConstants},

	{Name: "drop-repeated-checks", HIR: eachFunc(dropRepeatedChecks)},
	{Name: "estimate-floats", HIR: eachFunc(estimateFloats)},
	{Name: "join-conditions", HIR: eachFunc(joinConditions)},
	{Name: "fractions-as-integers", HIR: eachFunc(fractionsAsIntegers)},
	{Name: "constant-sets", HIR: constantSets},
	{Name: "static-lists", HIR: staticLists},
	{Name: "drop-repeated-terms", HIR: dropRepeatedTerms, Required: true},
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

// OptimizeIR runs the passes that come before lowering, but for those named in off. It calls trace, if set, after each.
func OptimizeIR(program *ir.Program, off map[string]bool, trace func(pass string, program *ir.Program)) {
	run(program, off, trace, func(pass Pass) func(*ir.Program) { return pass.IR })
}

// OptimizeHIR does the same for those that come after lowering.
func OptimizeHIR(program *hir.Program, off map[string]bool, trace func(pass string, program *hir.Program)) {
	run(program, off, trace, func(pass Pass) func(*hir.Program) { return pass.HIR })
}

func run[Program any](program Program, off map[string]bool, trace func(string, Program), stepOf func(Pass) func(Program)) {
	for _, pass := range Passes {
		if step := stepOf(pass); step != nil && (pass.Required || !off[pass.Name]) {
			step(program)
			if trace != nil {
				trace(pass.Name, program)
			}
		}
	}
}
