package matching

import (
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// goal is the kind of match that a [lazyDFA] looks for.
type goal uint8

const (
	// eachHere is the earliest end of a match that starts here, for each pattern.
	eachHere goal = iota
	// preferred is the match that regexp would prefer among those that start here. An earlier
	// pattern beats a later one.
	preferred
	// allStarts reads backwards. It is every start of a match of one pattern that ends here.
	allStarts
	// eachBack reads backwards. It is the latest start of a match that ends here, for each pattern.
	eachBack
	// eachAnywhere is eachHere for matches that start anywhere.
	eachAnywhere
	// eachAnywhereBack is eachBack for matches that end anywhere.
	eachAnywhereBack
	// longest is the longest among the matches that start here, of which each pattern has at most
	// one: the match that regexp would prefer. Among equally long ones, an earlier pattern wins.
	longest
)

func (g goal) backwards() bool { return g == allStarts || g == eachBack || g == eachAnywhereBack }
func (g goal) anywhere() bool  { return g == eachAnywhere || g == eachAnywhereBack }

// earliest reports whether the goal asks only which patterns match. Its automaton then reports a
// match as soon as that is certain, and forgets the pattern's other threads. For the other goals,
// a match is always reported one character late, because an assertion at the end of the match may
// depend on that character.
func (g goal) earliest() bool { return !g.ordered() && g != allStarts }

// ordered reports whether the states for the goal list their threads in order of preference.
func (g goal) ordered() bool { return g == preferred || g == longest }

// A lazyDFA is a deterministic automaton that computes each transition when a text first needs it.
// All goroutines share it, and only computing a transition takes a lock.
//
// A state is represented by the offset of its row in cells. A row holds, in order:
//
//   - one cell that is always unknown, which is looked up for any byte beyond ASCII;
//   - the next state for each class of the alphabet;
//   - the offset of the state's key in keys;
//   - the patterns that the state reports: see [patternCell].
type lazyDFA struct {
	// cells holds the rows. It is replaced by a larger copy when it fills up, and each state keeps
	// its offset. So a reader must load it after getting a state from anywhere else.
	cells   atomic.Pointer[[]uint32]
	width   uint32      // the number of cells in a row before the key's offset
	starts  firstStates // the start states for running all programs from their entries
	classes [256]uint8  // for each byte, the index of its cell in a row
	// startLooksBehind is false if the programs start alike after any character. Only the start
	// state for OtherContext is then used.
	startLooksBehind bool
	*nfa

	full       atomic.Bool // set once the states have used up cacheBytes
	build      sync.Mutex  // guards the fields below
	cacheBytes int
	used       int      // how many cells are in use
	keys       []uint64 // the keys of all states, one after another
	hashed     []uint32 // a hash table of the states by their keys, with linear probing
	states     int
	builder    subsetBuilder
}

// Rows are aligned so that the two low bits of a state are flags. A search can then test a state
// without loading its row.
const (
	goesOn  uint32 = 1 // a longer text may still match
	isMatch uint32 = 2 // the state reports a match
	kinds   uint32 = 4 // state%kinds gives the two flags
	// unknown in a cell marks a transition that is not computed yet. As a function's result, it
	// means that the automaton has no memory left for the transition.
	unknown uint32 = 0
	dead    uint32 = 4 // the one state with neither flag; it has no row
)

// edgeCell is the index in a row of the transition on class 0, the edge of the text.
const edgeCell = 1

// patternCell is where a state that reports a match names the patterns, counted from the end of its
// transitions. For a goal that is [goal.earliest], the cell holds a count, and that many triples
// follow: an index w, and the low and high half of a word whose bit i stands for pattern 64*w+i.
// For the other goals, the cell holds the number of the one pattern.
const patternCell = 1

// firstStates caches the start states for one instruction. There is one for each look-behind
// context, which is the context of the neighbouring character that will not be read.
type firstStates [ContextCount]atomic.Uint32

// newLazyDFA returns an automaton with no states yet. n must read in the direction of goal. The
// automaton may fill cacheBytes with states, and more if n is large.
func newLazyDFA(n *nfa, goal goal, cacheBytes int) *lazyDFA {
	d := &lazyDFA{nfa: n, builder: subsetBuilder{nfa: n, goal: goal}, used: int(dead + kinds), width: uint32(edgeCell + n.alphabet.Count)}
	d.startLooksBehind = n.looksBehind(n.entry)
	for b, class := range n.alphabet.ASCII {
		d.classes[b] = uint8(edgeCell + class)
	}
	// Even patterns that never overlap need a state for each instruction, as a trie does. So the
	// allowance grows with the NFA, up to mostGrowth times cacheBytes.
	const cellsBeside, mostGrowth, fewStates = 16, 4, 4
	state := 4 * (int(d.width) + cellsBeside)
	d.cacheBytes = cacheBytes + min(len(n.instructions), mostGrowth*cacheBytes/state)*state + fewStates*state
	d.cells.Store(new([]uint32))
	return d
}

// lock takes d.build, and readies d.builder for computing states.
func (d *lazyDFA) lock() {
	d.build.Lock()
	d.builder.begin()
}

func (d *lazyDFA) unlock() {
	d.builder.end()
	d.build.Unlock()
}

// start returns the state in which d starts to run all its programs. behind is the context of the
// neighbouring character that d will not read, which assertions such as \b need.
func (d *lazyDFA) start(behind Context) uint32 {
	if !d.startLooksBehind {
		behind = OtherContext
	}
	return d.starts.get(d, d.entry, behind)
}

// get is [lazyDFA.start] for running only instruction pc. It caches the state in f.
func (f *firstStates) get(d *lazyDFA, pc int32, behind Context) uint32 {
	if state := f[behind%ContextCount].Load(); state != unknown {
		return state
	}
	return f.workOut(d, pc, behind)
}

// workOut is the slow path of get: it makes the start state, even if d is full, and caches it.
func (f *firstStates) workOut(d *lazyDFA, pc int32, behind Context) uint32 {
	d.lock()
	defer d.unlock()
	state := d.intern(d.builder.startKey(pc, behind))
	f[behind].Store(state)
	return state
}

// stepAt returns the state that the character at position i leads to, and the width of that
// character. The end of s counts as one more character.
func (d *lazyDFA) stepAt(state uint32, s string, i int) (next uint32, width int) {
	class, width := d.alphabet.classAt(s, i)
	return d.step(state, class), width
}

// step returns the state that a character of the given class leads to, and computes that transition
// if it is new. It returns unknown for a new transition if d is full.
func (d *lazyDFA) step(state uint32, class int) uint32 {
	if next := atomic.LoadUint32(&(*d.cells.Load())[state+edgeCell+uint32(class)]); next != unknown || d.full.Load() {
		return next
	}
	d.lock()
	defer d.unlock()
	return d.learn(state, class)
}

// learn is the slow path of step. The caller must have called d.lock.
func (d *lazyDFA) learn(state uint32, class int) uint32 {
	cell := state + edgeCell + uint32(class)
	next := (*d.cells.Load())[cell]
	if next == unknown { // otherwise another goroutine has computed it meanwhile
		next = d.intern(d.builder.nextKey(d.keyOf(state), class))
		atomic.StoreUint32(&(*d.cells.Load())[cell], next)
	}
	return next
}

// adopt returns the state of d that equals a state of old, which must have the same NFA. Even if d
// is full, it adds that state and its transition on class, so that a search is sure to advance.
func (d *lazyDFA) adopt(old *lazyDFA, state uint32, class int) uint32 {
	old.build.Lock()
	key := old.keyOf(state)
	old.build.Unlock()
	d.lock()
	defer d.unlock()
	state = d.intern(key)
	d.learn(state, class)
	return state
}

// skipping returns the state that reading text leads to from state, and the number of bytes read. It
// stops before a byte that is not ASCII, or after which a match is reported or impossible. It makes
// no rows for the states on the way.
func (d *lazyDFA) skipping(state uint32, text string) (_ uint32, read int) {
	d.lock()
	defer d.unlock()
	var spare [8]uint64
	key := append(spare[:0], d.keyOf(state)...)
	for ; read < len(text) && text[read] < utf8.RuneSelf; read++ {
		next := d.builder.nextKey(key, int(d.alphabet.ASCII[text[read]]))
		if keyHeader(next[0]).kind() != goesOn {
			break
		}
		key = append(key[:0], next...)
	}
	return d.intern(key), read
}

// keyOf returns the key of a state. The caller must hold d.build, but may keep the key afterwards.
func (d *lazyDFA) keyOf(state uint32) []uint64 {
	key := d.keys[(*d.cells.Load())[state+d.width]:]
	return key[:keyHeader(key[0]).length()]
}

// intern returns the state with the given key, and adds that state if it is new. The caller must
// hold d.build.
func (d *lazyDFA) intern(key []uint64) uint32 {
	if keyHeader(key[0]).kind() == 0 {
		return dead
	}
	if 3*d.states >= 2*len(d.hashed) {
		const leastSlots = 16
		old := d.hashed
		d.hashed = make([]uint32, max(2*len(old), leastSlots))
		for _, state := range old {
			if state != unknown {
				*d.slot(d.keyOf(state)) = state
			}
		}
	}
	slot := d.slot(key)
	if *slot == unknown {
		*slot = d.addState(key)
	}
	return *slot
}

// slot returns the element of d.hashed that holds the state with the given key, or the empty one
// where that state belongs.
func (d *lazyDFA) slot(key []uint64) *uint32 {
	for hash := hashWords(key); ; hash++ {
		slot := &d.hashed[hash&uint64(len(d.hashed)-1)]
		if *slot == unknown || slices.Equal(d.keyOf(*slot), key) {
			return slot
		}
	}
}

// addState appends a row for a new state with the given key, and returns the state.
func (d *lazyDFA) addState(key []uint64) uint32 {
	header := keyHeader(key[0])
	var spare [16]uint32
	tail := append(spare[:0], uint32(len(d.keys)), header.matched()-1)
	if d.builder.goal.earliest() {
		tail = d.appendMatched(tail, key)
		tail[patternCell] = uint32(len(tail)-patternCell-1) / 3
	}
	state := uint32(d.used)
	if header.kind()&goesOn == 0 && state > d.width+dead+kinds {
		state -= d.width // nothing reads the transitions of such a state, so they need no cells
	}
	state += (header.kind() - state) % kinds
	d.used = int(state+d.width) + len(tail)
	cells := *d.cells.Load()
	if d.used > len(cells) {
		grown := slices.Grow([]uint32(nil), withSpare(d.used)+2*int(d.width))
		grown = grown[:cap(grown)]
		copy(grown, cells)
		cells = grown
		d.cells.Store(&grown)
	}
	copy(cells[state+d.width:], tail)
	if len(d.keys)+len(key) > cap(d.keys) {
		d.keys = append(slices.Grow([]uint64(nil), withSpare(len(d.keys))+4*len(key)), d.keys...)
	}
	d.keys, d.states = append(d.keys, key...), d.states+1
	if 4*d.used+8*(len(d.keys)+d.states)+d.builder.cached > d.cacheBytes {
		d.full.Store(true)
	}
	return state
}

// withSpare returns the capacity for a table that has outgrown size elements. A set may have
// thousands of automata, so little is spared.
func withSpare(size int) int { return size + size/3 }

// appendMatched appends to cells the triples that [patternCell] describes, for the patterns whose
// OpMatch is a thread in key.
func (d *lazyDFA) appendMatched(cells []uint32, key []uint64) []uint32 {
	first := len(cells)
	for _, word := range key[1:] {
		for set := uint32(word) & d.groups[word>>32].matches; set != 0; set &= set - 1 {
			pattern := d.patterns[d.instructions[firstThread(word>>32<<32|uint64(set))].Arg]
			if len(cells) == first || cells[len(cells)-3] != pattern/64 {
				cells = append(cells, pattern/64, 0, 0)
			}
			cells[len(cells)-2+int(pattern/32%2)] |= 1 << (pattern % 32)
		}
	}
	return cells
}
