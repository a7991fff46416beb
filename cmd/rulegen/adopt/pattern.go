package adopt

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/frontend/syntax"
)

// A pattern is a constant Go expression as a .rules file writes it.
type pattern struct {
	text    strings.Builder
	imports []*types.PkgName
	inlined []*types.Const // a function's own constants, which a .rules file cannot name
}

// translate returns the pattern for a constant expression, or why there is none.
func (t *target) translate(expr ast.Expr) (*pattern, string) {
	if name := t.systemDependent(expr); name != "" {
		return nil, "its pattern uses " + name + ", whose value may depend on the system or on build tags"
	}
	p := &pattern{}
	if !t.write(p, expr) {
		return nil, "a .rules file cannot express its pattern and keep the constants in it"
	}
	return p, ""
}

// write adds an expression to a pattern, and reports whether it could.
func (t *target) write(p *pattern, expr ast.Expr) bool {
	switch expr := expr.(type) {
	case *ast.BasicLit:
		p.text.WriteString(expr.Value)
		return expr.Kind == token.STRING
	case *ast.ParenExpr:
		return t.write(p, expr.X) // joining text is associative
	case *ast.BinaryExpr:
		ok := t.write(p, expr.X)
		p.text.WriteString(" + ")
		t.writeGap(p, expr.X, expr.Y)
		return t.write(p, expr.Y) && ok
	case *ast.SelectorExpr:
		pkg := t.TypesInfo.Uses[expr.X.(*ast.Ident)].(*types.PkgName)
		p.imports = append(p.imports, pkg)
		p.writeConstant(pkg.Name()+"."+expr.Sel.Name, t.TypesInfo.Uses[expr.Sel])
		return !syntax.IsReserved(pkg.Name())
	case *ast.Ident:
		named := t.TypesInfo.Uses[expr].(*types.Const)
		if named.Pkg() == t.Types && !t.isGlobal(named) {
			p.inlined = append(p.inlined, named)
			return t.write(p, t.definitionOf(named))
		}
		p.writeConstant(expr.Name, named)
		return named.Pkg() == t.Types && !syntax.IsReserved(expr.Name)
	case *ast.CallExpr:
		if t.TypesInfo.Types[expr.Fun].IsType() && t.TypesInfo.Types[expr.Args[0]].Value.Kind() == constant.String {
			return t.write(p, expr.Args[0]) // the conversion changes only the type, which writeConstant sees to
		}
		if _, isLiteral := ast.Unparen(expr.Args[0]).(*ast.BasicLit); isLiteral && len(expr.Args) == 1 {
			p.text.WriteString(strconv.Quote(constant.StringVal(t.TypesInfo.Types[expr].Value)))
			return true
		}
	}
	return false
}

// writeConstant converts a constant of a named type, since two such types cannot be joined.
func (p *pattern) writeConstant(name string, constant types.Object) {
	if _, named := types.Unalias(constant.Type()).(*types.Named); named {
		name = "string(" + name + ")"
	}
	p.text.WriteString(name)
}

// writeGap keeps the comments and the line break between two operands.
func (t *target) writeGap(p *pattern, left, right ast.Expr) {
	for _, file := range t.Syntax {
		for _, comment := range commentsBetween(file, left.End(), right.Pos()) {
			p.text.WriteString(comment.Text + "\n")
		}
	}
	if t.Fset.Position(left.End()).Line < t.Fset.Position(right.Pos()).Line && !strings.HasSuffix(p.text.String(), "\n") {
		p.text.WriteString("\n")
	}
}

func commentsBetween(file *ast.File, start, end token.Pos) (comments []*ast.Comment) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if start <= comment.Pos() && comment.End() <= end {
				comments = append(comments, comment)
			}
		}
	}
	return comments
}

// definitionOf returns the expression that gives a function's own constant its value.
func (t *target) definitionOf(named *types.Const) ast.Expr {
	name, _ := t.root.FindByPos(named.Pos(), named.Pos()+token.Pos(len(named.Name())))
	spec := name.Parent()
	for spec.Node().(*ast.ValueSpec).Values == nil { // a line without any repeats those above
		spec, _ = spec.PrevSibling()
	}
	_, column := name.ParentEdge()
	return spec.Node().(*ast.ValueSpec).Values[column]
}

// systemDependent returns the name of a constant in an expression that may differ between builds, or "".
// Generated code holds one value for all, so a pattern with filepath.Separator in it must stay in Go.
func (t *target) systemDependent(expr ast.Expr) string {
	for node := range ast.Preorder(expr) {
		name, _ := node.(*ast.Ident)
		named, _ := t.TypesInfo.Uses[name].(*types.Const)
		switch {
		case named == nil || named.Pkg() == nil:
		case named.Pkg() == t.Types && !t.isGlobal(named):
			if t.systemDependent(t.definitionOf(named)) != "" {
				return named.Name()
			}
		case t.whyVaries(named) != "":
			return named.Name()
		}
	}
	return ""
}
