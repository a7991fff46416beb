package adopt

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

func isRegexp(t types.Type) bool {
	pointer, ok := types.Unalias(t).(*types.Pointer)
	return ok && types.Unalias(pointer.Elem()).String() == "regexp.Regexp"
}

func isBlank(expr ast.Expr) bool {
	name, ok := expr.(*ast.Ident)
	return ok && name.Name == "_"
}

// within reports whether a position is inside a node.
func within(position token.Pos, node ast.Node) bool {
	return node.Pos() <= position && position < node.End()
}

func withParens(cursor inspector.Cursor) inspector.Cursor {
	for cursor.ParentEdgeKind() == edge.ParenExpr_X {
		cursor = cursor.Parent()
	}
	return cursor
}

// enclosing returns the innermost node of some kinds around a cursor.
func enclosing(cursor inspector.Cursor, kinds ...ast.Node) (inspector.Cursor, bool) {
	for outer := range cursor.Enclosing(kinds...) {
		return outer, true
	}
	return cursor, false
}

func (t *target) isGlobal(object types.Object) bool { return object.Parent() == t.Types.Scope() }

// objectOf returns what a name, or the name after a dot, stands for or declares. For other expressions it is nil.
func (t *target) objectOf(expr ast.Expr) types.Object {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return t.TypesInfo.ObjectOf(expr)
	case *ast.SelectorExpr:
		return t.TypesInfo.Uses[expr.Sel]
	}
	return nil
}

// calleeName returns the full name of the function or built-in that a node calls, or "".
func (t *target) calleeName(node ast.Node) string {
	if call, ok := node.(*ast.CallExpr); ok {
		switch callee := typeutil.Callee(t.TypesInfo, call).(type) {
		case *types.Func:
			return callee.FullName()
		case *types.Builtin:
			return callee.Name()
		}
	}
	return ""
}

// isMethodExpression reports whether an expression names a method by its type, as (*T).Method does.
func (t *target) isMethodExpression(expr ast.Expr) bool {
	selector, ok := ast.Unparen(expr).(*ast.SelectorExpr)
	return ok && t.TypesInfo.Types[selector.X].IsType()
}

func (t *target) cursorOf(node ast.Node) inspector.Cursor {
	cursor, _ := t.root.FindNode(node)
	return cursor
}

// nameOf returns the name in the declaration of one of the package's objects.
func (t *target) nameOf(object types.Object) inspector.Cursor {
	name, _ := t.root.FindByPos(object.Pos(), object.Pos()+token.Pos(len(object.Name())))
	return name
}

// declarationOf returns the spec, statement, field or function that declares one of the package's objects.
func (t *target) declarationOf(object types.Object) inspector.Cursor {
	return t.nameOf(object).Parent()
}

// sides returns the two sides of a declaration or an assignment.
func sides(node ast.Node) (left, right []ast.Expr) {
	switch node := node.(type) {
	case *ast.AssignStmt:
		return node.Lhs, node.Rhs
	case *ast.ValueSpec:
		for _, name := range node.Names {
			left = append(left, name)
		}
		return left, node.Values
	}
	return nil, nil
}

// definitionOf returns the expression that a variable or constant is declared with, or nil.
func (t *target) definitionOf(object types.Object) ast.Expr {
	name := t.nameOf(object)
	declaration := name.Parent()
	left, right := sides(declaration.Node())
	for _, isConst := object.(*types.Const); isConst && right == nil; { // a line without any repeats those above
		declaration, _ = declaration.PrevSibling()
		_, right = sides(declaration.Node())
	}
	if len(left) == 0 || len(left) != len(right) {
		return nil
	}
	_, column := name.ParentEdge()
	return right[column]
}

// writes returns the uses of a variable that may change it.
// callers are the variables that it is being passed on from.
func (t *target) writes(variable types.Object, callers ...types.Object) []inspector.Cursor {
	return slices.DeleteFunc(slices.Clone(t.uses[variable]), func(use inspector.Cursor) bool { return !t.mayChange(withParens(use), append(callers, variable)) })
}

func (t *target) mayChange(use inspector.Cursor, callers []types.Object) bool {
	held := t.TypesInfo.TypeOf(use.Node().(ast.Expr))
	_, isSlice := held.Underlying().(*types.Slice)
	switch use.ParentEdgeKind() {
	case edge.AssignStmt_Lhs, edge.RangeStmt_Key, edge.RangeStmt_Value, edge.IncDecStmt_X:
		return true
	case edge.UnaryExpr_X:
		return use.Parent().Node().(*ast.UnaryExpr).Op == token.AND
	case edge.SelectorExpr_X:
		return !isRegexp(held) // a method may take its address
	case edge.IndexExpr_X:
		return isSlice && t.mayChange(withParens(use.Parent()), callers)
	case edge.RangeStmt_X:
		return false
	case edge.CallExpr_Args:
		callee := typeutil.StaticCallee(t.TypesInfo, use.Parent().Node().(*ast.CallExpr))
		if _, index := use.ParentEdge(); isSlice && callee != nil && callee.Pkg() == t.Types && index < callee.Signature().Params().Len() {
			parameter := callee.Origin().Signature().Params().At(index)
			return !types.Identical(parameter.Type(), held) || slices.Contains(callers, types.Object(parameter)) || len(t.writes(parameter, callers...)) > 0
		}
		return isSlice && !slices.Contains([]string{"len", "strings.Join", "slices.Contains"}, t.calleeName(use.Parent().Node()))
	}
	return isSlice // whoever has a copy can change the elements
}

// whyNotKnown returns, as the end of a sentence about a variable, why it may not always have the value that it is declared with.
func (t *target) whyNotKnown(variable *types.Var) string {
	switch {
	case variable.IsField():
		return "is a field"
	case variable.Pkg() != t.Types:
		return "is a variable of another package"
	case variable.Kind() == types.ParamVar || variable.Kind() == types.RecvVar:
		return "is a parameter"
	case t.isPublic(variable):
		return "other packages can change"
	case len(t.writes(variable)) > 0:
		return "may change at " + t.where(t.writes(variable)[0].Node())
	case t.definitionOf(variable) == nil || isRegexp(variable.Type()) && !t.isGlobal(variable):
		return "gets its value when the program runs"
	case t.isGlobal(variable) && (t.whyUnseen(variable.Name()) != "" || hasConstraints(t.pathOf(t.fileAt(variable.Pos())), t.fileAt(variable.Pos()))):
		return "may differ in another build"
	case t.isGlobal(variable) && t.linkerFlags()[variable.Name()] != "":
		return "is set with -X in " + t.linkerFlags()[variable.Name()]
	}
	return ""
}
