// Package match holds the operators that regexes are lowered to, and the
// automata and filters that those refer to.
package match

import "github.com/rulegen/rulegen/ir"

// Matcher is how one regex runs.
type Matcher struct {
	Regex *ir.Regex
	// Strategy names how matches are found, and Reason says why.
	Strategy, Reason string
}

func (m *Matcher) String() string { return m.Strategy + ": " + m.Reason }
