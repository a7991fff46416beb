package matcher

import (
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/internal/dfa"
	"github.com/rulegen/rulegen/lower/technique"
)

// lookaround lowers the Look node n. A test of one character that a single byte decides, such as
// (?<!\d), becomes an ASSERT. Any other body becomes a TRY that puts the cursor back afterwards.
func (l *lowering) lookaround(n *pattern.Node, at surroundings) match.Block {
	if set, ok := l.neighbourSet(n); ok {
		return match.Block{&match.AssertByte{Bytes: set.Bytes(), Behind: n.Behind, Negated: n.Negated}}
	}
	at.next, at.nextText, at.backward = pattern.Accept, "", n.Behind
	try := &match.Try{Kind: match.Lookahead, Negated: n.Negated, Tree: n, Body: l.lower(n.Subs[0], at)}
	if n.Behind {
		try.Kind = match.Lookbehind
	}
	return match.Block{try}
}

// neighbourSet reports whether n is a lookaround whose body is one character, and for which one
// byte next to the cursor decides. If so, it returns the set of that character.
func (p *planner) neighbourSet(n *pattern.Node) (pattern.Set, bool) {
	if n.Op != pattern.Look || p.Off[technique.NeighbourByte] {
		return nil, false
	}
	set, single := n.Subs[0].Char()
	return set, single && len(set) > 0 && set.Bytewise()
}

// notAfter returns the set beyond ASCII that a negative lookbehind at the start of tree rules out, as in
// (?<!\pL), or nil. No filter can test such a set, since one byte does not decide.
func notAfter(tree *pattern.Node) pattern.Set {
	for _, item := range tree.Items() {
		if !isZeroWidth(item) {
			break
		}
		if item.Op != pattern.Look || !item.Behind || !item.Negated {
			continue
		}
		// A start may lie inside a character, whose later bytes would read as invalid.
		if set, single := item.Subs[0].Char(); single && !set.IsASCII() && !set.HasInvalid() {
			return set
		}
	}
	return nil
}

// atomic lowers the atomic group n to a TRY that forgets the choices in its body. If the body
// leaves none, as in \w++, its operators need nothing around them.
func (l *lowering) atomic(n *pattern.Node, at surroundings) match.Block {
	at.next, at.nextText = pattern.Accept, ""
	body := l.lower(n.Subs[0], at)
	if !n.Subs[0].HasChoice() && !body.Pushes() && !at.backward {
		return body
	}
	return match.Block{&match.Try{Kind: match.Atomic, Tree: n, Body: body}}
}

// guardedLoop lowers a greedy loop whose body is lookarounds without groups and then one character,
// as in (?:(?!end).)*. It returns nil for any other loop. Such a loop backtracks as a loop over a
// set does, by giving back characters, and so needs no stack. Only at an e need the example run its
// lookaround, so its run is scanned as [^e\n]*(?:(?!end).[^e\n]*)*.
func (l *lowering) guardedLoop(body *pattern.Node, bounds match.Bounds, at surroundings) match.Op {
	items := body.Items()
	if len(items) < 2 || bounds.Lazy || bounds.Min > 1 || at.backward || len(body.Groups()) > 0 || l.Off[technique.GuardedLoop] {
		return nil
	}
	set, single := items[len(items)-1].Char()
	if !single || len(set) == 0 {
		return nil
	}
	unguarded := set // the characters before which every lookaround holds
	for _, guard := range items[:len(items)-1] {
		switch {
		case guard.Op != pattern.Look:
			return nil
		case guard.Negated && !guard.Behind:
			unguarded = unguarded.Minus(guard.Subs[0].Start(pattern.Accept).Chars)
		default:
			unguarded = nil
		}
	}
	skip := func() match.Block {
		if len(unguarded) == 0 || bounds.Max != pattern.Unbounded {
			return nil
		}
		return match.Block{&match.CountSet{Set: unguarded, Bounds: match.Bounds{Max: pattern.Unbounded, Possessive: true}}}
	}
	iteration := append(l.lower(body, surroundings{next: pattern.Accept}), skip()...)
	run := append(skip(), &match.Count{Bounds: match.Bounds{Max: bounds.Max, Possessive: true}, Body: iteration})
	return &match.CountSet{Set: set, Bounds: bounds, Guarded: run, Next: at.next, NextText: at.nextText}
}

// backward returns the operators that match n from right to left, inside a lookbehind. It reports
// false for a node that lowers in the same way in both directions.
func (l *lowering) backward(n *pattern.Node, at surroundings) (block match.Block, ok bool) {
	if seq, fixed := fixedSeq(n); fixed && len(seq) > 0 {
		return match.Block{&match.SearchBack{Seq: seq}}, true
	}
	if set, isLoop := n.SetLoop(); isLoop {
		return match.Block{&match.CountSetBack{Set: set, Bounds: match.Bounds{Min: n.Min, Max: n.Max, Lazy: n.Lazy}}}, true
	}
	switch {
	case n.Op == pattern.Class && len(n.Set) > 0:
		return match.Block{&match.SearchSetBack{Set: n.Set}}, true
	case n.Op == pattern.Concat:
		for _, sub := range slices.Backward(n.Subs) {
			block = append(block, l.lower(sub, at)...)
			at.reset = at.reset && !sub.HasChoice()
		}
		return block, true
	}
	return nil, false
}

// lookThenRecognize returns the operators of a yes-or-no test for an anchored pattern whose
// consecutive nodes are items, and whose lookarounds all stand at its start, as in ^(?!0)(?:\d+,?)+$.
// They run the lookarounds as code of at most mostNodes nodes, and the rest as a DFA. The result is
// nil for any other pattern, and where code alone is as fast.
func (p *planner) lookThenRecognize(items []*pattern.Node, mostNodes int) match.Block {
	at := slices.IndexFunc(items, func(n *pattern.Node) bool { return !isZeroWidth(n) })
	if at < 0 || p.Off[technique.Recognizer] {
		return nil
	}
	looks, rest := &pattern.Node{Op: pattern.Concat, Subs: items[:at]}, &pattern.Node{Op: pattern.Concat, Subs: items[at:]}
	if !looks.Extended() || !p.codable(looks, mostNodes) || !provablyLinear(looks, true, false, len(p.pattern.Program)) ||
		rest.Size() > mostNodes || rest.HasEmptyLoop() || skipsFar(rest) || p.forks(rest) <= 1 {
		return nil
	}
	body, recognizer := p.lowerTree(looks, []string{""}), dfa.Recognizer(pattern.Compile(rest), cost.SmallTable)
	if recognizer == nil || body.Pushes() {
		return nil
	}
	return append(body, &match.Recognize{Recognizer: recognizer})
}

// looksFar reports whether tree has a lookaround whose body has no greatest length.
func looksFar(tree *pattern.Node) bool {
	return tree.Any(func(n *pattern.Node) bool { return n.Op == pattern.Look && isUnbounded(n.Subs[0]) })
}

// backtracksInside reports whether tree has a lookaround or an atomic group that may undo a choice
// on the way to its first match.
func backtracksInside(tree *pattern.Node) bool {
	return tree.Any(func(n *pattern.Node) bool {
		return (n.Op == pattern.Look || n.Op == pattern.Atomic) && n.Subs[0].HasChoice()
	})
}

// isUnbounded reports whether the matches of n have no greatest length.
func isUnbounded(n *pattern.Node) bool {
	_, most := n.Length()
	return most == pattern.Unbounded
}

// isZeroWidth reports whether n is an assertion or a lookaround, which consume no text.
func isZeroWidth(n *pattern.Node) bool { return n.Op == pattern.Assert || n.Op == pattern.Look }

// enterLookaheads lets c compare filters that search for the body of a positive lookahead among
// items, the consecutive nodes of a pattern. Wherever \w+(?=: ) matches, \w+: matches from the same
// start, so a filter for the second pattern also serves the first.
func (p *planner) enterLookaheads(c *contest, items []*pattern.Node) {
	for i, item := range items[:min(len(items), maxCuts)] {
		if item.Op != pattern.Look || item.Behind || item.Negated {
			continue
		}
		before, through := c.best, slices.Concat(items[:i], sequence(item.Subs[0]))
		p.enterCuts(c, through, 0)
		if c.best != before {
			c.best.PastMatch = isUnbounded(item.Subs[0]) && len(c.best.Back) > 0
		}
	}
}

// enterLookbehinds lets c compare filters that begin with the bytes before a match, for each
// lookbehind that stands before the first consuming node of items. prefixes are the ways in which a
// match can begin. (?<=id=)\d is then found by "id=" and a digit.
func (p *planner) enterLookbehinds(c *contest, items []*pattern.Node, prefixes []prefix) {
	const mostBytes = 8
	for _, item := range items {
		if !isZeroWidth(item) {
			return
		}
		endings := endingsBefore(item)
		if len(endings) == 0 {
			continue
		}
		length := mostBytes
		for _, ending := range endings {
			length = min(length, len(ending.sets))
		}
		var joined []prefix
		for _, ending := range endings {
			before := prefix{sets: slices.Clone(ending.sets[:length])}
			slices.Reverse(before.sets)
			for _, after := range prefixes {
				joined = append(joined, before.with(after.sets...))
			}
		}
		if length > 0 {
			c.enter(p.filters(merged(joined), nil), -length, nil)
		}
	}
}

// endingsBefore returns the ways in which the text can end before a position at which n holds,
// each with the nearest byte first. It returns nil unless n is a lookbehind that restricts those
// bytes. The result need not cover the start of the text, where there is no byte.
func endingsBefore(n *pattern.Node) []prefix {
	if n.Op != pattern.Look || !n.Behind {
		return nil
	}
	if !n.Negated {
		return prefixesOf(mirrored(n.Subs[0]).Items())
	}
	if set, single := n.Subs[0].Char(); single {
		return []prefix{{sets: []pattern.ByteSet{set.Intersect(pattern.ASCII).Bytes().Not()}}}
	}
	return nil
}

// mirrored returns a tree for [prefixesOf] whose matches begin with the bytes that matches of n end
// with, in reverse order. Its literals need not be valid UTF-8, and each set beyond ASCII becomes
// the set of all characters, at which a prefix ends.
func mirrored(n *pattern.Node) *pattern.Node {
	copied := &pattern.Node{Op: n.Op, Set: n.Set, Min: n.Min, Max: n.Max}
	text := []byte(n.Text)
	slices.Reverse(text)
	copied.Text = string(text)
	if !n.Set.IsASCII() {
		copied.Set = pattern.AnyChar
	}
	for _, sub := range slices.Backward(n.Subs) {
		copied.Subs = append(copied.Subs, mirrored(sub))
	}
	return copied
}
