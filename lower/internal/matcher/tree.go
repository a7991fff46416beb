package matcher

import (
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
)

// lowering turns the tree of a pattern into operators.
//
// Backtracking must undo the groups that an abandoned branch or iteration has captured, and it
// needs no undo log for that. An alternation or a loop resets the groups inside it on entry, and
// whenever it abandons a branch or an iteration. Outside any loop, they are reset to unset. Inside
// a loop, they are reset to the values that were saved when the current iteration began.
type lowering struct {
	*planner
	names []string
	parts map[*pattern.Node]bool
	loops int
}

// surroundings is what lowering needs to know about the place of a node in its pattern: what can
// follow it, as a first set and as a literal, and which loop encloses it.
type surroundings struct {
	next     pattern.FirstSet
	nextText string
	loop     int // the number of the innermost enclosing Count, or 0
	// reset says that the groups inside the node have already been reset.
	reset bool
	// backward says that the node stands in a lookbehind, and is read from right to left.
	backward bool
}

// lowerTree returns the operators for one attempt to match tree. names holds the name of each group
// to record, from group 0.
func (p *planner) lowerTree(tree *pattern.Node, names []string) (block match.Block) {
	l := &lowering{planner: p, names: names}
	tree, l.parts = p.cut(tree)
	present := tree.Groups()
	for group := 1; group < len(names); group++ {
		if _, found := slices.BinarySearch(present, group); !found { // the group stood under {0} or in a negative lookaround
			block = append(block, &match.Define{To: match.Symbol{Kind: match.Groups, First: group, Last: group}, From: match.Symbol{Kind: match.None}})
		}
	}
	body := l.lower(tree, surroundings{next: pattern.Accept})
	if p.anchored {
		if first, ok := body[0].(*match.Assert); ok && first.Assertion == pattern.BeginText {
			body = body[1:]
		}
	}
	return append(block, body...)
}

// lower returns the operators that match n at the place in the pattern that at describes. If n is
// in l.parts, they are wrapped in a [match.Part], which becomes a Go function of its own.
func (l *lowering) lower(n *pattern.Node, at surroundings) match.Block {
	if !l.parts[n] {
		return l.inPlace(n, at)
	}
	part, reset := &match.Part{Tree: n}, resetOnEntry(n, at)
	groups, found := groupsOf(n, match.Groups, 0)
	at.reset, part.FirstGroup = true, groups.First
	if found && at.loop > 0 {
		// A part is a separate function and cannot see the groups that the enclosing loop has
		// saved, so it saves them again.
		l.loops++
		at.loop = l.loops
		saved, _ := groupsOf(n, match.Saved, at.loop)
		part.Body = match.Block{&match.Define{To: saved, From: groups}}
	}
	part.Body = append(part.Body, l.inPlace(n, at)...)
	return append(reset, part)
}

// inPlace returns the operators for n, without a Part around them.
func (l *lowering) inPlace(n *pattern.Node, at surroundings) match.Block {
	if at.backward {
		if block, ok := l.backward(n, at); ok {
			return block
		}
	}
	switch n.Op {
	case pattern.Look:
		return l.lookaround(n, at)
	case pattern.Atomic:
		return l.atomic(n, at)
	case pattern.Literal, pattern.Class:
		if seq, ok := fixedSeq(n); ok {
			return match.Block{&match.Search{Seq: seq}}
		}
		if len(n.Set) == 0 {
			return match.Block{&match.Pop{}}
		}
		return match.Block{&match.SearchSet{Set: n.Set}}
	case pattern.Assert:
		atWords := n.Assertion == pattern.WordBoundary || n.Assertion == pattern.NoWordBoundary
		return match.Block{&match.Assert{Assertion: n.Assertion, BeforeWord: atWords && !at.backward && !at.next.End && at.next.Chars.Within(pattern.WordChars)}}
	case pattern.Concat:
		return l.concat(n, at)
	case pattern.Capture:
		open := &match.Define{To: match.Symbol{Kind: match.Anchor, First: n.Group, Last: n.Group}}
		return slices.Concat(match.Block{open}, l.lower(n.Subs[0], at), match.Block{&match.Pack{Group: n.Group, Name: l.names[n.Group]}})
	case pattern.Alternate:
		if seqs := l.equalLengthSeqs(n); seqs != nil && !at.backward {
			return match.Block{&match.SearchOneOf{Seqs: seqs}}
		}
		if words := l.shortWords(n); words != nil && !at.backward {
			return match.Block{&match.SearchWord{Words: words}}
		}
		return append(resetOnEntry(n, at), l.alternate(n, at))
	case pattern.Repeat:
		return append(resetOnEntry(n, at), l.repeat(n, at)...)
	}
	return nil
}

func (l *lowering) concat(n *pattern.Node, at surroundings) (block match.Block) {
	around := make([]surroundings, len(n.Subs))
	for i, sub := range slices.Backward(n.Subs) {
		around[i] = at
		at.next, at.nextText = sub.Start(at.next), leadingText(sub)
	}
	for i, sub := range n.Subs {
		around[i].reset = at.reset
		block = append(block, l.lower(sub, around[i])...)
		at.reset = at.reset && !sub.HasChoice() // after a choice, backtracking may run the later items again
	}
	return block
}

// leadingText returns the literal with which n begins, or "".
func leadingText(n *pattern.Node) string {
	if n.Op == pattern.Concat || n.Op == pattern.Capture {
		return leadingText(n.Subs[0])
	}
	return n.Text
}

// fixedSeq returns the set of bytes at each offset of a match of n. It reports false unless n
// consists only of literals and ASCII sets.
func fixedSeq(n *pattern.Node) (seq []pattern.ByteSet, ok bool) {
	for _, item := range n.Items() {
		switch {
		case item.Op == pattern.Literal:
			seq = append(seq, pattern.SeqOf(item.Text)...)
		case item.Op == pattern.Class && item.Set.IsASCII() && len(item.Set) > 0:
			seq = append(seq, item.Set.Bytes())
		default:
			return nil, false
		}
	}
	return seq, true
}

// groupsOf returns a [match.Symbol] with the given kind and loop number, whose First and Last are
// the first and last capture group in n. It reports false if n has no group.
func groupsOf(n *pattern.Node, kind match.SymbolKind, loop int) (match.Symbol, bool) {
	groups := n.Groups()
	if len(groups) == 0 {
		return match.Symbol{}, false
	}
	return match.Symbol{Kind: kind, First: groups[0], Last: groups[len(groups)-1], Loop: loop}, true
}

// resetGroups returns the operator that resets the groups inside n: to the values saved by the
// given loop or, if loop is 0, to unset.
func resetGroups(n *pattern.Node, loop int) match.Block {
	groups, found := groupsOf(n, match.Groups, 0)
	if !found {
		return nil
	}
	from := match.Symbol{Kind: match.None}
	if loop > 0 {
		from = match.Symbol{Kind: match.Saved, First: groups.First, Last: groups.Last, Loop: loop}
	}
	return match.Block{&match.Define{To: groups, From: from}}
}

func resetOnEntry(n *pattern.Node, at surroundings) match.Block {
	if at.reset {
		return nil
	}
	return resetGroups(n, at.loop)
}

// alternate lowers an alternation to a DISPATCH if a pass has marked it for one, and otherwise to a
// chain of TRY and CONDITION.
func (l *lowering) alternate(n *pattern.Node, at surroundings) match.Op {
	at.reset = true
	arms := make([]*match.Arm, len(n.Subs))
	for i, sub := range n.Subs {
		arm := &match.Arm{Body: l.lower(sub, at), Final: n.Final != nil && n.Final[i]}
		// A branch needs no undoing if it records its group as its last step, and nothing after
		// that can make it backtrack.
		if forGood := at.next.Certain && !at.backward || arm.Final && !sub.HasChoice(); !forGood || !packsLast(sub) {
			arm.Undo = resetGroups(sub, at.loop)
		}
		arms[i] = arm
	}
	if n.Starts != nil {
		return dispatch(arms, n.Starts)
	}
	var level match.Block
	for _, arm := range arms[:len(arms)-1] {
		level = append(level, &match.Try{Body: arm.Body},
			&match.Condition{OK: match.Block{&match.Pop{OK: true}}, Fail: arm.Undo, Final: arm.Final})
	}
	return &match.Try{Body: append(level, arms[len(arms)-1].Body...)}
}

// packsLast reports whether n is a capture group with no group inside it, or an alternation of such
// nodes. Each path through n then records just one group, as its last step.
func packsLast(n *pattern.Node) bool {
	if n.Op == pattern.Alternate {
		return !slices.ContainsFunc(n.Subs, func(sub *pattern.Node) bool { return !packsLast(sub) })
	}
	return n.Op == pattern.Capture && len(n.Groups()) == 1
}

// dispatch builds a DISPATCH from arms and the first set of each. It links each arm to the arm to
// try when it fails: the next one that accepts any of the bytes with which the failed arm can be
// reached.
func dispatch(arms []*match.Arm, starts []pattern.FirstSet) *match.Dispatch {
	for i, arm := range arms {
		arm.Bytes, arm.End = starts[i].Chars.FirstBytes(), starts[i].End
	}
	reachedWith := make([]match.Arm, len(arms)) // the bytes with which failed arms lead to each arm
	for i, arm := range arms {
		bytes, end := arm.Bytes.Union(reachedWith[i].Bytes), arm.End || reachedWith[i].End
		later := slices.IndexFunc(arms[i+1:], func(next *match.Arm) bool { return next.Bytes.Overlaps(bytes) || next.End && end })
		if later < 0 {
			arm.Undo = nil
			continue
		}
		arm.Next = i + 1 + later
		next := &reachedWith[arm.Next]
		next.Bytes, next.End = next.Bytes.Union(bytes), next.End || end
	}
	return &match.Dispatch{Arms: arms}
}

// repeat lowers a loop to the most specific operator that can run it.
func (l *lowering) repeat(n *pattern.Node, at surroundings) match.Block {
	if n.Max == 0 {
		return nil
	}
	bounds := match.Bounds{Min: n.Min, Max: n.Max, Lazy: n.Lazy, Possessive: n.Possessive}
	body := n.Subs[0]
	if set, ok := body.Char(); ok {
		return countSet(set, bounds, at)
	}
	if seq, ok := fixedSeq(body); ok && !n.Lazy && !at.backward {
		return match.Block{&match.CountSeq{Bounds: bounds, Seq: seq}}
	}
	if loop := l.guardedLoop(body, bounds, at); loop != nil {
		return match.Block{loop}
	}
	l.loops++
	inside := surroundings{next: n.AfterIteration(at.next), loop: l.loops, reset: true, backward: at.backward}
	count := &match.Count{Bounds: bounds, Undo: resetGroups(body, inside.loop)}
	if saved, found := groupsOf(body, match.Saved, inside.loop); found {
		groups, _ := groupsOf(body, match.Groups, 0)
		count.Body = match.Block{&match.Define{To: saved, From: groups}}
	}
	count.Body = append(count.Body, l.lower(body, inside)...)
	return match.Block{count}
}

// countSet lowers a loop over one set. A lazy loop, or one that gives back characters of varying
// width, cannot keep track of its minimum count. For those it emits the required iterations as a
// loop of their own: x{3,}? becomes x{3}x*?.
func countSet(set pattern.Set, bounds match.Bounds, at surroundings) (block match.Block) {
	bounds.Possessive = bounds.Possessive || bounds.Min == bounds.Max
	if !bounds.Possessive && (bounds.Lazy && bounds.Min > 0 || !set.IsASCII() && bounds.Min > 1) {
		block = match.Block{&match.CountSet{Set: set, Bounds: match.Bounds{Min: bounds.Min, Max: bounds.Min, Possessive: true}}}
		if bounds.Max != pattern.Unbounded {
			bounds.Max -= bounds.Min
		}
		bounds.Min = 0
	}
	return append(block, &match.CountSet{Set: set, Bounds: bounds, Next: at.next, NextText: at.nextText})
}

// markLeading sets Leading on a greedy loop over a set, if that loop is the first operator of body
// that consumes text. It reports whether it has marked a loop with no upper bound.
func markLeading(body match.Block) bool {
	for _, op := range body {
		if match.IsLookaround(op) {
			continue
		}
		switch op := op.(type) {
		case *match.Define, *match.Assert:
		case *match.CountSet:
			op.Leading = !op.Lazy && op.Max != 1 && op.Guarded == nil
			return op.Leading && op.Max == pattern.Unbounded
		default:
			return false
		}
	}
	return false
}

// bookkeeping estimates how much code a subtree needs for saving and restoring state, so that its
// loops can backtrack. Each loop saves the variables of all the loops inside it, so the amount
// grows with the cube of the nesting depth.
type bookkeeping struct {
	groups, variables int
	copies            int // statements that save or restore variables
}

func bookkeepingOf(n *pattern.Node, inLoop bool) (b bookkeeping) {
	for _, sub := range n.Subs {
		inner := bookkeepingOf(sub, inLoop || n.Op == pattern.Repeat)
		b = bookkeeping{b.groups + inner.groups, b.variables + inner.variables, b.copies + inner.copies}
	}
	_, isSet := n.SetLoop()
	switch {
	case n.Op == pattern.Capture:
		b.groups++
	case n.Op == pattern.Alternate && inLoop:
		b.variables, b.copies = b.variables+len(n.Subs), b.copies+b.groups
	case isSet:
		b.variables += 2
	case n.Op == pattern.Repeat:
		b.variables, b.copies = b.variables+2*b.groups+2, b.copies+2*b.groups
		if !n.Possessive {
			b.copies += b.variables
		}
	}
	return b
}
