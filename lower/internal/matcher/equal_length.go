package matcher

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/technique"
)

// equalLengthSeqs expands an alternation into byte sequences, if those are few, short and of equal
// length, as in 0[1-9]|1[0-2]. Otherwise it returns nil. Such an alternation never needs
// backtracking, because every branch ends at the same position.
func (p *planner) equalLengthSeqs(n *pattern.Node) [][]pattern.ByteSet {
	const longest = 4
	if n.Op != pattern.Alternate || p.Off[technique.EqualLengthChoice] {
		return nil
	}
	if least, most := n.Length(); least != most || least == 0 || most > longest {
		return nil
	}
	return seqsOf(n)
}

// seqsOf returns the byte sequences that n matches. It returns nil if n is more than literals,
// ASCII sets and alternations, or needs more than eight sequences: the generated test has one bit
// of a byte for each.
func seqsOf(n *pattern.Node) (seqs [][]pattern.ByteSet) {
	const mostSeqs = 8
	if seq, ok := fixedSeq(n); ok {
		return [][]pattern.ByteSet{seq}
	}
	if n.Op != pattern.Alternate && n.Op != pattern.Concat {
		return nil
	}
	for i, sub := range n.Subs {
		more := seqsOf(sub)
		if n.Op == pattern.Concat && i > 0 {
			heads := seqs
			seqs = nil
			for _, head := range heads {
				for _, tail := range more {
					seqs = append(seqs, slices.Concat(head, tail))
				}
			}
		} else {
			seqs = append(seqs, more...)
		}
		if more == nil || len(seqs) > mostSeqs {
			return nil
		}
	}
	return seqs
}

// shortWords returns the texts that the alternation n matches, if they suit a [match.SearchWord], as
// those of GET|POST|PUT do. Otherwise it returns nil. Only an anchored pattern gets such a test: in
// a search, most attempts fail at the first byte, which the processor predicts well.
func (p *planner) shortWords(n *pattern.Node) []string {
	const mostWords, longest = 8, 8
	if !p.anchored || p.Off[technique.WordChoice] {
		return nil
	}
	words, _ := n.Words(mostWords * (longest + 1))
	if len(words) > mostWords {
		return nil
	}
	for i, word := range words {
		begins := func(other string) bool { return strings.HasPrefix(other, word) }
		if len(word) > longest || strings.Contains(word, "\x00") || slices.ContainsFunc(words[:i], begins) || slices.ContainsFunc(words[i+1:], begins) {
			return nil
		}
	}
	if len(words) < 2 {
		return nil
	}
	return words
}
