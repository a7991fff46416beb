package load

import (
	"slices"
)

// ImportedFolders returns the folders with .rules files that pkgs import, directly or indirectly,
// within their modules or workspace. The go command cannot list them, because it does not see the
// imports of code that is not generated yet.
func ImportedFolders(pkgs []*Package, config Config) (folders []string) {
	visited, modules := map[string]bool{}, map[string][]*Module{}
	for _, pkg := range pkgs {
		visited[pkg.Dir] = true
	}
	target := config.buildContext()
	var visit func(among []*Module, paths []string)
	visit = func(among []*Module, paths []string) {
		for _, path := range paths {
			for _, module := range among {
				dir, inside := module.FolderOf(path)
				if !inside || visited[dir] {
					continue
				}
				visited[dir] = true
				// A folder that cannot be read is reported where it is imported.
				if names, _ := config.Overlay.Files(dir); !slices.ContainsFunc(names, IsRulesFile) {
					plain, _ := target.ImportDir(dir, 0)
					visit(among, plain.Imports)
					continue
				}
				pkg, _ := Read(dir, config)
				if pkg != nil && slices.ContainsFunc(among, func(m *Module) bool { return m.Dir == pkg.Module.Dir }) {
					folders = append(folders, dir)
					visit(among, pkg.importPaths(false))
				}
			}
		}
	}
	for _, pkg := range pkgs {
		if modules[pkg.Module.Dir] == nil {
			modules[pkg.Module.Dir], _ = MainModules(pkg.Module.Dir, config) // the go command reports a bad workspace
		}
		visit(modules[pkg.Module.Dir], pkg.importPaths(false))
	}
	return folders
}
