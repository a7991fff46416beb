package pattern

import "github.com/rulegen/rulegen/runtime/matching"

// Assertion is a test of the characters on the two sides of a position. The runtime's
// [matching.Assertion] defines what each kind means.
type Assertion matching.Assertion

// The assertions.
const (
	BeginText      = Assertion(matching.BeginText)
	EndText        = Assertion(matching.EndText)
	BeginLine      = Assertion(matching.BeginLine)
	EndLine        = Assertion(matching.EndLine)
	WordBoundary   = Assertion(matching.WordBoundary)
	NoWordBoundary = Assertion(matching.NoWordBoundary)
)

// Inspects returns the characters that the assertion must tell from all others: the newline for
// (?m:^), and \w for \b. The set is empty for ^ and $, which look only for an edge of the text.
func (a Assertion) Inspects() Set {
	switch matching.Assertion(a).Inspects() {
	case matching.EdgeContext:
		return nil
	case matching.NewlineContext:
		return SetOf('\n')
	case matching.WordContext:
		return WordChars
	}
	panic("pattern: no set for the context of " + a.String())
}
