package syntax

import (
	"regexp"
	"strings"
)

const loopHint = "name the element with for, as in [x.Price for x in xs if x.Price > 1] or any(x > 1 for x in xs)"

var (
	// placeholder matches text that starts with a # used as in other rule languages, for the
	// current element of a list: filter(xs, # > 1). It does not match a # that starts a comment.
	placeholder = regexp.MustCompile(`^#(\.\pL|\[|index\b|acc\b| *([-+*/%<>=!)}?]|(in|not|contains|startsWith|endsWith|matches) ))`)
	// parameters matches the text before the arrow of a lambda that is an argument, such as
	// `xs.map(x ` in xs.map(x => x + 1).
	parameters = regexp.MustCompile(`(\.\w+\(|\w\([^()]*,) *(\pL\w*|\([\w, ]*\)) *$`)
)

// atFunction reports whether a lambda of another language, written with =>, -> or #, is at the
// scanner's offset. If so, it records an error with a hint, and skips the rest of the call.
func (s *scanner) atFunction() bool {
	start, rest := s.offset, s.text[s.offset:]
	arrow := strings.HasPrefix(rest, "=>") || strings.HasPrefix(rest, "->")
	if !arrow && rest[0] != '#' {
		return false
	}
	const reach = 200 // bytes to look around, so that a long line is not read again for each token
	before := s.text[max(start-reach, 0):start]
	before = before[strings.LastIndex(before, "\n")+1:]
	switch {
	case arrow && parameters.MatchString(before):
		s.errorf(start, start+2, "rules have no functions with %s", rest[:2]).Hintf(loopHint)
	case !arrow && strings.Count(before, "(") > strings.Count(before, ")") && placeholder.MatchString(rest[:min(len(rest), reach)]):
		s.errorf(start, start+1, "# does not stand for an element").Hintf(loopHint)
	default:
		return false
	}
	depth := 0
	s.skipWhile(func(r rune) bool {
		if r == '(' || r == '{' {
			depth++
		} else if r == ')' || r == '}' {
			depth--
		}
		return depth >= 0 && r != '\n'
	})
	return true
}
