package adopt

import (
	"context"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/load"
)

// This file finds the code that "./..." does not cover, but that an edit of the module can affect: nested
// modules, folders such as _tools and testdata, and packages that share a file through a symbolic link.

// findOtherUsers fills importedByNested, reads the skipped folders that may exchange a regex with the rest
// of m, and marks the shared files.
func (m *module) findOtherUsers(ctx context.Context) error {
	workspace, err := load.MainModules(m.Dir, pipeline.LoadConfig(ctx, nil))
	if err != nil {
		return err
	}
	siblings, linkTargets := m.scanRepository()
	m.findImporters(m.Dir)
	for _, other := range append(workspace, siblings...) {
		if strings.HasPrefix(other.Path, m.Path+"/") {
			m.findImporters(other.Dir)
		}
	}
	// No walk enters a link to a folder, but an import does. The list grows during the loop.
	for i := 0; i < len(m.folders); i++ {
		for _, f := range m.folders[i].files {
			for _, imported := range f.imports {
				if dir, inside := m.FolderOf(imported); inside && m.byPath[imported] == nil {
					m.readSkipped(dir)
				}
			}
		}
	}
	m.markShared(linkTargets)
	return nil
}

// readSkipped adds a folder that "./..." does not cover. One that cannot be read is not built either.
func (m *module) readSkipped(dir string) { _ = m.readFolder(&folder{dir: dir, skipped: true}) }

// scanRepository looks through m's Git repository, or through m's folder if there is none. It returns the
// modules outside m's folder, which can use m through a replace line of which m has no record, and the
// real paths that symbolic links lead to.
func (m *module) scanRepository() (siblings []*load.Module, linkTargets []string) {
	eachFile(m.repository(), func(name string, isLink bool) {
		if isLink {
			linkTargets = append(linkTargets, realPath(name))
		}
		if filepath.Base(name) != "go.mod" || isBelow(name, m.Dir) {
			return
		}
		if other, err := load.ModuleOf(filepath.Dir(name)); err == nil {
			siblings = append(siblings, other)
		}
	})
	return siblings, linkTargets
}

// repository returns the root of m's Git repository, or m's folder if there is none.
func (m *module) repository() string {
	for root := m.Dir; ; root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, ".git")); err == nil {
			return root
		}
		if filepath.Dir(root) == root {
			return m.Dir
		}
	}
}

// findImporters looks at the Go files under root that m has not read. It adds the imports of other modules'
// files to importedByNested, and reads each of m's own folders that imports a package of m.
func (m *module) findImporters(root string) {
	eachFile(root, func(name string, _ bool) {
		if !load.IsGoFile(filepath.Base(name)) {
			return
		}
		dir := filepath.Dir(name)
		owner, err := load.ModuleOf(dir)
		if err != nil || owner.Dir == m.Dir && m.byPath[m.ImportPath(dir)] != nil {
			return
		}
		if owner.Dir != m.Dir && owner.Path == m.Path {
			return // A copy of m, such as a Git worktree, imports its own packages.
		}
		syntax, _ := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if syntax == nil {
			return
		}
		for _, imported := range importPaths(syntax) {
			if owner.Dir != m.Dir {
				m.importedByNested[imported] = true
			} else if _, inside := m.FolderOf(imported); inside {
				m.readSkipped(dir)
			}
		}
	})
}

// markShared marks the files that m reaches through a symbolic link, and those at or below one of
// linkTargets. A link to the whole module does not count, since it leads to the same packages.
func (m *module) markShared(linkTargets []string) {
	root := realPath(m.Dir)
	linkTargets = slices.DeleteFunc(linkTargets, func(target string) bool { return !isBelow(target, root) })
	for _, f := range m.files() {
		direct := filepath.Join(root, strings.TrimPrefix(f.path, m.Dir))
		f.shared = realPath(f.path) != direct ||
			slices.ContainsFunc(linkTargets, func(target string) bool { return direct == target || isBelow(direct, target) })
	}
}

// realPath returns name without symbolic links, or "" if it leads nowhere.
func realPath(name string) string {
	resolved, _ := filepath.EvalSymlinks(name)
	return resolved
}

func isBelow(name, dir string) bool { return strings.HasPrefix(name, dir+string(filepath.Separator)) }

// eachFile calls visit with the path of each regular file and symbolic link under root, except in the folders
// of Git and of dependencies. It skips what cannot be read, which is not built either.
func eachFile(root string, visit func(name string, isLink bool)) {
	// With the final separator, the walk enters a root that is a symbolic link.
	_ = filepath.WalkDir(root+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && slices.Contains([]string{".git", "vendor", "node_modules"}, entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink:
			visit(name, entry.Type() == fs.ModeSymlink)
		}
		return nil
	})
}
