package codegen

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

func (e *emitter) typeNames(list []types.Type) []jen.Code { return gen.Each(list, e.typeName) }

func (e *emitter) typeName(t types.Type) *jen.Statement {
	if e.source.FromOtherRuntime(t) { // spelled with this module's decimal and date
		switch t = types.Unalias(t); ir.KindOf(t) {
		case ir.KindDecimal:
			t = ir.Decimal
		case ir.KindDate:
			t = ir.Date
		}
	}
	switch t {
	case ir.Decimal:
		return e.RuntimeSub("exact", "Decimal")
	case ir.Date:
		return e.RuntimeSub("calendar", "Date")
	case ir.Real:
		return e.RuntimeSub("exact", "Real")
	}
	switch t := t.(type) {
	case *hir.Name:
		return e.name(t)
	case *hir.Symbol:
		return jen.Id(e.symbol(t))
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return e.Qual("unsafe", "Pointer")
		}
		return e.Universe(t.Name())
	case *types.Alias:
		if !e.CanName(t.Obj()) {
			return e.typeName(t.Rhs())
		}
		return e.instance(t.Obj(), t.TypeArgs())
	case *types.Named:
		return e.instance(t.Obj(), t.TypeArgs())
	case *types.Pointer:
		return jen.Op("*").Add(e.typeName(t.Elem()))
	case *types.Slice:
		return jen.Index().Add(e.typeName(t.Elem()))
	case *types.Array:
		return jen.Index(jen.Id(strconv.FormatInt(t.Len(), 10))).Add(e.typeName(t.Elem()))
	case *types.Map:
		return jen.Map(e.typeName(t.Key())).Add(e.typeName(t.Elem()))
	case *types.Chan:
		return e.chanType(t)
	case *types.Signature:
		return jen.Func().Add(e.signature(t))
	case *types.Struct:
		return e.structLiteralType(t)
	case *types.Interface:
		var methods []jen.Code
		for method := range t.Methods() {
			methods = append(methods, jen.Id(method.Name()).Add(e.signature(method.Signature())))
		}
		return jen.Interface(methods...)
	}
	panic(fmt.Sprintf("codegen: unknown type %T", t))
}

func (e *emitter) instance(name *types.TypeName, args *types.TypeList) *jen.Statement {
	if args.Len() == 0 {
		return e.Object(name)
	}
	return e.Object(name).Types(e.typeNames(slices.Collect(args.Types()))...)
}

func (e *emitter) chanType(t *types.Chan) *jen.Statement {
	elem := e.typeName(t.Elem())
	if _, nested := t.Elem().(*types.Chan); nested {
		elem = jen.Parens(elem)
	}
	switch t.Dir() {
	case types.RecvOnly:
		return jen.Op("<-").Chan().Add(elem)
	case types.SendOnly:
		return jen.Chan().Op("<-").Add(elem)
	}
	return jen.Chan().Add(elem)
}

func (e *emitter) signature(t *types.Signature) *jen.Statement {
	var params, results []jen.Code
	for i := range t.Params().Len() {
		if param := t.Params().At(i).Type(); t.Variadic() && i == t.Params().Len()-1 {
			params = append(params, jen.Op("...").Add(e.typeName(param.(*types.Slice).Elem())))
		} else {
			params = append(params, e.typeName(param))
		}
	}
	for result := range t.Results().Variables() {
		results = append(results, e.typeName(result.Type()))
	}
	return jen.Params(params...).Params(results...) // gofmt drops the parentheses that results do not need
}

func (e *emitter) structLiteralType(t *types.Struct) *jen.Statement {
	fields := make([]jen.Code, t.NumFields())
	for i := range fields {
		field := e.typeName(t.Field(i).Type())
		if !t.Field(i).Embedded() {
			field = jen.Id(t.Field(i).Name()).Add(field)
		}
		if tag := t.Tag(i); tag != "" {
			field.Lit(tag)
		}
		fields[i] = field
	}
	return jen.Struct(fields...)
}

func (e *emitter) conversion(t types.Type, x jen.Code) *jen.Statement {
	switch t.(type) {
	case *types.Pointer, *types.Signature, *types.Chan:
		return jen.Parens(e.typeName(t)).Call(x)
	}
	return e.typeName(t).Call(x)
}

// isLiteralType reports whether the zero value of t is written T{}. A type that is known only by a
// [hir.Name] or a [hir.Symbol] is assumed to be a struct.
func isLiteralType(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Struct, *types.Array, *hir.Name, *hir.Symbol:
		return true
	}
	return false
}

func (e *emitter) zero(t types.Type) *jen.Statement {
	if t == nil {
		return jen.Nil()
	}
	if isLiteralType(t) {
		return e.typeName(t).Values()
	}
	if basic, ok := t.Underlying().(*types.Basic); ok {
		switch info := basic.Info(); {
		case info&types.IsBoolean != 0:
			return e.Universe("false")
		case info&types.IsString != 0:
			return jen.Lit("")
		case info&types.IsNumeric != 0:
			return jen.Lit(0)
		}
	}
	return jen.Nil()
}
