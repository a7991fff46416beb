package opt

import (
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// onTrees makes a pass that replaces both syntax trees of each regex, Pattern.Full and
// Pattern.Bare, by what change returns. It skips a tree with a loop whose body can be empty, since
// rewriting that could change the preferred match.
func onTrees(change func(*pattern.Node) *pattern.Node) func(*ir.Program) {
	return func(program *ir.Program) {
		for regex := range ir.EachDecl(ir.Decls[*ir.Regex](program)) {
			for _, tree := range []**pattern.Node{&regex.Pattern.Full, &regex.Pattern.Bare} {
				if !(*tree).HasEmptyLoop() {
					*tree = change(*tree)
				}
			}
		}
	}
}

// onNodes makes a pass that rebuilds each tree from the leaves up through change.
func onNodes(change func(*pattern.Node) *pattern.Node) func(*ir.Program) {
	return onTrees(func(tree *pattern.Node) *pattern.Node { return pattern.RewriteForward(tree, change) })
}

// onFollowed makes a pass that calls mark for each node, with the first set of what follows the
// node. Rebuilding a tree drops its marks, so such a pass must come after all passes that rebuild
// trees.
func onFollowed(mark func(n *pattern.Node, next pattern.FirstSet)) func(*ir.Program) {
	return onTrees(func(tree *pattern.Node) *pattern.Node {
		pattern.WalkFollowed(tree, pattern.Accept, mark)
		return tree
	})
}

// onMatchers makes a pass that changes each matcher.
func onMatchers(change func(*match.Matcher)) func(*hir.Program) {
	return func(program *hir.Program) {
		for _, file := range program.Files {
			for matcher := range ir.Compiling(file.Matchers, func(m *match.Matcher) ir.Decl { return m.Regex }) {
				change(matcher)
			}
		}
	}
}

// onRoutines makes a pass that changes each routine of each matcher.
func onRoutines(change func(*match.Routine)) func(*hir.Program) {
	return onMatchers(func(m *match.Matcher) {
		for _, routine := range m.Routines() {
			change(routine)
		}
	})
}

// onOperators makes a pass that changes each operator of one kind.
func onOperators[Kind match.Op](change func(Kind)) func(*hir.Program) {
	return onRoutines(func(r *match.Routine) {
		r.Body.Walk(func(op match.Op) {
			if op, ok := op.(Kind); ok {
				change(op)
			}
		})
	})
}
