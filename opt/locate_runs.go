package opt

import (
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
)

// locateRuns adds a LOCATE to a routine with several loops over sets. On a short text, one vector
// load then finds the members of all those sets. Each loop reads the end of its run from a position
// mask, and so avoids the mispredicted branch that ends a plain loop.
func locateRuns(m *match.Matcher) {
	locateRunsOf(m.Find)
	if m.Test != nil && m.Short == nil {
		locateRunsOf(m.Test)
	}
}

func locateRunsOf(r *match.Routine) {
	const leastGain, mostLoops, mostSets = 5, 16, 6
	// An unanchored search without groups usually runs on a long text, where LOCATE does not apply.
	if !r.Anchored && r.Groups == 1 || match.Has[*match.Part](r.Body) {
		return
	}
	// In a text that is likely to be a whole line, a mask costs more. It then pays only for a field
	// that runs up to a delimiter.
	locate := &match.Locate{Line: r.MinLength > match.BitParallelBytes/2}
	var runs []*match.CountSet
	gain := 0
	r.Body.Walk(func(op match.Op) {
		if run := runOf(op); run != nil && (!locate.Line || run.Set.HasAllNonASCII()) {
			runs, gain = append(runs, run), gain+2
			if run.Set.Len() <= 10 { // runs of digits or spaces are short and regular, so gain less
				gain--
			}
		}
	})
	if gain < leastGain {
		return
	}
	for _, run := range runs[:min(len(runs), mostLoops)] {
		members := run.Set.Intersect(pattern.ASCII).Bytes()
		if !slices.Contains(locate.Sets, members) && len(locate.Sets) < mostSets {
			locate.Sets = append(locate.Sets, members)
		}
		run.Located = slices.Index(locate.Sets, members) + 1
	}
	isRun := func(op match.Op) bool { return slices.Contains(runs, runOf(op)) }
	first := slices.IndexFunc(r.Body, func(op match.Op) bool { return match.Block{op}.Any(isRun) })
	r.Body = slices.Insert(r.Body, first, match.Op(locate))
}

// runOf returns the loop with which op consumes an unbounded run of bytes, or nil if it has none
// that a position mask could replace.
func runOf(op match.Op) *match.CountSet {
	loop, _ := op.(*match.CountSet)
	if loop != nil && loop.Lazy && loop.Max == pattern.Unbounded && loop.Seek != nil {
		loop = loop.Seek.Over
	}
	if loop == nil || loop.Lazy || loop.Guarded != nil || loop.Max != pattern.Unbounded || loop.CountsChars() || loop.Scan == match.ScanToEnd {
		return nil
	}
	return loop
}
