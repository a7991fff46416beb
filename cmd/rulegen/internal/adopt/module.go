package adopt

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/load"
)

// A module holds all the parsed Go files of a Go module, whatever their build constraints.
type module struct {
	*load.Module
	dropIn  string // the import path of the drop-in package
	fset    *token.FileSet
	folders []*folder
	byPath  map[string]*folder // by import path
	// importedByNested has the import paths that nested modules use: those in subfolders, and those of the
	// workspace or the repository whose path is below this one's. Such a module may import even the internal
	// packages of this one.
	importedByNested map[string]bool
}

// A folder holds the Go files of one package and of its tests.
type folder struct {
	dir, path  string // the absolute folder and its import path
	files      []*file
	named      bool // the command line names the folder, so its files may be edited
	usesRegexp bool // the package or its tests import regexp or the drop-in, directly or through the module's packages
	compiles   bool // the package and its tests type-check in the default build
}

// A file is a parsed Go file, with what the analysis has found in it.
type file struct {
	*ast.File
	folder      *folder
	path        string
	content     []byte
	tokens      *token.File
	syntaxError error
	imports     []string // the import paths
	// regexpImports are the imports of package regexp and of the drop-in.
	regexpImports []*regexpImport
	labelled      bool
	uses          []*use
	loans         []loan
}

// A regexpImport is an import of package regexp or of the drop-in, as it is written in the file.
type regexpImport struct {
	spec     *ast.ImportSpec
	decl     *ast.GenDecl
	name     string // the qualifier, which may be "." or "_"
	isDropIn bool
}

// readModules parses the modules of absolute folders. It leaves out a module if none of its folders
// among those imports regexp or the drop-in.
func readModules(ctx context.Context, folders []string) (modules []*module, err error) {
	for _, dir := range folders {
		found, err := load.ModuleOf(dir)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(modules, func(m *module) bool { return m.Dir == found.Dir }) {
			continue
		}
		m, err := readModule(ctx, found, folders)
		if err != nil {
			return nil, err
		}
		modules = append(modules, m)
	}
	return slices.DeleteFunc(modules, func(m *module) bool {
		return !slices.ContainsFunc(m.files(), func(f *file) bool { return f.folder.named && len(f.regexpImports) > 0 })
	}), nil
}

// readModule parses every package of a module but the drop-in. named are the folders that may be edited.
func readModule(ctx context.Context, found *load.Module, named []string) (*module, error) {
	m := &module{
		Module: found, dropIn: path.Join(found.Path, pipeline.RuntimeFolder, "regexp"),
		fset: token.NewFileSet(), byPath: map[string]*folder{}, importedByNested: map[string]bool{},
	}
	dirs, err := pipeline.Find(ctx, m.Dir, []string{"./..."})
	if err != nil {
		return nil, err
	}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(dirs, named)))) {
		d := &folder{dir: dir, path: m.ImportPath(dir), named: slices.Contains(named, dir)}
		if owner, err := load.ModuleOf(dir); err != nil || owner.Dir != m.Dir || strings.HasPrefix(d.path+"/", m.dropIn+"/") {
			continue
		}
		names, err := load.Overlay(nil).Files(dir)
		if err != nil {
			return nil, err
		}
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return !load.IsGoFile(name) }) {
			err := m.readFile(d, filepath.Join(dir, name))
			if err != nil {
				return nil, err
			}
		}
		m.folders, m.byPath[d.path] = append(m.folders, d), d
	}
	workspace, err := load.MainModules(m.Dir, pipeline.LoadConfig(ctx, nil))
	if err != nil {
		return nil, err
	}
	m.findNestedImports(m.Dir)
	for _, other := range append(workspace, m.siblings()...) {
		if strings.HasPrefix(other.Path, m.Path+"/") {
			m.findNestedImports(other.Dir)
		}
	}
	return m, nil
}

// readFile parses a file and adds it to d. A syntax error is only recorded, since it matters only if the
// file is built.
func (m *module) readFile(d *folder, name string) error {
	content, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	f := &file{folder: d, path: name, content: content}
	f.File, f.syntaxError = parser.ParseFile(m.fset, name, content, parser.ParseComments|parser.SkipObjectResolution)
	f.tokens, f.imports = m.fset.File(f.FileStart), importPaths(f.File)
	for _, decl := range f.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok || group.Tok != token.IMPORT {
			continue
		}
		for _, spec := range group.Specs {
			spec := spec.(*ast.ImportSpec)
			if imported, _ := strconv.Unquote(spec.Path.Value); imported == "regexp" || imported == m.dropIn {
				found := &regexpImport{spec: spec, decl: group, name: "regexp", isDropIn: imported == m.dropIn}
				if spec.Name != nil {
					found.name = spec.Name.Name
				}
				f.regexpImports = append(f.regexpImports, found)
			}
		}
	}
	d.files = append(d.files, f)
	return nil
}

func importPaths(syntax *ast.File) (paths []string) {
	for _, spec := range syntax.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		paths = append(paths, imported)
	}
	return paths
}

// siblings returns the modules of m's Git repository that are outside m's folder. Such a module can use m
// through a replace line, of which m has no record.
func (m *module) siblings() (modules []*load.Module) {
	for root := m.Dir; ; root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, ".git")); err == nil {
			eachFile(root, func(name string) {
				if filepath.Base(name) != "go.mod" || strings.HasPrefix(name, m.Dir+string(filepath.Separator)) {
					return
				}
				if other, err := load.ModuleOf(filepath.Dir(name)); err == nil {
					modules = append(modules, other)
				}
			})
			return modules
		}
		if filepath.Dir(root) == root {
			return nil
		}
	}
}

// findNestedImports adds to importedByNested the imports of other modules' files under root.
func (m *module) findNestedImports(root string) {
	eachFile(root, func(name string) {
		if !load.IsGoFile(filepath.Base(name)) {
			return
		}
		if owner, err := load.ModuleOf(filepath.Dir(name)); err != nil || owner.Dir == m.Dir {
			return
		}
		if syntax, _ := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly); syntax != nil {
			for _, imported := range importPaths(syntax) {
				m.importedByNested[imported] = true
			}
		}
	})
}

// eachFile calls visit with the path of each regular file under root, except in the folders of Git and of
// dependencies. It skips what cannot be read, which is not built either.
func eachFile(root string, visit func(name string)) {
	// With the final separator, the walk enters a root that is a symbolic link.
	_ = filepath.WalkDir(root+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && slices.Contains([]string{".git", "vendor", "node_modules"}, entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular():
			visit(name)
		}
		return nil
	})
}

func (m *module) files() (files []*file) {
	for _, d := range m.folders {
		files = append(files, d.files...)
	}
	return files
}

// where returns "file:line" for a message.
func (m *module) where(pos token.Pos) string {
	position := m.fset.PositionFor(pos, false)
	return fmt.Sprintf("%s:%d", pipeline.Display(position.Filename), position.Line)
}

func (f *file) isTest() bool { return strings.HasSuffix(f.path, "_test.go") }

// whyNotEdited returns why adopt must leave f as it is, or "". The text completes a sentence about
// a regex in f, such as "it is in a generated file".
func (f *file) whyNotEdited() string {
	switch name := pipeline.Display(f.path); {
	case !f.folder.named:
		return "is in " + name + ", outside the packages that adopt was given"
	case ast.IsGenerated(f.File):
		return "is in the generated file " + name
	case f.syntaxError != nil:
		return "is in " + name + ", which has a syntax error"
	case slices.Contains(f.buildTags(), "ignore"):
		return "is in " + name + ", which builds ignore"
	}
	return ""
}
