package matcher

import (
	"slices"

	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/technique"
)

// evenRows returns the rows of bytes that the choice n matches, if they are few,
// short and of one length, as in 0[1-9]|1[0-2]. It is then no choice: all end in one place.
func (p *planner) evenRows(n *pattern.Node) [][]pattern.ByteSet {
	const longest = 4
	if n.Op != pattern.Alternate || p.Off[technique.EqualLengthChoice] {
		return nil
	}
	if least, most := n.Length(); least != most || least == 0 || most > longest {
		return nil
	}
	return rowsOf(n)
}

// rowsOf spells out n, or returns nil if that takes more rows than a byte has bits.
func rowsOf(n *pattern.Node) (rows [][]pattern.ByteSet) {
	const mostRows = 8
	if seq, ok := fixedSeq(n); ok {
		return [][]pattern.ByteSet{seq}
	}
	if n.Op != pattern.Alternate && n.Op != pattern.Concat {
		return nil
	}
	for i, sub := range n.Subs {
		more := rowsOf(sub)
		if n.Op == pattern.Concat && i > 0 {
			heads := rows
			rows = nil
			for _, head := range heads {
				for _, tail := range more {
					rows = append(rows, slices.Concat(head, tail))
				}
			}
		} else {
			rows = append(rows, more...)
		}
		if more == nil || len(rows) > mostRows {
			return nil
		}
	}
	return rows
}
