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
	for rank := range ranks {
		for i, x := range args {
			if rankOf(x) != rank {
				continue
			}
			want := params.At(min(i, params.Len()-1)).Type()
			if signature.Variadic() && i >= params.Len()-1 && (len(args) > params.Len() || !isAnyList(x)) {
				want = ir.Elem(want)
			}
			x = c.goValue(c.reuse(x.at, x))
			if !x.ok() {
				return invalid
			}
			found.match(want, x.Type())
		}
		for range signature.TypeParams().Len() {
			for param := range signature.TypeParams().TypeParams() {
				if core := coreType(param); core != nil && found[param] != nil {
					found.match(core, found[param])
				}
			}
		}
	}

	var typeArgs []types.Type
	for param := range signature.TypeParams().TypeParams() {
		if found[param] == nil {
			c.errorf(at, "the arguments do not say what type %s is in %s", param.Obj().Name(), quote(at)).
				Hintf("wrap the call in a Go function that says it")
			return invalid
		}
		if !c.spellable(e.Range, found[param]) {
			return invalid
		}
		typeArgs = append(typeArgs, found[param])
	}
	instance, err := types.Instantiate(nil, signature, typeArgs, true)
	if err != nil {
		c.errorf(e.Range, "%s does not take these arguments: %v", quote(at), c.withoutPath(err))
		return invalid
	}
	return c.callGo(e, value(at, &ir.Global{Node: c.node(at, instance), Object: function, TypeArgs: typeArgs}), args)
}

// ranks is the number of ranks in which arguments have their say.
const ranks = 3

// rankOf says when x has its say in inference: as in Go, typed arguments first, then fractions,
// then other literals. A literal that has no type by itself has none.
func rankOf(x operand) int {
	list, _ := x.Expr.(*listLiteral)
	switch {
	case list != nil && len(list.elems) > 0 && (list.shared != nil || !slices.ContainsFunc(list.elems, isUntyped)):
		return 2
	case isUntyped(x):
		return ranks
	case x.constant() == nil || x.named() != nil:
		return 0
	case x.kind() == ir.KindDecimal:
		return 1
	}
	return 2
}

// withoutPath words an error of go/types with this package's names as the rules spell them.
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

// match records what the type parameters in pattern must be for it to describe t. The first
// answer stands; where t differs, the check of the arguments says so.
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
		found.match(pattern.Elem(), behindPointer(t))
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
