// Package history reads the rules of a package as they were at a git commit, for "rulegen diff"
// and for the page's Compare view. It never writes to the work tree or to git.
//
// The result is an overlay, under which the ordinary pipeline compiles the old rules. A .rules file
// or a table of which the commit has no copy is deleted in the overlay, and never left as it is
// today: the two versions would then seem to agree.
package history

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/codegen"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
)

// A Snapshot is a package, and the packages of its repository that it imports, as they were at a commit.
type Snapshot struct {
	// Overlay has the .rules files, the files that they name, the Go files and what they embed, where these differ from the disk.
	Overlay load.Overlay

	ref    string
	absent []string // the .rules files and named files of which the commit has no copy
}

// Hint names the files that the commit lacks, which is the usual reason why the old rules do not
// compile. It returns "" if there are none.
func (s *Snapshot) Hint() string {
	if len(s.absent) == 0 {
		return ""
	}
	var names []string
	for _, path := range slices.Compact(slices.Sorted(slices.Values(s.absent))) {
		names = append(names, pipeline.Display(path))
	}
	return fmt.Sprintf("%s has no copy of %s: git has none of a file that is new, ignored, or outside the repository", s.ref, strings.Join(names, ", "))
}

// AtCommit returns the package in an absolute folder as it was at ref, which names a commit of the
// repository that holds the module's go.mod. Packages outside that repository stay as they are today.
func AtCommit(ctx context.Context, dir, ref string) (*Snapshot, error) {
	module, err := load.ModuleOf(dir)
	if err != nil {
		return nil, err
	}
	others, err := load.MainModules(dir, pipeline.LoadConfig(ctx, nil))
	if err != nil {
		return nil, err
	}
	commit, err := openCommit(ctx, module.Dir, ref)
	if err != nil {
		return nil, err
	}
	r := reader{Snapshot: Snapshot{Overlay: load.Overlay{}, ref: ref}, commit: commit, modules: append(others, module), visited: map[string]bool{}}
	workFile := load.WorkFile(dir, pipeline.LoadConfig(ctx, nil))
	r.vendor = filepath.Join(module.Dir, "vendor")
	if workFile != "" {
		r.vendor = filepath.Join(filepath.Dir(workFile), "vendor")
	}
	r.replaced, err = commit.replacedModules(workFile, r.modules)
	if err == nil {
		err = r.addFolder(dir)
	}
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(r.Overlay, func(path string, old []byte) bool {
		now, err := os.ReadFile(path)
		return (old == nil) == (err != nil) && bytes.Equal(old, now)
	})
	return &r.Snapshot, nil
}

// A reader fills a snapshot, by following the old imports from folder to folder.
type reader struct {
	Snapshot
	commit   *commit
	modules  []*load.Module
	replaced []*load.Module  // see [commit.replacedModules]
	vendor   string          // where the go command looks for vendored packages; the folder need not exist
	visited  map[string]bool // folders
}

func isSource(name string) bool {
	return load.IsRulesFile(name) || load.IsGoFile(name) && !strings.HasSuffix(name, "_test.go")
}

// addFolder adds the old sources of a folder, the files that its rules name, and the folders that it imports.
func (r *reader) addFolder(dir string) error {
	if r.visited[dir] {
		return nil
	}
	r.visited[dir] = true
	old, err := r.commit.readFolder(dir, isSource)
	if err != nil {
		return err
	}
	err = r.deleteNewFiles(dir, old)
	for _, name := range slices.Sorted(maps.Keys(old)) {
		if err == nil && !isRegenerated(name, old) {
			r.Overlay[filepath.Join(dir, name)] = old[name]
			err = r.addUsedBy(dir, name, old[name])
		}
	}
	return err
}

// addUsedBy adds what a .rules or Go file in dir, with the given name and content, names, embeds and imports.
func (r *reader) addUsedBy(dir, name string, content []byte) (err error) {
	imports, named := references(filepath.Join(dir, name), content)
	if load.IsGoFile(name) {
		err = r.addEmbedded(dir, content)
	}
	for _, file := range named {
		err = errors.Join(err, r.addNamedFile(filepath.Join(dir, filepath.FromSlash(file))))
	}
	for _, importPath := range imports {
		err = errors.Join(err, r.addImport(importPath))
	}
	return err
}

// isRegenerated reports whether name is X_rules.go and old, a folder's files at the commit, has
// X.rules. The pipeline generates such a file anew, so neither its old nor its present content
// matters.
func isRegenerated(name string, old map[string][]byte) bool {
	source, isOutput := strings.CutSuffix(name, "_rules.go")
	return isOutput && old[source+".rules"] != nil
}

// deleteNewFiles marks as deleted, in the overlay, the .rules and Go files that dir has today but
// that are not in old, its files at the commit. It keeps Go that git cannot track, such as the
// ignored output of another generator, because the package would not build without it.
func (r *reader) deleteNewFiles(dir string, old map[string][]byte) (err error) {
	present, _ := load.Overlay(nil).Files(dir) // The folder may be gone today.
	var newGo []string
	for _, name := range present {
		if !isSource(name) || old[name] != nil || isRegenerated(name, old) {
			continue
		}
		path := filepath.Join(dir, name)
		r.Overlay[path] = nil
		if load.IsRulesFile(name) {
			r.absent = append(r.absent, path)
		} else if content, _ := os.ReadFile(path); !load.HasHeader(content, codegen.Header) {
			newGo = append(newGo, name)
		}
	}
	for _, name := range r.commit.untrackable(dir, newGo) {
		err = cmp.Or(err, r.addStandIn(dir, name))
	}
	return err
}

// references returns the import paths in a .rules or Go file, and the files that a .rules file names.
// Syntax errors are left for the compiler to report.
func references(path string, content []byte) (imports, named []string) {
	if load.IsGoFile(filepath.Base(path)) {
		file, _ := parser.ParseFile(token.NewFileSet(), path, content, parser.ImportsOnly)
		for _, spec := range file.Imports {
			importPath, _ := strconv.Unquote(spec.Path.Value)
			imports = append(imports, importPath)
		}
		return imports, nil
	}
	file, _ := syntax.Parse(diag.NewSource(path, content))
	if file == nil {
		return nil, nil
	}
	for _, spec := range file.Imports {
		imports = append(imports, spec.Path.Value)
	}
	for _, input := range file.Inputs {
		named = append(named, input.Value)
	}
	return imports, named
}

func (r *reader) addNamedFile(path string) (err error) {
	r.Overlay[path], err = r.commit.readFile(path)
	if r.Overlay[path] == nil {
		r.absent = append(r.absent, path)
	}
	return err
}

// addImport adds the folder of an import path if it is in the repository, and is not the copy of the support package.
func (r *reader) addImport(importPath string) (err error) {
	// A replaced module comes first, since its folder and its path may both be inside those of a main module.
	for _, module := range r.replaced {
		if dir, inside := module.FolderOf(importPath); inside && module.Holds(filepath.Join(dir, "go.mod")) {
			return errors.Join(r.addDependency(dir), r.addVendored(importPath, true))
		}
	}
	for _, module := range r.modules {
		dir, inside := module.FolderOf(importPath)
		isSupport := strings.HasPrefix(importPath+"/", module.Path+"/"+pipeline.RuntimeFolder+"/")
		if inside && !isSupport && r.commit.covers(module.Dir) {
			err = errors.Join(err, r.addFolder(dir))
		}
	}
	return errors.Join(err, r.addVendored(importPath, false))
}
