package check

import "github.com/rulegen/rulegen/ir"

// A protector keeps Go code from changing a const. Rules read an [ir.Data] in place, so each part
// of it that leaks, which means that it may reach Go code as a result or an argument, must be copied.
// The copy is made as late as possible:
//
//	len(Zones)                              no copy
//	sum(b.rate for b in Brackets)           no copy
//	Zones[zip]                              copies one entry, if that has a list or a pointer in it
//	[b for b in Brackets if b.above < x]    copies each b that passes, likewise
type protector struct {
	effects *ir.Effects
	vars    map[*ir.Var]bool // the loop variables that go through a part of a const
}

// protectData puts an [ir.CopyOf] around each part of a const that Go code could otherwise change.
func protectData(program *ir.Program) {
	p := &protector{effects: ir.NewEffects(program.Package), vars: map[*ir.Var]bool{}}
	for _, decl := range ir.Decls[ir.Decl](program) {
		usesData := false
		ir.WalkDecl(decl, func(e ir.Expr) { usesData = usesData || is[*ir.Data](e) })
		if !usesData {
			continue
		}
		leaks := true
		if rule, ok := decl.(ir.Callable); ok {
			leaks = ir.HasReferences(rule.Sig().Result) || p.effects.OfCallee(rule).CallsGo
		}
		ir.Roots(decl, func(root *ir.Expr) { p.protect(root, leaks && ir.HasReferences((*root).Type())) })
	}
}

// inData reports whether e reads a const, or a part of one, in place.
func (p *protector) inData(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Data:
		return true
	case *ir.Ref:
		return p.vars[e.Var]
	}
	owner := ownerOf(e)
	return owner != nil && p.inData(*owner)
}

// ownerOf returns the operand of which e reads a part, as a is for a.b and a[i], or nil.
func ownerOf(e ir.Expr) *ir.Expr {
	switch e := e.(type) {
	case *ir.Field:
		return &e.X
	case *ir.Index:
		return &e.X
	case *ir.Lookup:
		return &e.Map
	case *ir.Deref:
		return &e.X
	case *ir.NonNil:
		return &e.X
	}
	return nil
}

// protect adds the copies that the expression *at needs. leaks says that Go code may get hold of
// memory that the value of *at refers to, or is stored in.
func (p *protector) protect(at *ir.Expr, leaks bool) {
	e := *at
	if leaks && p.inData(e) {
		*at, leaks = ir.CopyOf(e), false
	}
	switch e.(type) {
	case *ir.Call, *ir.CallRule, *ir.Bind, *ir.Fold:
		leaks = leaks || p.effects.Of(e).CallsGo
	}
	fold, _ := e.(*ir.Fold)
	ir.Children(e, func(operand *ir.Expr) {
		t := (*operand).Type()
		isLoopedOver := fold != nil && operand != &fold.Start && fold.VarFrom(operand) != nil
		switch {
		case isLoopedOver && p.inData(*operand):
			p.vars[fold.VarFrom(operand)] = true
			p.protect(operand, false)
		case is[*ir.Address](e), operand == ownerOf(e), isLoopedOver:
			p.protect(operand, leaks)
		default:
			p.protect(operand, leaks && ir.HasReferences(t))
		}
	})
}
