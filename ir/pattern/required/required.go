// Package required finds literals without which a pattern cannot match.
package required

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir/pattern"
)

const (
	maxNeeds      = 3  // more rule out few texts that these let through
	maxSpellings  = 16 // how far neighbouring choices are multiplied out
	maxClassChars = 4  // a larger class ends a literal
	maxIterations = 4  // of a loop, spelled out
)

// A Literal is a string that is not empty.
type Literal struct {
	Text string
	Fold bool // Text is in lower case, and its ASCII letters may occur in either case
}

// Literals returns lists of literals such that a text in which p matches
// contains one of each list. If equivalent, there is one list and that is enough.
func Literals(p *pattern.Pattern) (lists [][]Literal, equivalent bool) {
	s := spell(p.Root)
	lists = s.best()
	asserts := p.Root.Any(func(n *pattern.Node) bool { return n.Op == pattern.Assert })
	folds := slices.ContainsFunc(s.starts, func(l Literal) bool { return l.Fold })
	if s.whole && !asserts && !folds && shortest(s.starts) > 0 {
		return [][]Literal{s.starts}, true
	}
	return lists, false
}

// A spelling is what is known of the texts that a node matches.
type spelling struct {
	starts []Literal   // each text starts with one of these, which may be empty
	whole  bool        // and has nothing after it
	inner  [][]Literal // each text contains one of each list
}

var nothing = []Literal{{}}

func spell(n *pattern.Node) spelling {
	switch n.Op {
	case pattern.Empty, pattern.Assert:
		return spelling{starts: nothing, whole: true}
	case pattern.Literal:
		return spelling{starts: []Literal{{Text: n.Text}}, whole: true}
	case pattern.Class:
		return spellClass(n.Set)
	case pattern.Capture:
		return spell(n.Subs[0])
	case pattern.Repeat:
		return spellRepeat(n)
	}
	parts := make([]spelling, len(n.Subs))
	for i, sub := range n.Subs {
		parts[i] = spell(sub)
	}
	if n.Op == pattern.Concat {
		return inARow(parts)
	}
	return anyOf(parts)
}

// spellClass gives one literal for both cases of an ASCII letter. Other members, such
// as the Kelvin sign of (?i)k, stay themselves. A class with U+FFFD gives none, as it
// matches any invalid byte.
func spellClass(set pattern.Set) spelling {
	texts, ok := set.Texts(2 * maxClassChars)
	s := spelling{whole: true}
	for _, text := range texts {
		switch c := rune(text[0]); {
		case 'a' <= c && c <= 'z' && set.Has(c-'a'+'A'):
			s.starts = append(s.starts, Literal{text, true})
		case 'A' > c || c > 'Z' || !set.Has(c-'A'+'a'):
			s.starts = append(s.starts, Literal{Text: text})
		}
	}
	if !ok || len(s.starts) == 0 || len(s.starts) > maxClassChars {
		return spelling{starts: nothing}
	}
	return s
}

func spellRepeat(n *pattern.Node) spelling {
	body := spell(n.Subs[0])
	switch {
	case n.Min == 0 && n.Max == 1:
		return anyOf([]spelling{body, {starts: nothing, whole: true}})
	case n.Min == 0:
		return spelling{starts: nothing}
	case !body.whole:
		return body
	}
	iterations := slices.Repeat([]spelling{body}, min(n.Min, maxIterations))
	if n.Max != len(iterations) {
		iterations = append(iterations, spelling{starts: nothing})
	}
	return inARow(iterations)
}

func inARow(parts []spelling) spelling {
	s := spelling{whole: true}
	run := nothing
	endRun := func(next []Literal) {
		if s.whole {
			s.starts, s.whole = run, false
		} else {
			s.inner = append(s.inner, run)
		}
		run = next
	}
	for _, part := range parts {
		if len(run) == 1 || len(part.starts) == 1 || len(run)*len(part.starts) <= maxSpellings {
			run = product(run, part.starts)
		} else {
			endRun(part.starts)
		}
		if !part.whole || len(run[0].Text) > maxRun {
			endRun(nothing)
			s.inner = append(s.inner, part.inner...)
		}
	}
	if s.whole {
		s.starts = run
	} else {
		s.inner = strongest(append(s.inner, run))
	}
	return s
}

// maxRun is the length in bytes past which a literal is not worth extending.
const maxRun = 64

func product(heads, tails []Literal) []Literal {
	joined := make([]Literal, 0, len(heads)*len(tails))
	for _, head := range heads {
		for _, tail := range tails {
			literal := Literal{head.Text + tail.Text, head.Fold || tail.Fold}
			if literal.Fold {
				literal.Text = lowerASCII(literal.Text)
			}
			joined = append(joined, literal)
		}
	}
	return joined
}

func anyOf(branches []spelling) spelling {
	s := spelling{whole: true}
	var required []Literal
	for _, branch := range branches {
		s.starts = append(s.starts, branch.starts...)
		s.whole = s.whole && branch.whole
		if best := branch.best(); len(best) > 0 {
			required = append(required, best[0]...)
		} else {
			required = append(required, Literal{})
		}
	}
	s.starts = distinct(s.starts)
	if !s.whole {
		s.inner = [][]Literal{distinct(required)}
	}
	return s
}

func (s spelling) best() [][]Literal { return strongest(append([][]Literal{s.starts}, s.inner...)) }

// strongest keeps the few lists that are least likely to be met by chance.
func strongest(lists [][]Literal) [][]Literal {
	lists = slices.DeleteFunc(lists, func(list []Literal) bool { return shortest(list) == 0 })
	slices.SortStableFunc(lists, func(a, b []Literal) int {
		const rare = 6 // bytes; from here on, fewer alternatives count for more than length
		return cmp.Or(min(shortest(b), rare)-min(shortest(a), rare), len(a)-len(b), shortest(b)-shortest(a))
	})
	lists = slices.CompactFunc(lists, slices.Equal)
	kept := lists[:0]
	for _, list := range lists {
		if len(kept) < maxNeeds && !slices.ContainsFunc(kept, func(stronger []Literal) bool { return implies(stronger, list) }) {
			kept = append(kept, list)
		}
	}
	lists = kept
	// A single byte is in most texts, so it is looked for only if there is nothing better.
	for len(lists) > 1 && shortest(lists[len(lists)-1]) == 1 {
		lists = lists[:len(lists)-1]
	}
	return lists
}

// implies reports whether each of a few literals has one of others in it.
func implies(literals, others []Literal) bool {
	return len(literals) <= maxSpellings && !slices.ContainsFunc(literals, func(l Literal) bool {
		return !slices.ContainsFunc(others, func(other Literal) bool { return strings.Contains(l.Text, other.Text) })
	})
}

func shortest(list []Literal) int {
	return len(slices.MinFunc(list, func(a, b Literal) int { return len(a.Text) - len(b.Text) }).Text)
}

func distinct(list []Literal) []Literal {
	seen := make(map[Literal]bool, len(list))
	return slices.DeleteFunc(list, func(l Literal) bool {
		repeated := seen[l]
		seen[l] = true
		return repeated
	})
}

// lowerASCII puts A to Z in lower case, and leaves all other bytes alone.
func lowerASCII(s string) string {
	lower := []byte(s)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c - 'A' + 'a'
		}
	}
	return string(lower)
}
