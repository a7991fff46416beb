package serve

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/load"
)

// A watcher notices changes to the files that programs were built from. A scan of the module does
// not find them all: a build also reads embedded files, modules in other folders, and tables that
// only a draft names.
type watcher struct {
	mu      sync.Mutex
	stamps  map[fileSet]string
	changes int // how often a set has changed since it was added
}

// A fileSet is the files that a go:embed pattern matches in the folder at path. Without a pattern,
// it is the one file at path.
type fileSet struct{ path, pattern string }

// stamp returns a text that changes whenever a file of the set is written, added or deleted.
func (set fileSet) stamp() string {
	var stamp strings.Builder
	add := func(name string) {
		if info, err := os.Stat(name); err == nil && !info.IsDir() {
			fmt.Fprintln(&stamp, name, stampOf(info))
		}
	}
	if set.pattern == "" {
		add(set.path)
		return stamp.String()
	}
	// The build reports a bad pattern, and a folder that cannot be read.
	folder := os.DirFS(set.path)
	matches, _ := fs.Glob(folder, set.pattern)
	for _, match := range matches {
		_ = fs.WalkDir(folder, match, func(name string, _ fs.DirEntry, _ error) error {
			add(filepath.Join(set.path, name))
			return nil
		})
	}
	return stamp.String()
}

// add starts to watch the sets that are not watched yet. That does not count as a change.
func (w *watcher) add(sets []fileSet) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stamps == nil {
		w.stamps = map[fileSet]string{}
	}
	for _, set := range sets {
		if _, known := w.stamps[set]; !known {
			w.stamps[set] = set.stamp()
		}
	}
}

// countChanges looks at the disk, and returns a number that grows whenever a watched file changes.
func (w *watcher) countChanges() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	for set, old := range w.stamps {
		if now := set.stamp(); now != old {
			w.stamps[set] = now
			w.changes++
		}
	}
	return w.changes
}

// find calls [runner.Find] for the request's folder. It first starts to watch the files that a build
// of the declaration reads, so that a change during the build is noticed too.
func (w *workspace) find(ctx context.Context, name string, options pipeline.Options) (*runner.Subject, error) {
	w.watcher.add(buildSources(ctx, w.folder, options.Overlay))
	return runner.Find(ctx, w.folder, name, options)
}

// buildSources returns the files that a build of the rules in dir reads, other than those of the
// standard library and the module cache. It ignores errors, which the build itself reports.
func buildSources(ctx context.Context, dir string, overlay load.Overlay) (sets []fileSet) {
	var importPaths []string
	config := pipeline.LoadConfig(ctx, overlay)
	for _, folder := range withImported(dir, config) {
		sets = append(sets, fileSet{folder, "*.rules"})
		pkg, problems := load.Read(folder, config)
		if problems.HasErrors() {
			return sets
		}
		importPaths = append(append(importPaths, pkg.Path), pkg.ImportPaths()...)
		for _, path := range pkg.InputPaths() {
			sets = append(sets, fileSet{path: path})
		}
	}
	for _, path := range load.ModuleFiles(dir) {
		sets = append(sets, fileSet{path: path})
	}
	return append(sets, goSources(ctx, dir, importPaths)...)
}

// goSources returns the editable files of some Go packages, and of all that they import.
func goSources(ctx context.Context, dir string, importPaths []string) (sets []fileSet) {
	for pkg, isEditable := range load.Dependencies(ctx, dir, importPaths) {
		if !isEditable {
			continue
		}
		sets = append(sets, fileSet{pkg.Dir, "*.go"})
		for _, name := range slices.Concat(pkg.OtherFiles, []string{pkg.Module.GoMod}) {
			sets = append(sets, fileSet{path: name})
		}
		for _, pattern := range pkg.EmbedPatterns { // go/packages has joined each to pkg.Dir.
			pattern = filepath.ToSlash(strings.TrimPrefix(pattern, pkg.Dir+string(filepath.Separator)))
			sets = append(sets, fileSet{pkg.Dir, strings.TrimPrefix(pattern, "all:")})
		}
	}
	return sets
}
