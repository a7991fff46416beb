package support

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The directives by which a declaration of the runtime controls what is copied along with it.
const (
	// of a type: copy only the methods that are mentioned
	partialDirective = "//rulegen:partial"
	// also copy the listed names
	keepDirective = "//rulegen:keep"
	// also copy the listed names, if the module's own files mention this one
	offerDirective = "//rulegen:offer"
	// of a field that points to a named type: copy it only if something else needs that type;
	// of a method: copy it only if something calls it
	optionalDirective = "//rulegen:optional"
)

var (
	// calledByLibrary matches the methods that the standard library calls through an interface.
	calledByLibrary = regexp.MustCompile(`^(String|Format|Error|Unwrap|Is|(M|Unm)arshal.*)$`)
	// directiveLines matches a comment's directives, with the empty comment line that gofmt puts above them.
	directiveLines = regexp.MustCompile(`(?m)(^\t?//\n)?(^\t?//rulegen:.*\n)+`)
)

// cutGo splits each Go file into parts, one for each declaration, and stores them in the file's
// parts.
func cutGo(files []*file) error {
	cutters, partial := make([]goCutter, len(files)), map[symbol][]symbol{}
	for i, f := range files {
		fset := token.NewFileSet()
		syntax, err := parser.ParseFile(fset, f.name, f.text, parser.ParseComments)
		if err != nil {
			return err
		}
		cutters[i] = goCutter{f, syntax, fset.File(syntax.Pos()), partial}
		for _, decl := range syntax.Decls {
			if decl, ok := decl.(*ast.GenDecl); ok && decl.Doc != nil && strings.Contains(cutters[i].slice(decl.Doc, decl.Doc), partialDirective) {
				partial[symbol{f.folder(), DeclaredNames(decl)[0]}] = cutters[i].listedBy(decl.Doc, offerDirective)
			}
		}
	}
	for _, c := range cutters {
		c.cut()
	}
	return nil
}

type goCutter struct {
	*file
	syntax    *ast.File
	positions *token.File
	partial   map[symbol][]symbol // the types with //rulegen:partial, and what each offers
}

// slice returns the text from the start of one node to the end of the line on which another ends.
func (c goCutter) slice(from, to ast.Node) string {
	end := c.positions.Offset(to.End())
	rest, _, _ := strings.Cut(c.text[end:], "\n")
	return c.text[c.positions.Offset(from.Pos()):end] + rest
}

// textOf returns the lines of node and of its comment doc, which may be nil, without any directives.
func (c goCutter) textOf(doc *ast.CommentGroup, node ast.Node) string {
	var first ast.Node = node
	if doc != nil {
		first = doc
	}
	indent := strings.Repeat("\t", c.positions.Position(first.Pos()).Column-1)
	return directiveLines.ReplaceAllString(indent+c.slice(first, node), "")
}

func (c goCutter) cut() {
	itself := symbol{c.folder(), ""}
	if doc := c.syntax.Doc; doc != nil {
		c.parts = append(c.parts, &part{file: c.file, text: c.slice(doc, doc), names: []symbol{itself}, isPackageDoc: true})
	}
	bringsErrors := itself
	if c.folder() == "." { // Regexes import the root package too, but have no use for its errors.
		bringsErrors = anyError
	}
	for _, decl := range c.syntax.Decls {
		p := &part{file: c.file, needs: []symbol{itself}}
		var doc *ast.CommentGroup
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			doc = decl.Doc
			c.nameFunc(p, decl)
		case *ast.GenDecl:
			doc = decl.Doc
			for _, name := range DeclaredNames(decl) {
				p.names = append(p.names, symbol{c.folder(), name})
				if strings.HasPrefix(name, "Err") { // Users may later pass these to errors.Is.
					p.names = append(p.names, bringsErrors)
				}
			}
		}
		if p.names == nil {
			continue
		}
		p.text = c.textOf(doc, decl)
		if doc != nil {
			p.keeps, p.offers = c.listedBy(doc, keepDirective), c.listedBy(doc, offerDirective)
			p.needs = append(p.needs, p.keeps...)
		}
		c.addNeeds(p, decl)
		c.parts = append(c.parts, p)
	}
}

// listedBy returns the symbols that follow a directive, on any line of a doc comment.
func (c goCutter) listedBy(doc *ast.CommentGroup, directive string) (symbols []symbol) {
	for _, comment := range doc.List {
		names, found := strings.CutPrefix(comment.Text, directive+" ")
		if !found {
			continue
		}
		for name := range strings.FieldsSeq(names) {
			switch qualifier, member, qualified := strings.Cut(name, "."); {
			case !qualified:
				symbols = append(symbols, symbol{c.folder(), name})
			case qualifier == "rulegen":
				symbols = append(symbols, symbol{".", member})
			default:
				symbols = append(symbols, symbol{c.folder(), qualifier}, selected(member))
			}
		}
	}
	return symbols
}

func (c goCutter) nameFunc(p *part, decl *ast.FuncDecl) {
	name := decl.Name.Name
	if decl.Recv == nil {
		p.names = []symbol{{c.folder(), name}}
		return
	}
	for node := range ast.Preorder(decl.Recv.List[0].Type) {
		if typeName, ok := node.(*ast.Ident); ok {
			p.onlyFor = &symbol{c.folder(), typeName.Name}
			break
		}
	}
	if isOptional(decl.Doc) {
		p.names = optionalMethod(name, decl.Type)
		return
	}
	p.names = []symbol{selected(name), called(name, decl.Type.Params.NumFields())}
	if params := decl.Type.Params.List; len(params) > 0 && is[*ast.Ellipsis](params[len(params)-1].Type) {
		p.names = append(p.names, *p.onlyFor)
	}
	offered, isPartial := c.partial[*p.onlyFor]
	if ast.IsExported(name) && !isPartial || calledByLibrary.MatchString(name) && !slices.Contains(offered, selected(name)) {
		p.names = append(p.names, *p.onlyFor)
	}
}

// DeclaredNames returns the types, variables or constants that decl names.
func DeclaredNames(decl *ast.GenDecl) (names []string) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = append(names, spec.Name.Name)
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				names = append(names, name.Name)
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" })
}

// addNeeds adds to p the symbols and the imports that decl mentions.
func (c goCutter) addNeeds(p *part, decl ast.Node) {
	methods := map[*ast.SelectorExpr]symbol{} // the selectors that are called, with their number of arguments
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl: // The function's own name is a definition, not a use.
			if node.Recv != nil {
				ast.Inspect(node.Recv, visit)
			}
			ast.Inspect(node.Type, visit)
			if node.Body != nil {
				ast.Inspect(node.Body, visit)
			}
			return false
		case *ast.CallExpr:
			// In f(g()), g may return several values, so the number of arguments is unknown.
			if selector, ok := node.Fun.(*ast.SelectorExpr); ok && (len(node.Args) != 1 || !is[*ast.CallExpr](node.Args[0])) {
				methods[selector] = called(selector.Sel.Name, len(node.Args))
			}
		case *ast.SelectorExpr:
			if !c.addImport(p, node) {
				p.needs = append(p.needs, cmp.Or(methods[node], selected(node.Sel.Name)))
				ast.Inspect(node.X, visit)
			}
			return false
		case *ast.Field:
			return !c.addOptional(p, node)
		case *ast.InterfaceType:
			for _, method := range node.Methods.List {
				if len(method.Names) > 0 && !isOptional(method.Doc) {
					p.needs = append(p.needs, selected(method.Names[0].Name))
				}
			}
		case *ast.Ident:
			if !c.isLocal(node) {
				p.needs = append(p.needs, symbol{c.folder(), node.Name})
			}
		}
		return true
	}
	ast.Inspect(decl, visit)
}

// addOptional reports whether field, of a struct or an interface that p declares, has the directive
// //rulegen:optional. If so, it adds the field to p.optional.
func (c goCutter) addOptional(p *part, field *ast.Field) bool {
	if !isOptional(field.Doc) {
		return false
	}
	member := &part{file: c.file, text: c.textOf(field.Doc, field) + "\n", onlyFor: &p.names[0]}
	switch t := field.Type.(type) {
	case *ast.FuncType:
		member.names = optionalMethod(field.Names[0].Name, t)
	case *ast.StarExpr:
		member.names = []symbol{{c.folder(), t.X.(*ast.Ident).Name}}
	case *ast.IndexExpr: // atomic.Pointer[T]
		member.names = []symbol{{c.folder(), t.Index.(*ast.Ident).Name}}
	}
	c.addNeeds(member, field.Type)
	p.optional = append(p.optional, member)
	return true
}

// isOptional reports whether doc, which may be nil, has the directive //rulegen:optional.
func isOptional(doc *ast.CommentGroup) bool {
	return doc != nil && slices.ContainsFunc(doc.List, func(line *ast.Comment) bool { return line.Text == optionalDirective })
}

// optionalMethod returns the symbols of which any one brings an optional method. They leave out
// [selected], so that an interface with another method of the same name does not bring it.
func optionalMethod(name string, signature *ast.FuncType) []symbol {
	return []symbol{requested(name), called(name, signature.Params.NumFields())}
}

func is[T ast.Node](node ast.Node) bool {
	_, ok := node.(T)
	return ok
}

// isLocal reports whether name refers to a parameter or a local declaration. It relies on the
// parser's resolution, since go/types would have to load the standard library; a test compares the
// two.
func (c goCutter) isLocal(name *ast.Ident) bool {
	return name.Obj != nil && c.syntax.Scope.Lookup(name.Name) != name.Obj
}

// addImport reports whether selector has the form pkg.Name for an imported package. If so, it adds
// the import to p and, for a package of the runtime, the symbol too.
func (c goCutter) addImport(p *part, selector *ast.SelectorExpr) bool {
	qualifier, ok := selector.X.(*ast.Ident)
	if !ok || c.isLocal(qualifier) {
		return false
	}
	for _, spec := range c.syntax.Imports {
		if name, importPath := importOf(spec); name == qualifier.Name {
			p.imports = append(p.imports, c.slice(spec, spec))
			if folder, own := folderIn(OwnPath, importPath); own {
				p.needs = append(p.needs, symbol{folder, selector.Sel.Name})
			}
			return true
		}
	}
	return false
}

// importOf returns the name and the path of an import. Without an explicit name, the name is the
// path's last element.
func importOf(spec *ast.ImportSpec) (name, importPath string) {
	importPath, _ = strconv.Unquote(spec.Path.Value)
	if spec.Name != nil {
		return spec.Name.Name, importPath
	}
	return path.Base(importPath), importPath
}

// folderIn returns importPath relative to the import path root, or "." for root itself, and whether
// it is root or lies below root.
func folderIn(root, importPath string) (folder string, inside bool) {
	rest, inside := strings.CutPrefix(importPath+"/", root+"/")
	return cmp.Or(strings.TrimSuffix(rest, "/"), "."), inside
}
