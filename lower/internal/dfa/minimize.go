package dfa

import (
	"encoding/binary"
	"slices"

	"github.com/rulegen/rulegen/hir/match"
)

// minimized returns the DFA for the transitions in next, with equivalent states merged. It numbers
// the states as [match.DFA] requires: the dead state first, then the match states, then the rest.
// State 0 of next must be the dead state.
func minimized(next [][]int, matched []bool, starts []int) *match.DFA {
	block := equivalents(next, matched)
	d := new(match.DFA)
	numbers := map[int]int{block[0]: 0}
	members := []int{0}
	for _, wanted := range []bool{true, false} {
		for state := range next {
			if _, numbered := numbers[block[state]]; !numbered && matched[state] == wanted {
				numbers[block[state]], members = len(members), append(members, state)
			}
		}
		if wanted {
			d.Matched = len(members) - 1
		}
	}
	renumbered := func(states []int) []int {
		row := make([]int, len(states))
		for i, state := range states {
			row[i] = numbers[block[state]]
		}
		return row
	}
	for _, state := range members {
		d.Next = append(d.Next, renumbered(next[state]))
	}
	d.Starts = renumbered(starts)
	if slices.Min(d.Starts) == slices.Max(d.Starts) {
		d.Starts = d.Starts[:1]
	}
	return d
}

// equivalents partitions the states into blocks of states that no text can tell apart, and returns
// the block of each. It uses Moore's algorithm, which splits blocks until all the states in a block
// lead to the same blocks.
func equivalents(next [][]int, matched []bool) []int {
	// On a long chain of states, each pass splits off only one block, which takes quadratic time.
	// After this much work, give up and merge nothing.
	const patience = 1 << 25
	block := make([]int, len(next))
	var key []byte
	for count, work := 0, 0; work < patience; work += len(next) * len(next[0]) {
		numbers := make(map[string]int, count)
		finer := make([]int, len(next))
		for state, row := range next {
			key = binary.AppendUvarint(append(key[:0], flag(matched[state])), uint64(block[state]))
			for _, to := range row {
				key = binary.AppendUvarint(key, uint64(block[to]))
			}
			number, known := numbers[string(key)]
			if !known {
				number = len(numbers)
				numbers[string(key)] = number
			}
			finer[state] = number
		}
		if len(numbers) == count {
			return block
		}
		block, count = finer, len(numbers)
	}
	for state := range block {
		block[state] = state
	}
	return block
}
