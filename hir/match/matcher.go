// Package match holds the operators that regexes are lowered to, and the automata, filters and
// plans for regex sets that go with them. `rulegen inspect PATTERN` prints the operators of a
// pattern.
//
// The operators describe a backtracking matcher. It has a cursor, which is its position in the
// text; symbols, which DEFINE sets; and a stack of checkpoints. When an operator fails, the matcher
// returns to the latest operator that still has an untried choice. If there is none, the attempt at
// this start has failed.
package match

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// Matcher is the plan for running one regex.
type Matcher struct {
	Regex    *ir.Regex
	Strategy Strategy
	Reason   string // why the strategy was chosen, as the end of a sentence for users
	// Find is the routine that finds the first match and its groups.
	Find *Routine
	// Test, if set, is a faster routine that only says whether there is a match.
	Test *Routine
	// Short, if set, says whether a short ASCII text has a match. MatchString tries it before the
	// routines.
	Short *BitParallel
	// Engine is what the routines hand over to. It is nil if none of them needs it.
	Engine *Engine
}

// Routines returns m.Find, followed by m.Test if that is set.
func (m *Matcher) Routines() []*Routine {
	if m.Test == nil {
		return []*Routine{m.Find}
	}
	return []*Routine{m.Find, m.Test}
}

// Routine is one generated search function. It tries Body at each start that it cannot rule out,
// from left to right.
type Routine struct {
	Tree *pattern.Node // what Body was lowered from
	// Anchored says that a match can begin only at the start of the text.
	Anchored bool
	// MinLength is the fewest bytes that must remain at a start for a match to be possible.
	// MaxLength, unless it is zero, is the length of the longest text that can match.
	MinLength, MaxLength int
	// FromEnd is set for a pattern that ends in $. Its steps lead from the end of the text back to
	// the earliest possible start.
	FromEnd []*Step
	// Skip, if set, finds the starts worth trying.
	Skip *Skip
	// FirstChars, if set, holds the characters that a match can begin with. The search decodes the
	// text up to the next of them, because no filter tells them from their neighbours in one script.
	FirstChars pattern.Set
	// NotAfter, if set, holds characters that no match can follow, as \pL does for (?<!\pL)\pL{4}. After
	// a failed attempt, the search passes over a whole run of them.
	NotAfter pattern.Set
	// WholeChars says that Body could match from a byte in the middle of a character, so the search
	// must skip such starts.
	WholeChars bool
	Body       Block
	// Tagged, if set, matches a text of up to TaggedLength bytes in place of Body. The routine is Anchored.
	Tagged       *TaggedDFA
	TaggedLength int
	// Groups is how many groups Body records, the whole match included.
	Groups int
	// GroupsInVariables says that the groups are kept in local variables, and copied to the
	// caller's slice only after a match.
	GroupsInVariables bool
	// IterationsInFrame is how many loop iterations the backtracking stack holds in the function's
	// own frame, before it borrows pooled memory.
	IterationsInFrame int
	// SlidesStack says that a backtracking stack that has reached its limit forgets its oldest
	// iterations. The search then hands over to the Engine only if it must return to one of those.
	SlidesStack bool
	// TinyStack makes such a stack slide whenever it is full. Only tests ask for it.
	TinyStack bool
	// GroupsFromEngine says that Body finds only the whole match, and the Engine then finds the
	// groups.
	GroupsFromEngine bool
	// Budgeted says that the code charges the work that it redoes to a backtracking budget, and
	// hands over to the Engine when the budget runs out.
	Budgeted bool
	// LooksFar says that Body has a lookaround that may read any amount of text. Once a search has
	// handed over, later searches of the same text then go straight to the Engine, which has the
	// results of the lookarounds. Running Body first could read all the text again for each match.
	LooksFar bool
	// Screen, if set, lets a Budgeted routine stop early on a text that almost matches.
	Screen *Screen
}

// FarBytesShift lowers what a [Routine] with LooksFar charges to its budget for the bytes that it
// rereads, to 1 for each 1<<FarBytesShift of them. Reading the rest of a line again for each match
// is ordinary for a lookahead, and is faster than the Engine's tables for the whole text.
const FarBytesShift = 4

// Skip is the SEARCH operator in find mode, which skips text that cannot match. Its filter looks
// for bytes that every match contains, and only the starts that could lead to such a candidate are
// tried.
type Skip struct {
	Filter *Filter
	// Distance is the least number of bytes from the start of a match to the filter's candidate. It
	// is -n if the filter begins n bytes before the match.
	Distance int
	// Back leads from a candidate back to the earliest possible start. It is empty if Distance is
	// exact.
	Back []*Step
	// TryFirst says that the start of the text is tried before the filter runs, because short texts
	// often match right there. It needs Back.
	TryFirst bool
	// PastMatch says that the candidate lies in a lookahead, at any distance past the end of the
	// match. Later searches may find the same candidate again, so the way to it is charged to the
	// backtracking budget.
	PastMatch bool
	// Prefix, if set, is literal text that every match begins with. After stepping Back, the search
	// moves on to the next Prefix. With no Back, a search for Prefix replaces the filter when the
	// filter finds too many candidates.
	Prefix string
	// OnlyFirstByte, if not empty, holds the one rare byte that every match begins with. A short
	// text is scanned for that byte in place of running the filter.
	OnlyFirstByte pattern.ByteSet
	// FirstBytes, if not empty, holds the rare bytes that a match can begin with. After stepping
	// Back, the search moves on to the next such byte.
	FirstBytes pattern.ByteSet
	// Narrow, if set, is the DFA of the routine's body. Its first steps rule out most of the filter's
	// candidates, which are the starts of matches, 64 positions at a time.
	Narrow *DFA
}

// Step moves backwards over a run of up to Max bytes that are all in Bytes. Max may be
// pattern.Unbounded.
type Step struct {
	Bytes pattern.ByteSet
	Max   int
	// Chars, unless it is zero, also limits the step to that many characters, which is tighter than
	// Max.
	Chars  int
	Vector bool // a vector kernel takes the step, and not a plain loop
}

// Steps returns all the backward steps by which r finds where a match may start: r.FromEnd,
// followed by r.Skip.Back if r has a Skip.
func (r *Routine) Steps() []*Step {
	if r.Skip == nil {
		return r.FromEnd
	}
	return slices.Concat(r.FromEnd, r.Skip.Back)
}

// Engine describes the runtime's engine for a pattern, which searches in linear time from the
// pattern's program.
type Engine struct {
	Program  pattern.Program
	Anchored bool
	// Backtrack makes the engine try backtracking before its automata.
	Backtrack bool
	// MinimalCache makes the engine's automata keep as few states as they can. Only tests ask for
	// it.
	MinimalCache bool
}
