package matching

import (
	"math/bits"
	"slices"
)

// bitset has a bit for each instruction of a program.
type bitset []uint64

func (set bitset) add(pc int)      { set[pc>>6] |= 1 << (pc & 63) }
func (set bitset) has(pc int) bool { return set[pc>>6]>>(pc&63)&1 != 0 }

// automaton moves a whole set of instructions over one character, in no order of preference.
//
// Forwards, a set holds the instructions that the text so far has led to.
// Backwards, it holds those that consume the next character on the way to a match.
type automaton struct {
	*alphabet
	backward    bool
	words       int // in a bitset
	begin, goal bitset
	// free links consume nothing, and consuming ones a character.
	free, consuming links
	accepting       []bitset // by column
	// passable leaves out the assertions that fail between the last character read and the next.
	passable [sideCount][sideCount]bitset
}

func newAutomaton(instructions []instruction, letters *alphabet, backward bool) *automaton {
	a := &automaton{alphabet: letters, backward: backward, words: (len(instructions) + 63) / 64}
	a.begin, a.goal = make(bitset, a.words), make(bitset, a.words)
	a.begin.add(0)
	for range a.count {
		a.accepting = append(a.accepting, make(bitset, a.words))
	}
	var free, consuming []link
	for pc := range instructions {
		switch in := &instructions[pc]; in.op {
		case opMatch:
			a.goal.add(pc)
		case opSplit:
			free = append(free, link{pc, int(in.next)}, link{pc, int(in.other)})
		case opSave, opAssert:
			free = append(free, link{pc, int(in.next)})
		case opChar, opClass:
			consuming = append(consuming, link{pc, int(in.next)})
			a.eachInterval(in.ranges(), func(i int) { a.accepting[a.columns[i]].add(pc) })
		}
	}
	a.free, a.consuming = newLinks(free, a.words, backward), newLinks(consuming, a.words, backward)
	for last := range sideCount {
		for next := range sideCount {
			behind, ahead := last, next
			if backward {
				behind, ahead = next, last
			}
			a.passable[last][next] = make(bitset, a.words)
			for pc := range instructions {
				if in := &instructions[pc]; in.op != opAssert || in.holdsBetween(behind, ahead) {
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

// stepper is the memory in which an automaton works out a step.
type stepper struct {
	reached, pending bitset
	busy             []int32 // the words of pending that are not zero
}

// step sets to where from leads over a character of the column. It reports
// whether the goal is reached before that character.
func (a *automaton) step(m *stepper, from, to bitset, last side, seeking bool, column int) (matched bool) {
	passable, accepting := a.passable[last][a.sides[column]], a.accepting[column]
	reached, pending, busy := m.reached, m.pending, m.busy[:0]
	for w, set := range from {
		if seeking {
			set |= a.begin[w]
		}
		reached[w], to[w] = set&passable[w], 0
		pending[w] = reached[w] & a.free.sources[w]
		if pending[w] != 0 {
			busy = append(busy, int32(w))
		}
	}
	for len(busy) > 0 {
		w := int(busy[len(busy)-1])
		g := a.free.firstGroup(w, pending[w])
		moving := pending[w] & g.members
		pending[w] &^= moving
		if pending[w] == 0 {
			busy = busy[:len(busy)-1]
		}
		for _, move := range g.moves {
			fresh := move.of(moving) & passable[move.word] &^ reached[move.word]
			reached[move.word] |= fresh
			fresh &= a.free.sources[move.word]
			if fresh != 0 && pending[move.word] == 0 {
				busy = append(busy, move.word)
			}
			pending[move.word] |= fresh
		}
	}
	m.busy = busy
	var goals uint64
	for w, set := range reached {
		goals |= set & a.goal[w]
		set &= a.consuming.sources[w]
		if !a.backward {
			set &= accepting[w]
		}
		for set != 0 {
			g := a.consuming.firstGroup(w, set)
			for _, move := range g.moves {
				to[move.word] |= move.of(set & g.members)
			}
			set &^= g.members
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

// links holds links so that those which are alike are followed at once. The
// rounds of a counted loop are: each goes on to the next, or to the same exit.
type links struct {
	sources bitset // the instructions that have any
	groups  []linkGroup
	groupOf []int32 // by instruction
}

// linkGroup is instructions in one word of a bitset that have the same moves.
type linkGroup struct {
	members uint64
	moves   []move
}

// move leads to one word of a bitset: to the bits of onto or, if there are none, each bit by the same turn.
type move struct {
	word, turn int32
	onto       uint64
}

func (m move) of(set uint64) uint64 {
	if m.onto != 0 {
		return m.onto
	}
	return bits.RotateLeft64(set, int(m.turn))
}

func (l *links) firstGroup(word int, set uint64) *linkGroup {
	return &l.groups[l.groupOf[word<<6+bits.TrailingZeros64(set)]]
}

// newLinks takes the forward links in the order of their sources.
func newLinks(all []link, words int, backward bool) links {
	const exit = 4 // so many links to one instruction have more in common in their target than in their length
	arrivals := make([]int32, 64*words)
	for _, l := range all {
		arrivals[l.to]++
	}
	moves := make([][]move, 64*words)
	for _, l := range all {
		shared := arrivals[l.to] >= exit
		if backward {
			l.from, l.to = l.to, l.from
		}
		m, known := move{word: int32(l.to >> 6)}, moves[l.from]
		if shared {
			m.onto = 1 << (l.to & 63)
		} else {
			m.turn = int32(l.to - l.from)
		}
		if last := len(known) - 1; backward && shared && last >= 0 && known[last].word == m.word {
			known[last].onto |= m.onto
		} else {
			moves[l.from] = append(known, m)
		}
	}
	l := links{sources: make(bitset, words), groupOf: make([]int32, 64*words)}
	first := 0 // of this word's groups
	for pc, own := range moves {
		if pc&63 == 0 {
			first = len(l.groups)
		}
		if own == nil {
			continue
		}
		number := first
		for number < len(l.groups) && !slices.Equal(l.groups[number].moves, own) {
			number++
		}
		if number == len(l.groups) {
			l.groups = append(l.groups, linkGroup{moves: own})
		}
		l.groups[number].members |= 1 << (pc & 63)
		l.groupOf[pc] = int32(number)
		l.sources.add(pc)
	}
	return l
}
