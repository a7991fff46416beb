package regex

import (
	"fmt"
	"strings"

	"github.com/rulegen/rulegen/ir/pattern"
)

// unicodeClass reads \d, \s, \w or one of their negations, if it comes next and the flag u is set.
// It returns the members as ranges to put between the brackets of a class.
func (t *translation) unicodeClass() (ranges string, ok bool) {
	escape := t.source[t.at:min(t.at+2, len(t.source))]
	set := pattern.UnicodeClasses[strings.ToLower(escape)]
	if set == nil || !t.flags.unicode {
		return "", false
	}
	t.at += len(escape)
	if escape != strings.ToLower(escape) {
		set = set.Not()
	}
	var b strings.Builder
	for _, r := range set {
		fmt.Fprintf(&b, `\x{%X}-\x{%X}`, r.Lo, r.Hi)
	}
	return b.String(), true
}
