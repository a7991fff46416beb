package runner

import (
	"go/types"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// purePackages are the packages whose functions, and whose methods with a value receiver, neither print nor
// change anything that two evaluations share.
var purePackages = []string{
	"cmp", "math", "math/bits", "net/netip", "net/url", "path", "strconv", "strings", "time", "unicode", "unicode/utf8",
	"github.com/govalues/decimal", "github.com/shopspring/decimal",
}

// valuePackages are further packages whose types can be decoded, compared and printed by several goroutines at once.
var valuePackages = []string{"database/sql", "encoding/json", "math/big", "net"}

// implicitMethods are the methods that decoding, comparing or printing a value may call, though no rule names them.
var implicitMethods = []string{
	"UnmarshalJSON", "UnmarshalText", "MarshalJSON", "MarshalText", "IsZero", "String", "Error", "Format", "Equal", "Compare", "Cmp",
}

// runsNoUserGo reports whether reading the params of the subject, evaluating decls and writing the result is
// sure to call no Go that the user wrote. Only then may a batch evaluate its inputs concurrently: the user's Go
// may keep a counter or a cache without a lock, or print. decls are the subject and all the rules that it can reach.
func (s *Subject) runsNoUserGo(decls []ir.Decl, params []*ir.Var, result types.Type) bool {
	finder := goFinder{subject: s, seen: map[types.Type]bool{}}
	finder.inType(result)
	for _, param := range params {
		finder.inType(param.Type)
	}
	for _, decl := range decls {
		ir.WalkDecl(decl, finder.inExpr)
	}
	// Decoding fills a loose value only with plain data, but a Go variable may hold anything in one.
	return !finder.userGo && !(finder.loose && finder.variable)
}

// A goFinder searches expressions and types for a way into Go that the user wrote.
type goFinder struct {
	subject *Subject
	seen    map[types.Type]bool

	userGo   bool // there is such a way
	loose    bool // some value has the type any
	variable bool // a rule reads a Go variable
}

func (f *goFinder) inExpr(e ir.Expr) {
	switch e := e.(type) {
	case *ir.Global:
		if function, ok := e.Object.(*types.Func); ok {
			f.userGo = f.userGo || !f.isIn(function, purePackages) && f.subject.imports.ruleOf(function) == nil
			return
		}
		_, isVariable := e.Object.(*types.Var)
		f.variable = f.variable || isVariable
	case *ir.Method:
		_, mayChangeReceiver := e.Func.Signature().Recv().Type().(*types.Pointer)
		f.userGo = f.userGo || mayChangeReceiver || !f.isIn(e.Func, purePackages)
		return
	}
	f.inType(e.Type())
}

// isIn reports whether object belongs to one of packages, or to the runtime.
func (f *goFinder) isIn(object types.Object, packages []string) bool {
	return object.Pkg() != nil &&
		(slices.Contains(packages, object.Pkg().Path()) || strings.HasPrefix(object.Pkg().Path()+"/", f.subject.runtime.Path+"/"))
}

func (f *goFinder) isKnown(object types.Object) bool {
	return f.isIn(object, purePackages) || f.isIn(object, valuePackages)
}

// inType searches t, which may be nil, and the types inside t.
func (f *goFinder) inType(t types.Type) {
	if t == nil || f.seen[t] {
		return
	}
	f.seen[t] = true
	if kind := ir.KindOf(t); kind == ir.KindDecimal || kind == ir.KindDate || types.Identical(t, ir.Real) {
		return
	}
	if named, ok := types.Unalias(t).(*types.Named); ok && f.isKnown(named.Obj()) && named.TypeArgs() == nil && !types.IsInterface(t) {
		return
	}
	isOwnType := ir.RecordFields(t) != nil || ir.EnumValues(t) != nil
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		name := method.Obj().Name()
		isGenerated := isOwnType && strings.HasPrefix(name, "Unmarshal")
		f.userGo = f.userGo || slices.Contains(implicitMethods, name) && !isGenerated && !f.isKnown(method.Obj())
	}
	switch t := t.Underlying().(type) {
	case *types.Signature, *types.Chan:
		f.userGo = true
	case *types.Interface:
		f.userGo, f.loose = f.userGo || !t.Empty(), true
	case *types.Struct:
		for field := range t.Fields() {
			f.inType(field.Type())
		}
	case *types.Map:
		f.inType(t.Key())
		f.inType(t.Elem())
	case interface{ Elem() types.Type }:
		f.inType(t.Elem())
	}
}
