package rulegen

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
	size := max(4*len(stack), len(stack)+need, leastSize)
	if size > 2*len(s)+4*leastSize {
		return nil
	}
	if sp.loan == nil {
		sp.loan = stacks.Get().(*[]int)
	}
	if cap(*sp.loan) < size {
		*sp.loan = make([]int, size)
	}
	return append((*sp.loan)[:0], stack...)
}

// Release ends the use of the stack.
func (sp *Spill) Release() {
	if sp.loan != nil {
		stacks.Put(sp.loan)
	}
}
