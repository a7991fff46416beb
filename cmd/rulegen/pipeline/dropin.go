package pipeline

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/support"
	"github.com/rulegen/rulegen/frontend/load"
)

// DropInFolder is where the package that stands in for Go's regexp is generated, from the root of a
// module. A module gets the package as long as one of its Go files imports it.
const DropInFolder = RuntimeFolder + "/" + support.DropInFolder

// dropInUsers returns the sorted paths of the module's Go files that import the drop-in package.
func (c *moduleCopy) dropInUsers() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.users)), func(path string) bool { return !c.users[path].uses.DropIn })
}

// planDropIn sets the files of the module's drop-in package, if the module as overlay changes it
// imports that package.
func (g *generator) planDropIn(c *moduleCopy, overlay load.Overlay) {
	c.update(overlay)
	if len(c.dropInUsers()) == 0 {
		return
	}
	g.plan.Packages++
}

// dropInFiles returns the contents of the module's drop-in package by absolute path, or nothing if
// no Go file imports it.
func (c *moduleCopy) dropInFiles() map[string][]byte {
	if len(c.dropInUsers()) == 0 {
		return nil
	}
	named := c.dropIn
	if named == nil {
		named = support.DropInFiles(Copied(c.module).Path)
	}
	files := map[string][]byte{}
	for name, content := range named {
		files[filepath.Join(c.module.Dir, DropInFolder, name)] = content
	}
	return files
}
