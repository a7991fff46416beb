// Package aho builds Aho-Corasick automata, as the tables that the runtime's
// Dictionary reads.
//
// A search spends most of its time near the root of the trie, so those states
// get a full row of transitions, within a budget. The rest keep only their
// children and a failure link, and most take six bytes. Size and building time
// are thus linear in the total length of the words.
package aho

import (
	"cmp"

	"github.com/rulegen/rulegen/hir/match"
)

// Build returns the automaton for words. A word may be empty, repeated, or not valid UTF-8.
// denseBytes is the memory allowed for states with a full row of transitions; if it is zero, Build
// chooses it from the size of the words. The same arguments always give the same tables.
func Build(words []string, denseBytes int) *match.Trie {
	t := newTrie(words)
	a := encode(t, cmp.Or(denseBytes, denseBudget(words)))
	a.Words, a.States = len(words), len(t.nodes)
	return a
}

// denseBudget returns the memory to allow for full rows. A short list gets 32 times its size, up to
// what fits in a second-level cache. A very long list gets twice its size, which is small beside
// its other states.
func denseBudget(words []string) int {
	const cacheBytes = 192 << 10
	size := 0
	for _, word := range words {
		size += len(word)
	}
	return max(min(32*size, cacheBytes), 2*size)
}
