package adopt

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// Code that takes a struct as a whole sees its regex fields without naming them. Each MustCompile made
// a pointer of its own, which was deeply equal to others of its pattern; a generated regex is neither.

// traceWholeStructs pins the fields of the structs that a node compares, uses as a key or reflects on.
func (t *target) traceWholeStructs(node ast.Node) {
	pin := func(expr ast.Expr, how string, deep bool) {
		for _, field := range regexFields(t.TypesInfo.TypeOf(expr), deep, map[types.Type]bool{}) {
			t.holderOfObject(field, node).pin("the struct that has " + field.Name() + " is " + how + " at " + t.where(node))
		}
	}
	switch node := node.(type) {
	case *ast.BinaryExpr:
		if node.Op == token.EQL || node.Op == token.NEQ {
			pin(node.X, "compared", false)
			pin(node.Y, "compared", false)
		}
	case *ast.SwitchStmt:
		if node.Tag != nil {
			pin(node.Tag, "compared", false)
		}
	case *ast.MapType:
		pin(node.Key, "the key of a map", false)
	case *ast.CallExpr:
		// For a test it takes more: see noteSetByTest.
		if strings.HasPrefix(t.calleeName(node), "reflect.") && !t.isTest(t.fileAt(node.Pos())) {
			for _, arg := range node.Args {
				pin(arg, "given to reflect", true)
			}
		}
	}
}

// regexFields returns the fields within a value that hold regexes. If deep, it also follows pointers, slices and maps.
func regexFields(of types.Type, deep bool, seen map[types.Type]bool) (fields []*types.Var) {
	if of == nil || seen[of] {
		return nil
	}
	seen[of] = true
	switch of := of.Underlying().(type) {
	case *types.Struct:
		for field := range of.Fields() {
			if holdsRegexp(field.Type()) {
				fields = append(fields, field)
			} else {
				fields = append(fields, regexFields(field.Type(), deep, seen)...)
			}
		}
	case interface{ Elem() types.Type }:
		if _, isArray := of.(*types.Array); isArray || deep {
			return regexFields(of.Elem(), deep, seen)
		}
	}
	return fields
}
