// Package required finds literals that a text must contain for a pattern to match in it. For
// (?:GET|PUT) .*\.php it finds two lists: the text must contain "GET " or "PUT ", and it must
// contain ".php".
package required

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir/pattern"
)

const (
	maxNeeds      = 3  // the most lists to return; more would rule out few extra texts
	maxSpellings  = 16 // the most literals made by combining neighbouring choices
	maxClassChars = 4  // the largest character set that is expanded into literals
	maxIterations = 4  // the most iterations of a loop that are expanded
)

// A Literal is a text to search for. Those that [Literals] returns are never empty.
type Literal struct {
	Text string
	Fold bool // Text is in lower case, and its ASCII letters may occur in either case
}

// Literals returns lists of literals. A text in which p matches contains at least one literal from
// each list. If equivalent is true, there is a single list, and p matches in every text that
// contains one of its literals.
func Literals(p *pattern.Pattern) (lists [][]Literal, equivalent bool) {
	s := spell(p.Root)
	lists = s.best()
	asserts := p.Root.Any(func(n *pattern.Node) bool { return n.Op == pattern.Assert }) || p.Root.Extended()
	folds := slices.ContainsFunc(s.starts, func(l Literal) bool { return l.Fold })
	if s.whole && !asserts && !folds && shortest(s.starts) > 0 {
		return [][]Literal{s.starts}, true
	}
	return lists, false
}

// A spelling is what is known about the texts that a node matches.
type spelling struct {
	starts []Literal   // each text starts with one of these; they may be empty
	whole  bool        // each text is exactly one of starts
	inner  [][]Literal // each text contains a literal from each of these lists
}

// nothing is the list that holds only the empty literal, which every text starts with.
var nothing = []Literal{{}}

func spell(n *pattern.Node) spelling {
	switch n.Op {
	case pattern.Empty, pattern.Assert:
		return spelling{starts: nothing, whole: true}
	case pattern.Literal:
		return spelling{starts: []Literal{{Text: n.Text}}, whole: true}
	case pattern.Class:
		return spellClass(n.Set)
	case pattern.Look:
		if n.Negated {
			return spelling{starts: nothing, whole: true}
		}
		// The literals of the body are in the text, though not always within the match.
		return spelling{starts: nothing, inner: spell(n.Subs[0]).best()}
	case pattern.Capture, pattern.Atomic:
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

// spellClass returns the spelling of one character of set. The two cases of an ASCII letter become
// one literal with Fold set. Every other member, such as the Kelvin sign of (?i)k, becomes a
// literal of its own. A set with U+FFFD gives no literal, because it matches any invalid byte.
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

// inARow returns which literals a match of a concatenation must start with or contain, given the
// same for each of its parts. It joins the literals of neighbouring parts for as long as each part
// matches exactly its literals.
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

// product returns each of heads joined with each of tails.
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

// anyOf returns which literals a match of an alternation must start with or contain, given the same
// for each of its branches.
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

// strongest picks up to maxNeeds of lists, each of which requires a text to contain one of its
// literals. It prefers those that a text is least likely to satisfy by chance, and drops a list
// that a preferred one implies. It overwrites lists.
func strongest(lists [][]Literal) [][]Literal {
	lists = slices.DeleteFunc(lists, func(list []Literal) bool { return shortest(list) == 0 })
	slices.SortStableFunc(lists, func(a, b []Literal) int {
		const rare = 6 // from this length in bytes on, prefer a shorter list to longer literals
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

// implies reports whether each of literals contains one of others, so that a text with one of
// literals is sure to have one of others. To bound the work, it reports false for a long list.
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
