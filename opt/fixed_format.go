package opt

import (
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
	"github.com/rulegen/rulegen/ir/pattern"
)

// testFixedFormat replaces the code of MatchString by one [match.FixedFormat], if the pattern matches
// whole texts of one length, such as dates or UUIDs, and tests each byte at a fixed offset. A text of
// that length is then read to its end, which costs less than a mispredicted branch at its first
// wrong byte. A pattern that begins with a literal keeps its branches, as they rule most texts out at once.
func testFixedFormat(m *match.Matcher) {
	if m.Test == nil || len(m.Test.Body) == 0 {
		return
	}
	body := m.Test.Body
	if end, ok := body[len(body)-1].(*match.Assert); !ok || end.Assertion != pattern.EndText {
		return
	}
	format := new(match.FixedFormat)
	for _, op := range body[:len(body)-1] {
		switch op := op.(type) {
		case *match.Search:
			for _, set := range op.Seq {
				format.Fields = append(format.Fields, [][]pattern.ByteSet{{set}})
			}
		case *match.SearchOneOf:
			format.Fields = append(format.Fields, op.Seqs)
		default:
			return
		}
	}
	if len(format.Fields) < 2 || format.Length() > cost.LongestFixedFormat {
		return
	}
	if first := format.Fields[0]; len(first) == 1 && first[0][0].Len() == 1 {
		return
	}
	m.Test.Body, m.Test.MinLength, m.Test.MaxLength = match.Block{format}, 0, 0
}
