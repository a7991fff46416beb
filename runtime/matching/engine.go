package matching

import "sync"

// Engine searches for any pattern in time linear in the text. It works from the pattern's program,
// and needs no generated code. Generated code hands over to an Engine when its [Budget] runs out.
// The package comment has a worked example.
//
//rulegen:partial
type Engine struct {
	// Program is the pattern as instructions, in the form that decodeProgram reads.
	Program string
	// Anchored says that a match can only start where the text does.
	Anchored bool
	// Shortcut is [Backtrack] if the engine should try backtracking before its automata. It is nil
	// where generated code has already backtracked and given up. It is a function and not a flag so
	// that only the modules that use the backtracker get a copy of it.
	Shortcut func(b *backtracker, p *program, s string, start int, anchored bool, slots int) (int, int)
	// MinimalCache makes the DFAs drop their states at every chance, and read ahead as little as
	// they can. Tests set it to reach, on short texts, the code that otherwise only long texts
	// need.
	MinimalCache bool

	prepare  sync.Once
	prepared *prepared
}

// prepared holds what an Engine derives from its program on first use. Each of the two automata is
// built only when a search needs it.
type prepared struct {
	*program
	forward, backward func() *automaton
	scratches         sync.Pool
}

// scratch is the working memory of one search. It is pooled, so its DFAs keep the states that
// earlier searches computed.
type scratch struct {
	backtracker backtracker
	states      stateCache // the forward DFA
	walker      walker
}

// ready prepares the engine if this is its first use.
func (e *Engine) ready() *prepared {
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
	return e.prepared
}

// borrow takes a scratch from the pool. The caller must put it back into e.prepared.scratches.
func (e *Engine) borrow() *scratch { return e.ready().scratches.Get().(*scratch) }

// undecided is returned in place of the end of a match by a step that could not tell whether there
// is one.
const undecided = -2

// backtrack searches s from position from with e.Shortcut, the backtracker, and fills groups on a
// match. It returns the match's start and end, or -1 and -1. end is undecided if the backtracker
// gave up or e has none, and no match then starts before start.
func (e *Engine) backtrack(m *scratch, s string, from int, anchored bool, groups []int) (start, end int) {
	if e.Shortcut == nil {
		return from, undecided
	}
	// The Shortcut gets only the number of slots, because passing groups to a function value would
	// move the caller's array to the heap.
	start, end = e.Shortcut(&m.backtracker, e.prepared.program, s, from, anchored, len(groups))
	if end >= 0 {
		m.backtracker.copyGroups(groups)
	}
	return start, end
}

// forward returns the forward DFA of m, which it sets up on first use.
func (e *Engine) forward(m *scratch) *stateCache {
	if m.states.automaton == nil {
		m.states.use(e.prepared.forward(), e.MinimalCache)
	}
	return &m.states
}

// walker returns the walker of m, which it sets up on first use.
func (e *Engine) walker(m *scratch) *walker {
	if m.walker.states.automaton == nil {
		m.walker.states.use(e.prepared.backward(), e.MinimalCache)
	}
	return &m.walker
}

// Search returns the start and end of the first match in s at or after from, or -1 and -1, and
// returns cursor unchanged. On a match it fills groups, unless that is nil. It has the form of
// Compiled.Search.
func (e *Engine) Search(s string, from int, cursor Cursor, groups []int) (start, end int, _ Cursor) {
	for InsideChar(s, from) {
		from++
	}
	start, end = e.Find(s, from, e.Anchored, groups)
	return start, end, cursor
}

// Find returns the start and end of the first match at or after from, or -1 and -1. If anchored is
// set, the match must start exactly at from. Find fills groups as Compiled.Search does, but only on
// a match.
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

// Resolve fills groups, unless it is nil, for a match that the caller has already found from start
// to end.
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

// find implements Find. The forward DFA says whether there is a match, and roughly where. The
// preferred match is then found by backtracking if that stays within budget, and otherwise by the
// walker. If the preferred match runs past the stretch that the walker was given, find repeats with
// a longer stretch.
func (e *Engine) find(m *scratch, s string, from int, anchored bool, groups []int) (start, end int) {
	// For a program above this size, computing one DFA state costs more than many backtracking
	// attempts, so backtracking comes first.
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

// readAhead returns how many bytes to read past the earliest end of a match, in search of the end
// of the preferred match. before is the last such distance, which proved too short; read is the
// length of the match so far; and rest is what remains of the text. Always reading all the rest
// would make finding many matches quadratic.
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
