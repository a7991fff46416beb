package load

import (
	"go/build"
	"path/filepath"
	"slices"
	"strings"
)

// ImportedFolders returns the other folders with .rules files that packages import, directly or
// not, within their own modules. The go command cannot say: it sees only what is generated already.
func ImportedFolders(pkgs []*Package, config Config) (folders []string) {
	visited := map[string]bool{}
	for _, pkg := range pkgs {
		visited[pkg.Dir] = true
	}
	var visit func(module *Module, paths []string)
	visit = func(module *Module, paths []string) {
		for _, path := range paths {
			dir, inside := module.folderOf(path)
			if !inside || visited[dir] {
				continue
			}
			visited[dir] = true
			// A folder that cannot be read is reported where it is imported.
			if names, _ := config.Overlay.Files(dir); !slices.ContainsFunc(names, IsRulesFile) {
				plain, _ := build.ImportDir(dir, 0)
				visit(module, plain.Imports)
			} else if pkg, _ := Read(dir, config); pkg != nil && pkg.Module.Dir == module.Dir {
				folders = append(folders, dir)
				visit(module, pkg.importPaths(false))
			}
		}
	}
	for _, pkg := range pkgs {
		visit(pkg.Module, pkg.importPaths(false))
	}
	return folders
}

// folderOf returns the folder of an import path, if that starts with the module's.
func (m *Module) folderOf(importPath string) (dir string, inside bool) {
	rest, inside := strings.CutPrefix(importPath+"/", m.Path+"/")
	return filepath.Join(m.Dir, rest), inside
}
