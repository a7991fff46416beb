package adopt

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/known"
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
	skipped    bool // "./..." does not cover the folder, so it may hold code that is not meant to compile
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
	shared      bool     // a symbolic link gives the file a second path, at which it may be part of another package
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
		Module: found, dropIn: path.Join(found.Path, known.Folder),
		fset: token.NewFileSet(), byPath: map[string]*folder{}, importedByNested: map[string]bool{},
	}
	dirs, err := pipeline.Find(ctx, m.Dir, []string{"./..."})
	if err != nil {
		return nil, err
	}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(dirs, named)))) {
		err := m.readFolder(&folder{dir: dir, named: slices.Contains(named, dir)})
		if err != nil {
			return nil, err
		}
	}
	err = m.findOtherUsers(ctx)
	if err != nil {
		return nil, err
	}
	return m, nil
}

// readFolder parses the files of d and adds it to m, unless m has it already, or it belongs to the drop-in
// or to another module.
func (m *module) readFolder(d *folder) error {
	d.path = m.ImportPath(d.dir)
	if owner, err := load.ModuleOf(d.dir); err != nil || owner.Dir != m.Dir || m.byPath[d.path] != nil || strings.HasPrefix(d.path+"/", m.dropIn+"/") {
		return nil
	}
	names, err := load.Overlay(nil).Files(d.dir)
	if err != nil {
		return err
	}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !load.IsGoFile(name) }) {
		err := m.readFile(d, filepath.Join(d.dir, name))
		if err != nil {
			return err
		}
	}
	m.folders, m.byPath[d.path] = append(m.folders, d), d
	return nil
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

// isIgnored reports whether f has the build tag "ignore", as a program that is run by its file name does.
func (f *file) isIgnored() bool { return slices.Contains(f.buildTags(), "ignore") }

// whyNotEdited returns why adopt must leave f as it is, or "". The text completes a sentence about
// a regex in f, such as "it is in a generated file".
func (f *file) whyNotEdited() string {
	switch name := pipeline.Display(f.path); {
	case !f.folder.named:
		return "is in " + name + ", outside the packages that adopt was given"
	case ast.IsGenerated(f.File):
		return "is in the generated file " + name
	case f.shared:
		return "is in " + name + ", which is shared through a symbolic link"
	case f.syntaxError != nil:
		return "is in " + name + ", which has a syntax error"
	case f.isIgnored():
		return "is in " + name + ", which builds ignore"
	}
	return ""
}
