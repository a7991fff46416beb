package matching

import "sync"

// Spill lends a generated matcher a pooled backtracking stack, once the small stack in the
// matcher's own frame is full. The zero value is ready to use, and Release returns the stack to the
// pool.
type Spill struct{ loan *[]int }

var stacks = sync.Pool{New: func() any { return new([]int) }}

// Full reports whether stack has too little capacity for need more elements.
func Full(stack []int, need int) bool { return cap(stack)-len(stack) < need }

// leastStack is the size of the smallest stack that is borrowed.
const leastStack = 1 << 12

// StackLimit returns the most elements of a backtracking stack that is in proportion to the text s.
func StackLimit(s string) int { return max(len(s), 4*leastStack) }

// Grow returns a copy of stack with capacity for need more elements. It returns nil if the stack
// would pass limit, and an Engine must then take over.
func (sp *Spill) Grow(stack []int, need, limit int) []int {
	if len(stack)+need > limit {
		return nil
	}
	size := min(max(4*len(stack), len(stack)+need, leastStack), limit)
	if sp.loan == nil {
		sp.loan = stacks.Get().(*[]int)
	}
	if cap(*sp.loan) < size {
		*sp.loan = make([]int, size)
	}
	// Cap the capacity even if an earlier search left a larger stack in the pool, so that speed
	// does not depend on earlier searches.
	return append((*sp.loan)[:0:size], stack...)
}

// Slide is like [Spill.Grow], but at the limit it forgets all but the newest quarter of stack, and
// never returns nil. A loop over a long text seldom takes back more than its last few iterations.
// The caller must hand over to an Engine if it has to pop more than is left.
func (sp *Spill) Slide(stack []int, need, limit int) []int {
	if len(stack)+need > limit {
		stack = stack[:copy(stack, stack[len(stack)-len(stack)/4:])]
		if !Full(stack, need) {
			return stack
		}
	}
	return sp.Grow(stack, need, max(limit, len(stack)+need))
}

// Release returns the borrowed stack, if there is one, to the pool.
func (sp *Spill) Release() {
	if sp.loan != nil {
		stacks.Put(sp.loan)
	}
}
