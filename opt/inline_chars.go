package opt

import "github.com/rulegen/rulegen/hir/match"

// inlineChars makes the code of m test characters of one and two bytes itself, for a set beyond
// ASCII such as \pL, and call the runtime only for wider ones. That takes about ten more lines for
// each set, and pays where matches are many and short. So it is kept for patterns with lookaround
// or atomic groups, among which are the splitters of tokenizers.
func inlineChars(m *match.Matcher) {
	if !m.Regex.Pattern.Root.Extended() {
		return
	}
	for _, r := range m.Routines() {
		r.Body.Walk(func(op match.Op) {
			switch op := op.(type) {
			case *match.SearchSet:
				op.Inline = !op.Set.Bytewise()
			case *match.CountSet:
				op.Inline = !op.Set.Bytewise() && !op.Lazy && op.Located == 0 && (op.Min == 0 && op.Max == 1 || !op.CountsChars())
			}
		})
	}
}
