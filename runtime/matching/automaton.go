package matching

import "math/bits"

// bitset is a set of instructions, with one bit for each instruction of a program.
type bitset []uint64

func (set bitset) add(pc int)      { set[pc>>6] |= 1 << (pc & 63) }
func (set bitset) has(pc int) bool { return set[pc>>6]>>(pc&63)&1 != 0 }

// automaton simulates an NFA bit-parallel: it moves a whole set of instructions over one character,
// 64 instructions at a time. The sets have no order of preference.
//
// In a forward automaton, a set holds the instructions that the text read so far has led to. In a
// backward one, a set holds the live instructions: those that consume the character last read on
// some path to a match.
type automaton struct {
	*Alphabet
	backward bool
	words    int // the length of each bitset
	// Reading starts from begin, and has found a match when it reaches goal. Forwards, they hold
	// the first instruction and the match instructions. Backwards, they are swapped.
	begin, goal bitset
	// The edges of the NFA: epsilon edges consume nothing, and consuming edges one character.
	epsilon, consuming links
	accepting          []bitset // for each class, the instructions that consume it
	// passable holds all instructions but the assertions that fail, for the context of the
	// character last read and the context of the next one.
	passable [ContextCount][ContextCount]bitset
}

// newAutomaton prepares to run instructions forwards or, if backward is set, from the end of a
// match to its start.
func newAutomaton(instructions []Instruction, alphabet *Alphabet, backward bool) *automaton {
	a := &automaton{Alphabet: alphabet, backward: backward, words: (len(instructions) + 63) / 64}
	a.begin, a.goal = make(bitset, a.words), make(bitset, a.words)
	a.begin.add(0)
	for range a.Count {
		a.accepting = append(a.accepting, make(bitset, a.words))
	}
	var epsilon, consuming []link
	for pc := range instructions {
		switch in := &instructions[pc]; in.Op {
		case OpMatch:
			a.goal.add(pc)
		case OpSplit:
			epsilon = append(epsilon, link{pc, int(in.Next)}, link{pc, int(in.Other)})
		case OpSave, OpAssert:
			epsilon = append(epsilon, link{pc, int(in.Next)})
		case OpChar, OpCharSet:
			consuming = append(consuming, link{pc, int(in.Next)})
			a.eachInterval(in.ranges(), func(i int) { a.accepting[a.Classes[i]].add(pc) })
		}
	}
	if !backward {
		epsilon = append(epsilon, skippedIterations(instructions)...)
	}
	a.epsilon, a.consuming = newLinks(epsilon, a.words, backward), newLinks(consuming, a.words, backward)
	for last := range ContextCount {
		for next := range ContextCount {
			behind, ahead := last, next
			if backward {
				behind, ahead = next, last
			}
			a.passable[last][next] = make(bitset, a.words)
			for pc := range instructions {
				if in := &instructions[pc]; in.Op != OpAssert || in.assertion().Holds(behind, ahead) {
					a.passable[last][next].add(pc)
				}
			}
		}
	}
	if backward {
		a.begin, a.goal = a.goal, a.begin
	}
	return a
}

// skippedIterations returns extra epsilon edges from each optional iteration of a loop such as
// .{0,99} to the next iteration. The edges do not change what matches, but they make the DFA far
// smaller. Without them, a state records every recent position at which the loop was entered, in
// any of 2^99 combinations. With them, it records only the latest.
func skippedIterations(instructions []Instruction) (skips []link) {
	iteration := func(pc int32) (body *Instruction, exit int32) {
		in := &instructions[pc]
		switch {
		case in.Op != OpSplit:
			return nil, -1
		case instructions[in.Next].consumes() && in.Next == pc+1:
			return &instructions[in.Next], in.Other
		case instructions[in.Other].consumes():
			return &instructions[in.Other], in.Next
		}
		return nil, -1
	}
	// sound marks each iteration that may be skipped: whatever can match after it can also match
	// from it.
	sound := make([]bool, len(instructions))
	for pc := len(instructions) - 1; pc >= 0; pc-- {
		body, exit := iteration(int32(pc))
		if body == nil {
			continue
		}
		nextBody, nextExit := iteration(body.Next)
		if sound[body.Next] && nextExit == exit && nextBody.Arg == body.Arg && nextBody.charSet == body.charSet {
			sound[pc], skips = true, append(skips, link{pc, int(body.Next)})
		}
		sound[pc] = sound[pc] || body.Next == exit
	}
	return skips
}

// stepper is the scratch memory for [automaton.step].
type stepper struct{ reached, pending bitset }

// step moves the set from over one character of the given class, and stores the result in to. last
// is the context of the character read before. If seeking is set, a match may also begin here. step
// reports whether the goal is reached just before the character.
func (a *automaton) step(m *stepper, from, to bitset, last Context, seeking bool, class int) (matched bool) {
	passable, accepting := a.passable[last][a.Contexts[class]][:len(from)], a.accepting[class][:len(from)]
	reached, pending := m.reached[:len(from)], m.pending[:len(from)]
	for w, set := range from {
		if seeking {
			set |= a.begin[w]
		}
		reached[w], pending[w], to[w] = set&passable[w], set&passable[w], 0
	}
	a.epsilon.spread(reached, pending, passable, a.backward)
	var goals uint64
	for w, set := range reached {
		goals |= set & a.goal[w]
		if !a.backward {
			set &= accepting[w]
		}
		if word := &a.consuming[w]; set&word.sources != 0 {
			to[w] |= moved(word.inner, set)
			for i := range word.outer {
				to[word.outer[i].word] |= word.outer[i].of(set)
			}
		}
	}
	if a.backward {
		for w := range to {
			to[w] &= accepting[w]
		}
	}
	return goals != 0
}

// link is an edge of the NFA, from one instruction to another that can follow it.
type link struct{ from, to int }

// links holds edges of the NFA, grouped by the word of a bitset in which they start. Edges that are
// alike form one [move], and are followed in a single operation. The iterations of a counted loop
// have such edges: each iteration leads to the next one, and all lead to the same exit.
type links []struct {
	sources      uint64 // the bits of this word at which any edge starts
	inner, outer []move // the edges that stay within this word, and those that leave it
}

// move is a group of edges from one word of a bitset to the word with index word. Each bit in
// rotated leads to the bit that lies rotation places further on. Any bit in gathering leads to all
// the bits in onto.
type move struct {
	rotated, gathering, onto uint64
	word, rotation           int32
}

// of returns the bits that the move's edges lead to from the bits in set.
func (m *move) of(set uint64) uint64 {
	rotated, onto := bits.RotateLeft64(set&m.rotated, int(m.rotation)), m.onto
	if set&m.gathering == 0 {
		onto = 0
	}
	return rotated | onto
}

// moved returns the bits that any of moves leads to from the bits in set.
func moved(moves []move, set uint64) (to uint64) {
	for i := range moves {
		to |= moves[i].of(set)
	}
	return to
}

// closeWithinWord returns set with every bit that the edges in inner lead to, directly or not. It
// adds only bits that are in open. sources holds the bits at which the edges start.
//
//go:noinline
func closeWithinWord(inner []move, set, open, sources uint64) uint64 {
	for fresh := set; fresh&sources != 0; set |= fresh {
		fresh = moved(inner, fresh) & open &^ set
	}
	return set
}

// spread is the bit-parallel form of a [Closure]. It adds to reached every passable instruction
// that the edges lead to from pending, directly or not. Most edges lead to later instructions, so
// spread takes the words in the direction of reading, and seldom has to return to an earlier word.
func (l links) spread(reached, pending, passable bitset, backward bool) {
	w, stride := 0, 1
	if backward {
		w, stride = len(l)-1, -1
	}
	for uint(w) < uint(len(l)) {
		word, next := &l[w], w+stride
		if pending[w]&word.sources == 0 {
			w = next
			continue
		}
		set := closeWithinWord(word.inner, pending[w], passable[w]&^reached[w], word.sources)
		reached[w], pending[w] = reached[w]|set, 0
		for i := range word.outer {
			to := int(word.outer[i].word)
			fresh := word.outer[i].of(set) & passable[to] &^ reached[to]
			reached[to] |= fresh
			pending[to] |= fresh
			if (to-next)*stride < 0 && fresh != 0 {
				next = to
			}
		}
		w = next
	}
}

// newLinks groups edges into moves, for bitsets of the given number of words. If backward is set,
// it reverses each edge.
func newLinks(all []link, words int, backward bool) links {
	// An instruction with this many incoming edges is taken for the exit of a loop. Its edges are
	// grouped by their shared target, and all other edges by the distance that they span.
	const exit = 4
	arrivals := make([]int32, 64*words)
	for _, one := range all {
		arrivals[one.to]++
	}
	type likeness struct{ fromWord, toWord, rotation, exit int }
	l, places := make(links, words), map[likeness]int{}
	for _, one := range all {
		from, to := one.from, one.to
		if backward {
			from, to = to, from
		}
		like := likeness{from >> 6, to >> 6, to - from, -1}
		if arrivals[one.to] >= exit {
			like.rotation, like.exit = 0, one.to
		}
		word := &l[from>>6]
		moves := &word.outer
		if like.toWord == like.fromWord {
			moves = &word.inner
		}
		place, known := places[like]
		if !known {
			place, places[like] = len(*moves), len(*moves)
			*moves = append(*moves, move{word: int32(like.toWord), rotation: int32(like.rotation)})
		}
		m, bit := &(*moves)[place], uint64(1)<<(from&63)
		word.sources |= bit
		if like.exit < 0 {
			m.rotated |= bit
		} else {
			m.gathering, m.onto = m.gathering|bit, m.onto|1<<(to&63)
		}
	}
	return l
}
