package adopt

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// This file lets the type checker work out where each regex comes from. In the syntax tree, each use
// of package regexp gets a private copy of that package, whose Regexp is an alias of the real type:
//
//	var all []*regexp.Regexp           var all []*regexp·1.Regexp
//	re := regexp.MustCompile(p)        re := regexp·2.MustCompile(p)
//	all[0] = re                        all[0] = re
//
// The alias is the use's label. Aliases change no meaning, but go/types keeps them in the types that it
// infers. The last line thus assigns label 2 to label 1, which shows that the two uses belong together.

// A use is one mention of a name from package regexp or from the drop-in, such as regexp.Compile.
type use struct {
	*node
	name     string
	position token.Position // of the qualifier or, with a dot import, of the name
	through  *regexpImport
	earlier  bool // the file already takes the name from the drop-in
	dynamic  bool // the use takes a pattern that is not a constant
	onDropIn bool // the name comes from the drop-in after [edit]
}

// isNeutral reports whether it makes no difference which of the two packages u comes from.
func (u *use) isNeutral() bool { return u.name == "QuoteMeta" }

// whyStays returns why u is not moved to the drop-in, and whether the cause is the module's public API.
func (u *use) whyStays() (reason string, public bool) {
	switch {
	case u.pinnedBy == nil:
		return "it runs no search, so there is nothing to gain", false
	case u.pinnedBy == u.node || u.pinnedBy.public && slices.Contains(u.pinnedBy.followers, u.node):
		return "it " + u.pinnedBy.reason, u.pinnedBy.public
	}
	return "it shares its type with a regex that " + u.pinnedBy.reason, u.pinnedBy.public
}

// label finds the uses in f and gives each its label. info is from a type check of f without labels.
// The uses through a dot import share one label, since they have no qualifier to tell them apart.
func (g *graph) label(f *file, info *types.Info) {
	f.labelled = true
	if len(f.regexpImports) == 0 {
		return
	}
	whyNotEdited := f.whyNotEdited()
	dotted := &node{}
	added := &ast.GenDecl{Tok: token.IMPORT}
	for cursor := range inspector.New([]*ast.File{f.File}).Root().Preorder((*ast.Ident)(nil)) {
		id := cursor.Node().(*ast.Ident)
		object := info.Uses[id]
		_, isPackage := object.(*types.PkgName)
		u := &use{node: &node{}, position: f.tokens.PositionFor(id.Pos(), false)}
		switch kind := cursor.ParentEdgeKind(); {
		case kind == edge.SelectorExpr_X && (isPackage || object == nil) && f.regexpImportNamed(id.Name) != nil:
			cursor = cursor.Parent()
			u.through, u.name = f.regexpImportNamed(id.Name), cursor.Node().(*ast.SelectorExpr).Sel.Name
			id.Name = g.newLabelledPackage(u.node)
			added.Specs = append(added.Specs, &ast.ImportSpec{Path: &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(id.Name)}})
		case kind != edge.SelectorExpr_Sel && object != nil && object.Parent() == g.standard.Scope():
			u.through, u.name, u.node = f.regexpImportNamed("."), id.Name, dotted
		default:
			continue
		}
		u.pin(whyNotEdited)
		if object == nil {
			u.pin("is in code that no build can check, at " + g.where(id.Pos()))
		}
		u.earlier, u.dynamic = u.through.isDropIn, u.name != "Regexp" && !u.isNeutral() && !hasConstantPattern(cursor, info)
		f.uses = append(f.uses, u)
	}
	if dot := f.regexpImportNamed("."); dot != nil {
		// The original spec stays untouched, because the editor needs its positions.
		relabelled := &ast.ImportSpec{Name: dot.spec.Name, Path: &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(g.newLabelledPackage(dotted))}}
		decl := *dot.decl
		decl.Specs = slices.Clone(decl.Specs)
		decl.Specs[slices.Index(decl.Specs, ast.Spec(dot.spec))] = relabelled
		f.Decls[slices.Index(f.Decls, ast.Decl(dot.decl))] = &decl
	}
	if len(added.Specs) > 0 {
		f.Decls = slices.Insert(f.Decls, 0, ast.Decl(added))
	}
}

// regexpImportNamed returns f's import of regexp or of the drop-in that has the given qualifier, or nil.
func (f *file) regexpImportNamed(name string) *regexpImport {
	if i := slices.IndexFunc(f.regexpImports, func(r *regexpImport) bool { return r.name == name }); i >= 0 {
		return f.regexpImports[i]
	}
	return nil
}

// hasConstantPattern reports whether function is called, with a constant as its first argument.
func hasConstantPattern(function inspector.Cursor, info *types.Info) bool {
	if function.ParentEdgeKind() != edge.CallExpr_Fun {
		return false
	}
	args := function.Parent().Node().(*ast.CallExpr).Args
	return len(args) > 0 && info.Types[args[0]].Value != nil
}

// newLabelledPackage makes a copy of package regexp whose Regexp is a label for n. It returns the name of
// the copy, which is also its import path.
func (g *graph) newLabelledPackage(n *node) string {
	path := "regexp·" + strconv.Itoa(len(g.labelledPackages)+1)
	pkg := types.NewPackage(path, path)
	label := g.newLabel(pkg, n)
	for _, name := range g.standard.Scope().Names() {
		object := g.standard.Scope().Lookup(name)
		if function, ok := object.(*types.Func); ok && function.Exported() {
			results := slices.Collect(function.Signature().Results().Variables())
			if len(results) > 0 && types.Identical(results[0].Type(), types.NewPointer(g.regexp)) {
				results[0] = types.NewParam(token.NoPos, pkg, "", types.NewPointer(label))
			}
			signature := types.NewSignatureType(nil, nil, nil, function.Signature().Params(), types.NewTuple(results...), function.Signature().Variadic())
			pkg.Scope().Insert(types.NewFunc(token.NoPos, pkg, name, signature))
		}
	}
	pkg.Scope().Insert(label.Obj())
	pkg.MarkComplete()
	g.labelledPackages[path] = pkg
	return path
}

// newLabel returns a new alias of regexp.Regexp in pkg, which stands for n in the graph.
func (g *graph) newLabel(pkg *types.Package, n *node) *types.Alias {
	label := types.NewAlias(types.NewTypeName(token.NoPos, pkg, "Regexp", nil), g.regexp)
	g.labels[label] = n
	return label
}

// adaptRegexpType prepares the loaded type regexp.Regexp for the analysis. It adds the drop-in's method
// Std, and labels the result of Copy, which has whichever type its receiver has.
func (g *graph) adaptRegexpType() {
	variable := func(of types.Type) *types.Var {
		return types.NewParam(token.NoPos, g.standard, "", types.NewPointer(of))
	}
	for method := range g.regexp.Methods() {
		if method.Name() == "Copy" {
			*method.Signature().Results().At(0) = *variable(g.newLabel(g.standard, g.copies))
		}
	}
	std := types.NewSignatureType(variable(g.regexp), nil, nil, nil, types.NewTuple(variable(g.regexp)), false)
	g.regexp.AddMethod(types.NewFunc(token.NoPos, g.standard, "Std", std))
}
