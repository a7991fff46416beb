package cond

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/valueset"
)

// This file evaluates conditions for a [Search], which makes up each input when it is first read. A
// value is a constant expression or [valueset.NaN]. A nil value means that the evaluation fails, or
// that this evaluator cannot compute the result.

// maxElements is the length of the longest made-up list that a loop is evaluated on.
const maxElements = 3

// A path leads to a parameter or a part of one, as o.Items[0].SKU does. Paths with different keys
// can hold independent values. name is the spelling for messages.
type path struct{ key, name string }

func (p path) at(index ir.Expr) path {
	suffix := "[" + spell(index) + "]"
	return path{p.key + suffix, p.name + suffix}
}

func truth(b bool) ir.Expr {
	return &ir.Const{Node: ir.Node{Typ: ir.Bool}, Value: constant.MakeBool(b)}
}

func isTrue(value ir.Expr) bool { return constant.BoolVal(value.(*ir.Const).Value) }

func integer(n int64) ir.Expr {
	return &ir.Const{Node: ir.Node{Typ: ir.Int64}, Value: constant.MakeInt64(n)}
}

// holds evaluates the condition f on the input values that the search is currently trying. ok is
// false if the evaluation fails, or its result is unknown.
func (s *Search) holds(f *formula) (value, ok bool) {
	s.Steps--
	for _, part := range f.parts {
		if value, ok := s.holds(part); !ok || value == f.isOr {
			return value != f.negated, ok
		}
	}
	switch {
	case f.parts != nil:
		return f.isOr == f.negated, true
	case f.callsGo, f.fromArgument && slices.ContainsFunc(f.guards, s.breaks):
		return false, false
	case f.values == nil:
		return !f.negated, !slices.ContainsFunc(f.guards, s.breaks)
	}
	ordinal, ok := s.ordinal(f.values.fact)
	return f.values.set.Has(ordinal) != f.negated, ok
}

func (s *Search) breaks(g guard) bool {
	value := s.value(g.fact.term)
	return value == nil || g.fact.Role == Value && isTrue(value) != g.want
}

func (s *Search) ordinal(fact *Fact) (uint64, bool) {
	ordinal, ok := s.ordinals[fact]
	if ok {
		return ordinal, true
	}
	value := s.value(fact.term)
	if value == nil {
		return 0, false
	}
	ordinal, ok = fact.Ordinal(value)
	if ok {
		s.ordinals[fact] = ordinal
	}
	return ordinal, ok
}

func (s *Search) value(t *term) ir.Expr {
	s.Steps -= termSteps
	if t.size == 0 || s.Steps < 0 {
		return nil
	}
	value := s.compute(t)
	if value != nil && s.element == nil {
		s.values[t] = value
	}
	return value
}

func (s *Search) compute(t *term) ir.Expr {
	switch e := t.node.(type) {
	case *ir.Const, *ir.Time:
		return e
	case *ir.LetRef:
		if let := s.lets[e.Let]; let != nil && !let.fromArgument {
			return s.value(let.term)
		}
		return nil
	case *ir.Ref, *ir.Field, *ir.Deref, *ir.Index, *ir.Lookup:
		if p, ok := s.path(t); ok {
			return s.read(p, isValue, e.Type())
		}
		return nil
	case *ir.IsNil:
		if p, ok := s.path(t.operands[0]); ok {
			return s.read(p, isNil, ir.Bool)
		}
		return nil
	case *ir.InMap:
		if _, present, ok := s.entry(t.operands[1], t.operands[0]); ok {
			return truth(present)
		}
		return nil
	case *ir.Coalesce:
		s.missing = false
		if value := s.value(t.operands[0]); value != nil || !s.missing {
			return value
		}
		s.missing = false
		return s.value(t.operands[1])
	case *ir.Cond:
		if test := s.value(t.operands[0]); test == nil {
			return nil
		} else if isTrue(test) {
			return s.value(t.operands[1])
		}
		return s.value(t.operands[2])
	case *ir.Logical:
		var last ir.Expr
		for _, operand := range t.operands {
			last = s.value(operand)
			if last == nil || isTrue(last) != isAnd(t) {
				break
			}
		}
		return last
	case *ir.Fold:
		return s.fold(t, e)
	case *ir.InSlice:
		return s.inSlice(s.value(t.operands[0]), t.operands[1])
	case *ir.Builtin:
		if e.Func == ir.FuncLen && !t.operands[0].isText() {
			if _, length, ok := s.list(t.operands[0]); ok {
				return integer(length)
			}
			return nil
		}
	}
	args := make([]ir.Expr, len(t.operands))
	for i, operand := range t.operands {
		args[i] = s.value(operand)
		if args[i] == nil {
			return nil
		}
	}
	if slices.Contains(args, valueset.NaN) {
		if e, ok := t.node.(*ir.Compare); ok {
			return truth(e.Op == token.NEQ)
		}
		return nil
	}
	return apply(t.node, args...)
}

// apply returns the result of the operator of node on the constants args, or nil if there is none.
func apply(node ir.Expr, args ...ir.Expr) ir.Expr {
	base := *node.Base()
	switch e := node.(type) {
	case *ir.Convert:
		if c, ok := args[0].(*ir.Const); ok && ir.KindOf(e.Typ) == ir.KindReal {
			if number, exact := c.Number(); exact {
				return &ir.Const{Node: base, Value: constant.Make(number)}
			}
			return nil
		}
		return typed(args[0], e.Typ)
	case *ir.InRange:
		return truth(ir.CompareConstants(args[1], token.LEQ, args[0]) && ir.CompareConstants(args[0], token.LEQ, args[2]))
	case *ir.Matches:
		if e.Set != nil {
			return nil
		}
		return truth(e.Regex.Pattern.MatchString(constant.StringVal(args[0].(*ir.Const).Value)))
	case *ir.Not:
		node = &ir.Not{Node: base, X: args[0]}
	case *ir.Neg:
		node = &ir.Neg{Node: base, X: args[0]}
	case *ir.Arith:
		node = &ir.Arith{Node: base, Op: e.Op, X: args[0], Y: args[1]}
	case *ir.Compare:
		return truth(ir.CompareConstants(args[0], e.Op, args[1]))
	case *ir.InSet:
		node = &ir.InSet{Node: base, X: args[0], Set: e.Set}
	case *ir.TimeAdd:
		node = &ir.TimeAdd{Node: base, X: args[0], Y: args[1], Subtract: e.Subtract}
	case *ir.TimeSub:
		node = &ir.TimeSub{Node: base, X: args[0], Y: args[1]}
	case *ir.Builtin:
		node = &ir.Builtin{Node: base, Func: e.Func, Form: e.Form, Args: args}
	default:
		return nil
	}
	result, _ := ir.Evaluate(node)
	if result == nil || ir.KindOf(result.Type()) == ir.KindFloat && ir.KindOf(base.Typ) == ir.KindReal {
		return nil // An inexact float result is unknown here: only the runtime defines its rounding.
	}
	return typed(result, base.Typ)
}

// typed converts a constant to type t. It returns nil if t cannot represent the constant.
func typed(value ir.Expr, t types.Type) ir.Expr {
	kind := ir.KindOf(t)
	switch value := value.(type) {
	case *ir.Time:
		if day := ir.DayNumber(value.Value); kind == ir.KindTime {
			return &ir.Time{Node: ir.Node{Typ: t}, Value: value.Value}
		} else if kind == ir.KindDate && day >= 0 && day <= ir.LastDay {
			return &ir.Time{Node: ir.Node{Typ: t}, Value: ir.DateNumbered(day)}
		}
	case *ir.Const:
		fits := kind.IsNumber() || kind == ir.KindDuration
		switch value.Value.Kind() {
		case constant.Bool:
			fits = kind == ir.KindBool
		case constant.String:
			fits = kind == ir.KindString
		}
		if !fits {
			return nil
		}
		if held := ir.Represent(value.Value, t); held != nil {
			return &ir.Const{Node: ir.Node{Typ: t}, Value: held}
		}
	default:
		if kind == ir.KindFloat {
			return valueset.NaN
		}
	}
	return nil
}

// path returns the path that t reads. It returns false if t is not part of a parameter, or if the
// current inputs have a nil pointer or an absent element on the way.
func (s *Search) path(t *term) (path, bool) {
	switch e := t.node.(type) {
	case *ir.Ref:
		if t.isElement() && s.element != nil {
			return *s.element, true
		} else if slices.Contains(s.set.Params, e.Var) {
			return path{e.Var.Name, e.Var.Name}, true
		}
	case *ir.Deref:
		if ir.KindOf(e.Typ) != ir.KindPointer {
			return s.path(t.operands[0])
		}
	case *ir.NonNil:
		p, ok := s.path(t.operands[0])
		if ok && isTrue(s.read(p, isNil, ir.Bool)) {
			s.missing, ok = e.Optional, false
		}
		return p, ok
	case *ir.Field:
		p, ok := s.path(t.operands[0])
		if outer, isField := t.operands[0].node.(*ir.Field); isField && outer.Field.Embedded() {
			// o.Base.ID and the promoted o.ID are the same path.
			p.key = strings.TrimSuffix(p.key, "."+outer.Field.Name())
		}
		if ir.NullValue(e.X.Type()) != nil {
			return p, ok && ir.NullValue(e.X.Type()) == e.Field
		}
		name := e.Field.Name()
		if written := e.Text[strings.LastIndex(e.Text, ".")+1:]; ir.Exported(written) == name {
			name = written
		}
		return path{p.key + "." + e.Field.Name(), p.name + "." + name}, ok
	case *ir.Index:
		p, length, ok := s.list(t.operands[0])
		if index := s.value(t.operands[1]); ok && index != nil {
			inside := ir.CompareConstants(index, token.GEQ, integer(0)) && ir.CompareConstants(index, token.LSS, integer(length))
			s.missing = !inside && e.Optional
			return p.at(index), inside
		}
	case *ir.Lookup:
		p, present, ok := s.entry(t.operands[0], t.operands[1])
		s.missing = s.missing || ok && !present && e.Optional
		return p, present
	}
	return path{}, false
}

// entry returns the path of the map element m[key], and whether the map has that key in the inputs
// that the search is currently trying. ok is false if m or key cannot be evaluated, or if the key
// is NaN or a time.
func (s *Search) entry(m, key *term) (p path, present, ok bool) {
	p, ok = s.path(m)
	value := s.value(key)
	if !ok || value == nil || value == valueset.NaN || ir.KindOf(value.Type()) == ir.KindTime {
		return p, false, false
	}
	return p.at(value), !isTrue(s.read(p, isNil, ir.Bool)) && isTrue(s.read(p.at(value), isPresent, ir.Bool)), true
}

// list returns the path by which the slice or array t is reached from a parameter, and its length
// in the inputs that the search is currently trying. ok is false if t has no such path or is of
// another type.
func (s *Search) list(t *term) (p path, length int64, ok bool) {
	p, ok = s.path(t)
	if array, isArray := t.node.Type().Underlying().(*types.Array); isArray {
		return p, array.Len(), ok
	}
	ok = ok && ir.KindOf(t.node.Type()) == ir.KindSlice
	if ok && !isTrue(s.read(p, isNil, ir.Bool)) {
		length, _ = constant.Int64Val(s.read(p, isLength, ir.Int64).(*ir.Const).Value)
	}
	return p, length, ok
}

func (s *Search) inSlice(x ir.Expr, slice *term) ir.Expr {
	p, length, ok := s.list(slice)
	if x == nil || x == valueset.NaN || !ok || length > maxElements {
		return nil
	}
	for i := range length {
		if element := s.read(p.at(integer(i)), isValue, x.Type()); element != valueset.NaN && ir.CompareConstants(x, token.EQL, element) {
			return truth(true)
		}
	}
	return truth(false)
}

func (s *Search) fold(t *term, e *ir.Fold) ir.Expr {
	p, length, ok := s.list(t.operands[0])
	if !ok || length > maxElements || s.element != nil || e.Op > ir.FoldSum || !e.IsSimple() {
		return nil
	}
	defer func() { s.element = nil }()
	total := typed(integer(0), e.Typ)
	for i := range length {
		element := p.at(integer(i))
		s.element = &element
		if e.Filter != nil {
			if passes := s.value(t.operands[1]); passes == nil {
				return nil
			} else if !isTrue(passes) {
				continue
			}
		}
		value := s.value(t.operands[len(t.operands)-1])
		switch {
		case value == nil || value == valueset.NaN:
			return nil
		case e.Op == ir.FoldSum:
			total = apply(&ir.Arith{Node: e.Node, Op: ir.Add}, total, value)
		case e.Op == ir.FoldCount && isTrue(value):
			total = apply(&ir.Arith{Node: e.Node, Op: ir.Add}, total, integer(1))
		case e.Op != ir.FoldCount && isTrue(value) == (e.Op == ir.FoldAny):
			return value
		}
		if e.Op == ir.FoldSum && total == nil {
			return nil
		}
	}
	if e.Op == ir.FoldAny || e.Op == ir.FoldAll {
		return truth(e.Op == ir.FoldAll)
	}
	return total
}

// ValueOf returns the value that e has for the inputs of the [Example] that s has just returned, as a
// constant. It returns nil if e fails, reads more than that example gives, or cannot be computed here.
func (s *Search) ValueOf(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Const, *ir.Time:
		return e
	case *ir.Ref, *ir.Field, *ir.LetRef:
		for t, value := range s.values {
			if ir.IsConstant(value) && ir.KindOf(value.Type()) == ir.KindOf(e.Type()) && ir.Format(t.node) == ir.Format(e) {
				return value
			}
		}
		return nil
	}
	var operands []ir.Expr
	ir.Children(e, func(operand *ir.Expr) { operands = append(operands, s.ValueOf(*operand)) })
	if len(operands) == 0 || slices.Contains(operands, nil) {
		return nil
	}
	return apply(e, operands...)
}
