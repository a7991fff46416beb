package hir

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// operands calls visit with a pointer to each direct operand of e, so that visit can replace the
// operand.
func operands(e Expr, visit func(*Expr)) {
	each := func(list []Expr) {
		for i := range list {
			visit(&list[i])
		}
	}
	switch e := e.(type) {
	case *Unary:
		visit(&e.X)
	case *Binary:
		visit(&e.X)
		visit(&e.Y)
	case *Logical:
		each(e.Terms)
	case *Select:
		visit(&e.X)
	case *Index:
		visit(&e.X)
		visit(&e.Index)
	case *Call:
		visit(&e.Func)
		each(e.Args)
	case *Convert:
		visit(&e.X)
	case *Composite:
		for i := range e.Elems {
			if e.Elems[i].Key != nil {
				visit(&e.Elems[i].Key)
			}
			visit(&e.Elems[i].Value)
		}
	case *In:
		visit(&e.X)
	case *Matches:
		visit(&e.X)
		if e.Groups != nil {
			visit(&e.Groups)
		}
	case *Exact:
		each(e.Args)
	}
}

// Walk calls visit on e and on everything in it.
func Walk(e Expr, visit func(Expr)) {
	visit(e)
	operands(e, func(operand *Expr) { Walk(*operand, visit) })
}

// Contains reports whether e or anything in it satisfies test.
func Contains(e Expr, test func(Expr) bool) bool {
	found := false
	Walk(e, func(e Expr) { found = found || test(e) })
	return found
}

// Replace returns e with each node, operands first, replaced by what replace returns for it.
// It copies the nodes above a change, and leaves e as it was.
func Replace(e Expr, replace func(Expr) Expr) Expr {
	copied := clone(e)
	operands(copied, func(operand *Expr) {
		replaced := Replace(*operand, replace)
		if replaced != *operand {
			*operand, e = replaced, copied
		}
	})
	return replace(e)
}

// clone returns a shallow copy of e, whose operands can be replaced without changing e. A node
// without operands is returned as it is.
func clone(e Expr) Expr {
	switch e := e.(type) {
	case *Unary:
		return new(*e)
	case *Binary:
		return new(*e)
	case *Logical:
		return &Logical{Op: e.Op, Terms: slices.Clone(e.Terms)}
	case *Select:
		return new(*e)
	case *Index:
		return new(*e)
	case *Call:
		return &Call{Func: e.Func, Args: slices.Clone(e.Args), Spread: e.Spread, Effects: e.Effects}
	case *Convert:
		return new(*e)
	case *Composite:
		return &Composite{Type: e.Type, Elems: slices.Clone(e.Elems), Static: e.Static}
	case *In:
		return new(*e)
	case *Matches:
		return new(*e)
	case *Exact:
		return &Exact{Op: e.Op, Args: slices.Clone(e.Args), Real: e.Real, Raw: e.Raw, Bits: e.Bits}
	}
	return e
}

// Reads calls visit with a pointer to each expression that s itself evaluates. It skips the
// statements nested in s, and a variable that s only assigns to.
func Reads(s Stmt, visit func(*Expr)) {
	switch s := s.(type) {
	case *Define:
		if s.Value != nil {
			visit(&s.Value)
		}
	case *Assign:
		for i, target := range s.Targets {
			if _, plain := target.(*Var); !plain {
				visit(&s.Targets[i])
			}
		}
		visit(&s.Value)
	case *Do:
		visit(&s.Call)
	case *If:
		visit(&s.Cond)
	case *Switch:
		visit(&s.Tag)
		for _, c := range s.Cases {
			for i := range c.Values {
				visit(&c.Values[i])
			}
		}
	case *Range:
		visit(&s.Over)
	case *Loop:
		if s.Init != nil {
			Reads(s.Init, visit)
		}
		if s.Cond != nil {
			visit(&s.Cond)
		}
		if s.Post != nil {
			Reads(s.Post, visit)
		}
	case *Return:
		for i := range s.Values {
			visit(&s.Values[i])
		}
	}
}

// Blocks calls visit with a pointer to each list of statements that s directly contains, such as
// the two branches of an if.
func Blocks(s Stmt, visit func(*[]Stmt)) {
	switch s := s.(type) {
	case *If:
		visit(&s.Then)
		visit(&s.Else)
	case *Switch:
		for _, c := range s.Cases {
			visit(&c.Body)
		}
		visit(&s.Default)
	case *Range:
		visit(&s.Body)
	case *Loop:
		visit(&s.Body)
	case *Block:
		visit(&s.Body)
	}
}

// WalkStmts calls visit on each statement of body, and then on those nested in it.
func WalkStmts(body []Stmt, visit func(Stmt)) {
	for _, s := range body {
		visit(s)
		Blocks(s, func(block *[]Stmt) { WalkStmts(*block, visit) })
	}
}

// RewriteBlocks replaces body and each block nested in it, innermost first, by what rewrite returns.
func RewriteBlocks(body *[]Stmt, rewrite func([]Stmt) []Stmt) {
	for _, s := range *body {
		Blocks(s, func(block *[]Stmt) { RewriteBlocks(block, rewrite) })
	}
	*body = rewrite(*body)
}

// WalkReads calls visit on each expression and subexpression that body evaluates, in nested
// statements too.
func WalkReads(body []Stmt, visit func(Expr)) {
	WalkStmts(body, func(s Stmt) { Reads(s, func(e *Expr) { Walk(*e, visit) }) })
}

// CountReads returns how often body mentions each variable, not counting assignments to the
// variable.
func CountReads(body []Stmt) map[*Var]int {
	reads := map[*Var]int{}
	WalkReads(body, func(e Expr) {
		if v, ok := e.(*Var); ok {
			reads[v]++
		}
	})
	return reads
}

// HasEffects reports whether e holds a call that may change what other expressions read.
func HasEffects(e Expr) bool {
	return Contains(e, func(e Expr) bool {
		call, ok := e.(*Call)
		return ok && call.Effects
	})
}

// Stable reports whether e is certain to have the same value after a call of the user's Go code as
// before. That holds for constants, for variables whose address is not taken, and for operations on
// stable values. It does not hold for a field or an element, which the call may modify.
func Stable(e Expr) bool {
	switch e := e.(type) {
	case *Const, *DecimalConst, *Zero, *Symbol:
		return true
	case *Var:
		return e.Role != Mutable
	case *Name:
		return !e.IsVariable()
	case *Convert:
		// string(bytes) reads what the slice points to.
		return ir.KindOf(e.Type) != ir.KindString && Stable(e.X)
	case *Binary, *Logical, *Exact, *Composite:
		stable := true
		operands(e, func(operand *Expr) { stable = stable && Stable(*operand) })
		return stable
	}
	return false
}
