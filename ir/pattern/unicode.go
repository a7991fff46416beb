package pattern

import (
	"slices"
	"unicode"
)

// UnicodeClasses holds the sets of \d, \s and \w under the flag u, as UTS #18, annex C defines them.
// The first five properties of \w are together the property Alphabetic.
var UnicodeClasses = map[string]Set{
	`\d`: setOfTables(unicode.Nd),
	`\s`: setOfTables(unicode.White_Space),
	`\w`: setOfTables(
		unicode.L, unicode.Nl, unicode.Other_Alphabetic, unicode.Other_Lowercase, unicode.Other_Uppercase,
		unicode.M, unicode.Nd, unicode.Pc, unicode.Join_Control,
	),
}

// isUnicodeWord reports whether set is that of \w under the flag u.
func isUnicodeWord(set Set) bool { return slices.Equal(set, UnicodeClasses[`\w`]) }

// unicodeBoundary reports whether the alternation n is what \b or \B stands for under the flag u and,
// if so, which of the two. \b is (?<=\w)(?!\w)|(?<!\w)(?=\w), and \B has the lookaheads swapped.
func unicodeBoundary(n *Node) (assertion Assertion, ok bool) {
	openers := ""
	for _, branch := range n.Subs {
		for _, item := range branch.Items() {
			if item.Op != Look || !isUnicodeWord(item.Subs[0].Set) {
				return 0, false
			}
			openers += item.Opener()
		}
		openers += "|"
	}
	assertion, ok = map[string]Assertion{"(?<=(?!|(?<!(?=|": WordBoundary, "(?<=(?=|(?<!(?!|": NoWordBoundary}[openers]
	return assertion, ok
}

func setOfTables(tables ...*unicode.RangeTable) Set {
	var ranges []Range
	add := func(lo, hi, stride rune) {
		if stride == 1 {
			ranges = append(ranges, Range{Lo: lo, Hi: hi})
			return
		}
		for c := lo; c <= hi; c += stride {
			ranges = append(ranges, Range{Lo: c, Hi: c})
		}
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return NewSet(ranges...)
}
