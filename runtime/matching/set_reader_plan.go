package matching

import "slices"

// A readerPlan is what a [setReader] derives from the patterns of a set. All readers of the set share it.
type readerPlan struct {
	// ahead groups all the patterns by how far they read from the start of a match. behind groups
	// those with a lookbehind by how far they read back from there.
	ahead, behind []extentGroup
	outlines      []patternOutline // one for each pattern
}

// A extentGroup holds patterns whose loops consume the same bytes, and an extent that covers them all.
type extentGroup struct {
	extent
	members []int
}

// A patternOutline rules out most starts of pending attempts without running the pattern.
type patternOutline struct {
	first    ByteSet  // has at least the bytes with which a match can begin
	consumed byteMask // the bytes that the pattern can read past
}

// mayBePending reports whether an attempt that starts in s could still be reading at its end. It looks
// at no more than the last most bytes.
func (o *patternOutline) mayBePending(s string, most int) bool {
	for i := len(s) - 1; i >= 0 && o.consumed.has(s[i]); i-- {
		if o.first.buckets(s[i]) != 0 || i < len(s)-most {
			return true
		}
	}
	return false
}

// A byteMask has a bit for each byte, in the form of [hinted.firstBytes].
type byteMask [4]uint64

func (m *byteMask) has(b byte) bool { return m[b>>6]>>(b&63)&1 != 0 }

func (m byteMask) with(other byteMask) byteMask {
	return byteMask{m[0] | other[0], m[1] | other[1], m[2] | other[2], m[3] | other[3]}
}

// superset returns a ByteSet with the bytes of m. The bytes beyond ASCII share a bucket with the
// first 16 control characters, so it may have those too.
func (m byteMask) superset() (set ByteSet) {
	for b := range 256 {
		if m.has(byte(b)) {
			bucket := max(byte(1)<<(b>>4), 1)
			set.Low[b&15] |= bucket
			set.High[b>>4] |= bucket
		}
	}
	return set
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
		p, outline := r.program(i), &plan.outlines[i]
		outline.first = byteMask(p.steps[0].firstBytes).superset()
		for pc := range p.steps {
			if step := &p.steps[pc]; step.consumes() {
				outline.consumed = outline.consumed.with(step.firstBytes)
			}
		}
		plan.ahead = addToGroup(plan.ahead, i, p.extent(false))
		if p.looksBehind {
			plan.behind = addToGroup(plan.behind, i, p.extent(true))
		}
	}
	return plan
}

// addToGroup adds a pattern with the given extent to the group that it belongs to, which may be new.
func addToGroup(groups []extentGroup, pattern int, own extent) []extentGroup {
	k := slices.IndexFunc(groups, func(g extentGroup) bool { return g.looped == own.looped })
	if k < 0 {
		return append(groups, extentGroup{own, []int{pattern}})
	}
	groups[k].count, groups[k].members = max(groups[k].count, own.count), append(groups[k].members, pattern)
	return groups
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
	stack, seen := []int32(nil), make([]bool, len(p.steps))
	for _, body := range p.bodies {
		if body.backward == backward {
			stack = append(stack, body.entries[0])
		}
	}
	for len(stack) > 0 {
		pc := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for ; !seen[pc] && p.steps[pc].Op != OpMatch && p.steps[pc].Op != OpFail; pc = p.steps[pc].Next {
			seen[pc] = true
			if step := &p.steps[pc]; step.Op == OpSplit {
				stack = append(stack, step.Other)
			} else if step.consumes() {
				found = append(found, pc)
			}
		}
	}
	return found
}
