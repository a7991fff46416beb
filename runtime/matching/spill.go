package matching

import "sync"

// Spill lends a generated matcher a larger stack of choices than it keeps in
// its own frame. The zero value is ready, and Release gives the loan back.
type Spill struct{ loan *[]int }

var stacks = sync.Pool{New: func() any { return new([]int) }}

// Full reports whether stack lacks room for need more.
func Full(stack []int, need int) bool { return cap(stack)-len(stack) < need }

// Grow returns stack with room for need more. It returns nil where the stack
// would be out of proportion to s, and then an Engine must take over.
func (sp *Spill) Grow(stack []int, need int, s string) []int {
	const leastSize = 1 << 12
	size := min(max(4*len(stack), len(stack)+need, leastSize), max(len(s), 4*leastSize))
	if size < len(stack)+need {
		return nil
	}
	if sp.loan == nil {
		sp.loan = stacks.Get().(*[]int)
	}
	if cap(*sp.loan) < size {
		*sp.loan = make([]int, size)
	}
	// Room that an earlier, longer text left is not used, so that speed does not depend on history.
	return append((*sp.loan)[:0:size], stack...)
}

// Release ends the use of the stack.
func (sp *Spill) Release() {
	if sp.loan != nil {
		stacks.Put(sp.loan)
	}
}
