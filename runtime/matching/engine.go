package matching

import "sync"

// Engine searches from tables, in time linear in the text whatever the pattern.
// Generated code hands over to it when undoing choices stops paying.
//
//rulegen:partial
type Engine struct {
	// Program is the pattern as instructions, in the form that decodeProgram reads.
	Program string
	// Anchored says that a match can only start where the text does.
	Anchored bool
	// Shortcut is Backtrack, or nil where generated code has backtracked already.
	// Being a function, it is copied only to the modules that name it.
	Shortcut func(b *backtracker, p *program, s string, start int, anchored bool, slots int) (int, int)
	// MinimalCache keeps no state of a DFA, and looks no further ahead, than it must. It is for tests.
	MinimalCache bool

	prepare  sync.Once
	prepared *prepared
}

// prepared is what an Engine works out from its program. Each part waits until it is needed.
type prepared struct {
	*program
	forward, backward func() *automaton
	scratches         sync.Pool
}

// scratch is the memory of one search, with the DFA states that earlier ones have left.
type scratch struct {
	backtracker backtracker
	states      stateCache // forwards
	walker      walker
}

// borrow returns a scratch, which must go back to e.prepared.scratches.
func (e *Engine) borrow() *scratch {
	e.prepare.Do(func() {
		p := decodeProgram(e.Program)
		alphabet := sync.OnceValue(func() *Alphabet { return alphabetOf(p.instructions) })
		e.prepared = &prepared{
			program:   p,
			forward:   sync.OnceValue(func() *automaton { return newAutomaton(p.instructions, alphabet(), false) }),
			backward:  sync.OnceValue(func() *automaton { return newAutomaton(p.instructions, alphabet(), true) }),
			scratches: sync.Pool{New: func() any { return new(scratch) }},
		}
	})
	return e.prepared.scratches.Get().(*scratch)
}

// undecided is the end that a part of the engine reports when it has given up.
const undecided = -2

func (e *Engine) backtrack(m *scratch, s string, from int, anchored bool, groups []int) (start, end int) {
	if e.Shortcut == nil {
		return from, undecided
	}
	// Handing groups to a function value would move them to the heap.
	start, end = e.Shortcut(&m.backtracker, e.prepared.program, s, from, anchored, len(groups))
	if end >= 0 {
		copy(groups, m.backtracker.groups)
	}
	return start, end
}

func (e *Engine) forward(m *scratch) *stateCache {
	if m.states.automaton == nil {
		m.states.use(e.prepared.forward(), e.MinimalCache)
	}
	return &m.states
}

func (e *Engine) walker(m *scratch) *walker {
	if m.walker.states.automaton == nil {
		m.walker.states.use(e.prepared.backward(), e.MinimalCache)
	}
	return &m.walker
}

// Search does what Compiled.Search describes.
func (e *Engine) Search(s string, from int, cursor Cursor, groups []int) (start, end int, _ Cursor) {
	for InsideChar(s, from) {
		from++
	}
	start, end = e.Find(s, from, e.Anchored, groups)
	return start, end, cursor
}

// Find returns the first match from a position on or, if anchored, at that
// position; or -1. It fills groups as Compiled.Search does, but only on a match.
func (e *Engine) Find(s string, from int, anchored bool, groups []int) (start, end int) {
	m := e.borrow()
	start, end = e.find(m, s, from, anchored, groups)
	e.prepared.scratches.Put(m)
	if groups != nil && start >= 0 {
		groups[0], groups[1] = start, end
	}
	return start, end
}

// Matches reports whether Find would find a match.
func (e *Engine) Matches(s string, from int, anchored bool) bool {
	m := e.borrow()
	_, _, found := e.forward(m).seek(s, from, anchored)
	e.prepared.scratches.Put(m)
	return found
}

// Resolve fills groups, unless it is nil, for a match that is already known.
func (e *Engine) Resolve(s string, start, end int, groups []int) {
	if len(groups) > 2 {
		m := e.borrow()
		_, found := e.backtrack(m, s, start, true, groups)
		if found == undecided {
			w := e.walker(m)
			w.markLive(s, stretch{floor: start, horizon: end})
			w.walk(e.prepared.program, s, start, groups)
		}
		e.prepared.scratches.Put(m)
	}
	if groups != nil {
		groups[0], groups[1] = start, end
	}
}

// find lets a DFA say whether there is a match, and about where. The preferred
// one is then found by backtracking if that is cheap, and by a walk if not.
func (e *Engine) find(m *scratch, s string, from int, anchored bool, groups []int) (start, end int) {
	// Each new state of a program past this size costs more than many attempts do.
	const largeProgram = 4096
	p, backtrack := e.prepared.program, e.Shortcut != nil
	if backtrack && (anchored || len(p.instructions) > largeProgram) {
		from, end = e.backtrack(m, s, from, anchored, groups)
		if end != undecided {
			return from, end
		}
		backtrack = false
	}
	for ahead := 0; ; backtrack = false {
		r, floor, found := e.forward(m).seek(s, from, anchored)
		if !found {
			return -1, -1
		}
		if backtrack {
			floor, end = e.backtrack(m, s, floor, anchored, groups)
			if end != undecided {
				return floor, end
			}
		}
		ahead = e.readAhead(ahead, r.at-floor, len(s)-r.at)
		in, onlyEnd := m.states.boundMatch(r, s, floor, ahead)
		w := e.walker(m)
		from = w.markLive(s, in)
		if onlyEnd && len(groups) <= 2 {
			return from, in.horizon
		}
		end = w.walk(p, s, from, groups)
		if end != undecided {
			return from, end
		}
	}
}

// readAhead returns how far past the first end to look, when before was too
// little. Reading the whole rest each time would make many matches quadratic.
func (e *Engine) readAhead(before, read, rest int) int {
	const growth, least = 8, 32
	if e.MinimalCache {
		return 2*before + 1
	}
	if ahead := max(growth*before, read+least); ahead < rest/(2*growth) {
		return ahead
	}
	return rest + 1
}
