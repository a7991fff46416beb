package adopt

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// A tracer adds one type-checked package to the graph. It visits each construct in which Go requires two
// types to agree: assignments, calls, returns, literals, comparisons and so on.
type tracer struct {
	*graph
	pkg  *types.Package
	info *types.Info
	root inspector.Cursor
	file *file // the file that is being visited
	// typeArguments is linked with every regex in the package that is part of a type argument. The type
	// checker reuses an instance for identical arguments, so their labels cannot be told apart.
	typeArguments *node
}

func (g *graph) trace(pkg *types.Package, files []*file, info *types.Info) {
	for _, f := range files {
		g.pinLinknames(pkg, f)
	}
	var syntax []*ast.File
	for _, f := range files {
		syntax = append(syntax, f.File)
	}
	t := &tracer{graph: g, pkg: pkg, info: info, root: inspector.New(syntax).Root(), typeArguments: &node{}}
	t.linkVariants()
	for cursor := range t.root.Preorder() {
		if next, ok := cursor.Node().(*ast.File); ok {
			t.file = files[slices.Index(syntax, next)]
		}
		t.declaration(cursor.Node())
		t.statement(cursor)
		t.expression(cursor.Node())
	}
	t.pinUnchecked()
}

var invalid = types.Typ[types.Invalid]

// typeOf returns the type of an expression, which is invalid if the type checker could not find it.
func (t *tracer) typeOf(expr ast.Expr) types.Type {
	if found := t.info.TypeOf(expr); found != nil {
		return found
	}
	return invalid
}

// typesOf returns the types of the values in a list, in which a single call may give several.
func (t *tracer) typesOf(values []ast.Expr) (list []types.Type) {
	for _, value := range values {
		if results, ok := t.typeOf(value).(*types.Tuple); ok {
			return partsOf(results)
		}
		list = append(list, t.typeOf(value))
	}
	return list
}

// typeAt returns list[i], or the invalid type if code with errors has too few values.
func typeAt(list []types.Type, i int) types.Type {
	if i < len(list) {
		return list[i]
	}
	return invalid
}

// flow records that a value of type from is assigned or converted to type to.
func (t *tracer) flow(from, to types.Type, at token.Pos) {
	switch {
	case from == to || from == types.Typ[types.UntypedNil]:
	case isInterface(to) && !types.Identical(from, to):
		t.putInInterface(from, to, at)
	default:
		t.unify(from, to, at)
	}
}

func isInterface(t types.Type) bool { return types.IsInterface(t) && !isTypeParameter(t) }

func isEmptyInterface(t types.Type) bool {
	return isInterface(t) && t.Underlying().(*types.Interface).NumMethods() == 0
}

// compare records that two values are compared, for which either may be converted to the other's type.
func (t *tracer) compare(x, y ast.Expr) {
	from, to := t.typeOf(x), t.typeOf(y)
	if isInterface(from) || t.info.Types[y].IsNil() {
		from, to = to, from
	}
	if !t.info.Types[x].IsNil() && !t.info.Types[y].IsNil() {
		t.flow(from, to, y.Pos())
	}
}

func (t *tracer) assign(left []ast.Expr, right []types.Type) {
	for i, target := range left {
		if name, ok := target.(*ast.Ident); target == nil || ok && name.Name == "_" && t.info.TypeOf(name) == nil {
			continue
		}
		t.flow(typeAt(right, i), t.typeOf(target), target.Pos())
	}
}

func (t *tracer) declaration(syntax ast.Node) {
	switch syntax := syntax.(type) {
	case *ast.ValueSpec:
		for i, name := range syntax.Names {
			if len(syntax.Values) > 0 {
				t.flow(typeAt(t.typesOf(syntax.Values), i), t.typeOf(name), name.Pos())
			}
		}
	case *ast.TypeSpec:
		if n := t.regexOf(t.typeOf(syntax.Type), syntax.Pos()); n != nil && !syntax.Assign.IsValid() {
			n.pin("gives its fields to the type " + syntax.Name.Name + " at " + t.where(syntax.Pos()))
		}
	case *ast.FuncDecl:
		if syntax.Recv != nil {
			t.noteMethod(syntax.Name.Name, t.typeOf(syntax.Name), syntax.Pos())
		} else if syntax.Body == nil {
			t.pinUntraceable(syntax.Pos(), t.typeOf(syntax.Name))
		}
	case *ast.InterfaceType:
		if methods, ok := t.typeOf(syntax).(*types.Interface); ok {
			for method := range methods.Methods() {
				if t.noteMethod(method.Name(), method.Type(), syntax.Pos()) {
					t.interfaceMethods[method.Name()] = true
				}
			}
		}
	}
}

// noteMethod adds the regexes in a method's signature to graph.methods, and reports whether there are any.
func (t *tracer) noteMethod(name string, signature types.Type, at token.Pos) bool {
	nodes := t.regexesIn(signature, identity, at)
	t.methods[name] = append(t.methods[name], nodes...)
	return len(nodes) > 0
}

func (t *tracer) statement(cursor inspector.Cursor) {
	switch syntax := cursor.Node().(type) {
	case *ast.AssignStmt:
		t.assign(syntax.Lhs, t.typesOf(syntax.Rhs))
	case *ast.RangeStmt:
		if syntax.Tok == token.ASSIGN {
			t.assign([]ast.Expr{syntax.Key, syntax.Value}, rangeTypes(t.typeOf(syntax.X)))
		}
	case *ast.SendStmt:
		t.flow(t.typeOf(syntax.Value), typeAt(partsOf(t.typeOf(syntax.Chan).Underlying()), 0), syntax.Pos())
	case *ast.ReturnStmt:
		results := t.resultsAround(cursor)
		for i, value := range t.typesOf(syntax.Results) {
			t.flow(value, typeAt(results, i), syntax.Pos())
		}
		if len(syntax.Results) == 1 && t.typeOf(syntax.Results[0]) == invalid {
			t.pinUntraceable(syntax.Pos(), results...)
		}
	case *ast.CaseClause:
		t.caseClause(cursor.Parent().Parent().Node(), syntax)
	}
}

// rangeTypes returns the types of the key and the value in a loop over a value of type over.
func rangeTypes(over types.Type) []types.Type {
	switch over := over.Underlying().(type) {
	case *types.Pointer:
		return rangeTypes(over.Elem())
	case *types.Slice, *types.Array:
		return append([]types.Type{types.Typ[types.Int]}, partsOf(over)...)
	case *types.Signature:
		if yield, ok := typeAt(partsOf(over.Params()), 0).Underlying().(*types.Signature); ok {
			return partsOf(yield.Params())
		}
	}
	return partsOf(over.Underlying())
}

// resultsAround returns the result types of the innermost function around a cursor.
func (t *tracer) resultsAround(cursor inspector.Cursor) []types.Type {
	for function := range cursor.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		typed, isLiteral := function.Node().(ast.Expr)
		if !isLiteral {
			typed = function.Node().(*ast.FuncDecl).Name
		}
		if signature, ok := t.typeOf(typed).(*types.Signature); ok {
			return partsOf(signature.Results())
		}
		break
	}
	return nil
}

// caseClause traces one clause of parent, which is a switch or a type switch.
func (t *tracer) caseClause(parent ast.Node, clause *ast.CaseClause) {
	for _, value := range clause.List {
		switch parent := parent.(type) {
		case *ast.SwitchStmt:
			if parent.Tag != nil {
				t.compare(parent.Tag, value)
			}
		case *ast.TypeSwitchStmt:
			for syntax := range ast.Preorder(parent.Assign) {
				if guard, ok := syntax.(*ast.TypeAssertExpr); ok && guard.Type == nil {
					t.takeFromInterface(t.typeOf(guard.X), t.typeOf(value), value.Pos())
				}
			}
		}
	}
}

func (t *tracer) expression(syntax ast.Node) {
	switch syntax := syntax.(type) {
	case *ast.Ident:
		if instance, ok := t.info.Instances[syntax]; ok {
			t.instantiate(t.info.Uses[syntax], instance.TypeArgs, syntax.Pos())
		}
		t.shareCmpOptions(t.info.Uses[syntax], syntax.Pos())
	case *ast.SelectorExpr:
		if method, ok := t.info.Uses[syntax.Sel].(*types.Func); ok && method.Pkg() == t.standard && method.Name() == "Copy" {
			t.link(append(t.regexesIn(t.typeOf(syntax.X), exportedMethod, syntax.Pos()), t.copies)...)
		} else if t.info.Uses[syntax.Sel] == nil {
			t.pinUntraceable(syntax.Pos(), t.typeOf(syntax.X))
		}
	case *ast.BinaryExpr:
		if syntax.Op == token.EQL || syntax.Op == token.NEQ {
			t.compare(syntax.X, syntax.Y)
		}
	case *ast.IndexExpr:
		if table, ok := t.typeOf(syntax.X).Underlying().(*types.Map); ok && t.info.Types[syntax.X].IsValue() {
			t.flow(t.typeOf(syntax.Index), table.Key(), syntax.Pos())
		} else if t.typeOf(syntax.X) == invalid {
			t.pinUntraceable(syntax.Pos(), t.typeOf(syntax.Index))
		}
	case *ast.TypeAssertExpr:
		if syntax.Type != nil {
			t.takeFromInterface(t.typeOf(syntax.X), t.typeOf(syntax.Type), syntax.Pos())
		}
	case *ast.CompositeLit:
		t.literal(syntax)
	case *ast.CallExpr:
		t.call(syntax)
	}
}

func (t *tracer) literal(literal *ast.CompositeLit) {
	built := t.typeOf(literal).Underlying()
	if pointer, ok := built.(*types.Pointer); ok { // as in []*T{{…}}
		built = pointer.Elem().Underlying()
	}
	parts := partsOf(built)
	for i, element := range literal.Elts {
		var key ast.Expr
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			key, element = pair.Key, pair.Value
		}
		var target types.Type = invalid
		switch built.(type) {
		case *types.Slice, *types.Array:
			target = parts[0]
		case *types.Map:
			t.flow(t.typeOf(key), parts[0], element.Pos())
			target = parts[1]
		case *types.Struct:
			target = typeAt(parts, i)
			if key != nil {
				target = t.typeOf(key)
			}
		}
		t.flow(t.typeOf(element), target, element.Pos())
	}
}

func (t *tracer) call(call *ast.CallExpr) {
	args := t.typesOf(call.Args)
	if t.info.Types[call.Fun].IsType() {
		t.flow(typeAt(args, 0), t.typeOf(call.Fun), call.Pos())
		return
	}
	callee := typeutil.Callee(t.info, call)
	if builtin, ok := callee.(*types.Builtin); ok && builtin.Name() == "copy" {
		t.unify(typeAt(args, 0), typeAt(args, 1), call.Pos())
		return
	}
	signature, ok := t.typeOf(call.Fun).Underlying().(*types.Signature)
	if !ok {
		if t.info.Types[call].Value == nil { // The len of an array is a constant, and has no signature.
			t.pinUntraceable(call.Pos(), args...)
		}
		return
	}
	if signature.TypeParams().Len() > 0 { // An argument of unknown type kept the type arguments from being inferred.
		t.pinUntraceable(call.Pos(), append(args, signature)...)
		return
	}
	t.noteCmpOption(callee, args, call.Pos())
	params := partsOf(signature.Params())
	var inInterfaces []types.Type // the arguments whose parameter is an interface
	for i, arg := range args {
		param := typeAt(params, i)
		if last := len(params) - 1; signature.Variadic() && i >= last && !call.Ellipsis.IsValid() {
			if isTestify(callee) {
				break
			}
			param = typeAt(partsOf(params[last].Underlying()), 0)
		}
		switch {
		case isInterface(param) && treatmentBy(callee) != unknownTreatment:
			inInterfaces = append(inInterfaces, arg)
		case !t.lend(call, callee, i):
			t.flow(arg, param, call.Args[min(i, len(call.Args)-1)].Pos())
		}
	}
	if len(inInterfaces) > 0 {
		t.giveToKnownFunction(call, callee.(*types.Func), inInterfaces)
	}
}
