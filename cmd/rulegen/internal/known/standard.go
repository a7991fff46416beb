package known

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
)

// NeedsStandard reports whether a valid pattern must always run on Go's regexp, because generated code
// could give other results than the regexp with which the program is built.
func NeedsStandard(pattern string) bool {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	return err == nil && (hasSurrogate(tree) || hasUnstableClass(pattern))
}

// hasSurrogate reports whether a pattern has a literal surrogate, such as \x{D800}. Generated code never
// matches one, while Go's regexp sometimes takes it for U+FFFD.
func hasSurrogate(tree *syntax.Regexp) bool {
	return tree.Op == syntax.OpLiteral && slices.ContainsFunc(tree.Rune, utf16.IsSurrogate) || slices.ContainsFunc(tree.Sub, hasSurrogate)
}

// escape matches a backslash and what it escapes. For a Unicode class, one of the groups has the name.
var escape = regexp.MustCompile(`(?s)\\(?:[pP](?:\{\^?([^}]*)\}|(.))|.)`)

// hasUnstableClass reports whether a pattern has a Unicode class on which releases of Go disagree, even
// with one version of Unicode. Go 1.25 added the unassigned characters to \p{C}, began to accept \p{Cn},
// \p{LC} and other spellings such as \p{Letter}, and changed how it finds a name such as Old_Italic.
func hasUnstableClass(pattern string) bool {
	return slices.ContainsFunc(escape.FindAllStringSubmatch(pattern, -1), func(groups []string) bool {
		name := groups[1] + groups[2]
		if name == "" || name == "Any" {
			return false
		}
		hasTable := unicode.Categories[name] != nil || unicode.Scripts[name] != nil
		return !hasTable || name == "C" || name == "Cn" || strings.ContainsFunc(name[1:], func(r rune) bool { return !unicode.IsLower(r) })
	})
}
