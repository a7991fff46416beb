package known

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/frontend/load"
)

// compilers are the functions of regexp whose first argument is a pattern that can be known.
var compilers = []string{"Compile", "MustCompile", "Match", "MatchString"}

// A search finds constant patterns from syntax alone, without types. That is quick, and works while
// the module does not compile. It reads every Go file whatever its build constraints, so the result
// is the same on every platform.
type search struct {
	module  *load.Module
	overlay load.Overlay
	files   map[string]*goFile      // by absolute path
	folders map[string][]*goFile    // the files of each package read so far, by its folder
	imports map[string]string       // the folder of each import path, or "" if it has none
	values  map[*ast.Ident][]string // of each constant evaluated so far, by the name in its declaration
}

// A goFile is a parsed Go file, with the folder that it is in.
type goFile struct {
	*ast.File
	dir    string
	isTest bool
}

// constants returns the constant strings that a module passes to its drop-in package as patterns.
// There may be repeats, and strings that are not valid patterns.
func constants(module *load.Module, overlay load.Overlay) (patterns []string) {
	s := &search{module, overlay, map[string]*goFile{}, map[string][]*goFile{}, map[string]string{}, map[*ast.Ident][]string{}}
	dropIn := path.Join(module.Path, Folder)
	for _, name := range s.goFiles() {
		// A file that cannot be read cannot be built either, so the error is ignored.
		if content, _ := overlay.ReadFile(name); bytes.Contains(content, []byte(dropIn)) {
			patterns = append(patterns, s.patternsIn(s.parse(name), dropIn)...)
		}
	}
	return patterns
}

// goFiles returns the absolute, sorted paths of the Go files in the module's packages.
func (s *search) goFiles() []string {
	own := filepath.Join(s.module.Dir, Folder) + string(filepath.Separator)
	names := slices.DeleteFunc(s.module.GoFiles(), func(name string) bool { return strings.HasPrefix(name, own) })
	for name := range s.overlay {
		if s.module.Holds(name) && load.IsGoFile(filepath.Base(name)) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// parse returns as much of a Go file as can be parsed. Names that the file itself declares are
// resolved, in Ident.Obj.
func (s *search) parse(name string) *goFile {
	if s.files[name] == nil {
		content, _ := s.overlay.ReadFile(name)
		file, _ := parser.ParseFile(token.NewFileSet(), name, string(content), parser.AllErrors)
		s.files[name] = &goFile{file, filepath.Dir(name), strings.HasSuffix(name, "_test.go")}
	}
	return s.files[name]
}

// filesIn returns the Go files of a folder, tests included.
func (s *search) filesIn(dir string) []*goFile {
	if _, done := s.folders[dir]; !done && dir != "" {
		names, _ := s.overlay.Files(dir)
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return !load.IsGoFile(name) }) {
			s.folders[dir] = append(s.folders[dir], s.parse(filepath.Join(dir, name)))
		}
	}
	return s.folders[dir]
}

// folderOf returns the folder of an imported package, or "" if it cannot be found.
func (s *search) folderOf(importPath string) string {
	dir, done := s.imports[importPath]
	if done {
		return dir
	}
	dir, inside := s.module.FolderOf(importPath)
	if !inside || len(s.filesIn(dir)) == 0 {
		list := exec.Command("go", "list", "-e", "-find", "-f", "{{.Dir}}", "--", importPath)
		list.Dir = s.module.Dir
		output, _ := list.Output()
		dir = strings.TrimSpace(string(output))
	}
	s.imports[importPath] = dir
	return dir
}

// patternsIn returns the constant patterns in a file's calls to the package with the path dropIn.
func (s *search) patternsIn(file *goFile, dropIn string) (patterns []string) {
	var names []string // under which the file imports the package
	for _, spec := range file.Imports {
		if importPath(spec) == dropIn && spec.Name != nil {
			names = append(names, spec.Name.Name)
		} else if importPath(spec) == dropIn {
			names = append(names, path.Base(dropIn))
		}
	}
	ast.Inspect(file.File, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok && len(call.Args) > 0 {
			qualifier, name := splitName(call.Fun)
			if name != nil && name.Obj == nil && slices.Contains(names, qualifier) && slices.Contains(compilers, name.Name) {
				patterns = append(patterns, s.evaluate(file, call.Args[0])...)
			}
		}
		return true
	})
	return patterns
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value)
	return path
}

// splitName splits "pkg.Name" into its parts. A plain "Name" has the qualifier ".", as in a dot
// import. For any other expression, name is nil.
func splitName(expr ast.Expr) (qualifier string, name *ast.Ident) {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return ".", expr
	case *ast.SelectorExpr:
		if pkg, ok := expr.X.(*ast.Ident); ok && pkg.Obj == nil {
			return pkg.Name, expr.Sel
		}
	}
	return "", nil
}
