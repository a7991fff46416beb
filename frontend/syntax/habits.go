package syntax

import (
	"regexp"
	"strings"
)

const loopHint = "name the element with for, as in [x.Price for x in xs if x.Price > 1] or any(x > 1 for x in xs)"

var (
	// placeholder matches from a # that stands for an element, as in filter(xs, # > 1), and not for a comment.
	placeholder = regexp.MustCompile(`^#(\.\pL|\[|index\b|acc\b| *([-+*/%<>=!)}?]|(in|not|contains|startsWith|endsWith|matches) ))`)
	// parameters matches the start of a call up to the arrow of a function in it, as in xs.map(x => x + 1).
	parameters = regexp.MustCompile(`(\.\w+\(|\w\([^()]*,) *(\pL\w*|\([\w, ]*\)) *$`)
)

// atFunction reports the mark by which another language passes a function for each element of a
// list, if one is at the offset, and skips the rest of that call.
func (s *scanner) atFunction() bool {
	start, rest := s.offset, s.text[s.offset:]
	arrow := strings.HasPrefix(rest, "=>") || strings.HasPrefix(rest, "->")
	if !arrow && rest[0] != '#' {
		return false
	}
	const reach = 200 // so that a long line is not read again and again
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
