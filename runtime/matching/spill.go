package matching

import "sync"

// Spill lends a generated matcher a pooled backtracking stack, once the small stack in the
// matcher's own frame is full. The zero value is ready to use, and Release returns the stack to the
// pool.
type Spill struct{ loan *[]int }

var stacks = sync.Pool{New: func() any { return new([]int) }}

// Full reports whether stack has too little capacity for need more elements.
func Full(stack []int, need int) bool { return cap(stack)-len(stack) < need }

// Grow returns a copy of stack with capacity for need more elements. It returns nil if the stack
// would be out of proportion to the text s, and an Engine must then take over.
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
	// Cap the capacity even if an earlier search left a larger stack in the pool, so that speed
	// does not depend on earlier searches.
	return append((*sp.loan)[:0:size], stack...)
}

// Release returns the borrowed stack, if there is one, to the pool.
func (sp *Spill) Release() {
	if sp.loan != nil {
		stacks.Put(sp.loan)
	}
}
