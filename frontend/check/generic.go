package check

import (
	"go/types"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// inference holds the types found so far for the type parameters of a function.
type inference map[*types.TypeParam]types.Type

// callGeneric calls a generic Go function, with the type arguments that its arguments imply.
func (c *checker) callGeneric(e *syntax.Call, function *types.Func) operand {
	at, signature := e.Func.Span(), function.Signature()
	params := signature.Params()
	args := make([]operand, len(e.Args))
	for i, arg := range e.Args {
		args[i] = c.expr(arg)
		if !args[i].ok() {
			return invalid
		}
	}
	if !c.countArguments(e, params.Len(), signature.Variadic(), c.typeName(params)) {
		return invalid
	}

	found := inference{}
	if !c.infer(found, signature, args) {
		return invalid
	}
	hasLoose := slices.ContainsFunc(args, func(x operand) bool { return !isUntyped(x) && isLooseType(x.Type()) })
	var typeArgs []types.Type
	for param := range signature.TypeParams().TypeParams() {
		if found[param] == nil && hasLoose {
			return c.refuseLooseArgument(e)
		}
		if found[param] == nil {
			c.errorf(at, "the arguments do not say what type %s is in %s", param.Obj().Name(), quote(at)).
				Hintf("wrap the call in a Go function that says it")
			return invalid
		}
		if !c.spellable(e.Range, found[param]) || !c.comparesAsRulesDo(e, param, found[param]) {
			return invalid
		}
		typeArgs = append(typeArgs, found[param])
	}
	instance, err := types.Instantiate(nil, signature, typeArgs, true)
	if err != nil {
		typeArgs = int64AsInt(typeArgs)
		instance, _ = types.Instantiate(nil, signature, typeArgs, true)
	}
	if instance == nil && hasLoose {
		return c.refuseLooseArgument(e)
	}
	if instance == nil {
		c.errorf(e.Range, "%s does not take these arguments: %v", quote(at), c.withoutPath(err))
		return invalid
	}
	return c.callGo(e, value(at, &ir.Global{Node: c.node(at, instance), Object: function, TypeArgs: typeArgs}), args)
}

// refuseLooseArgument reports a call of a generic function whose type arguments cannot be inferred,
// because the type of a loose value is known only when the rule runs.
func (c *checker) refuseLooseArgument(e *syntax.Call) operand {
	c.errorf(e.Range, "%s needs to know the types of its arguments, and a loose value can be of any type", quote(e.Func.Span())).
		Hintf("convert the value, as in int(x) or [string(x) for x in xs]; or use a built-in, such as `x in xs` or max(xs)")
	return invalid
}

// infer adds to found the type arguments that args imply for a call of a generic function with this
// signature. It returns false if an argument has an error.
func (c *checker) infer(found inference, signature *types.Signature, args []operand) bool {
	params := signature.Params()
	for turn := range priorityNone {
		for i, x := range args {
			want := params.At(min(i, params.Len()-1)).Type()
			if signature.Variadic() && i >= params.Len()-1 && (len(args) > params.Len() || !isAnyList(x)) {
				want = ir.Elem(want)
			}
			if priorityOf(x, want) != turn || isUntyped(x) && found.fromElement(want) {
				continue
			}
			x = c.goValue(c.reuse(x.at, x))
			if !x.ok() {
				return false
			}
			found.match(want, x.Type())
			found.fromConstraints(signature.TypeParams())
		}
	}
	return true
}

// fromConstraints infers the type parameters that follow from those already found: if S is []int64
// and has the constraint ~[]E, then E is int64.
func (found inference) fromConstraints(params *types.TypeParamList) {
	for range params.Len() {
		for param := range params.TypeParams() {
			if core := coreType(param); core != nil && found[param] != nil {
				found.match(core, found[param])
			}
		}
	}
}

// A priority says when an argument is asked for its type. The first answer for a type parameter
// stands, so arguments that cannot be converted come before those that can. In
// slices.Index(sizes, size + 1), the list decides that the elements are ints, and the sum is converted.
type priority int

const (
	priorityFixed   priority = iota // a typed list, map or function, or any typed argument for a parameter such as *T
	priorityTyped                   // any other argument that has a type
	priorityDecimal                 // a literal such as 1.5, which wins over 1, as in Go
	priorityLiteral                 // any other literal
	priorityNone                    // nil, a record or an empty list, which imply no type
)

// priorityOf returns how early the argument x, passed for a parameter of type want, is used to
// infer type arguments. Values that cannot be converted, such as slices, come before literals.
func priorityOf(x operand, want types.Type) priority {
	list, _ := x.Expr.(*listLiteral)
	_, isTypeParam := want.(*types.TypeParam)
	switch kind := x.kind(); {
	case list != nil && len(list.elems) > 0 && (list.shared != nil || !slices.ContainsFunc(list.elems, isUntyped)):
		return priorityLiteral
	case isUntyped(x):
		return priorityNone
	case isList(kind) || kind == ir.KindMap || kind == ir.KindFunc || !isTypeParam && !kind.IsNumber() && x.constant() == nil:
		return priorityFixed
	case x.constant() == nil || x.named() != nil:
		return priorityTyped
	case kind == ir.KindDecimal:
		return priorityDecimal
	}
	return priorityLiteral
}

// fromElement handles a parameter type want that is a type parameter, not yet inferred, with the
// constraint ~[]E. If E is known, it records []E for want and returns true. A list literal then
// takes that type, as in slices.Index([38, 39], size).
func (found inference) fromElement(want types.Type) bool {
	param, ok := want.(*types.TypeParam)
	if !ok || found[param] != nil {
		return false
	}
	slice, ok := coreType(param).(*types.Slice)
	if !ok {
		return false
	}
	if element, ok := slice.Elem().(*types.TypeParam); ok && found[element] != nil {
		found[param] = types.NewSlice(found[element])
	}
	return found[param] != nil
}

// int64AsInt returns typeArgs with int in place of int64. Rules compute in int64, which a
// constraint such as ~int does not allow.
func int64AsInt(typeArgs []types.Type) []types.Type {
	narrowed := slices.Clone(typeArgs)
	for i, t := range narrowed {
		if t == ir.Int64 {
			narrowed[i] = ir.Int
		}
	}
	return narrowed
}

// comparesAsRulesDo checks the type argument t for the type parameter param in the generic call e.
// It returns false, and reports an error, if param is comparable and Go's == on t differs from the
// == of rules. slices.Contains would miss a time in another zone, for example.
func (c *checker) comparesAsRulesDo(e *syntax.Call, param *types.TypeParam, t types.Type) bool {
	if !param.Underlying().(*types.Interface).IsComparable() || !ir.HasManyForms(t) && !isLooseType(t) {
		return true
	}
	c.errorf(e.Range, "%s compares with Go's ==, which can be false for two equal values of type %s", quote(e.Func.Span()), c.typeName(t)).
		Hintf("use `in` or `==`, which compare by value; or wrap the call in a Go function")
	return false
}

// withoutPath returns the message of a go/types error, without the import path in front of this
// package's own names.
func (c *checker) withoutPath(err error) string {
	return strings.ReplaceAll(err.Error(), c.pkg.Path()+".", "")
}

// coreType returns the one type in a constraint such as ~[]E, or nil.
func coreType(param *types.TypeParam) types.Type {
	for embedded := range param.Underlying().(*types.Interface).EmbeddedTypes() {
		if union, ok := embedded.(*types.Union); ok && union.Len() == 1 {
			return union.Term(0).Type()
		}
		if _, ok := embedded.(*types.Union); !ok && !types.IsInterface(embedded) {
			return embedded
		}
	}
	return nil
}

// match infers type parameters by matching the type pattern against t: []E against []int gives E =
// int. It never overwrites an earlier answer. A conflict is reported later, when the arguments are
// checked.
func (found inference) match(pattern, t types.Type) {
	switch pattern := types.Unalias(pattern).(type) {
	case *types.TypeParam:
		if found[pattern] == nil {
			found[pattern] = t
		}
	case *types.Named:
		if named, ok := types.Unalias(t).(*types.Named); ok && named.Origin() == pattern.Origin() {
			for i := range pattern.TypeArgs().Len() {
				found.match(pattern.TypeArgs().At(i), named.TypeArgs().At(i))
			}
		} else if ir.KindOf(t) == ir.KindPointer && ir.KindOf(ir.Elem(t)) != ir.KindPointer {
			found.match(pattern, ir.Elem(t))
		}
	case *types.Pointer:
		found.match(pattern.Elem(), ir.BehindPointer(t))
	case *types.Map:
		if m, ok := t.Underlying().(*types.Map); ok {
			found.match(pattern.Key(), m.Key())
			found.match(pattern.Elem(), m.Elem())
		}
	case *types.Signature:
		if f, ok := t.Underlying().(*types.Signature); ok {
			found.matchAll(pattern.Params(), f.Params())
			found.matchAll(pattern.Results(), f.Results())
		}
	case interface{ Elem() types.Type }:
		if container, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
			found.match(pattern.Elem(), container.Elem())
		}
	}
}

func (found inference) matchAll(patterns, ts *types.Tuple) {
	for i := range min(patterns.Len(), ts.Len()) {
		found.match(patterns.At(i).Type(), ts.At(i).Type())
	}
}
