package ir

import "fmt"

// Children calls visit with a pointer to each operand of e, in the order of evaluation, so that
// visit can replace the operand. It does not descend into the let of a [LetRef] or the callee of a
// [CallRule].
func Children(e Expr, visit func(*Expr)) {
	each := func(list []Expr) {
		for i := range list {
			visit(&list[i])
		}
	}
	both := func(x, y *Expr) {
		visit(x)
		visit(y)
	}
	switch e := e.(type) {
	case *Const, *Time, *Nil, *Ref, *LetRef, *Global, *Data, *Group, *Observe:
	case *Bind:
		both(&e.Value, &e.Body)
	case *NonNil:
		visit(&e.X)
	case *Deref:
		visit(&e.X)
	case *Address:
		visit(&e.X)
	case *Field:
		visit(&e.X)
	case *Index:
		both(&e.X, &e.Index)
	case *Lookup:
		both(&e.Map, &e.Key)
	case *Coalesce:
		both(&e.X, &e.Fallback)
	case *Cond:
		visit(&e.If)
		both(&e.Then, &e.Else)
	case *Call:
		visit(&e.Func)
		each(e.Args)
	case *Method:
		visit(&e.Recv)
	case *CallRule:
		each(e.Args)
	case *List:
		if e.Shared == nil {
			each(e.Elems)
		}
	case *Record:
		if e.Rest != nil {
			visit(&e.Rest)
		}
		for i := range e.Fields {
			visit(&e.Fields[i].Value)
		}
	case *Map:
		for i := range e.Entries {
			both(&e.Entries[i].Key, &e.Entries[i].Value)
		}
	case *Matches:
		visit(&e.X)
	case *Fold:
		e.operands(visit)
	case *Range:
		both(&e.Lo, &e.Hi)
	case *Convert:
		visit(&e.X)
	case *Arith:
		both(&e.X, &e.Y)
	case *Neg:
		visit(&e.X)
	case *TimeAdd:
		both(&e.X, &e.Y)
	case *TimeSub:
		both(&e.X, &e.Y)
	case *Concat:
		each(e.Parts)
	case *Logical:
		each(e.Terms)
	case *Not:
		visit(&e.X)
	case *Compare:
		both(&e.X, &e.Y)
	case *Equal:
		both(&e.X, &e.Y)
	case *IsNil:
		visit(&e.X)
	case *InSet:
		visit(&e.X)
	case *InRange:
		visit(&e.X)
		both(&e.Lo, &e.Hi)
	case *InSlice:
		both(&e.X, &e.Slice)
	case *InMap:
		both(&e.Key, &e.Map)
	case *Builtin:
		each(e.Args)
	default:
		panic(fmt.Sprintf("ir: unknown expression %T", e))
	}
}

// Walk calls visit on e and then on everything in it.
func Walk(e Expr, visit func(Expr)) {
	visit(e)
	Children(e, func(child *Expr) { Walk(*child, visit) })
}

// WalkDecl calls visit on every expression and subexpression of the declaration d, outer ones
// first.
func WalkDecl(d Decl, visit func(Expr)) { Roots(d, func(root *Expr) { Walk(*root, visit) }) }

// Contains reports whether e or anything in it satisfies test.
func Contains(e Expr, test func(Expr) bool) (found bool) {
	Walk(e, func(e Expr) { found = found || test(e) })
	return found
}

// Rewrite replaces, in place and operands first, each node of e by what replace returns for it.
func Rewrite(e Expr, replace func(Expr) Expr) Expr {
	Children(e, func(child *Expr) { *child = Rewrite(*child, replace) })
	return replace(e)
}

// Roots calls visit with a pointer to each top-level expression of d, such as the condition or the
// result of a rule.
func Roots(d Decl, visit func(*Expr)) {
	inStmt := func(s Stmt) { stmtRoots(s, visit) }
	switch d := d.(type) {
	case *Rule:
		visit(&d.Body)
	case *RuleSet:
		for _, let := range d.Lets {
			visit(&let.Value)
		}
		for _, clause := range d.Clauses {
			visit(&clause.When)
			visit(&clause.Then)
		}
		if d.Otherwise != nil {
			visit(&d.Otherwise)
		}
		if d.Finish != nil {
			visit(&d.Finish)
		}
	case *Flow:
		for _, v := range d.Vars {
			visit(&v.Value)
		}
		d.Walk(inStmt)
		for _, listen := range d.Listens() {
			caseRoots(listen.Cases, visit)
		}
	case *Test:
		WalkStmts(d.Body, inStmt)
	}
}

func stmtRoots(s Stmt, visit func(*Expr)) {
	switch s := s.(type) {
	case *Define:
		visit(&s.Value)
	case *Assign:
		visit(&s.Value)
	case *Say:
		visit(&s.Value)
	case *Do:
		visit(&s.Call)
	case *If:
		caseRoots(s.Cases, visit)
	case *Match:
		visit(&s.Value)
		caseRoots(s.Cases, visit)
	case *Expect:
		visit(&s.Cond)
	case *ExpectFailure:
		visit(&s.X)
	case *Start:
		for i := range s.Args {
			visit(&s.Args[i])
		}
	case *Hear:
		visit(&s.Value)
	case *Wait:
		visit(&s.Value)
	}
}

// Roots calls visit with a pointer to the condition of c, and to each top-level expression in its
// block.
func (c *Case) Roots(visit func(*Expr)) {
	visit(&c.Cond)
	WalkStmts(c.Body, func(s Stmt) { stmtRoots(s, visit) })
}

func caseRoots(cases []*Case, visit func(*Expr)) {
	for _, c := range cases {
		visit(&c.Cond)
	}
}

// WalkStmts calls visit on each statement of body, and then on those nested in it.
func WalkStmts(body []Stmt, visit func(Stmt)) {
	for _, s := range body {
		visit(s)
		switch s := s.(type) {
		case *If:
			walkCases(s.Cases, visit)
			WalkStmts(s.Else, visit)
		case *Match:
			walkCases(s.Cases, visit)
			WalkStmts(s.Otherwise, visit)
		}
	}
}

func walkCases(cases []*Case, visit func(Stmt)) {
	for _, c := range cases {
		WalkStmts(c.Body, visit)
	}
}

// Walk calls visit on every statement of f.
func (f *Flow) Walk(visit func(Stmt)) {
	for _, state := range f.States {
		state.Walk(visit)
	}
	if f.Anytime != nil {
		walkCases(f.Anytime.Cases, visit)
	}
	if f.OnError != nil {
		WalkStmts(f.OnError.Body, visit)
	}
}

// Walk calls visit on every statement of s, those of its Listen too.
func (s *State) Walk(visit func(Stmt)) {
	WalkStmts(s.Body, visit)
	if s.Listen == nil {
		return
	}
	walkCases(s.Listen.Cases, visit)
	for _, block := range []*Block{s.Listen.Otherwise, s.Listen.Silence} {
		if block != nil {
			WalkStmts(block.Body, visit)
		}
	}
}

// Size counts the nodes of e, which may be nil.
func Size(e Expr) (nodes int) {
	if e != nil {
		Walk(e, func(Expr) { nodes++ })
	}
	return nodes
}
