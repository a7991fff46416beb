package flow

import (
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// skipRejected turns each `contains "constant"` or `matches` that alone makes cond true into a search of
// only what is new. A listen that still waits has seen all such tests fail on the text before that.
// It returns what must hold for a match that fills groups to be tried.
func (a *action) skipRejected(cond ir.Expr, heard *ir.Var) hir.Expr {
	switch e := cond.(type) {
	case *ir.Or:
		for _, term := range e.Terms {
			a.skipRejected(term, heard)
		}
	case *ir.Matches:
		root := e.Regex.Pattern.Root
		text, isRef := e.X.(*ir.Ref)
		if reach := witnessLength(root, true, true); isRef && text.Var == heard && reach != pattern.Unbounded && !root.BeginsWith(pattern.BeginText) {
			// Only the whole text can say for sure, and has the leftmost groups.
			recent := &hir.Matches{Regex: e.Regex, X: hir.CallMethod(a.step, "Recent", hir.Int(reach))}
			if e.Capture != nil {
				return recent
			}
			a.Substitute(e, hir.And(recent, a.Value(e)))
		}
	case *ir.Builtin:
		if e.Func != ir.FuncContains {
			break
		}
		text, isRef := e.Args[0].(*ir.Ref)
		if part, isConst := e.Args[1].(*ir.Const); isConst && isRef && text.Var == heard {
			a.Substitute(e, hir.CallMethod(a.step, "Contains", a.Value(part)))
		}
	}
	return hir.Bool(true)
}

// witnessLength bounds the bytes of the shortest match inside any match of n. A loop that is
// first or last in the pattern needs only its least rounds: `order \d+` holds an `order \d`.
func witnessLength(n *pattern.Node, first, last bool) int {
	length := 0
	switch {
	case n.Op == pattern.Capture:
		return witnessLength(n.Subs[0], first, last)
	case n.Op == pattern.Concat:
		for i, sub := range n.Subs {
			length = pattern.AddBounds(length, witnessLength(sub, first && i == 0, last && i == len(n.Subs)-1))
		}
	case n.Op == pattern.Alternate:
		for _, sub := range n.Subs {
			branch := witnessLength(sub, first, last)
			if branch == pattern.Unbounded {
				return branch
			}
			length = max(length, branch)
		}
	case n.Op == pattern.Repeat && (first || last):
		_, round := n.Subs[0].Length()
		for range n.Min {
			length = pattern.AddBounds(length, round)
		}
	default:
		_, length = n.Length()
	}
	return length
}
