package ir

import (
	"cmp"
	"go/constant"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// Probe replaces, in place, each value that the condition cond tests by what wrap returns for
// it, which must have the same type and value. It is how failed tests and `run -explain` see
// those values without evaluating anything twice. A term that is no comparison is itself the value.
func Probe(cond Expr, wrap func(Expr) Expr) Expr {
	switch e := cond.(type) {
	case *Const:
	case *And, *Or, *Not:
		Children(e, func(term *Expr) { *term = Probe(*term, wrap) })
	default:
		operands := Operands(e)
		if len(operands) == 0 || KindOf(e.Type()) != KindBool {
			return wrap(e)
		}
		Children(e, func(child *Expr) {
			if slices.Contains(operands, *child) {
				*child = probeOperand(*child, wrap)
			}
		})
	}
	return cond
}

// probeOperand looks under a conversion that would lose a type's names, or a value's exactness.
func probeOperand(e Expr, wrap func(Expr) Expr) Expr {
	if convert, ok := e.(*Convert); ok {
		if _, basic := types.Unalias(convert.Typ).(*types.Basic); basic && convert.X.Base().Text == convert.Text && KindOf(convert.X.Type()) != KindSlice {
			convert.X = probeOperand(convert.X, wrap)
			return convert
		}
	}
	return wrap(e)
}

// ProbeCall returns a call of the named function of the package at path, which stands where at
// does and has its type. The function has no error result.
func ProbeCall(at Node, path, name string, args ...Expr) *Call {
	params := make([]*types.Var, len(args))
	for i, arg := range args {
		params[i] = types.NewParam(0, nil, "", arg.Type())
	}
	result := types.NewTuple(types.NewParam(0, nil, "", at.Typ))
	signature := types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), result, false)
	pkg := types.NewPackage(path, path[strings.LastIndex(path, "/")+1:])
	function := &Global{Node: Node{at.Pos, name, signature}, Object: types.NewFunc(0, pkg, name, signature)}
	return &Call{Node: at, Func: function, Args: args}
}

// ProbeValue returns value passed, after args, through a generic function that returns it.
// Go infers the type, which may be private to another package. Only where it would take a
// literal for another type is that written, or, if it cannot be, the literal left alone.
func ProbeValue(in *types.Package, value Expr, path, name string, args ...Expr) Expr {
	at := *value.Base()
	call := ProbeCall(at, path, name, append(args, value)...)
	_, isNil := value.(*Nil)
	_, isBasic := types.Unalias(at.Typ).(*types.Basic)
	c, isConst := value.(*Const)
	named, isNamed := types.Unalias(at.Typ).(*types.Named)
	switch {
	case isConst && c.Object != nil && types.Identical(c.Object.Type(), at.Typ), at.Typ == Fraction:
	case isNil, isConst && isNamed && named.Obj().Pkg() != in && !(named.Obj().Exported() && canImport(in, named.Obj().Pkg())):
		return value
	case isConst, isBasic:
		call.Func.(*Global).TypeArgs = []types.Type{at.Typ}
	}
	return call
}

// TextAt returns a string constant that was not written, such as an argument of a [ProbeCall].
func TextAt(pos Pos, text string) *Const {
	return &Const{Node: Node{pos, strconv.Quote(text), String}, Value: constant.MakeString(text)}
}

// NamedConstants returns the Go constants of the named types that roots hold, as far as code in
// pkg can name them: by package, and then in written order.
func NamedConstants(pkg *types.Package, roots ...types.Type) []*types.Const {
	var constants []*types.Const
	seen := map[types.Type]bool{}
	var visit func(types.Type)
	visit = func(t types.Type) {
		t = types.Unalias(t)
		if kind := KindOf(t); seen[t] || kind == KindTime || kind == KindDuration || kind == KindOther {
			return
		}
		seen[t] = true
		switch u := t.Underlying().(type) {
		case *types.Basic:
			if named, ok := t.(*types.Named); ok {
				constants = append(constants, constantsOf(named, pkg)...)
				if home := named.Obj().Pkg(); home != pkg && canImport(pkg, home) {
					constants = append(constants, slices.DeleteFunc(constantsOf(named, home), func(c *types.Const) bool { return !c.Exported() })...)
				}
			}
		case *types.Struct:
			for field := range u.Fields() {
				if field.Exported() || field.Pkg() == pkg {
					visit(field.Type())
				}
			}
		case *types.Map:
			visit(u.Key())
			visit(u.Elem())
		case interface{ Elem() types.Type }:
			visit(u.Elem())
		}
	}
	for _, root := range roots {
		visit(root)
	}
	return constants
}

func constantsOf(t *types.Named, pkg *types.Package) []*types.Const {
	var constants []*types.Const
	for _, name := range pkg.Scope().Names() {
		if c, ok := pkg.Scope().Lookup(name).(*types.Const); ok && types.Identical(c.Type(), t) {
			constants = append(constants, c)
		}
	}
	slices.SortStableFunc(constants, func(a, b *types.Const) int { return cmp.Compare(a.Pos(), b.Pos()) })
	return constants
}

// canImport applies Go's rule for folders named internal.
func canImport(importer, imported *types.Package) bool {
	path := "/" + imported.Path() + "/"
	i := strings.LastIndex(path, "/internal/")
	return i < 0 || i > 0 && strings.HasPrefix("/"+importer.Path()+"/", path[:i+1])
}
