package matching

import "math/bits"

// bitset has a bit for each instruction of a program.
type bitset []uint64

func (set bitset) add(pc int)      { set[pc>>6] |= 1 << (pc & 63) }
func (set bitset) has(pc int) bool { return set[pc>>6]>>(pc&63)&1 != 0 }

// automaton moves a whole set of instructions over one character, in no order of preference.
//
// Forwards, a set holds the instructions that the text so far has led to.
// Backwards, it holds those that consume the next character on the way to a match.
type automaton struct {
	*Alphabet
	backward    bool
	words       int // in a bitset
	begin, goal bitset
	// epsilon links consume nothing, and consuming ones a character.
	epsilon, consuming links
	accepting          []bitset // by class
	// passable leaves out the assertions that fail between the last character read and the next.
	passable [ContextCount][ContextCount]bitset
}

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

// skippedIterations links each optional iteration of a loop such as .{0,99} to the next.
// That lets nothing more match. But a set then shows only how late the loop
// was last entered, and not each time that it was, so there are far fewer sets.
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
	// An iteration is sound if whatever can match after it can also match from it.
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

// stepper is the memory in which an automaton works out a step.
type stepper struct{ reached, pending bitset }

// step sets to where from leads over a character of the class. It reports
// whether the goal is reached before that character.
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

// link leads from an instruction to one that can follow it.
type link struct{ from, to int }

// links holds the links from each word of a bitset, so that those which are alike are
// followed at once. The iterations of a counted loop are: each goes on to the next, or to the same exit.
type links []struct {
	sources      uint64
	inner, outer []move // within the word, and to others
}

// move leads from some bits of one word to another word: each bit by the same rotation, or any to all of onto.
type move struct {
	rotated, gathering, onto uint64
	word, rotation           int32
}

func (m *move) of(set uint64) uint64 {
	rotated, onto := bits.RotateLeft64(set&m.rotated, int(m.rotation)), m.onto
	if set&m.gathering == 0 {
		onto = 0
	}
	return rotated | onto
}

func moved(moves []move, set uint64) (to uint64) {
	for i := range moves {
		to |= moves[i].of(set)
	}
	return to
}

// closeWithinWord returns what a word's inner moves lead to from set, through the open bits.
//
//go:noinline
func closeWithinWord(inner []move, set, open, sources uint64) uint64 {
	for fresh := set; fresh&sources != 0; set |= fresh {
		fresh = moved(inner, fresh) & open &^ set
	}
	return set
}

// spread adds to reached all that is passable from pending. Most links lead to
// later instructions, so it takes the words in that order, and seldom goes back.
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

func newLinks(all []link, words int, backward bool) links {
	const exit = 4 // so many links to one instruction have more in common in their target than in their length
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
