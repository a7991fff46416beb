package opt

import (
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// rewriteKeepingText is ir.Rewrite, but comments and errors still quote what the user wrote.
func rewriteKeepingText(root ir.Expr, replace func(ir.Expr) ir.Expr) ir.Expr {
	return ir.Rewrite(root, func(e ir.Expr) ir.Expr {
		replacement := replace(e)
		replacement.Base().Text = e.Base().Text
		return replacement
	})
}

// eachFunc makes a pass of what improves one function.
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

// shared holds the helpers that a pass has made, so that equal ones are made once.
type shared[T any] map[sharedKey]T

type sharedKey struct {
	text       string
	test       bool // only tests can see a helper in a test file
	constraint string
}

// get returns the helper that code can use for e, which build makes if there is none.
func (s shared[T]) get(code *hir.Code, e hir.Expr, build func() T) T {
	key := sharedKey{new(hir.Keys).Of(e), code.Test, code.Constraint}
	if _, made := s[key]; !made {
		s[key] = build()
	}
	return s[key]
}
