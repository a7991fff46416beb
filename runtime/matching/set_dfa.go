package matching

import (
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// goal is the kind of match that a [lazyDFA] looks for.
type goal uint8

const (
	// preferred is the match that regexp would prefer among those that start here. An earlier
	// pattern beats a later one.
	preferred goal = iota
	// eachHere is the earliest end of a match that starts here, for each pattern.
	eachHere
	// eachAnywhere is the earliest end of a match that starts anywhere, for each pattern.
	eachAnywhere
	// eachBack reads backwards. It is the latest start of a match that ends here, for each pattern.
	eachBack
	// allStarts reads backwards. It is every start of a match, not only the latest.
	allStarts
)

func (g goal) backwards() bool { return g >= eachBack }

// A lazyDFA is a deterministic automaton that computes each transition when a text first needs it.
// All goroutines share it, and only computing a transition takes a lock. It reports a match one
// character late, because an assertion at the end of the match depends on the next character.
//
// Each state stands for a list of threads, which are the NFA instructions that the text so far has
// led to. A state is represented by the offset of its row in cells. A row holds, in order:
//
//   - one cell that is always unknown, which is looked up for any byte beyond ASCII;
//   - the next state for each class of the alphabet;
//   - the index of the state's key in keys;
//   - the number of programs that have just matched, and then their indexes.
type lazyDFA struct {
	// cells holds the rows. It is replaced by a larger copy when it fills up, and each state keeps
	// its offset.
	cells    atomic.Pointer[[]uint32]
	classes  [256]uint8   // for each byte, the index of its cell in a row
	contexts [256]Context // the context of each byte
	width    uint32       // the number of cells in a row before the key's index
	starts   firstStates  // the start states for running all programs from their entries
	alphabet *Alphabet
	goal     goal
	*nfa

	build      sync.Mutex  // guards the fields after full
	full       atomic.Bool // set once a new state has been refused for lack of memory
	cacheBytes int         // the memory that new states may still take
	used       int         // how many cells are in use
	keys       []string
	known      map[string]uint32 // the state for each key
	// The remaining fields are scratch memory for computing a transition.
	closure          Closure
	threads, matches []int32
	// runSeen holds, for each run, the last call of prune that came to it. prunings counts the calls.
	runSeen  []uint32
	prunings uint32
	key      []byte
}

// Rows are aligned so that the two low bits of a state are flags. A search can then test a state
// without loading its row.
const (
	goesOn  uint32 = 1 // a longer text may still match
	isMatch uint32 = 2 // a match ended before the character just read
	kinds   uint32 = 4 // state%kinds gives the two flags
	// unknown in a cell marks a transition that is not computed yet. As a function's result, it
	// means that the automaton has no memory left for the state.
	unknown uint32 = 0
)

// The positions of the number of matched programs and of the first such program, counted from the
// end of a row's transitions.
const countCell, matchedCell = 1, 2

// firstStates caches the start states for one list of threads. There is one for each look-behind
// context, which is the context of the neighbouring character that will not be read.
type firstStates [ContextCount]atomic.Uint32

// newLazyDFA returns an automaton with no states yet. It may fill cacheBytes with states, and more
// if n is large.
func newLazyDFA(n *nfa, goal goal, cacheBytes int) *lazyDFA {
	d := &lazyDFA{nfa: n, goal: goal, alphabet: alphabetOf(n.instructions), used: 1, known: map[string]uint32{}}
	d.closure, d.runSeen = NewClosure(n.instructions), make([]uint32, len(n.instructions)+1)
	d.width = uint32(1 + d.alphabet.Count)
	for b, class := range d.alphabet.ASCII {
		d.classes[b], d.contexts[b] = uint8(1+class), d.alphabet.Contexts[class]
	}
	// Even patterns that never overlap need a state for each instruction, as a trie does. So the
	// allowance grows with the NFA, up to mostGrowth times cacheBytes.
	const cellsBeside, mostGrowth, fewStates = 32, 8, 4
	state := 4 * (int(d.width) + cellsBeside)
	d.cacheBytes = cacheBytes + min(2*len(n.instructions)*state, mostGrowth*cacheBytes) + fewStates*state
	d.cells.Store(new([]uint32))
	return d
}

// get returns the state in which d starts to run the NFA instructions in threads, and caches it in
// f. behind is the kind of the neighbouring character that d will not read, which assertions such
// as \b need.
func (f *firstStates) get(d *lazyDFA, threads []int32, behind Context) uint32 {
	if state := f[behind%ContextCount].Load(); state != unknown {
		return state
	}
	return f.workOut(d, threads, behind)
}

// workOut is the slow path of get: it makes the start state, and caches it.
func (f *firstStates) workOut(d *lazyDFA, threads []int32, behind Context) uint32 {
	d.build.Lock()
	defer d.build.Unlock()
	state := d.intern(behind, nil, threads, true)
	f[behind].Store(state)
	return state
}

// contextBefore returns the context of the character before position i.
func (d *lazyDFA) contextBefore(s string, i int) Context {
	if i == 0 {
		return EdgeContext
	}
	return d.contexts[s[i-1]]
}

// matched returns the indexes, among the programs of d, of those that have a match ending just
// before the character that led to state.
func (d *lazyDFA) matched(state uint32) []uint32 {
	after := (*d.cells.Load())[state+d.width:]
	return after[matchedCell:][:after[countCell]]
}

// forward reads s from position i until it reaches a state that reports a match, is dead, or is
// unknown. It returns that state, and the position after the last character read. The end of s is
// read as one more character.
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

// lex is the inner loop of [Set.At]. It reads from position i until the state is dead, the text
// ends, or a transition is not computed yet. It returns the new values of state, last, i and end,
// where last is the latest state that reported a match, and end is where that match ended.
func (d *lazyDFA) lex(state, last uint32, s string, i, end int) (_, _ uint32, _, _ int) {
	cells := *d.cells.Load()
	for uint(i) < uint(len(s)) && state&goesOn != 0 {
		next := atomic.LoadUint32(&cells[state+uint32(d.classes[s[i]])])
		if next == unknown {
			break
		}
		// Inside a token such as a name or a comment, the state often stays the same. This loop
		// skips such bytes with loads that do not depend on each other, so the processor can
		// overlap them.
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

// backward is like forward, but reads from position i towards the start of s. It returns the state,
// and the positions before and after the last character read.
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

// stepAt returns the state that the character at position i leads to, and the width of that
// character.
func (d *lazyDFA) stepAt(state uint32, s string, i int) (next uint32, width int) {
	class, width := 0, 1
	if i < len(s) && s[i] < utf8.RuneSelf {
		class = int(d.alphabet.ASCII[s[i]])
	} else if i < len(s) {
		class, width = d.alphabet.classAt(s, i)
	}
	return d.step(state, class), width
}

// step returns the state that a character of the given class leads to, and computes that transition
// if it is new.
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

// follow computes one transition of the subset construction. From the state with the given key, it
// takes the epsilon closure and then consumes a character of the class. It leaves the programs that
// match before that character in d.matches, and the threads after it in d.threads.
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

// beginClosure resets d.closure for a new epsilon closure. If d looks for matches anywhere in the
// text, it also adds the entry instruction of every program, since each may begin at any position.
func (d *lazyDFA) beginClosure() {
	d.closure.Reset()
	if d.goal == eachAnywhere {
		d.closure.pending = append(d.closure.pending, d.entries...)
	}
}

// prune sorts d.matches and d.threads, and drops the threads that cannot change the result, so that
// fewer distinct states arise. It must not be used where the order of threads is an order of
// preference.
func (d *lazyDFA) prune() {
	slices.Sort(d.matches)
	slices.Sort(d.threads)
	d.threads = slices.Compact(d.threads)
	// Among the threads inside one x{0,n}, the thread with the most iterations left can match
	// whatever the others can.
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

// looksBehind reports whether the epsilon closure of threads meets an assertion. If it does not,
// the state needs no look-behind context.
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

// A key identifies a state. It is a list of four-byte words: first the look-behind context and the
// flag goesOn, then the programs that matched, and then the threads. Each word that is not a thread
// has matchMark in its last byte.
const matchMark = 0x80

// intern returns the state with the given look-behind context, matches and threads, and adds it if
// it is new. alive says whether reading should go on from the state. intern returns unknown if a
// new state does not fit in the cache.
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
