// Package matcher chooses how each regex runs, and lowers it to operators.
package matcher

import (
	"fmt"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/internal/aho"
	"github.com/rulegen/rulegen/lower/internal/dfa"
	"github.com/rulegen/rulegen/lower/technique"
)

// wordGrowth limits the expansion of a pattern into a list of words, as [ab][cd] expands into ac,
// ad, bc and bd: the list may be this many times as long as the pattern.
const wordGrowth = 12

// planner lowers one regex.
type planner struct {
	ir.Switches
	pattern *pattern.Pattern
	// groups is how many groups the callers ask for, the whole match included.
	groups   int
	anchored bool
}

// Lower chooses a strategy for regex, among the techniques that switches allow.
func Lower(regex *ir.Regex, switches ir.Switches) *match.Matcher {
	p := &planner{Switches: switches, pattern: regex.Pattern, groups: len(regex.Pattern.Names)}
	p.anchored = p.pattern.Bare.BeginsWith(pattern.BeginText)
	if regex.Inline && !regex.Captured {
		p.groups = 1
	}
	m := &match.Matcher{Regex: regex, Find: p.starts(), Test: p.test(), Short: p.bitParallel()}
	m.Strategy, m.Reason = p.choose(m.Find)
	if m.Find.NeedsEngine() {
		m.Engine = p.engine(m.Find)
	}
	return m
}

// choose gives r the body of the first strategy that suits the pattern, and says which and why.
func (p *planner) choose(r *match.Routine) (strategy match.Strategy, reason string) {
	tree := p.pattern.Bare
	if p.groups > 1 {
		tree = p.pattern.Full
	}
	size, words := tree.Size(), p.words()
	codable := p.codable(tree, cost.HugeTree)
	// Tables leave the groups to a slow second pass, so they replace code that
	// could be written only where it would be a long list of words.
	large := !codable || size > cost.LargeTree && (p.groups == 1 || loops(tree) < size/32)

	if len(words) > 0 && !p.Off[technique.Dictionary] && (large || len(words) >= cost.ManyWords && p.groups == 1) {
		p.dictionary(r, words)
		return match.DictionaryStrategy, fmt.Sprintf("the pattern is a choice among %d literals, which Aho-Corasick tables hold", len(words))
	}
	why := "the pattern is too large to be good as code"
	if tree.HasEmptyLoop() {
		why = "a loop's body can match nothing, which code cannot follow exactly"
	}
	if large && !p.Off[technique.Automaton] && p.automaton(r) {
		return match.DFAStrategy, why
	}
	if !codable {
		r.Body = match.Block{&match.Handover{}}
		return match.EngineStrategy, why
	}
	p.code(r, tree)
	switch {
	case len(words) > 0:
		return match.LiteralStrategy, "the pattern is only literal text"
	case !tree.HasChoice() && r.NeedsEngine():
		return match.StraightLineStrategy, "no choice ever needs undoing; tables take over if failed attempts outrun the text"
	case !tree.HasChoice():
		return match.StraightLineStrategy, "no choice ever needs undoing"
	case r.NeedsEngine():
		return match.BacktrackingStrategy, "a choice may need undoing, so tables take over if work outruns the text"
	}
	return match.BacktrackingStrategy, "a choice may need undoing, but only at a bounded cost for each byte"
}

// codable reports whether tree can be written as code of about the given number of nodes.
func (p *planner) codable(tree *pattern.Node, most int) bool {
	return !p.Off[technique.Code] && !tree.HasEmptyLoop() && tree.Size() <= most && 2*bookkeepingOf(tree, false).copies <= most
}

// starts returns a routine that knows where to try, but not yet what.
func (p *planner) starts() *match.Routine {
	bare := p.pattern.Bare
	r := &match.Routine{Tree: bare, Anchored: p.anchored, Groups: 1}
	if p.anchored {
		return r
	}
	r.WholeChars = bare.Start(pattern.Accept).Chars.HasInvalid()
	if bare.EndsWith(pattern.EndText) && !p.Off[technique.FromEnd] {
		r.FromEnd = p.stepsBack(bare.Items())
		const worthFiltering = 16
		if _, most := bare.Length(); most != pattern.Unbounded && most < worthFiltering {
			return r
		}
	}
	r.Skip = p.skip()
	start := bare.Start(pattern.Accept)
	if first := start.Chars.FirstBytes(); r.Skip != nil && !start.End && first.Len() == 1 && match.Frequency(first) < cost.RareOnlyFirstByte {
		r.Skip.OnlyFirstByte = first
	}
	return r
}

func (p *planner) words() []string {
	words, _ := p.pattern.Bare.Words(wordGrowth * len(p.pattern.Source))
	return words
}

func (p *planner) dictionary(r *match.Routine, words []string) {
	op := &match.Words{Dictionary: aho.Build(words, 0)}
	// Trying each candidate only beats one pass of the automaton when candidates are few.
	if _, longest := r.Tree.Length(); r.Skip == nil || rate(r.Skip.Filter) > cost.RareWordCandidates || longest > cost.LongMatch {
		op.Find, r.Skip = !r.WholeChars, nil
	}
	r.Body, r.GroupsFromEngine = match.Block{op}, p.groups > 1
}

func (p *planner) automaton(r *match.Routine) bool {
	d := dfa.Build(p.pattern.Program, false, dfa.MaxEntries)
	if d == nil {
		return false
	}
	_, longest := r.Tree.Length()
	r.Body, r.GroupsFromEngine = match.Block{&match.Automaton{DFA: d}}, p.groups > 1
	r.Budgeted = !r.Anchored && (longest == pattern.Unbounded || longest > cost.LongMatch)
	return true
}

func (p *planner) code(r *match.Routine, tree *pattern.Node) {
	r.Tree, r.Groups = tree, p.groups
	r.Body = p.lowerTree(tree, p.pattern.Names[:p.groups])
	leading := !r.Anchored && !p.Off[technique.LeadingSkip] && markLeading(r.Body)
	// A part whose stack is full says so through the budget.
	r.Budgeted = !provablyLinear(tree, r.Anchored, leading, len(p.pattern.Program)) || r.Body.Pushes() && match.Has[*match.Part](r.Body)
}

// test returns a routine for MatchString where one of its own would gain:
// on an anchored pattern, whose texts are often short.
func (p *planner) test() *match.Routine {
	bare := p.pattern.Bare
	if !p.anchored {
		return nil
	}
	// What is sure to match at the end need not be read.
	items := bare.Items()
	for len(items) > 1 && items[len(items)-1].Start(pattern.Accept).Certain {
		items = items[:len(items)-1]
	}
	tree := &pattern.Node{Op: pattern.Concat, Subs: items}
	const smallTree = 200
	var code *match.Routine
	if p.codable(tree, smallTree) {
		code = &match.Routine{Tree: tree, Anchored: true, Groups: 1, Body: p.lowerTree(tree, []string{""})}
		code.Budgeted = !provablyLinear(tree, true, false, len(p.pattern.Program))
		if code.NeedsEngine() {
			code = nil
		}
	}
	if !p.Off[technique.Recognizer] && !skipsFar(tree) && (code == nil || p.forks(tree) > 1) {
		if r := dfa.Recognizer(p.pattern.Program, cost.SmallTable); r != nil {
			return &match.Routine{Tree: tree, Anchored: true, Groups: 1, Body: match.Block{&match.Recognize{Recognizer: r}}}
		}
	}
	return code
}

func loops(tree *pattern.Node) (count int) {
	tree.Walk(func(n *pattern.Node) {
		if n.Op == pattern.Repeat {
			count++
		}
	})
	return count
}

// forks counts the places where code would branch on the text. A DFA has
// none, and so none for the processor to guess wrong.
func (p *planner) forks(n *pattern.Node) (count int) {
	if p.equalLengthSeqs(n) != nil {
		return 0
	}
	if n.Op == pattern.Alternate || n.Op == pattern.Repeat && n.Min != n.Max {
		count++
	}
	for _, sub := range n.Subs {
		count += p.forks(sub)
	}
	return count
}

// skipsFar reports whether the tree has a loop such as .* that code scans many bytes at a time.
func skipsFar(tree *pattern.Node) bool {
	return tree.Any(func(n *pattern.Node) bool {
		set, ok := n.SetLoop()
		return ok && set.HasAllNonASCII() && n.Max == pattern.Unbounded
	})
}

// engine backtracks only in place of code: where code hands over, that has failed already.
func (p *planner) engine(r *match.Routine) *match.Engine {
	return &match.Engine{
		Program: p.pattern.Program, Anchored: p.anchored,
		Backtrack: (match.Has[*match.Handover](r.Body) || r.GroupsFromEngine) && !p.Off[technique.Backtracker], MinimalCache: p.Off[technique.StateCache],
	}
}
