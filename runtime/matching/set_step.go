package matching

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"
)

// A subsetBuilder computes the transitions of a [lazyDFA] by the subset construction. It works on
// keys. A key identifies a state: its first word is a [keyHeader], and the others hold the state's
// threads, which are the NFA instructions that the text so far has led to. Each such word has the
// index of a group of instructions in its high half, and a bit for each thread of that group in its
// low half.
//
// For a goal that is [goal.ordered], each word holds one thread, and the words are in order of preference.
// For the other goals the words ascend, and hold as many threads as they can.
//
// For example, take the goal eachAnywhere and the program of \d\d\d\d-: instructions 0 to 3 consume
// a digit, 4 the hyphen, and 5 is the match. After "123", the threads are 1, 2 and 3, or the bits
// 0b01110 of group 0. Another digit keeps the threads that accept it and shifts them to 0b11100,
// and a match that begins at that digit adds thread 1.
type subsetBuilder struct {
	*nfa
	goal         goal
	*stepScratch // held only between begin and end

	// accepted caches, by class and then by group, which plain instructions consume the class. Bit
	// 32 marks the entries that are computed.
	accepted [][]uint64
	// A wide instruction has a large epsilon closure, as the start of a long choice of words has.
	// wide has a bit for each that a step has met, and wideSteps caches the threads that it leads to.
	wide      []uint32
	wideSteps map[wideStep][]uint64
	// cached counts the bytes of these two caches.
	cached int
}

// stepScratch is the working memory of a [subsetBuilder]. A set may have thousands of automata, so
// they share it through a pool.
type stepScratch struct {
	closure Closure
	key     []uint64 // the key being made

	// threads collects the threads after a step, as one word for each group. touched has a bit for
	// each group whose word may not be 0. Both are all zeros between steps.
	threads []uint32
	touched []uint64
	// matched is the number of the pattern with a match before the character of this step, plus 1,
	// or 0. A goal that is [goal.earliest] does not use it, and keeps each OpMatch as a thread.
	matched uint32
	// runSeen holds, for each counted loop, the last step that left a thread in it.
	runSeen []uint64
	steps   uint64
}

var stepScratches = sync.Pool{New: func() any { return new(stepScratch) }}

// A wideStep is a step from a wide instruction over a character of a class. behind is the context
// of the character before.
type wideStep struct{ pc, class, behind int32 }

// A keyHeader is the first word of a key. From the lowest bit on, it holds the state's two flags,
// its look-behind context in six bits, the length of the key in 24 bits, and subsetBuilder.matched.
type keyHeader uint64

func (h keyHeader) kind() uint32    { return uint32(h) % kinds }
func (h keyHeader) behind() Context { return Context(h) >> 2 }
func (h keyHeader) length() int     { return int(uint32(h) >> 8) }
func (h keyHeader) matched() uint32 { return uint32(h >> 32) }

// oneThread returns the word of a key that holds just instruction pc.
func oneThread(pc int32) uint64 { return uint64(pc/groupSize)<<32 | 1<<(uint32(pc)%groupSize) }

// firstThread returns the lowest instruction in a word of a key.
func firstThread(word uint64) int32 {
	return int32(word>>32)*groupSize + int32(bits.TrailingZeros32(uint32(word)))
}

// begin gives b its working memory. It must precede startKey and nextKey, and end must follow them.
func (b *subsetBuilder) begin() {
	b.stepScratch = stepScratches.Get().(*stepScratch)
	b.closure.program, b.closure.visited = b.instructions, resized(b.closure.visited, len(b.instructions))
	b.threads, b.touched = resized(b.threads, len(b.groups)), resized(b.touched, (len(b.groups)+63)/64)
	b.runSeen = resized(b.runSeen, len(b.runBegins))
}

// end returns b's working memory to the pool, which makes its last key invalid.
func (b *subsetBuilder) end() {
	stepScratches.Put(b.stepScratch)
	b.stepScratch = nil
}

// resized returns list with the given length, or a new list of zeros if list lacks the capacity.
func resized[T any](list []T, length int) []T {
	if length > cap(list) {
		return make([]T, length)
	}
	return list[:length]
}

// startKey returns the key of the state whose only thread is pc, after a character with the context
// behind. The key is valid until b makes another.
func (b *subsetBuilder) startKey(pc int32, behind Context) []uint64 {
	b.key, b.matched = append(b.key[:0], 0, oneThread(pc)), 0
	return b.finishKey(behind, true)
}

// nextKey returns the key of the state that follows the state with the given key on a character of
// the class. The result is valid until b makes another key.
func (b *subsetBuilder) nextKey(key []uint64, class int) []uint64 {
	behind := keyHeader(key[0]).behind()
	b.key, b.matched = append(b.key[:0], 0), 0
	b.closure.Reset()
	if b.goal.ordered() {
		for _, word := range slices.Backward(key[1:]) {
			b.closure.Push(firstThread(word))
		}
		b.key = b.follow(b.key, behind, class)
	} else {
		for _, word := range key[1:] {
			b.stepGroup(word, behind, class)
		}
		if b.goal.anywhere() {
			b.stepThread(b.entry, behind, class)
		}
		b.collect()
	}
	return b.finishKey(b.alphabet.Contexts[class], class != 0)
}

// finishKey writes the header of b.key, and returns the key. behind is the context of the character
// last read, and inText is false if that was the edge of the text.
func (b *subsetBuilder) finishKey(behind Context, inText bool) []uint64 {
	var others, matches, looking uint32
	for _, word := range b.key[1:] {
		masks, set := &b.groups[word>>32], uint32(word)
		others, matches, looking = others|set&^masks.matches, matches|set&masks.matches, looking|set&masks.looksBehind
	}
	var kind uint32
	if !b.goal.earliest() { // a thread at an OpMatch is reported by the next step
		others, matches = others|matches, b.matched
	}
	if inText && (others != 0 || b.goal.anywhere()) {
		kind |= goesOn
	}
	if matches != 0 {
		kind |= isMatch
	}
	if kind&goesOn == 0 || looking == 0 && !(b.goal.anywhere() && b.looksBehind(b.entry)) {
		behind = OtherContext
	}
	b.key[0] = uint64(kind) | uint64(behind)<<2 | uint64(len(b.key))<<8 | uint64(b.matched)<<32
	return b.key
}

// follow takes the epsilon closure of the instructions pushed on b.closure, and then consumes a
// character of the class. It appends the resulting threads to words, one to a word, in order of
// preference. behind is the context of the character read before.
func (b *subsetBuilder) follow(words []uint64, behind Context, class int) []uint64 {
	ahead, char := b.alphabet.Contexts[class], b.alphabet.sample[class]
	if b.backwards {
		behind, ahead = ahead, behind
	}
	holds := func(a Assertion) bool { return a.Holds(behind, ahead) }
	// For the goal longest, a match ends the less preferred threads of its own program only. The
	// closure goes through the programs in order, so those threads are the ones below outranked.
	outranked := int32(0)
	for pc := b.closure.Next(holds); pc >= 0; pc = b.closure.Next(holds) {
		switch in := &b.instructions[pc]; {
		case pc < outranked:
		case in.Op != OpMatch:
			if class != 0 && in.accepts(char) {
				words = append(words, b.after(in))
			}
		case b.goal.earliest():
			words = append(words, oneThread(pc))
		case b.goal == longest:
			b.matched, outranked = cmp.Or(b.matched, b.patterns[in.Arg]+1), b.firsts[in.Arg+1]
		default:
			b.matched = b.patterns[in.Arg] + 1
			if b.goal == preferred {
				return words // the rest of the closure is less preferred than this match
			}
		}
	}
	return words
}

// after returns, as a word of a key, the thread that remains when in has consumed a character.
func (b *subsetBuilder) after(in *Instruction) uint64 {
	if b.goal.earliest() {
		return oneThread(in.Other)
	}
	return oneThread(in.Next)
}

// add adds the threads in a word of a key to b.threads.
func (b *subsetBuilder) add(word uint64) {
	group := word >> 32
	b.threads[group] |= uint32(word)
	b.touched[group/64] |= 1 << (group % 64)
}

// stepGroup adds to b.threads where the threads in one word of a key lead on a character of the
// class. behind is the context of the character read before.
func (b *subsetBuilder) stepGroup(word uint64, behind Context, class int) {
	const manyThreads = 3 // fewer are tested one by one
	group, set := word>>32, uint32(word)
	masks := &b.groups[group]
	if b.goal.earliest() {
		set &^= masks.matches // the state has reported these
	}
	if bits.OnesCount32(set&masks.plain) >= manyThreads {
		moving := set & b.accepting(int(group), class)
		within, beyond, neighbour := moving<<1, moving>>(groupSize-1), group+1
		if b.backwards {
			within, beyond, neighbour = moving>>1, moving<<(groupSize-1), group-1
		}
		b.add(group<<32 | uint64(within))
		if beyond != 0 {
			b.add(neighbour<<32 | uint64(beyond))
		}
		set &^= masks.plain
	}
	for ; set != 0; set &= set - 1 {
		pc := firstThread(group<<32 | uint64(set))
		if in := &b.instructions[pc]; !in.consumes() {
			b.stepThread(pc, behind, class)
		} else if class != 0 && in.accepts(b.alphabet.sample[class]) {
			b.add(b.after(in))
		}
	}
}

// accepting returns a bit for each plain instruction of a group that consumes the class.
func (b *subsetBuilder) accepting(group, class int) uint32 {
	if b.accepted == nil {
		b.accepted = make([][]uint64, b.alphabet.Count)
	}
	if b.accepted[class] == nil {
		b.accepted[class], b.cached = make([]uint64, len(b.groups)), b.cached+8*len(b.groups)
	}
	known := &b.accepted[class][group]
	if *known == 0 && class != 0 {
		*known = 1 << groupSize
		for set := b.groups[group].plain; set != 0; set &= set - 1 {
			if b.instructions[group*groupSize+bits.TrailingZeros32(set)].accepts(b.alphabet.sample[class]) {
				*known |= uint64(set & -set)
			}
		}
	}
	return uint32(*known)
}

// stepThread is stepGroup for the one thread pc, which does not itself consume a character.
func (b *subsetBuilder) stepThread(pc int32, behind Context, class int) {
	const wideClosure = 24 // the visits that cost about as much as a lookup in wideSteps
	var words []uint64
	if b.wide != nil && b.wide[pc/groupSize]>>(pc%groupSize)&1 != 0 {
		words = b.stepWide(pc, behind, class)
	} else {
		visits := b.closure.Visits
		b.closure.Push(pc)
		b.key = b.follow(b.key[:1], behind, class) // the key is free until collect fills it
		words = b.key[1:]
		if b.closure.Visits-visits >= wideClosure && b.goal.earliest() {
			b.wide = resized(b.wide, len(b.groups))
			b.wide[pc/groupSize] |= 1 << (pc % groupSize)
		}
	}
	for _, word := range words {
		b.add(word)
	}
}

// stepWide returns, as words of a key, where the wide instruction pc leads on a character of the
// class. behind is the context of the character read before.
func (b *subsetBuilder) stepWide(pc int32, behind Context, class int) []uint64 {
	if !b.looksBehind(pc) {
		behind = OtherContext
	}
	step := wideStep{pc, int32(class), int32(behind)}
	words, known := b.wideSteps[step]
	if known {
		return words
	}
	b.closure.Reset() // the result must not lack what other threads of this step have visited
	b.closure.Push(pc)
	b.key = b.follow(b.key[:1], behind, class)
	for _, word := range b.key[1:] {
		if last := len(words) - 1; last >= 0 && words[last]>>32 == word>>32 {
			words[last] |= word
		} else {
			words = append(words, word)
		}
	}
	if b.wideSteps == nil {
		b.wideSteps = map[wideStep][]uint64{}
	}
	const entryBytes = 64
	b.wideSteps[step], b.cached = words, b.cached+entryBytes+8*cap(words)
	return words
}

// collect moves b.threads into b.key. It leaves out the threads that cannot change the result, so
// that fewer distinct states arise.
func (b *subsetBuilder) collect() {
	b.key = b.key[:1]
	for w, touched := range b.touched {
		for b.touched[w] = 0; touched != 0; touched &= touched - 1 {
			group := 64*w + bits.TrailingZeros64(touched)
			b.key = append(b.key, uint64(group)<<32)
			for set := b.threads[group] & b.groups[group].matches; set != 0 && b.goal.earliest(); set &= set - 1 {
				b.dropRivals(int32(group*groupSize + bits.TrailingZeros32(set)))
			}
		}
	}
	b.steps++
	words := b.key[1:]
	for k := range words {
		if b.backwards {
			k = len(words) - 1 - k
		}
		group := words[k] >> 32
		set := b.threads[group]
		if inRun := set & b.groups[group].inRun; inRun != 0 {
			set &^= b.outrun(int(group), inRun)
		}
		words[k], b.threads[group] = words[k]|uint64(set), 0
	}
	b.key = b.key[:1]
	for _, word := range words {
		if uint32(word) != 0 {
			b.key = append(b.key, word)
		}
	}
}

// dropRivals removes from b.threads all other threads of the program whose OpMatch is at pc.
func (b *subsetBuilder) dropRivals(pc int32) {
	program := b.instructions[pc].Arg
	first, last := b.firsts[program], b.firsts[program+1]-1
	before := b.threads[first/groupSize] & (1<<(first%groupSize) - 1)
	after := b.threads[last/groupSize] & (^uint32(1) << (last % groupSize))
	clear(b.threads[first/groupSize : last/groupSize+1])
	b.threads[first/groupSize] |= before
	b.threads[last/groupSize] |= after
	b.threads[pc/groupSize] |= 1 << (pc % groupSize)
}

// outrun returns those of the threads in set, which stand in counted loops of a group, that another
// thread makes needless. Among the threads inside one x{0,n}, the thread with the most iterations
// left can match whatever the others can. The groups of a step must come in the order of reading.
func (b *subsetBuilder) outrun(group int, set uint32) (needless uint32) {
	for set != 0 {
		bit := bits.TrailingZeros32(set)
		if b.backwards {
			bit = bits.Len32(set) - 1
		}
		set &^= 1 << bit
		run := b.runs[group*groupSize+bit]
		if b.runSeen[run] == b.steps || b.runBegins[run] && b.goal == eachAnywhere {
			needless |= 1 << bit
		}
		b.runSeen[run] = b.steps
	}
	return needless
}
