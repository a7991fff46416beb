package pipeline

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/known"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/support"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
)

// DropInFolder is where the package that stands in for Go's regexp is generated, from the root of a
// module. A module gets the package as long as one of its Go files imports it.
const DropInFolder = known.Folder

// dropInUsers returns the sorted paths of the module's Go files that import the drop-in package.
func (c *moduleCopy) dropInUsers() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.users)), func(file string) bool { return !c.users[file].uses.DropIn })
}

// planDropIn sets the files of the module's drop-in package, if the module as overlay changes it
// imports that package. folders are those of the run.
func (g *generator) planDropIn(c *moduleCopy, folders []string, overlay load.Overlay) diag.List {
	c.update(overlay)
	if len(c.dropInUsers()) == 0 {
		return nil
	}
	g.plan.Packages++
	runtime, err := g.dropInRuntime(c, folders)
	if err != nil {
		return diag.FromError(err)
	}
	patterns, problems := known.Patterns(c.module, overlay)
	if problems.HasErrors() {
		return problems
	}
	content, more := emitKnown(c.module, patterns, runtime, g.options)
	c.dropIn = support.DropInFiles(runtime.Path, path.Join(c.module.Path, DropInFolder))
	c.dropIn[knownFile] = content
	return append(problems, more...)
}

// dropInRuntime returns the support package that the module's drop-in package will import. The
// drop-in counts as output of the packages that import it, so -runtime and -portable apply to it as
// they do to the first of those that has either. A run over folders that include none of those
// packages leaves the choice as it is.
func (g *generator) dropInRuntime(c *moduleCopy, folders []string) (Runtime, error) {
	var importers []string
	for _, file := range c.dropInUsers() {
		importers = append(importers, filepath.Dir(file))
	}
	runtime := Copied(c.module)
	old, err := os.ReadFile(filepath.Join(c.module.Dir, DropInFolder, knownFile))
	found := matchingImport.FindSubmatch(old)
	if err == nil && found != nil && !slices.ContainsFunc(importers, func(dir string) bool { return slices.Contains(folders, dir) }) {
		if string(found[1]) != runtime.Path {
			return Imported(string(found[1])), nil
		}
		runtime.Portable = c.read(old).portable
		return runtime, nil
	}
	for _, dir := range slices.Compact(importers) {
		chosen, err := runtimeFor(&load.Package{Dir: dir, Module: c.module, Config: g.loadConfig()}, g.options)
		if err != nil || chosen != runtime {
			return chosen, err
		}
	}
	return runtime, nil
}

// matchingImport matches the line of a generated file that imports the support for regexes. Group 1
// is the import path of the support package.
var matchingImport = regexp.MustCompile(`(?m)^\t(?:\w+ )?"(\S+)/matching"\r?$`)

// dropInFiles returns the contents of the module's drop-in package by absolute path, or nothing if
// no Go file imports it.
func (c *moduleCopy) dropInFiles() map[string][]byte {
	if len(c.dropInUsers()) == 0 {
		return nil
	}
	named := c.dropIn
	if named == nil {
		named = support.DropInFiles(Copied(c.module).Path, path.Join(c.module.Path, DropInFolder))
	}
	files := map[string][]byte{}
	for name, content := range named {
		files[filepath.Join(c.module.Dir, DropInFolder, name)] = content
	}
	return files
}
