package opt

import "github.com/rulegen/rulegen/hir/match"

// spellChars makes the test for a small set beyond ASCII, such as the cases of one letter, compare
// the bytes of each member. That needs no call of the runtime and no table.
func spellChars(op *match.SearchSet) {
	const mostCases = 4
	op.Spelled, _ = op.Set.Texts(mostCases)
}
