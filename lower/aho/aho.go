// Package aho builds Aho-Corasick automata, as the tables that the runtime's
// Dictionary and WordSet read.
//
// A search spends most of its time near the root of the trie, so those states
// get a full row of transitions, within a budget. The rest keep only their
// children and a failure link, and most take six bytes. Size and building time
// are thus linear in the total length of the words.
package aho

import "github.com/rulegen/rulegen/hir/match"

// Options adjusts Build.
type Options struct {
	// FoldASCII makes A to Z equal to a to z. It leaves other bytes alone, so it
	// is not (?i), under which k and s also match U+212A and U+017F.
	FoldASCII bool
	// DenseBytes is the budget for full rows. Zero chooses by the words' size.
	DenseBytes int
}

// Build returns the automaton for words, which may be empty, repeated, or not
// UTF-8. The same arguments always give the same tables.
func Build(kind match.TrieKind, words []string, options Options) *match.Trie {
	t := newTrie(kind, words, options.FoldASCII)
	budget := options.DenseBytes
	if budget == 0 {
		budget = denseBudget(words)
	}
	a := encode(t, budget)
	a.Kind, a.Words, a.States = kind, len(words), len(t.nodes)
	return a
}

// denseBudget is generous to a short list, up to what stays in a second-level
// cache, and grows again once the other states are several times that.
func denseBudget(words []string) int {
	const cacheBytes = 192 << 10
	size := 0
	for _, word := range words {
		size += len(word)
	}
	return max(min(32*size, cacheBytes), 2*size)
}
