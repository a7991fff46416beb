package compare

import (
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// byWidth holds characters of one, two, three and four bytes.
var byWidth = [utf8.UTFMax][]rune{[]rune("xyz1, "), []rune("ßжé"), []rune("语日\ufffd"), []rune("𝛑😀")}

// edgeTexts returns texts in which each loop runs as seldom or as often as it
// may, or once more or less, on characters that are mostly of one width.
// Lengths in bytes and in characters are then furthest apart.
func edgeTexts(r *rand.Rand, tree *syntax.Regexp) (all []string) {
	for range 12 {
		for width := 1; width <= utf8.UTFMax; width++ {
			text := edgeWalk{r, width, r.IntN(3) * 3}.text(tree)
			all = append(all, text, fillers[r.IntN(len(fillers))]+text+text)
		}
	}
	return all
}

type edgeWalk struct {
	*rand.Rand
	width int
	stray int // one character in this many has another width; none if it is 0
}

func (w edgeWalk) text(n *syntax.Regexp) string {
	var b strings.Builder
	switch n.Op {
	case syntax.OpLiteral:
		return string(n.Rune)
	case syntax.OpCharClass:
		return w.char(n.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return w.char([]rune{' ', unicode.MaxRune})
	case syntax.OpAlternate:
		return w.text(n.Sub[w.IntN(len(n.Sub))])
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		for rounds := w.rounds(n); rounds > 0 && b.Len() < 200; rounds-- {
			b.WriteString(w.text(n.Sub[0]))
		}
	default:
		for _, sub := range n.Sub {
			b.WriteString(w.text(sub))
		}
	}
	return b.String()
}

func (w edgeWalk) rounds(n *syntax.Regexp) int {
	if n.Op != syntax.OpRepeat {
		return w.IntN(3)
	}
	most := max(n.Max, n.Min)
	return []int{n.Min - 1, n.Min, n.Min, most - 1, most, most, most, most + 1}[w.IntN(8)]
}

// char returns a member of the ranges, of the wanted width if there is one.
func (w edgeWalk) char(ranges []rune) string {
	if len(ranges) == 0 {
		return ""
	}
	width := w.width
	if w.stray > 0 && w.IntN(w.stray) == 0 {
		width = 1 + w.IntN(utf8.UTFMax)
	}
	c := byWidth[width-1][w.IntN(len(byWidth[width-1]))]
	if at, isEnd := slices.BinarySearch(ranges, c); !isEnd && at%2 == 0 {
		c = ranges[w.IntN(len(ranges))]
	}
	return string(c)
}
