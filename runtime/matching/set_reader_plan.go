package matching

import "slices"

// A readerPlan is what a [setReader] derives from the patterns of a set. All readers of the set share it.
type readerPlan struct {
	// ahead groups all the patterns by how far they read from the start of a match. behind groups
	// those with a lookbehind by how far they read back from there.
	ahead, behind []extentGroup
	outlines      []patternOutline // one for each pattern
}

// An extentGroup holds patterns whose loops consume the same bytes, and an extent that covers them all.
type extentGroup struct {
	extent
	members []int
	starts  startFilter // of all the members, in a group of readerPlan.ahead
}

// A byteMask has a bit for each byte, in the form of [hinted.firstBytes].
type byteMask [4]uint64

func (m *byteMask) has(b byte) bool { return m[b>>6]>>(b&63)&1 != 0 }

func (m byteMask) with(other byteMask) byteMask {
	return byteMask{m[0] | other[0], m[1] | other[1], m[2] | other[2], m[3] | other[3]}
}

// An extent limits how much text a pattern can read in one direction: any number of the characters
// that its loops consume, but at most count others. For key=\w+; those are \w and 2, the = and the
// semicolon. So in "a=b c d", an attempt that is still reading at the end began after the "a=".
type extent struct {
	looped byteMask
	count  int
}

// isEndless reports whether no character stops the loops.
func (r *extent) isEndless() bool {
	return r.looped[0]&r.looped[1]&r.looped[2]&r.looped[3] == 1<<64-1
}

// back returns the position of the last character before end that the pattern cannot read together
// with all the text up to end. It returns floor if there is none from there on.
func (r *extent) back(s string, end, floor int) int {
	left := r.count
	for i := end - 1; i > floor; i-- {
		if !r.looped.has(s[i]) && !InsideChar(s, i) {
			if left--; left < 0 {
				return i
			}
		}
	}
	return floor
}

func (r *setReader) newPlan() *readerPlan {
	plan := &readerPlan{outlines: make([]patternOutline, len(r.set.Patterns))}
	for i := range plan.outlines {
		p := r.program(i)
		leading := p.leadingBytes()
		plan.outlines[i] = newOutline(p, leading)
		addToGroup(&plan.ahead, i, p.extent(false)).starts.add(leading)
		if p.looksBehind {
			addToGroup(&plan.behind, i, p.extent(true))
		}
	}
	return plan
}

// addToGroup adds a pattern with the given extent to the group that it belongs to, which may be new,
// and returns that group.
func addToGroup(groups *[]extentGroup, pattern int, own extent) *extentGroup {
	k := slices.IndexFunc(*groups, func(g extentGroup) bool { return g.looped == own.looped })
	if k < 0 {
		k, *groups = len(*groups), append(*groups, extentGroup{extent: own})
	}
	group := &(*groups)[k]
	group.count, group.members = max(group.count, own.count), append(group.members, pattern)
	return group
}

// extent returns how far p can read forwards from the start of a match, or else backwards.
func (p *lookProgram) extent(backward bool) (r extent) {
	consumers := p.consumers(backward)
	// In a copy that consumes nothing, the cyclic steps are those inside any loop.
	loops := lookProgram{steps: slices.Clone(p.steps)}
	for _, pc := range consumers {
		loops.steps[pc].Op = OpSave
	}
	loops.markCycles()
	for _, pc := range consumers {
		if loops.steps[pc].cyclic {
			r.looped = r.looped.with(p.steps[pc].firstBytes)
		}
	}
	// The count is the longest path, where a step has length 1 if it can consume a byte that no loop
	// does. Every cycle has length 0, so repeated relaxation comes to an end.
	lengths, longest := make([]int, len(p.steps)), make([]int, len(p.steps))
	for _, pc := range consumers {
		if r.looped.with(p.steps[pc].firstBytes) != r.looped {
			lengths[pc] = 1
		}
	}
	for changed := true; changed; {
		changed = false
		for pc := len(p.steps) - 1; pc >= 0; pc-- {
			step, rest := &p.steps[pc], 0
			switch step.Op {
			case OpMatch, OpFail:
				continue
			case OpSplit:
				rest = longest[step.Other]
			case opAhead, opNotAhead, opBehind, opNotBehind:
				rest = longest[step.Arg]
			}
			if length := lengths[pc] + max(rest, longest[step.Next]); length > longest[pc] {
				longest[pc], changed = length, true
			}
		}
	}
	r.count = longest[0]
	return r
}

// consumers returns the steps that consume a character while reading backwards, or else forwards.
func (p *lookProgram) consumers(backward bool) (found []int32) {
	for _, body := range p.bodies {
		if body.backward == backward {
			found = append(found, p.reachable(body.entries[0])...)
		}
	}
	return slices.DeleteFunc(found, func(pc int32) bool { return !p.steps[pc].consumes() })
}

// reachable returns the steps of the body that begins at instruction start, without those of its
// inner lookarounds and those that end a path.
func (p *lookProgram) reachable(start int32) (found []int32) {
	stack, seen := []int32{start}, make([]bool, len(p.steps))
	for len(stack) > 0 {
		pc := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for ; !seen[pc] && p.steps[pc].Op != OpMatch && p.steps[pc].Op != OpFail; pc = p.steps[pc].Next {
			seen[pc], found = true, append(found, pc)
			if step := &p.steps[pc]; step.Op == OpSplit {
				stack = append(stack, step.Other)
			}
		}
	}
	return found
}
