package opt

import "github.com/rulegen/rulegen/hir/match"

// inlineChars makes the code of m test characters of one and two bytes itself, for a set beyond
// ASCII such as \pL, and call the runtime only for wider ones. That takes about ten more lines for
// each set, and pays where attempts are many and short. So it is kept for searches with few such
// sets, and for patterns with lookaround or atomic groups, among which are the splitters of tokenizers.
func inlineChars(m *match.Matcher) {
	const fewSets = 3
	for _, r := range m.Routines() {
		var marks []*bool
		r.Body.Walk(func(op match.Op) {
			switch op := op.(type) {
			case *match.SearchSet:
				if !op.Set.Bytewise() && op.Spelled == nil {
					marks = append(marks, &op.Inline)
				}
			case *match.CountSet:
				if !op.Set.Bytewise() && !op.Lazy && op.Located == 0 && (op.Min == 0 && op.Max == 1 || !op.CountsChars()) {
					marks = append(marks, &op.Inline)
				}
			}
		})
		for _, inline := range marks {
			*inline = m.Regex.Pattern.Root.Extended() || !r.Anchored && len(marks) <= fewSets
		}
	}
}
