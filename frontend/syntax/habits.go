package syntax

import (
	"regexp"
	"strings"
)

// lookAround is how many bytes beside a token are searched for a habit, so that a long line is not read again for each token.
const lookAround = 200

const loopHint = "name the element with for, as in [x.Price for x in xs if x.Price > 1] or any(x > 1 for x in xs)"

// clauseHabits maps words that other languages put after a loop to a hint on what to write in rules.
var clauseHabits = func() map[string]string {
	hints := map[string]string{}
	for words, hint := range map[string]string{
		"where":                     "write if, as in [x for x in xs if x > 1]",
		"if":                        "a loop has one if, directly after its list; join conditions with and",
		"limit top":                 "write take([…], n)",
		"sort sorted orderby order": "write order by once, as in [x for x in xs order by x.net desc, x.sku]",
		"descending ascending desc": "write desc or asc, after a key of order by",
		"groupby group":             "write group by once, as in {x for x in xs group by x.kind}",
		"having":                    "go through the groups: [k for k in keys(groups) if len(groups[k]) > 1]",
		"join":                      "write a second loop: [… for a in xs for b in ys if a.id == b.id]",
	} {
		for word := range strings.FieldsSeq(words) {
			hints[word], hints[strings.ToUpper(word)] = hint, hint
		}
	}
	for _, word := range []string{"ORDER", "GROUP", "DESC", "ASC", "WITH"} {
		hints[word] = "write it in lower case"
	}
	return hints
}()

var (
	// placeholder matches text that starts with a # used as in other rule languages, for the
	// current element of a list: filter(xs, # > 1). It does not match a # that starts a comment.
	placeholder = regexp.MustCompile(`^#(\.\pL|\[|index\b|acc\b| *([-+*/%<>=!)}?]|(in|not|contains|startsWith|endsWith|matches) ))`)
	// parameters matches the text before the arrow of a lambda that is an argument, such as
	// `xs.map(x ` in xs.map(x => x + 1).
	parameters = regexp.MustCompile(`(\.\w+\(|\w\([^()]*,) *(\pL\w*|\([\w, ]*\)) *$`)
)

// lastCall matches the name of the last function in a text whose brackets are not closed, such as
// sortBy in `sortBy(xs, `, or sort in `xs.sort((a, b) `.
var lastCall = regexp.MustCompile(`(\w+)\((?:[^()]|\([^()]*\))*$`)

// functionHint returns the hint for a lambda of another language. before is the text before it on its line.
func functionHint(before string) string {
	var name string
	if call := lastCall.FindStringSubmatch(before); call != nil {
		name = strings.ToLower(call[1])
	}
	switch name {
	case "sort", "sortby", "sorted", "tosorted", "orderby":
		return "write [x for x in xs order by x.Price], with desc after a key for the greatest first"
	case "groupby":
		return "write {x for x in xs group by x.Kind}"
	case "reduce":
		return "write sum(x for x in xs), or for any other step last([total + x for x in xs with total = 0])"
	case "flatmap":
		return "write [y for x in xs for y in x.Parts]"
	}
	return loopHint
}

// atFunction reports whether a lambda of another language, written with =>, -> or #, is at the
// scanner's offset. If so, it records an error with a hint, and skips the rest of the call.
func (s *scanner) atFunction() bool {
	start, rest := s.offset, s.text[s.offset:]
	arrow := strings.HasPrefix(rest, "=>") || strings.HasPrefix(rest, "->")
	if !arrow && rest[0] != '#' {
		return false
	}
	before := s.text[max(start-lookAround, 0):start]
	before = before[strings.LastIndex(before, "\n")+1:]
	switch {
	case arrow && parameters.MatchString(before):
		s.errorf(start, start+2, "rules have no functions with %s", rest[:2]).Hintf("%s", functionHint(before))
	case !arrow && strings.Count(before, "(") > strings.Count(before, ")") && placeholder.MatchString(rest[:min(len(rest), lookAround)]):
		s.errorf(start, start+1, "# does not stand for an element").Hintf("%s", functionHint(before))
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
