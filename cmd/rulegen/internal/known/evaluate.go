package known

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// The limits on the values of one expression, which keep a chain of concatenations from growing
// exponentially. A value past them is left out.
const (
	maxValues      = 16
	maxValueLength = 1 << 20
)

// evaluate returns the values of a constant string expression in file, or nil for any other
// expression. There are several if a constant has a declaration for each platform.
func (s *search) evaluate(file *goFile, expr ast.Expr) (values []string) {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.BasicLit:
		if text, err := strconv.Unquote(expr.Value); err == nil {
			return []string{text}
		}
	case *ast.BinaryExpr:
		if expr.Op == token.ADD {
			return concatenate(s.evaluate(file, expr.X), s.evaluate(file, expr.Y))
		}
	case *ast.CallExpr:
		if len(expr.Args) == 1 {
			values = s.evaluate(file, expr.Args[0])
		}
		if values != nil && s.isType(file, expr.Fun) {
			return values
		}
		return nil
	default:
		for _, d := range s.declarations(file, expr) {
			values = append(values, s.valuesOf(d)...)
		}
	}
	return values
}

// concatenate returns each of lefts followed by each of rights.
func concatenate(lefts, rights []string) (joined []string) {
	for _, left := range lefts {
		for _, right := range rights {
			if len(joined) < maxValues && len(left)+len(right) <= maxValueLength {
				joined = append(joined, left+right)
			}
		}
	}
	return joined
}

// isType reports whether expr names a type, so that calling it is a conversion.
func (s *search) isType(file *goFile, expr ast.Expr) bool {
	if name, ok := expr.(*ast.Ident); ok && name.Name == "string" {
		return true
	}
	return slices.ContainsFunc(s.declarations(file, expr), func(d declaration) bool { return d.kind == ast.Typ })
}

// A declaration says where and as what a name is declared.
type declaration struct {
	file *goFile
	name string
	kind ast.ObjKind
	spec *ast.ValueSpec // nil unless the name is a constant or a variable
}

// valuesOf returns the values of a declared string constant, or nil for any other declaration.
func (s *search) valuesOf(d declaration) []string {
	if d.kind != ast.Con || d.spec == nil {
		return nil
	}
	i := slices.IndexFunc(d.spec.Names, func(name *ast.Ident) bool { return name.Name == d.name })
	if i >= len(d.spec.Values) {
		return nil
	}
	name := d.spec.Names[i]
	if _, done := s.values[name]; !done {
		s.values[name] = nil // ends the recursion if the constant refers to itself
		values := s.evaluate(d.file, d.spec.Values[i])
		s.values[name] = values[:min(len(values), maxValues)]
	}
	return s.values[name]
}

// declarations returns what an expression of the form "Name" or "pkg.Name" in file refers to: one
// declaration for each platform that has its own.
func (s *search) declarations(file *goFile, expr ast.Expr) (found []declaration) {
	qualifier, name := splitName(expr)
	if name == nil {
		return nil
	}
	if name.Obj != nil {
		spec, _ := name.Obj.Decl.(*ast.ValueSpec)
		return []declaration{{file, name.Name, name.Obj.Kind, spec}}
	}
	for _, other := range s.filesSeenAs(file, qualifier) {
		if other.Scope == nil { // the file has no package clause
			continue
		}
		if object := other.Scope.Lookup(name.Name); object != nil {
			spec, _ := object.Decl.(*ast.ValueSpec)
			found = append(found, declaration{other, name.Name, object.Kind, spec})
		}
	}
	return found
}

// filesSeenAs returns the files whose top-level names file can write after "qualifier.". The
// qualifier "." stands for none, and gives the file's own package and its dot imports.
func (s *search) filesSeenAs(file *goFile, qualifier string) (files []*goFile) {
	if qualifier == "." {
		for _, other := range s.filesIn(file.dir) {
			if other.Name.Name == file.Name.Name && (file.isTest || !other.isTest) {
				files = append(files, other)
			}
		}
	}
	for _, spec := range file.Imports {
		path := importPath(spec)
		_, inModule := s.module.FolderOf(path)
		// Finding a package of another module takes a go command, so that is tried only if its path
		// suggests the name.
		mayHaveName := spec.Name == nil && qualifier != "." && (inModule || strings.Contains(strings.ReplaceAll(path, "-", ""), qualifier))
		renamed := spec.Name != nil && spec.Name.Name == qualifier
		if !mayHaveName && !renamed {
			continue
		}
		for _, other := range s.filesIn(s.folderOf(path)) {
			if (renamed || other.Name.Name == qualifier) && (!other.isTest || other.dir == file.dir) {
				files = append(files, other)
			}
		}
	}
	return files
}
