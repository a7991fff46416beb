// Package irtest verifies the invariants of package ir. Tests run it after the checker and after
// each pass.
package irtest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// Verify returns an error for each node of program that has two parents, has operands of the wrong
// type, or names a variable that is not in scope.
func Verify(program *ir.Program) error {
	v := &verifier{seen: map[ir.Expr]bool{}}
	for _, decl := range ir.Decls[ir.Decl](program) {
		v.declaration(decl)
	}
	return errors.Join(v.faults...)
}

type verifier struct {
	seen   map[ir.Expr]bool
	faults []error

	root ir.Expr
	// the variables in scope; those of a flow or test count for the whole declaration
	vars     map[*ir.Var]bool
	lets     []*ir.Let
	captures map[*ir.Capture]bool
}

func (v *verifier) declaration(decl ir.Decl) {
	v.vars, v.lets, v.captures = map[*ir.Var]bool{}, nil, map[*ir.Capture]bool{}
	v.declareAll(decl)
	ir.Roots(decl, func(root *ir.Expr) {
		if set, ok := decl.(*ir.RuleSet); ok {
			v.lets = set.Lets
			if own := slices.IndexFunc(set.Lets, func(let *ir.Let) bool { return root == &let.Value }); own >= 0 {
				v.lets = set.Lets[:own]
			}
		}
		v.root = *root
		v.expr(*root, false)
	})
}

func (v *verifier) declare(vars ...*ir.Var) {
	for _, declared := range vars {
		v.vars[declared] = true
	}
}

func (v *verifier) declareAll(decl ir.Decl) {
	inStmt := func(s ir.Stmt) {
		switch s := s.(type) {
		case *ir.Define:
			v.declare(s.Var)
		case *ir.Match:
			v.declare(s.Subject)
		}
	}
	switch decl := decl.(type) {
	case *ir.Rule:
		v.declare(decl.Params...)
	case *ir.RuleSet:
		v.declare(decl.Params...)
		v.declare(decl.Total)
	case *ir.Flow:
		v.declare(decl.Params...)
		for _, define := range decl.Vars {
			v.declare(define.Var)
		}
		v.declare(decl.Now)
		decl.Walk(inStmt)
		for _, listen := range decl.Listens() {
			v.declare(listen.Heard)
		}
		if decl.OnError != nil {
			v.declare(decl.OnError.Error)
		}
	case *ir.Test:
		ir.WalkStmts(decl.Body, inStmt)
	}
	ir.WalkDecl(decl, func(e ir.Expr) {
		if match, ok := e.(*ir.Matches); ok {
			v.captures[match.Capture] = true
		}
	})
}

// expr verifies e and its operands. optional says whether e is on the left of a `??`.
func (v *verifier) expr(e ir.Expr, optional bool) {
	switch {
	case v.seen[e]:
		v.fault(e, "has two parents")
	case e.Base().Pos.Line == 0:
		v.fault(e, "has no position")
	case !v.inScope(e):
		v.fault(e, "is not in scope")
	case !wellFormed(e, optional):
		v.fault(e, "is ill-formed")
	}
	v.seen[e] = true
	var own []*ir.Var
	ir.Children(e, func(child *ir.Expr) {
		coalesce, _ := e.(*ir.Coalesce)
		v.expr(*child, optional || coalesce != nil && child == &coalesce.X)
		if bound := boundBy(e, child); bound != nil {
			own = append(own, bound)
			v.declare(bound)
		}
	})
	for _, bound := range own {
		delete(v.vars, bound)
	}
}

// boundBy returns the variable that takes its value from the operand of e that child points to, or
// nil. The variable is in scope for the later operands of e.
func boundBy(e ir.Expr, child *ir.Expr) *ir.Var {
	if bind, ok := e.(*ir.Bind); ok && child == &bind.Value {
		return bind.Var
	}
	if fold, ok := e.(*ir.Fold); ok {
		return fold.VarFrom(child)
	}
	return nil
}

func (v *verifier) inScope(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Ref:
		return v.vars[e.Var]
	case *ir.LetRef:
		return slices.Contains(v.lets, e.Let)
	case *ir.Group:
		return v.captures[e.Capture]
	}
	return true
}

func (v *verifier) fault(e ir.Expr, what string) {
	v.faults = append(v.faults, fmt.Errorf("%s: in %s, %T %s %s", e.Base().Pos, v.root.Base().Text, e, ir.Format(e), what))
}
