// Package opt holds the optimizations, as named passes over ir and hir. Every
// pass is optional: results are the same with any of them switched off.
package opt

import (
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// Pass is one optimization. It has either IR or HIR.
type Pass struct {
	Name string
	IR   func(*ir.Program)
	HIR  func(*hir.Program)
}

// Passes lists every pass in the order in which they run.
var Passes = []Pass{
	// Patterns.
	{Name: "star-of-star", IR: dropStarOfStar},
	{Name: "factor-branches", IR: factorBranches},
	{Name: "merge-charsets", IR: onNodes(mergeCharsets)},
	{Name: "merge-loops", IR: onNodes(mergeLoops)},
	{Name: "expand-charsets", IR: onTrees(expandCharsets)},
	{Name: "unroll-counters", IR: onTrees(unrollCounters)},
	{Name: "drop-choices", IR: onFollowed(dropChoices)},
	{Name: "run-branches", IR: onFollowed(runBranches)},
	{Name: "first-byte-dispatch", IR: onFollowed(dispatchOnFirstByte)},

	// Rules, before lowering.
	{Name: "inline-lets", IR: inlineLets},
	{Name: "fold-constants", IR: foldConstants},

	// Matchers.
	{Name: "prefix-compare", HIR: onRoutines(comparePrefixes)},
	{Name: "dot-star-find", HIR: onSetLoops(findAfterDotStar)},
	{Name: "set-loops", HIR: onSetLoops(scanSetLoops)},
	{Name: "predict-length", HIR: onRoutines(predictLength)},

	// Rule code.
	{Name: "drop-repeated-checks", HIR: eachFunc(dropRepeatedChecks)},
	{Name: "join-conditions", HIR: eachFunc(joinConditions)},
	{Name: "fractions-as-integers", HIR: eachFunc(fractionsAsIntegers)},
	{Name: "constant-sets", HIR: constantSets},
	{Name: "static-lists", HIR: staticLists},
}

// Config adjusts optimization. The zero value is what users get.
type Config struct {
	// Off names passes to skip.
	Off map[string]bool
	// Trace, if set, is called after each pass.
	Trace func(pass string)
}

// OptimizeIR runs the passes that come before lowering.
func OptimizeIR(program *ir.Program, config Config) {
	for _, pass := range Passes {
		if pass.IR != nil {
			config.run(pass.Name, func() { pass.IR(program) })
		}
	}
}

// OptimizeHIR runs the passes that come after lowering.
func OptimizeHIR(program *hir.Program, config Config) {
	for _, pass := range Passes {
		if pass.HIR != nil {
			config.run(pass.Name, func() { pass.HIR(program) })
		}
	}
}

func (c Config) run(name string, pass func()) {
	if c.Off[name] {
		return
	}
	pass()
	if c.Trace != nil {
		c.Trace(name)
	}
}
