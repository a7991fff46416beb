package hir

import (
	"errors"
	"fmt"
	"slices"
)

// Check verifies c, and returns an error for each broken invariant, such as a variable used outside
// its scope, an unreachable statement or a missing return. Tests call it after each pass.
func (c *Code) Check() error {
	var faults []error
	if c.Index != nil && c.Index.Plan != nil {
		faults = append(faults, c.Index.Plan.Check())
	}
	for _, f := range c.Funcs {
		k := &funcChecker{fn: f, visible: map[*Var]bool{f.Receiver: true}}
		for _, param := range f.Params {
			k.visible[param] = true
		}
		k.block(f.Body)
		if len(f.Results) > 0 && !Leaves(f.Body) {
			k.fault("the end is reached with no return")
		}
		faults = append(faults, k.faults...)
	}
	return errors.Join(faults...)
}

type funcChecker struct {
	fn        *Func
	visible   map[*Var]bool
	enclosing []Stmt
	faults    []error
}

func (k *funcChecker) fault(format string, args ...any) {
	k.faults = append(k.faults, fmt.Errorf("%s: %s", k.fn.Name, fmt.Sprintf(format, args...)))
}

// block verifies the statements of body. declared lists the variables that the enclosing statement
// declares for body, such as those of a loop.
func (k *funcChecker) block(body []Stmt, declared ...*Var) {
	for _, v := range declared {
		k.visible[v] = true
	}
	for i, s := range body {
		if Leaves(body[:i]) {
			k.fault("a %T is unreachable", s)
		}
		if guard, ok := s.(*If); AwaitsGuard(body[:i]) && !(ok && guard.Guard && Leaves(guard.Then)) {
			k.fault("a %T stands where a guard is due", s)
		}
		k.stmt(s)
		if define, ok := s.(*Define); ok {
			for _, v := range define.Vars {
				if k.visible[v] || define.Value == nil && v.Type == nil {
					k.fault("%s is declared twice or has no type", v.Name)
				}
				k.visible[v] = true
				declared = append(declared, v)
			}
		}
	}
	for _, v := range declared {
		delete(k.visible, v)
	}
}

func (k *funcChecker) stmt(s Stmt) {
	var declared []*Var
	switch s := s.(type) {
	case *Assign:
		for _, target := range s.Targets {
			k.expr(target)
		}
	case *If:
		if s.Guard && len(s.Else) > 0 {
			k.fault("the guard on %s has an else", ExprString(s.Cond))
		}
	case *Range:
		declared = []*Var{s.Key, s.Value}
	case *Loop:
		if s.Init != nil {
			declared = slices.Clone(s.Init.Vars)
		}
		for _, v := range declared {
			k.visible[v] = true
		}
	case *Break:
		if !slices.Contains(k.enclosing, s.Target) {
			k.fault("a break is outside its target")
		}
	case *Return:
		if len(s.Values) != len(k.fn.Results) && len(s.Values) != 1 {
			k.fault("%d values are returned for %d results", len(s.Values), len(k.fn.Results))
		}
	}
	Reads(s, func(e *Expr) { k.expr(*e) })
	k.enclosing = append(k.enclosing, s)
	Blocks(s, func(body *[]Stmt) { k.block(*body, declared...) })
	k.enclosing = k.enclosing[:len(k.enclosing)-1]
}

func (k *funcChecker) expr(root Expr) {
	Walk(root, func(e Expr) {
		switch e := e.(type) {
		case nil:
			k.fault("an operand is absent")
		case *Var:
			if !k.visible[e] {
				k.fault("%s is used outside its scope", e.Name)
			}
		case *Call:
			if e.Effects && e != root {
				k.fault("%s has effects inside an expression", ExprString(e))
			}
		}
	})
}
