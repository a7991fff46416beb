// Package match holds the operators that regexes are lowered to, and the
// automata and filters that those refer to.
//
// A matcher has a cursor in the text, symbols made by DEFINE, and a stack of
// checkpoints. An operator that fails resumes the latest one that still has a
// choice to offer; when none has, the attempt at this start has failed.
package match

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// Matcher is how one regex runs.
type Matcher struct {
	Regex    *ir.Regex
	Strategy Strategy
	Reason   string // why the strategy was chosen, as the end of a sentence for users
	// Find gives the first match and its groups.
	Find *Routine
	// Test, if set, only says whether there is a match, and does so faster.
	Test *Routine
	// Short, if set, says so for a short text, and is tried first.
	Short *BitParallel
	// Engine serves the routines that need tables. It is nil if none does.
	Engine *Engine
}

// Routines returns the routines that the matcher has.
func (m *Matcher) Routines() []*Routine {
	if m.Test == nil {
		return []*Routine{m.Find}
	}
	return []*Routine{m.Find, m.Test}
}

// Routine tries Body at each start that it cannot rule out, from the left.
type Routine struct {
	Tree *pattern.Node // what Body was lowered from
	// Anchored says that the only start is that of the text.
	Anchored bool
	// MinLength is how many bytes must remain at a start. MaxLength, unless it
	// is zero, is the length of the longest text that can match.
	MinLength, MaxLength int
	// FromEnd leads from the end of the text back to the earliest start, for a
	// pattern that ends there.
	FromEnd []*Step
	// Skip, if set, finds the starts worth trying.
	Skip *Skip
	// WholeChars says that Body could match from inside a character, so such
	// starts must be passed over.
	WholeChars bool
	Body       Block
	// Groups is how many groups Body records, the whole match included.
	Groups int
	// GroupsInVariables says that they reach the caller's slice only after a match.
	GroupsInVariables bool
	// IterationsInFrame is how many iterations of loops can be remembered before memory is borrowed.
	IterationsInFrame int
	// GroupsFromEngine says that the Engine works out the groups after a match.
	GroupsFromEngine bool
	// Budgeted says that work that is redone is counted, and that the Engine
	// takes over when it outruns the text.
	Budgeted bool
}

// Skip is SEARCH in find mode: a filter finds bytes that every match holds,
// and the starts that could lead there are tried.
type Skip struct {
	Filter *Filter
	// Distance is the least number of bytes from a start to the filter's hit.
	// It is -1 where the filter begins with the byte before the match.
	Distance int
	// Back leads from a hit to the earliest start. It is empty where Distance is exact.
	Back []*Step
	// Prefix, if set, is text that every match begins with. It is searched for
	// among the starts that Back leaves, or else where the filter lets too much through.
	Prefix string
	// OnlyFirstByte, if not empty, holds the one rare byte that every match begins with.
	// A short text is scanned for it, in place of the filter.
	OnlyFirstByte pattern.ByteSet
	// FirstBytes, if not empty, holds the rare bytes that a match can begin with.
	// The starts that Back leaves are scanned for them.
	FirstBytes pattern.ByteSet
}

// Step passes backwards over up to Max of Bytes; Max may be pattern.Unbounded.
type Step struct {
	Bytes pattern.ByteSet
	Max   int
	// Chars, unless it is zero, is a closer bound than Max, in characters.
	Chars  int
	Vector bool // a kernel takes the step
}

// Steps returns the steps of FromEnd and of Skip.
func (r *Routine) Steps() []*Step {
	if r.Skip == nil {
		return r.FromEnd
	}
	return slices.Concat(r.FromEnd, r.Skip.Back)
}

// Engine holds the tables of a search that is linear for any pattern.
type Engine struct {
	Program  pattern.Program
	Anchored bool
	// Backtrack tries backtracking before the automata.
	Backtrack bool
	// MinimalCache leaves the automata as little memory as they can work with.
	MinimalCache bool
}
