package regex

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/rulegen/rulegen/ir/pattern"
)

// unicodeClasses holds the properties that make up \d, \s and \w under the flag u, as UTS #18,
// annex C defines them. The first five of \w are together the property Alphabetic.
var unicodeClasses = map[string][]*unicode.RangeTable{
	`\d`: {unicode.Nd},
	`\s`: {unicode.White_Space},
	`\w`: {
		unicode.L, unicode.Nl, unicode.Other_Alphabetic, unicode.Other_Lowercase, unicode.Other_Uppercase,
		unicode.M, unicode.Nd, unicode.Pc, unicode.Join_Control,
	},
}

// unicodeClass reads \d, \s, \w or one of their negations, if it comes next and the flag u is set.
// It returns the members as ranges to put between the brackets of a class.
func (t *translation) unicodeClass() (ranges string, ok bool) {
	escape := t.source[t.at:min(t.at+2, len(t.source))]
	tables := unicodeClasses[strings.ToLower(escape)]
	if tables == nil || !t.flags.unicode {
		return "", false
	}
	t.at += len(escape)
	set := setOfTables(tables)
	if escape != strings.ToLower(escape) {
		set = set.Not()
	}
	var b strings.Builder
	for _, r := range set {
		fmt.Fprintf(&b, `\x{%X}-\x{%X}`, r.Lo, r.Hi)
	}
	return b.String(), true
}

func setOfTables(tables []*unicode.RangeTable) pattern.Set {
	var ranges []pattern.Range
	add := func(lo, hi, stride rune) {
		if stride == 1 {
			ranges = append(ranges, pattern.Range{Lo: lo, Hi: hi})
			return
		}
		for c := lo; c <= hi; c += stride {
			ranges = append(ranges, pattern.Range{Lo: c, Hi: c})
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
	return pattern.NewSet(ranges...)
}
