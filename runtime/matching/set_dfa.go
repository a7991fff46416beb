package matching

import (
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// goal is what a [lazyDFA] looks for.
type goal uint8

const (
	preferred    goal = iota // the match that regexp would prefer among those that start here, the first pattern's first
	eachHere                 // the earliest end of each pattern's matches that start here
	eachAnywhere             // the same, wherever they start
	eachBack                 // reading backwards, the latest start of each pattern's matches that end here
	allStarts                // reading backwards, all starts
)

func (g goal) backwards() bool { return g >= eachBack }

// A lazyDFA is a deterministic automaton that works out each transition when a text first needs it.
// All goroutines share it, and only working out takes a lock. It learns of a match one character late.
//
// A state is the offset of its row in the cells. A row has a cell that is always unknown, one for each
// class of the alphabet, and then the state's number, how many programs matched, and their indexes.
type lazyDFA struct {
	cells    atomic.Pointer[[]uint32] // replaced as they grow; a state keeps its offset
	classes  [256]uint8               // the cell for each ASCII byte, and 0 for the others
	contexts [256]Context
	width    uint32      // of a row, up to the state's number
	starts   firstStates // of all entries
	alphabet *Alphabet
	goal     goal
	*nfa

	build      sync.Mutex
	full       atomic.Bool
	cacheBytes int // bytes that new states may still take
	used       int // cells
	keys       []string
	known      map[string]uint32 // states by key
	// Memory for working out a transition:
	closure          Closure
	threads, matches []int32
	// runSeen holds, for each run, the last call of prune that came to it. prunings counts the calls.
	runSeen  []uint32
	prunings uint32
	key      []byte
}

// A row is placed so that the low bits of its offset say what kind of state it is.
const (
	goesOn  uint32 = 1 // something may yet match
	isMatch uint32 = 2 // a match ended before the character just read
	kinds   uint32 = 4
	unknown uint32 = 0 // not worked out; or, where one is asked for, there is no cacheBytes for it
)

const countCell, matchedCell = 1, 2 // after a row's classes

// firstStates remembers the states in which some threads begin, by the context of the character that is not read.
type firstStates [ContextCount]atomic.Uint32

func newLazyDFA(n *nfa, goal goal, cacheBytes int) *lazyDFA {
	d := &lazyDFA{nfa: n, goal: goal, alphabet: alphabetOf(n.instructions), used: 1, known: map[string]uint32{}}
	d.closure, d.runSeen = NewClosure(n.instructions), make([]uint32, len(n.instructions)+1)
	d.width = uint32(1 + d.alphabet.Count)
	for b, class := range d.alphabet.ASCII {
		d.classes[b], d.contexts[b] = uint8(1+class), d.alphabet.Contexts[class]
	}
	// Patterns that never overlap still need a state for each instruction, as a trie does.
	const cellsBeside, mostGrowth, fewStates = 32, 8, 4
	state := 4 * (int(d.width) + cellsBeside)
	d.cacheBytes = cacheBytes + min(2*len(n.instructions)*state, mostGrowth*cacheBytes) + fewStates*state
	d.cells.Store(new([]uint32))
	return d
}

func (f *firstStates) get(d *lazyDFA, threads []int32, behind Context) uint32 {
	if state := f[behind%ContextCount].Load(); state != unknown {
		return state
	}
	return f.workOut(d, threads, behind)
}

func (f *firstStates) workOut(d *lazyDFA, threads []int32, behind Context) uint32 {
	d.build.Lock()
	defer d.build.Unlock()
	state := d.intern(behind, nil, threads, true)
	f[behind].Store(state)
	return state
}

func (d *lazyDFA) contextBefore(s string, i int) Context {
	if i == 0 {
		return EdgeContext
	}
	return d.contexts[s[i-1]]
}

// matched returns the programs that a state has found.
func (d *lazyDFA) matched(state uint32) []uint32 {
	after := (*d.cells.Load())[state+d.width:]
	return after[matchedCell:][:after[countCell]]
}

// forward reads from i to the next state that is a match or goes no further. It
// returns that, and the position after what it read. The end of s counts as a character.
func (d *lazyDFA) forward(state uint32, s string, i int) (uint32, int) {
	for state != unknown {
		cells, next := *d.cells.Load(), unknown
		for ; uint(i) < uint(len(s)); i++ {
			next = atomic.LoadUint32(&cells[state+uint32(d.classes[s[i]])])
			if next%kinds != goesOn {
				break
			}
			state = next
		}
		width := 1
		if next == unknown || i >= len(s) {
			next, width = d.stepAt(state, s, i)
		}
		state, i = next, i+width
		if state%kinds != goesOn {
			break
		}
	}
	return state, i
}

// lex reads from i for as long as the transitions are known and go on. It keeps the last state that
// is a match, and where that match ends.
func (d *lazyDFA) lex(state, last uint32, s string, i, end int) (_, _ uint32, _, _ int) {
	cells := *d.cells.Load()
	for uint(i) < uint(len(s)) && state&goesOn != 0 {
		next := atomic.LoadUint32(&cells[state+uint32(d.classes[s[i]])])
		if next == unknown {
			break
		}
		// In a comment or a name the state stays, and then no step waits for the one before it.
		if next == state {
			for uint(i+1) < uint(len(s)) && atomic.LoadUint32(&cells[state+uint32(d.classes[s[i+1]])]) == state {
				i++
			}
		}
		if next&isMatch != 0 {
			last, end = next, i
		}
		state, i = next, i+1
	}
	return state, last, i, end
}

// backward is forward for the text before i. It also returns where the last character that it read ends.
func (d *lazyDFA) backward(state uint32, s string, i int) (_ uint32, before, after int) {
	for cells := *d.cells.Load(); ; {
		next, width := unknown, 1
		if uint(i-1) < uint(len(s)) {
			next = atomic.LoadUint32(&cells[state+uint32(d.classes[s[i-1]])])
		}
		if next == unknown {
			var class int
			class, width = d.alphabet.classBefore(s, i)
			next = d.step(state, class)
			cells = *d.cells.Load()
		}
		if next%kinds != goesOn {
			return next, i - width, i
		}
		state, i = next, i-width
	}
}

func (d *lazyDFA) stepAt(state uint32, s string, i int) (next uint32, width int) {
	class, width := 0, 1
	if i < len(s) && s[i] < utf8.RuneSelf {
		class = int(d.alphabet.ASCII[s[i]])
	} else if i < len(s) {
		class, width = d.alphabet.classAt(s, i)
	}
	return d.step(state, class), width
}

// step returns the state that a class leads to.
func (d *lazyDFA) step(state uint32, class int) uint32 {
	cell := state + 1 + uint32(class)
	if next := atomic.LoadUint32(&(*d.cells.Load())[cell]); next != unknown || d.full.Load() {
		return next
	}
	d.build.Lock()
	defer d.build.Unlock()
	d.follow(d.keys[(*d.cells.Load())[state+d.width]], class)
	if d.goal != preferred {
		d.prune()
	}
	next := d.intern(d.alphabet.Contexts[class], d.matches, d.threads, class != 0 && (len(d.threads) > 0 || d.goal == eachAnywhere))
	atomic.StoreUint32(&(*d.cells.Load())[cell], next)
	return next
}

// follow sets d.matches and d.threads to what the state with a key leads to by a class.
func (d *lazyDFA) follow(key string, class int) {
	behind, ahead, char := Context(key[0]), d.alphabet.Contexts[class], d.alphabet.sample[class]
	if d.goal.backwards() {
		behind, ahead = ahead, behind
	}
	d.beginClosure()
	for at := len(key) - 4; key[at+3] < matchMark; at -= 4 {
		d.closure.Push(int32(eightBytes(key[at : at+4])))
	}
	d.matches, d.threads = d.matches[:0], d.threads[:0]
	holds := func(a Assertion) bool { return a.Holds(behind, ahead) }
	for pc := d.closure.Next(holds); pc >= 0; pc = d.closure.Next(holds) {
		switch in := &d.instructions[pc]; {
		case in.Op == OpMatch:
			d.matches = append(d.matches, in.Arg)
			if d.goal == preferred {
				return // the rest of the closure is less preferred than this match
			}
		case class != 0 && in.accepts(char):
			d.threads = append(d.threads, in.Next)
		}
	}
}

// beginClosure resets d.closure. In an unanchored search, every program may begin at every position.
func (d *lazyDFA) beginClosure() {
	d.closure.Reset()
	if d.goal == eachAnywhere {
		d.closure.pending = append(d.closure.pending, d.entries...)
	}
}

// prune puts the threads in order, and drops those that could tell nothing new.
func (d *lazyDFA) prune() {
	slices.Sort(d.matches)
	slices.Sort(d.threads)
	d.threads = slices.Compact(d.threads)
	// Of the threads in one run, that with the most iterations left will do for all.
	d.prunings++
	outrun := func(pc int32) bool {
		run := d.runs[pc]
		seen := d.runSeen[run] == d.prunings
		d.runSeen[run] = d.prunings
		return seen && run != 0
	}
	if d.goal == eachAnywhere {
		for _, pc := range d.entries {
			outrun(pc)
		}
	}
	if d.goal.backwards() {
		slices.Reverse(d.threads)
	}
	d.threads = slices.DeleteFunc(d.threads, outrun)
	if d.goal != allStarts && len(d.matches) > 0 {
		d.threads = slices.DeleteFunc(d.threads, func(pc int32) bool {
			after, _ := slices.BinarySearch(d.firsts, pc+1)
			_, found := slices.BinarySearch(d.matches, int32(after-1))
			return found
		})
	}
}

// looksBehind reports whether a state with these threads may test an assertion before it reads on.
func (d *lazyDFA) looksBehind(threads []int32) (looks bool) {
	d.beginClosure()
	d.closure.pending = append(d.closure.pending, threads...)
	note := func(Assertion) bool {
		looks = true
		return false
	}
	for !looks && d.closure.Next(note) >= 0 {
	}
	return looks
}

// A key is words of four bytes: a context and whether the state goes on, the matches, and the threads.
// All but the threads have this in their last byte.
const matchMark = 0x80

// intern returns the state for its parts, or unknown if it is new and there is no cacheBytes.
func (d *lazyDFA) intern(behind Context, matches, threads []int32, alive bool) uint32 {
	kind := uint32(0)
	if alive {
		kind = goesOn
	}
	if !alive || behind != OtherContext && !d.looksBehind(threads) {
		behind = OtherContext
	}
	key := append(d.key[:0], byte(behind), byte(kind), 0, matchMark)
	for _, k := range matches {
		key, kind = binary.LittleEndian.AppendUint32(key, uint32(k)|matchMark<<24), kind|isMatch
	}
	for _, pc := range threads {
		key = binary.LittleEndian.AppendUint32(key, uint32(pc))
	}
	d.key = key
	if state, ok := d.known[string(key)]; ok {
		return state
	}
	const keyOverhead = 64
	size := int(d.width) + matchedCell + len(matches)
	d.cacheBytes -= 4*size + len(key) + keyOverhead
	if d.cacheBytes < 0 {
		d.full.Store(true)
		return unknown
	}
	state := uint32(d.used) + (kind-uint32(d.used))%kinds
	d.used = int(state) + size
	cells := *d.cells.Load()
	if d.used > len(cells) {
		grown := make([]uint32, max(2*len(cells), 4*d.used/3, 8*int(d.width)))
		copy(grown, cells)
		cells = grown
		d.cells.Store(&grown)
	}
	after := cells[state+d.width:]
	after[0], after[countCell] = uint32(len(d.keys)), uint32(len(matches))
	for i, k := range matches {
		after[matchedCell+i] = uint32(k)
	}
	d.keys = append(d.keys, string(key))
	d.known[d.keys[len(d.keys)-1]] = state
	return state
}
