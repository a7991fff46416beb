// Package assist answers what an editor asks about rules that are being typed: their problems, what
// could be typed at the cursor, what a name means and where it is used. The language server and the
// page both use it. It knows neither's protocol, and asks the checker for all meaning.
//
// Paths are absolute. Offsets count bytes in the Text of a [diag.Source], whose lines end in "\n".
// Nothing here is safe for concurrent use.
package assist

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir/pattern"
)

// A Workspace is the files on disk, overlaid with the text that the editor has not saved. It caches
// the packages that it loads.
type Workspace struct {
	ctx     context.Context
	unsaved load.Overlay
	// edits counts the calls of Edit that changed something.
	edits   int
	edited  map[string]int // for each unsaved file, the value of edits when it last changed
	folders map[string]*folder
}

// A folder caches the Go types and imports that were loaded for a package, which takes a run of the
// go command. They stay valid until a Go file or an import changes.
type folder struct {
	dir      string
	loaded   *load.Package     // nil if the package could not be loaded
	problems diag.List         // found while loading
	imported map[string]string // the folder of each direct or indirect import, by import path
	// watched lists the imported folders that the user can edit, unlike those of the module cache.
	watched []string

	// The stamps of the files from which current was made: its .rules files, the tables and pattern
	// files that they name, and the files of [Workspace.stampBuildFiles].
	rules, inputs, buildFiles stamps
	current                   *Package
}

// stamps maps the path of a file to a string that changes whenever the file does. Comparing stamps
// detects changes without reading the files.
type stamps map[string]string

// New returns a workspace with nothing unsaved. Cancelling ctx stops all its loading.
func New(ctx context.Context) *Workspace {
	return &Workspace{ctx: ctx, unsaved: load.Overlay{}, edited: map[string]int{}, folders: map[string]*folder{}}
}

// Edit sets the unsaved content of a file: rules, a table, patterns or Go.
func (w *Workspace) Edit(path string, content []byte) {
	if old, open := w.unsaved[path]; open && slices.Equal(old, content) {
		return
	}
	w.edits++
	w.unsaved[path], w.edited[path] = append([]byte{}, content...), w.edits
}

// Close drops the unsaved content of a file.
func (w *Workspace) Close(path string) {
	delete(w.unsaved, path)
	delete(w.edited, path)
}

// Forget drops the cached package of a folder, to free its memory.
func (w *Workspace) Forget(dir string) { delete(w.folders, dir) }

// ReadFile returns the unsaved content of a file, or else what is on disk.
func (w *Workspace) ReadFile(path string) ([]byte, error) { return w.unsaved.ReadFile(path) }

// Sources returns the text of each readable .rules file of a folder. It does not load the package,
// so it is cheap.
func (w *Workspace) Sources(dir string) (sources []*diag.Source) {
	for _, path := range w.files(dir, load.IsRulesFile) {
		if content, err := pipeline.ReadRules(path, w.unsaved); err == nil {
			sources = append(sources, diag.NewSource(pipeline.Display(path), content))
		}
	}
	return sources
}

func (w *Workspace) files(dir string, wanted func(name string) bool) (paths []string) {
	names, _ := w.unsaved.Files(dir) // Loading the package reports a folder that cannot be read.
	for _, name := range names {
		if wanted(name) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// Path returns the absolute path of a source.
func Path(source *diag.Source) string {
	path, _ := filepath.Abs(source.Name) // A source's name is absolute, or relative to the working folder.
	return path
}

// Package returns the package in a folder as it is now. It returns the same pointer until one of
// the package's files changes, and runs the go command only when Go files or imports have changed.
func (w *Workspace) Package(dir string) *Package {
	f := w.folders[dir]
	if f == nil {
		f = &folder{dir: dir}
		w.folders[dir] = f
	}
	rules := stamps{}
	for _, path := range w.files(dir, load.IsRulesFile) {
		rules[path] = w.stamp(path)
	}
	buildFiles := w.stampBuildFiles(f)
	reload := !maps.Equal(buildFiles, f.buildFiles)
	if !reload && maps.Equal(rules, f.rules) && maps.Equal(w.stampInputs(f.current.pkg), f.inputs) {
		return f.current
	}

	p := &Package{workspace: w, folder: f}
	for _, path := range slices.Sorted(maps.Keys(rules)) {
		if rules[path] == f.rules[path] {
			p.files = append(p.files, f.current.File(path).copyFor(p))
		} else {
			p.files = append(p.files, p.parse(path))
		}
	}
	if !reload {
		reload = !p.assemble()
	}
	if reload {
		w.load(f)
		// Loading may have changed which files are watched, so stamp them again. But keep the
		// stamps from before loading where there are any, so that a file saved during loading
		// causes another load.
		f.buildFiles = w.stampBuildFiles(f)
		maps.DeleteFunc(buildFiles, func(path, _ string) bool { return f.buildFiles[path] == "" })
		maps.Copy(f.buildFiles, buildFiles)
		p.assemble()
	}
	f.rules, f.current = rules, p
	return p
}

// assemble makes p.pkg from the folder's cached Go types, p's .rules files, and the present content
// of the files that those name. It returns false if the rules now need Go that the cache lacks,
// such as a new import.
func (p *Package) assemble() (complete bool) {
	f := p.folder
	p.pkg = load.Standalone("rules")
	if f.loaded != nil {
		p.pkg = new(*f.loaded)
	}
	p.pkg.Files = nil
	for _, file := range p.files {
		p.pkg.Files = append(p.pkg.Files, file.tree)
	}
	if f.loaded == nil {
		f.inputs = nil
		return true
	}
	f.inputs = p.workspace.stampInputs(p.pkg)
	p.pkg.ReadInputs(p.workspace.unsaved)
	return !slices.ContainsFunc(p.pkg.Files, func(file *syntax.File) bool {
		_, complete := p.pkg.Edited(file)
		return !complete
	})
}

// load fills a folder's cache by running the go command. It ignores unsaved text in other folders,
// since otherwise each key typed in one package would recompile it for every package that imports
// it.
func (w *Workspace) load(f *folder) {
	overlay := maps.Clone(w.unsaved)
	maps.DeleteFunc(overlay, func(path string, _ []byte) bool { return filepath.Dir(path) != f.dir })
	f.loaded, f.problems = pipeline.LoadUnfinished(w.ctx, f.dir, pipeline.Options{Overlay: overlay})
	f.imported, f.watched = map[string]string{}, nil
	if f.loaded == nil {
		return
	}
	f.loaded.Patterns = map[string]*pattern.Pattern{}
	for pkg, isEditable := range load.Dependencies(w.ctx, f.dir, append(slices.Sorted(maps.Keys(f.loaded.Imports)), "time")) {
		f.imported[pkg.PkgPath] = pkg.Dir
		if isEditable {
			f.watched = append(f.watched, pkg.Dir)
		}
	}
	// The go command does not list a package that has only .rules files so far, or whose folder
	// does not exist yet.
	for _, path := range f.loaded.ImportPaths() {
		if dir, inside := f.loaded.Module.FolderOf(path); inside {
			f.imported[path], f.watched = cmp.Or(f.imported[path], dir), append(f.watched, dir)
		}
	}
}

func (w *Workspace) stamp(path string) string {
	if edit, open := w.edited[path]; open {
		return strconv.Itoa(edit)
	}
	return savedStamp(path)
}

func savedStamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return "absent"
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

func (w *Workspace) stampInputs(pkg *load.Package) stamps {
	inputs := stamps{}
	if pkg.Module != nil {
		for _, path := range pkg.InputPaths() {
			inputs[path] = w.stamp(path)
		}
	}
	return inputs
}

// stampBuildFiles stamps the files whose change requires another run of the go command: the
// package's hand-written Go, the sources of the imported folders that are watched, and go.mod,
// go.sum and go.work in every enclosing folder.
func (w *Workspace) stampBuildFiles(f *folder) stamps {
	buildFiles := stamps{}
	for _, path := range w.files(f.dir, func(name string) bool { return load.IsGoFile(name) && !load.IsOutputName(name) }) {
		buildFiles[path] = w.stamp(path)
	}
	for _, dir := range f.watched {
		for _, path := range w.files(dir, func(name string) bool { return dir != f.dir && (load.IsGoFile(name) || load.IsRulesFile(name)) }) {
			buildFiles[path] = savedStamp(path)
		}
	}
	for _, path := range load.ModuleFiles(f.dir) {
		buildFiles[path] = savedStamp(path)
	}
	return buildFiles
}
