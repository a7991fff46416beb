package adopt

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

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
	if name := t.constants.systemDependent(t.Package, expr); name != "" {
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
			definition, _ := definitionOf(t.Package, named)
			return t.write(p, definition)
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

// definitionOf returns the expression that gives a package's constant its value, and its file.
func definitionOf(pkg *packages.Package, named types.Object) (definition ast.Expr, file *ast.File) {
	for _, file := range pkg.Syntax {
		if !within(named.Pos(), file) {
			continue
		}
		for node := range ast.Preorder(file) {
			decl, ok := node.(*ast.GenDecl)
			if !ok || decl.Tok != token.CONST || !within(named.Pos(), decl) {
				continue
			}
			var values []ast.Expr // a line without any repeats those above
			for _, spec := range decl.Specs {
				spec := spec.(*ast.ValueSpec)
				if spec.Values != nil {
					values = spec.Values
				}
				if i := slices.IndexFunc(spec.Names, func(name *ast.Ident) bool { return name.Pos() == named.Pos() }); i >= 0 {
					return values[i], file
				}
			}
		}
	}
	return nil, nil
}

// constants finds out which constants are the same in every build. Generated code holds one value
// for all, so a pattern with filepath.Separator in it must stay in Go.
type constants struct {
	dir      string
	packages map[string]*packages.Package // loaded from source when first needed; nil if that failed
	known    map[types.Object]bool
}

// systemDependent returns the name of a constant in an expression that may differ between builds, or "".
func (c *constants) systemDependent(pkg *packages.Package, expr ast.Expr) string {
	for node := range ast.Preorder(expr) {
		name, _ := node.(*ast.Ident)
		switch object := pkg.TypesInfo.Uses[name].(type) {
		case *types.Const:
			if object.Pkg() != nil && !c.isPortable(pkg, object) {
				return object.Name()
			}
		case *types.PkgName:
			if object.Imported() == types.Unsafe {
				return "unsafe"
			}
		}
	}
	return ""
}

func (c *constants) isPortable(user *packages.Package, named *types.Const) bool {
	if portable, ok := c.known[named]; ok {
		return portable
	}
	pkg, object := user, types.Object(named)
	if named.Pkg() != user.Types {
		if pkg = c.load(named.Pkg().Path()); pkg == nil {
			return false
		}
		object = pkg.Types.Scope().Lookup(named.Name())
	}
	definition, file := definitionOf(pkg, object)
	if definition != nil {
		path := pkg.Fset.PositionFor(file.FileStart, false).Filename
		c.known[named] = slices.Contains(pkg.GoFiles, path) && !hasConstraints(path, file) && c.systemDependent(pkg, definition) == ""
	}
	return c.known[named]
}

func (c *constants) load(path string) *packages.Package {
	if _, tried := c.packages[path]; !tried {
		c.packages[path] = nil
		if pkgs, err := packages.Load(&packages.Config{Mode: typedSyntax, Dir: c.dir}, path); err == nil && len(pkgs) == 1 && firstError(pkgs) == nil {
			c.packages[path] = pkgs[0]
		}
	}
	return c.packages[path]
}
