package load

// This file lists the files that a build reads, for the editor and the page, which watch them for changes.

import (
	"context"
	"iter"
	"path/filepath"

	"golang.org/x/tools/go/packages"
)

// Dependencies yields the Go packages with these import paths and all that they import, as seen from the folder dir.
// With each comes whether users can edit it, which they cannot in the standard library and the module cache.
// It leaves out what the go command cannot list, since a build reports that.
func Dependencies(ctx context.Context, dir string, importPaths []string) iter.Seq2[*packages.Package, bool] {
	return func(yield func(*packages.Package, bool) bool) {
		const mode = packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule | packages.NeedEmbedPatterns
		listed, _ := packages.Load(&packages.Config{Context: ctx, Mode: mode, Dir: dir}, importPaths...)
		for pkg := range packages.Postorder(listed) {
			if m := pkg.Module; !yield(pkg, m != nil && (m.Main || m.Replace != nil && m.Replace.Version == "")) {
				return
			}
		}
	}
}

// ModuleFiles returns the paths that go.mod, go.sum and go.work have, or would have, in dir and each folder above it.
func ModuleFiles(dir string) (paths []string) {
	for below := ""; dir != below; dir, below = filepath.Dir(dir), dir {
		paths = append(paths, filepath.Join(dir, "go.mod"), filepath.Join(dir, "go.sum"), filepath.Join(dir, "go.work"))
	}
	return paths
}

// InputPaths returns the paths of the files that the package's rules name, such as tables.
func (p *Package) InputPaths() (paths []string) {
	for _, file := range p.Files {
		for _, input := range file.Inputs {
			paths = append(paths, filepath.Join(p.Dir, filepath.FromSlash(input.Value)))
		}
	}
	return paths
}
