package history

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/support"
	"github.com/rulegen/rulegen/frontend/load"
)

// replaceLines returns the replace lines of a go.work file, or else of a go.mod file.
func replaceLines(name string, isWorkFile bool) ([]*modfile.Replace, error) {
	content, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	if isWorkFile {
		work, err := modfile.ParseWork(name, content, nil)
		if err != nil {
			return nil, err
		}
		return work.Replace, nil
	}
	file, err := modfile.Parse(name, content, nil)
	if err != nil {
		return nil, err
	}
	return file.Replace, nil
}

// replacedModules returns the modules that workFile, which may be "", and the go.mod files of main take from
// a folder, as in "replace example.com/fees => ../fees". It leaves out those of main, and those that the commit lacks.
func (c *commit) replacedModules(workFile string, main []*load.Module) (replaced []*load.Module, _ error) {
	var names []string
	if workFile != "" {
		names = append(names, workFile) // It comes first, since its lines override those of go.mod.
	}
	for _, module := range main {
		names = append(names, filepath.Join(module.Dir, "go.mod"))
	}
	for _, name := range names {
		lines, err := replaceLines(name, name == workFile)
		if err != nil {
			return nil, err
		}
		for _, line := range lines {
			dir := filepath.Clean(line.New.Path)
			if !filepath.IsAbs(dir) {
				dir = filepath.Join(filepath.Dir(name), dir)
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

// addDependency adds the old code of a folder in a replaced or vendored module, and the folders that it imports.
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
		} else {
			err = cmp.Or(err, r.addStandIn(dir, name))
		}
	}
	for name, content := range old {
		r.Overlay[filepath.Join(dir, name)] = content
		if load.IsGoFile(name) {
			err = errors.Join(err, r.addUsedBy(dir, name, content))
		}
	}
	return err
}

// addVendored adds the old vendored copy of a package, if the package is vendored. isReplaced says
// that the copy is made from a folder of the repository, so today's copy cannot stand in for the old one.
func (r *reader) addVendored(importPath string, isReplaced bool) error {
	// The old rules are compiled by this generator, whose output needs today's runtime.
	if _, err := os.Stat(r.vendor); err != nil || strings.HasPrefix(importPath+"/", support.OwnPath+"/") {
		return nil
	}
	dir := filepath.Join(r.vendor, filepath.FromSlash(importPath))
	old, err := r.commit.children(dir)
	if err != nil {
		return err
	} else if len(old) > 0 {
		return r.addDependency(dir)
	}
	if _, err := os.Stat(dir); err == nil && isReplaced {
		return fmt.Errorf("%s has no copy of vendor/%s, and today's copy would hide changes to that package: move the vendor folder away while you compare", r.ref, importPath)
	}
	return nil
}
