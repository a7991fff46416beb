package check

import (
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// A placer prevents copies that would change the meaning of a program. A method with a pointer
// receiver must get the fact itself, not a copy, and a struct with a lock must never be copied.
//
// For example, in `let c = o.Customer` followed by `c.Touch()`, the placer makes the let hold
// &o.Customer. It does the same for `?` and `??`. It runs on a whole declaration, because only the
// later uses of a let show whether it needs this.
type placer struct {
	loops    map[*ir.Var]*ir.Loop
	defines  map[*ir.Var]*ir.Define // the lets of a flow or test
	assigned []*ir.Variable         // the vars of a flow; a let of one must copy it, since it can be assigned later
	lets     map[*ir.Let]bool       // the lets that have been changed to hold a pointer
	vars     map[*ir.Var]bool       // the variables that have been changed to hold a pointer
}

func (c *checker) keepInPlace(decl ir.Decl) {
	p := &placer{loops: map[*ir.Var]*ir.Loop{}, defines: c.defines, lets: map[*ir.Let]bool{}, vars: map[*ir.Var]bool{}}
	if flow, ok := decl.(*ir.Flow); ok {
		p.assigned = flow.Vars
	}
	ir.WalkDecl(decl, p.visit)
	if len(p.lets)+len(p.vars) > 0 {
		ir.Roots(decl, func(root *ir.Expr) { *root = ir.Rewrite(*root, p.follow) })
	}
}

func (p *placer) visit(e ir.Expr) {
	switch e := e.(type) {
	case *ir.Fold:
		for _, loop := range e.Loops() {
			p.loops[loop.Var] = loop
			p.needIfLocked(&loop.Over)
		}
	case *ir.Field:
		p.needIfLocked(&e.X)
	case *ir.Index:
		p.needIfLocked(&e.X)
	// a pointer in a result, record or list also points to the fact itself, unless that is a plain
	// value
	case *ir.Address:
		if t := e.X.Type(); !ir.IsPlain(t) && ir.ForeignOf(t) == nil {
			p.need(&e.X)
		}
	case *ir.Method:
		p.handOver(e.Recv)
	case *ir.Call:
		p.handOver(e.Args...)
	case *ir.CallRule:
		p.handOver(e.Args...)
	}
}

func (p *placer) handOver(values ...ir.Expr) {
	for _, e := range values {
		switch e := e.(type) {
		case *ir.Address:
			p.need(&e.X)
		case *ir.Convert:
			p.handOver(e.X)
		case *ir.Cond:
			p.handOver(e.Then, e.Else)
		}
	}
}

func (p *placer) needIfLocked(at *ir.Expr) {
	if holdsLock((*at).Type()) {
		p.need(at)
	}
}

// need makes the expression *at refer to the original value instead of a copy. It changes each let,
// `?` and `??` that the value comes through to hold a pointer, and may replace *at.
func (p *placer) need(at *ir.Expr) {
	switch e := (*at).(type) {
	case *ir.Field:
		if ir.KindOf(e.X.Type()) != ir.KindPointer {
			p.need(&e.X)
		}
	case *ir.Index:
		if ir.KindOf(e.X.Type()) == ir.KindArray {
			p.need(&e.X)
		}
	case *ir.Cond:
		*at = p.chooseAddress(e, &e.Then, &e.Else)
	case *ir.Coalesce:
		*at = p.chooseAddress(e, &e.X, &e.Fallback)
	case *ir.LetRef:
		if !p.lets[e.Let] {
			p.lets[e.Let] = true
			p.takeAddress(&e.Let.Value)
		}
	case *ir.Ref:
		if loop := p.loops[e.Var]; loop != nil && ir.KindOf(loop.Over.Type()) == ir.KindArray {
			p.need(&loop.Over)
		} else if let := p.defines[e.Var]; let != nil && !p.vars[e.Var] && !p.isAssigned(let.Value) {
			p.vars[e.Var] = true
			p.takeAddress(&let.Value)
			e.Var.Type = let.Value.Type()
		}
	}
}

func (p *placer) isAssigned(e ir.Expr) bool {
	return ir.Contains(e, func(part ir.Expr) bool {
		ref, ok := part.(*ir.Ref)
		holds := ok && (types.Identical(ref.Typ, e.Type()) || !ir.IsPlain(ref.Typ))
		return holds && slices.ContainsFunc(p.assigned, func(v *ir.Variable) bool { return v.Var == ref.Var })
	})
}

func (p *placer) chooseAddress(choice ir.Expr, first, second *ir.Expr) ir.Expr {
	chosen := &ir.Deref{Node: *choice.Base(), X: choice, Kept: true}
	p.takeAddress(first)
	p.takeAddress(second)
	choice.Base().Typ = types.NewPointer(chosen.Typ)
	return chosen
}

func (p *placer) takeAddress(at *ir.Expr) {
	p.need(at)
	address := &ir.Address{Node: *(*at).Base(), X: *at}
	address.Typ = types.NewPointer(address.Typ)
	*at = address
}

// follow adds a dereference to e if e reads a let or variable that has been changed to hold a
// pointer.
func (p *placer) follow(e ir.Expr) ir.Expr {
	ref, _ := e.(*ir.Ref)
	let, _ := e.(*ir.LetRef)
	if (ref == nil || !p.vars[ref.Var]) && (let == nil || !p.lets[let.Let]) {
		return e
	}
	followed := &ir.Deref{Node: *e.Base(), X: e, Kept: true}
	e.Base().Typ = types.NewPointer(followed.Typ)
	return followed
}

// holdsLock reports whether go vet forbids copying a value of type t.
func holdsLock(t types.Type) bool {
	return ir.HoldsByValue(t, func(part types.Type) bool {
		named, ok := types.Unalias(part).(*types.Named)
		_, isStruct := part.Underlying().(*types.Struct)
		return ok && isStruct && slices.ContainsFunc(slices.Collect(named.Methods()), func(method *types.Func) bool { return method.Name() == "Unlock" })
	})
}
