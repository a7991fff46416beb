package opt

import (
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// rewriteKeepingText is like ir.Rewrite, but each replacement takes over the source text of the
// node that it replaces. Comments and error messages then still quote what the user wrote.
func rewriteKeepingText(root ir.Expr, replace func(ir.Expr) ir.Expr) ir.Expr {
	return ir.Rewrite(root, func(e ir.Expr) ir.Expr {
		replacement := replace(e)
		replacement.Base().Text = e.Base().Text
		return replacement
	})
}

// eachFunc returns a pass that applies improve to every function of a program.
func eachFunc(improve func(*hir.Func)) func(*hir.Program) {
	return func(program *hir.Program) {
		for code := range hir.EachCode(program.Code()) {
			for _, fn := range code.Funcs {
				improve(fn)
			}
		}
	}
}

// replaceExprs replaces each expression of code's functions by what replace returns for it.
func replaceExprs(code *hir.Code, replace func(hir.Expr) hir.Expr) {
	for _, fn := range code.Funcs {
		hir.WalkStmts(fn.Body, func(s hir.Stmt) {
			hir.Reads(s, func(e *hir.Expr) { *e = hir.Replace(*e, replace) })
		})
	}
}

// shared caches the helper functions or tables that a pass has generated, so that equal expressions
// share one helper.
type shared[T any] map[sharedKey]T

type sharedKey struct {
	text       string
	test       bool // a helper in a test file is visible only to tests
	constraint string
}

// get returns the helper for the expression e that is visible from code. It calls build to generate
// the helper if there is none yet.
func (s shared[T]) get(code *hir.Code, e hir.Expr, build func() T) T {
	key := sharedKey{new(hir.Keys).Of(e), code.Test, code.Constraint}
	if _, made := s[key]; !made {
		s[key] = build()
	}
	return s[key]
}
