// Package matcher chooses how each regex runs, and lowers it to the operators of hir/match.
//
// [Lower] makes three decisions. skip.go picks a filter, which finds the positions at which a match
// is worth trying. choose, in matcher.go, picks the strategy for one attempt, and tree.go lowers
// the pattern if that strategy is code. work.go then tries to prove that the code takes linear
// time; failing that, the code gets a backtracking budget and an engine to fall back on.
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

// planner holds what is needed to lower one regex.
type planner struct {
	ir.Switches
	pattern *pattern.Pattern
	// groups is the number of groups that the regex's callers use, counting the whole match as one.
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
	p.tagged(m.Find)
	m.Find.Screen = p.screen(m.Find)
	if m.Find.NeedsEngine() {
		m.Engine = p.engine(m.Find)
	}
	return m
}

// Starts returns a routine with no Body, which says only at which positions of a text a match of
// source can start.
func Starts(source *pattern.Pattern, switches ir.Switches) *match.Routine {
	p := &planner{Switches: switches, pattern: source, groups: 1, anchored: source.Bare.BeginsWith(pattern.BeginText)}
	return p.starts()
}

// choose picks the first strategy that suits the pattern, and sets r.Body accordingly. It returns
// the strategy, and the reason for it in words for users.
func (p *planner) choose(r *match.Routine) (strategy match.Strategy, reason string) {
	tree := p.pattern.Bare
	if p.groups > 1 {
		tree = p.pattern.Full
	}
	size, words := tree.Size(), p.words()
	codable := p.codable(tree, cost.HugeTree)
	// A table finds only the whole match, and leaves the groups to a slow second pass. So a large
	// pattern with groups stays code, unless it has so few loops that it is mostly a list of words.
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
	backtracks := tree.HasChoice() || backtracksInside(tree)
	switch {
	case len(words) > 0:
		return match.LiteralStrategy, "the pattern is only literal text"
	case !backtracks && r.NeedsEngine():
		return match.StraightLineStrategy, "no choice ever needs undoing; a linear-time engine takes over if failed attempts reread too much"
	case !backtracks:
		return match.StraightLineStrategy, "no choice ever needs undoing"
	case r.NeedsEngine():
		return match.BacktrackingStrategy, "a choice may need undoing, so a linear-time engine takes over if the backtracking budget runs out"
	}
	return match.BacktrackingStrategy, "a choice may need undoing, but only at a bounded cost for each byte"
}

// codable reports whether tree can be written as Go code without exceeding a size of about most
// nodes.
func (p *planner) codable(tree *pattern.Node, most int) bool {
	return !p.Off[technique.Code] && !tree.HasEmptyLoop() && tree.Size() <= most && 2*bookkeepingOf(tree, false).copies <= most
}

// starts returns a routine with no Body yet, but with the fields that decide at which text
// positions a match is tried: Anchored, WholeChars, FromEnd and Skip.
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
	r.LooksFar = r.Skip != nil && r.Skip.PastMatch
	start := bare.Start(pattern.Accept)
	if first := start.Chars.FirstBytes(); r.Skip != nil && !start.End && first.Len() == 1 && match.Frequency(first) < cost.RareOnlyFirstByte {
		r.Skip.OnlyFirstByte = first
	}
	return r
}

// words returns all the texts that the pattern matches, or nil if they are too many, or if the
// pattern has a lookaround or an atomic group.
func (p *planner) words() []string {
	if p.pattern.Program.Extended() {
		return nil
	}
	words, _ := p.pattern.Bare.Words(wordGrowth * len(p.pattern.Source))
	return words
}

// dictionary makes r search for words with an Aho-Corasick automaton.
func (p *planner) dictionary(r *match.Routine, words []string) {
	op := &match.Words{Dictionary: aho.Build(words, 0)}
	// Unless the filter leaves few candidates, one pass of the automaton over the text is faster
	// than trying the words at each candidate.
	if _, longest := r.Tree.Length(); r.Skip == nil || rate(r.Skip.Filter) > cost.RareWordCandidates || longest > cost.LongMatch {
		op.Find, r.Skip = !r.WholeChars, nil
	}
	r.Body, r.GroupsFromEngine = match.Block{op}, p.groups > 1
}

// automaton makes r run a DFA from each start. It reports false if package dfa declines the pattern.
func (p *planner) automaton(r *match.Routine) bool {
	d := dfa.Build(p.pattern.Program, false, dfa.MaxEntries)
	if d == nil {
		return false
	}
	_, longest := r.Tree.Length()
	r.Body, r.GroupsFromEngine = match.Block{&match.Automaton{DFA: d}}, p.groups > 1
	r.Budgeted = !r.Anchored && (longest == pattern.Unbounded || longest > cost.LongMatch)
	if skip := r.Skip; skip != nil && skip.Distance == 0 && skip.Back == nil && len(d.Starts) == 1 && !p.Off[technique.NarrowByDFA] &&
		(rate(skip.Filter) > cost.CommonCandidates || p.Force[technique.NarrowByDFA]) {
		skip.Narrow = d
	}
	return true
}

// code makes r run tree as generated code.
func (p *planner) code(r *match.Routine, tree *pattern.Node) {
	r.Tree, r.Groups = tree, p.groups
	r.Body = p.lowerTree(tree, p.pattern.Names[:p.groups])
	leading := !r.Anchored && !p.Off[technique.LeadingSkip] && markLeading(r.Body)
	if first := p.charsToDecode(r); first != nil {
		r.FirstChars, r.Skip = first, nil
	}
	if !r.Anchored && r.Skip == nil && !p.Off[technique.WordSkip] {
		r.NotAfter = notAfter(p.pattern.Bare)
	}
	// A part reports a full stack by emptying the budget, so such code needs a budget even if it is
	// linear.
	r.Budgeted = !provablyLinear(tree, r.Anchored, leading, len(p.pattern.Program)) || r.Body.Pushes() && match.Has[*match.Part](r.Body)
	r.LooksFar = looksFar(tree)
	// An atomic group or a lookaround cuts the stack back to a depth that sliding would make wrong.
	cutsStack := func(op match.Op) bool {
		try, ok := op.(*match.Try)
		return ok && try.Kind != match.Branches && try.Body.Pushes()
	}
	r.SlidesStack = r.Body.Pushes() && !r.Body.Any(cutsStack) && !p.Off[technique.SlidingStack]
	r.TinyStack = r.SlidesStack && p.Force[technique.SlidingStack]
}

// charsToDecode returns the characters that a match begins with, if r should find its starts by
// decoding the text, and otherwise nil. That pays for a set such as \p{Lu}: in Russian text, every
// other byte could begin one of its members.
func (p *planner) charsToDecode(r *match.Routine) pattern.Set {
	var set pattern.Set
	first := sequenceStart(p.pattern.Bare)
	if looped, isLoop := first.SetLoop(); isLoop && first.Min > 0 && r.Skip == nil {
		set = looped
	} else if first.Op == pattern.Class && (r.Skip == nil || rate(r.Skip.Filter) > cost.CommonCandidates) {
		set = first.Set
	}
	if set.IsASCII() || set.HasInvalid() || r.Anchored || p.Off[technique.FirstCharScan] {
		return nil
	}
	return set
}

// test returns a separate routine for MatchString, or nil if Find will do. Only an anchored pattern
// gets one. Its texts are often short, so leaving out the groups and the search loop saves a large
// share of the time.
func (p *planner) test() *match.Routine {
	bare := p.pattern.Bare
	if !p.anchored {
		return nil
	}
	// Drop the last items if they always match, as a final .* does. They cannot change a yes or a
	// no.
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
	if body := p.lookThenRecognize(items, smallTree); body != nil {
		return &match.Routine{Tree: tree, Anchored: true, Groups: 1, Body: body}
	}
	return code
}

// tagged gives r a tagged DFA for short texts, if the pattern has groups, must match a whole text,
// and would branch often as code. A DFA takes the same time for each byte, while code loses most of
// its time to mispredicted branches. So the more forks the code has, the longer the texts on which
// the DFA wins.
func (p *planner) tagged(r *match.Routine) {
	const mostGroups, fewForks, longest = 16, 10, 48
	bare := p.pattern.Bare
	if p.Off[technique.TaggedDFA] || !p.anchored || p.groups == 1 || p.groups > mostGroups || !bare.EndsWith(pattern.EndText) || !bare.Alphabet().IsASCII() {
		return
	}
	forks := p.forks(bare)
	length := min(10+3*forks/2, longest)
	if least, _ := bare.Length(); p.Force[technique.TaggedDFA] || forks > fewForks && 2*least <= length {
		r.Tagged, r.TaggedLength = dfa.Tagged(p.pattern.Program, cost.TaggedTable), length
	}
}

// loops counts the loops in tree.
func loops(tree *pattern.Node) (count int) {
	tree.Walk(func(n *pattern.Node) {
		if n.Op == pattern.Repeat {
			count++
		}
	})
	return count
}

// forks counts the alternations and variable loops in n, at which code must branch on the text.
// With many of them a DFA is faster, as it has no branch for the processor to mispredict.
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

// skipsFar reports whether the tree has a loop such as .* or [^,]*, which code scans many bytes at
// a time and so runs faster than a DFA does.
func skipsFar(tree *pattern.Node) bool {
	return tree.Any(func(n *pattern.Node) bool {
		set, ok := n.SetLoop()
		return ok && set.HasAllNonASCII() && n.Max == pattern.Unbounded
	})
}

// engine returns the Engine that r falls back on. The Engine tries backtracking only if no
// generated code runs before it. Where code hands over, backtracking has already proved too slow.
func (p *planner) engine(r *match.Routine) *match.Engine {
	return &match.Engine{
		Program: p.pattern.Program, Anchored: p.anchored,
		Backtrack: (match.Has[*match.Handover](r.Body) || r.GroupsFromEngine) && !p.Off[technique.Backtracker], MinimalCache: p.Off[technique.StateCache],
	}
}
