package adopt

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
)

// This file handles the code that the type checker skips. The types of C and of other systems are unknown
// here, and after such a value the checker may leave the rest of an expression unread. In
//
//	map[C.int]any{C.WORD: config.word}
//
// it resolves neither config nor word, so their regexes have to be found by name.

// pinUnchecked pins the regexes that the package's unresolved names may lead to.
func (t *tracer) pinUnchecked() {
	members := map[string]token.Pos{} // the names that are selected from a value of unknown type
	for cursor := range t.root.Preorder((*ast.Ident)(nil)) {
		id := cursor.Node().(*ast.Ident)
		if _, isDeclared := t.info.Defs[id]; isDeclared || t.info.Uses[id] != nil {
			continue
		}
		if cursor.ParentEdgeKind() != edge.SelectorExpr_Sel {
			t.pinReachable(t.objectNamed(id), id.Pos())
		} else if imported, ok := t.objectNamed(cursor.Parent().Node().(*ast.SelectorExpr).X).(*types.PkgName); ok {
			t.pinReachable(imported.Imported().Scope().Lookup(id.Name), id.Pos())
		} else {
			members[id.Name] = id.Pos()
		}
	}
	if len(members) == 0 {
		return
	}
	for cursor := range t.root.Preorder((*ast.Ident)(nil)) {
		id := cursor.Node().(*ast.Ident)
		// Fields and methods are the objects that belong to no scope.
		if object := t.info.Defs[id]; object != nil && object.Parent() == nil && members[id.Name].IsValid() {
			t.pinReachable(object, members[id.Name])
		}
	}
}

// objectNamed returns what expr means where it stands, or nil if it is not a name that is in scope.
func (t *tracer) objectNamed(expr ast.Expr) types.Object {
	id, ok := expr.(*ast.Ident)
	if !ok {
		return nil
	}
	_, object := t.pkg.Scope().Innermost(id.Pos()).LookupParent(id.Name, id.Pos())
	return object
}

// pinReachable pins the regexes that unchecked code at a position can reach from object, which may be nil,
// through exported names.
func (t *tracer) pinReachable(object types.Object, at token.Pos) {
	if object != nil {
		t.pinUnfollowed(t.nodesIn(object.Type(), publicAPI, at), at)
	}
}
