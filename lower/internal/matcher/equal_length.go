package matcher

import (
	"slices"

	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/technique"
)

// equalLengthSeqs returns the seqs of bytes that the choice n matches, if they are few,
// short and of one length, as in 0[1-9]|1[0-2]. It is then no choice: all end in one place.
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

// seqsOf spells out n, or returns nil if that takes more seqs than a byte has bits.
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
