package matching

import "sync"

// Engine searches from tables, in time linear in the text whatever the pattern.
// Generated code hands over to it when undoing choices stops paying.
type Engine struct {
	// Forward finds where the first match ends, and Reverse where it starts.
	// Both are nil where they would be too large, and Reverse also where Anchored.
	Forward, Reverse *DFA
	// Anchored says that a match can only start where the text does.
	Anchored bool
	// Simulate forbids backtracking, leaving the NFA simulation to do all the work.
	Simulate bool
	// Program is the pattern as instructions, in the form that decodeProgram
	// reads. It is empty where the automata say all that is needed.
	Program string

	decode  sync.Once
	program *program
}

// Search does what Compiled.Search describes.
func (e *Engine) Search(s string, from int, cursor Cursor, groups []int) (start, end int, _ Cursor) {
	for InsideChar(s, from) {
		from++
	}
	if e.Forward == nil {
		start, end = e.run(s, from, e.Anchored, groups)
		return start, end, cursor
	}
	if end, _ = e.Forward.Run(s, from); end < 0 {
		return -1, -1, cursor
	}
	if !e.Anchored {
		start = e.Reverse.runBack(s, from, end)
	}
	e.Resolve(s, start, end, groups)
	return start, end, cursor
}

// Resolve fills groups, unless it is nil, for a match that is already known.
func (e *Engine) Resolve(s string, start, end int, groups []int) {
	switch {
	case len(groups) == 2:
		groups[0], groups[1] = start, end
	case groups != nil:
		e.run(s, start, true, groups)
	}
}

// scratch is the memory of one search.
type scratch struct {
	backtracker backtracker
	simulation  simulation
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (e *Engine) run(s string, from int, anchored bool, groups []int) (start, end int) {
	e.decode.Do(func() { e.program = decodeProgram(e.Program) })
	memory := scratches.Get().(*scratch)
	defer scratches.Put(memory)
	if !e.Simulate {
		if start, end = memory.backtracker.search(e.program, s, from, anchored, groups); end != outOfMemory {
			return start, end
		}
		from = start
	}
	return memory.simulation.search(e.program, s, from, anchored, groups)
}
