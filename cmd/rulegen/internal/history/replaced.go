package history

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/rulegen/rulegen/frontend/load"
)

// replacedModules returns the modules that the go.mod files of main take from a folder, as in
// "replace example.com/fees => ../fees". It leaves out those of main, and those that the commit lacks.
func (c *commit) replacedModules(main []*load.Module) (replaced []*load.Module, _ error) {
	for _, module := range main {
		name := filepath.Join(module.Dir, "go.mod")
		content, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		file, err := modfile.Parse(name, content, nil)
		if err != nil {
			return nil, err
		}
		for _, line := range file.Replace {
			dir := filepath.Clean(line.New.Path)
			if !filepath.IsAbs(dir) {
				dir = filepath.Join(module.Dir, dir)
			}
			if line.New.Version != "" || slices.ContainsFunc(main, func(m *load.Module) bool { return m.Dir == dir }) {
				continue
			}
			// An error means a submodule whose old commit is not here. If it is imported, reading its folder reports that.
			if old, err := c.resolve(c.root, c.pathOf(filepath.Join(dir, "go.mod")), new(int)); old != nil || err != nil {
				replaced = append(replaced, &load.Module{Dir: dir, Path: line.Old.Path})
			}
		}
	}
	return replaced, nil
}

// isCompiled reports whether a file is Go or assembly that is not a test.
func isCompiled(name string) bool {
	return load.IsGoFile(name) && !strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, ".s")
}

// addDependency adds the old code of a folder in a replaced module, and the folders that it imports.
// Such a module's rules are not generated again, so its generated Go and its support package count as ordinary Go.
func (r *reader) addDependency(dir string) error {
	if r.visited[dir] {
		return nil
	}
	r.visited[dir] = true
	old, err := r.commit.readFolder(dir, isCompiled)
	present, _ := load.Overlay(nil).Files(dir) // The folder may be gone today.
	added := slices.DeleteFunc(present, func(name string) bool { return !isCompiled(name) || old[name] != nil })
	untracked := r.commit.untrackable(dir, added)
	for _, name := range added {
		// Rules whose Go git has no copy of are deleted, or the two versions would seem to agree.
		if isOutput := strings.HasSuffix(name, "_rules.go"); isOutput || !slices.Contains(untracked, name) {
			r.Overlay[filepath.Join(dir, name)] = nil
			if isOutput {
				r.absent = append(r.absent, filepath.Join(dir, name))
			}
		}
	}
	for name, content := range old {
		path := filepath.Join(dir, name)
		r.Overlay[path] = content
		if !load.IsGoFile(name) {
			continue
		}
		imports, _ := references(path, content)
		for _, importPath := range imports {
			err = errors.Join(err, r.addImport(importPath))
		}
	}
	return err
}
