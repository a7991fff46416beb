package load

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/packages"
)

// WhyVaries says why a Go constant may have a different value in another build, as in "it comes
// from C". It returns "" if the constant is the same everywhere, so that generated code may hold
// its value. The constant is of this package, or of one that its .rules files import.
func (p *Package) WhyVaries(constant *types.Const) string {
	return p.varying[constant.Pkg().Path()][constant.Name()]
}

func (p *Package) newConstantSearch(overlay Overlay) *constantSearch {
	listed := sync.OnceValue(func() map[string]*packages.Package {
		// What cannot be listed is reported where it is imported.
		roots, _ := p.list(packages.NeedName|packages.NeedFiles|packages.NeedImports|packages.NeedDeps, overlay, slices.Sorted(maps.Keys(p.Imports))...)
		byPath := map[string]*packages.Package{}
		for pkg := range packages.Postorder(roots) {
			byPath[pkg.PkgPath] = pkg
		}
		return byPath
	})
	// Package time is marked as read: most rules import it, and none of its constants varies.
	return &constantSearch{loaded: p, overlay: overlay, listed: listed, read: map[string]map[string]*definitions{"time": nil}}
}

// findVarying works out [Package.WhyVaries] for each constant that the .rules files can name.
func (p *Package) findVarying(overlay Overlay) {
	s := p.newConstantSearch(overlay)
	p.varying = map[string]map[string]string{"time": {}}
	search := func(pkg *types.Package) {
		reasons := map[string]string{}
		for _, name := range pkg.Scope().Names() {
			if constant, ok := pkg.Scope().Lookup(name).(*types.Const); ok && (pkg == p.Types || constant.Exported()) {
				reasons[name] = s.whyVaries(pkg.Path(), name)
			}
		}
		p.varying[pkg.Path()] = reasons
	}
	search(p.Types)
	for _, file := range p.Files {
		for _, spec := range file.Imports {
			if pkg := p.Imports[spec.Path.Value]; pkg != nil {
				search(pkg)
			}
		}
	}
}

// A constantSearch finds the constants whose values differ between builds. It reads every Go file
// of a package, whatever its build constraint, since go/types describes only the current build.
type constantSearch struct {
	loaded  *Package
	overlay Overlay
	listed  func() map[string]*packages.Package // every direct or indirect import, by path
	read    map[string]map[string]*definitions  // by import path and name
}

// definitions holds every definition of one name in a package, across all builds, and caches why it
// varies.
type definitions struct {
	all     []definition
	visited bool
	reason  string
}

type definition struct {
	file     *ast.File
	fileName string
	value    ast.Expr // nil for a variable; for an array type, its length
	iota     int
}

func (d definition) sameAs(other definition) bool {
	if d.value == nil || other.value == nil {
		return false
	}
	text := types.ExprString(d.value)
	return text == types.ExprString(other.value) && (d.iota == other.iota || !strings.Contains(text, "iota"))
}

func (s *constantSearch) whyVaries(path, name string) string {
	found := s.definitionsIn(path)[name]
	if found == nil {
		return ""
	}
	if !found.visited {
		found.visited = true
		found.reason = s.compare(path, found.all)
	}
	return found.reason
}

func (s *constantSearch) compare(path string, all []definition) string {
	for _, d := range all[1:] {
		if !d.sameAs(all[0]) {
			return all[0].fileName + " and " + d.fileName + " give it different values"
		}
	}
	for _, d := range all {
		if reason := s.inValue(path, d); reason != "" {
			return reason
		}
	}
	return ""
}

// inValue returns why the value of the constant definition d, in the package with this import path,
// varies between builds, as in "it comes from C". It returns "" if the value does not vary.
func (s *constantSearch) inValue(path string, d definition) (reason string) {
	const wordSize = "it depends on the size of a machine word"
	follow := func(path, name, written string) {
		if s.whyVaries(path, name) != "" {
			reason = "it depends on " + written + ", which does"
		}
	}
	if d.value == nil {
		return ""
	}
	ast.Inspect(d.value, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			follow(path, node.Name, node.Name)
			for _, spec := range d.file.Imports {
				if imported, _ := strconv.Unquote(spec.Path.Value); spec.Name != nil && spec.Name.Name == "." {
					follow(imported, node.Name, node.Name)
				}
			}
		case *ast.UnaryExpr:
			if text := types.ExprString(node); strings.HasPrefix(text, "^uint(") || strings.HasPrefix(text, "^uintptr(") {
				reason = wordSize
			}
		case *ast.SelectorExpr:
			switch imported := s.importNamed(d.file, types.ExprString(node.X)); imported {
			case "":
			case "C":
				reason = "it comes from C"
			case "unsafe":
				reason = wordSize
			default:
				follow(imported, node.Sel.Name, types.ExprString(node))
			}
			return false
		}
		return reason == ""
	})
	return reason
}

// importNamed returns the path of the package that a file knows by a name, or "".
func (s *constantSearch) importNamed(file *ast.File, name string) string {
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		known := path
		switch {
		case spec.Name != nil:
			known = spec.Name.Name
		case s.loaded.Imports[path] != nil:
			known = s.loaded.Imports[path].Name()
		case path != "C" && s.listed()[path] != nil:
			known = s.listed()[path].Name
		}
		if known == name {
			return path
		}
	}
	return ""
}

func (s *constantSearch) definitionsIn(path string) map[string]*definitions {
	byName, done := s.read[path]
	if done {
		return byName
	}
	byName = map[string]*definitions{}
	s.read[path] = byName
	dir, pkgName, own := s.loaded.Dir, s.loaded.Name, path == s.loaded.Path
	if !own {
		listed := s.listed()[path]
		if listed == nil {
			return byName
		}
		dir, pkgName = listed.Dir, listed.Name
	}
	names, _ := s.overlay.Files(dir)
	for _, name := range names {
		if filepath.Ext(name) != ".go" || isHidden(name) || !own && strings.HasSuffix(name, "_test.go") {
			continue
		}
		content, _ := s.overlay.ReadFile(filepath.Join(dir, name))
		file, _ := parser.ParseFile(token.NewFileSet(), name, string(content), parser.SkipObjectResolution)
		if file.Name.Name == pkgName {
			addDefinitions(byName, file, name)
		}
	}
	return byName
}

func addDefinitions(byName map[string]*definitions, file *ast.File, fileName string) {
	add := func(name *ast.Ident, d definition) {
		if byName[name.Name] == nil {
			byName[name.Name] = &definitions{}
		}
		byName[name.Name].all = append(byName[name.Name].all, d)
	}
	for _, decl := range file.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok || group.Tok == token.IMPORT {
			continue
		}
		var values []ast.Expr // In a const group, a line without values repeats the values above.
		for line, spec := range group.Specs {
			if named, ok := spec.(*ast.TypeSpec); ok {
				if array, ok := named.Type.(*ast.ArrayType); ok && array.Len != nil {
					add(named.Name, definition{file: file, fileName: fileName, value: array.Len})
				}
				continue
			}
			spec := spec.(*ast.ValueSpec)
			if group.Tok == token.CONST && spec.Values != nil {
				values = spec.Values
			}
			for i, name := range spec.Names {
				d := definition{file: file, fileName: fileName, iota: line}
				if i < len(values) {
					d.value = values[i]
				}
				add(name, d)
			}
		}
	}
}

// resolveC replaces each C.NAME in the package's constant declarations by the value that cgo gives
// it. go/types alone would not even know whether such a constant is a number or text.
func (p *Package) resolveC(overlay Overlay) {
	values := sync.OnceValue(func() map[string]*definitions {
		byName := map[string]*definitions{}
		// If cgo fails, a rule that names such a constant is refused.
		listed, _ := p.list(packages.NeedCompiledGoFiles, overlay, ".")
		for _, pkg := range listed {
			for _, name := range pkg.CompiledGoFiles {
				if file, err := parser.ParseFile(p.Fset, name, nil, parser.SkipObjectResolution); err == nil {
					addDefinitions(byName, file, name)
				}
			}
		}
		return byName
	})
	isC := func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` }
	replace := func(cursor *astutil.Cursor) bool {
		if selector, ok := cursor.Node().(*ast.SelectorExpr); ok && types.ExprString(selector.X) == "C" {
			for _, prefix := range []string{"_Ciconst_", "_Cfconst_", "_Csconst_"} { // as cgo names them
				if found := values()[prefix+selector.Sel.Name]; found != nil && found.all[0].value != nil {
					cursor.Replace(found.all[0].value)
				}
			}
		}
		return true
	}
	for _, file := range p.GoFiles {
		for _, decl := range file.Decls {
			if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.CONST && slices.ContainsFunc(file.Imports, isC) {
				astutil.Apply(group, nil, replace)
			}
		}
	}
}
