// Package assist answers what an editor asks about rules that are being typed: their problems, what
// could stand at the cursor, what a name means and where it is used. It knows no protocol, and
// learns all meaning from the checker.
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

	"golang.org/x/tools/go/packages"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir/pattern"
)

// A Workspace is the disk with the unsaved text of some files.
type Workspace struct {
	ctx     context.Context
	unsaved load.Overlay
	edits   int
	edited  map[string]int // the number of each unsaved file's last edit
	folders map[string]*folder
}

// A folder keeps what was loaded for a package, for as long as the files that it came from stay.
type folder struct {
	dir      string
	loaded   *load.Package     // nil if it cannot be
	problems diag.List         // of loading
	imported map[string]string // the folders of all that it imports, by path
	watched  []string          // those that the user can edit

	rules, inputs, rest stamps
	current             *Package
}

// stamps has, for each of some files, a text that changes when the file does.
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

// Forget frees what was loaded for a folder.
func (w *Workspace) Forget(dir string) { delete(w.folders, dir) }

// ReadFile returns the unsaved content of a file, or else what is on disk.
func (w *Workspace) ReadFile(path string) ([]byte, error) { return w.unsaved.ReadFile(path) }

// Sources returns the .rules files of a folder that can be read, and loads nothing.
func (w *Workspace) Sources(dir string) (sources []*diag.Source) {
	for _, path := range w.files(dir, load.IsRulesFile) {
		if content, err := pipeline.ReadRules(path, w.unsaved); err == nil {
			sources = append(sources, diag.NewSource(pipeline.Display(path), content))
		}
	}
	return sources
}

func (w *Workspace) files(dir string, wanted func(name string) bool) (paths []string) {
	names, _ := w.unsaved.Files(dir) // loading reports a folder that cannot be read
	for _, name := range names {
		if wanted(name) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// Path returns the absolute path of a source.
func Path(source *diag.Source) string {
	path, _ := filepath.Abs(source.Name) // which is relative only if the working folder is known
	return path
}

// Package returns the package in a folder as it is now, and the same one until something changes.
// It runs the go command only when Go files or imports have changed.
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
	rest := w.stampRest(f)
	reload := !maps.Equal(rest, f.rest)
	if !reload && maps.Equal(rules, f.rules) && maps.Equal(w.stampInputs(f.current.pkg), f.inputs) {
		return f.current
	}

	p := &Package{workspace: w, folder: f}
	for _, path := range slices.Sorted(maps.Keys(rules)) {
		if rules[path] == f.rules[path] {
			p.files = append(p.files, f.current.File(path).in(p))
		} else {
			p.files = append(p.files, p.parse(path))
		}
	}
	if !reload {
		reload = !p.join()
	}
	if reload {
		w.load(f)
		// A change made while loading must still count as one.
		f.rest = w.stampRest(f)
		maps.DeleteFunc(rest, func(path, _ string) bool { return f.rest[path] == "" })
		maps.Copy(f.rest, rest)
		p.join()
	}
	f.rules, f.current = rules, p
	return p
}

// join gives p the loaded Go and the inputs of now. It reports whether the rules need no more Go.
func (p *Package) join() (complete bool) {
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

// load takes the rules and Go of other folders as saved, or each key typed there would compile them.
func (w *Workspace) load(f *folder) {
	overlay := maps.Clone(w.unsaved)
	maps.DeleteFunc(overlay, func(path string, _ []byte) bool { return filepath.Dir(path) != f.dir })
	f.loaded, f.problems = pipeline.LoadUnfinished(w.ctx, f.dir, pipeline.Options{Overlay: overlay})
	f.imported, f.watched = map[string]string{}, nil
	if f.loaded == nil {
		return
	}
	f.loaded.Patterns = map[string]*pattern.Pattern{}
	config := &packages.Config{Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule, Dir: f.dir}
	listed, _ := packages.Load(config, append(slices.Sorted(maps.Keys(f.loaded.Imports)), "time")...) // without them, only less is watched
	for pkg := range packages.Postorder(listed) {
		f.imported[pkg.PkgPath] = pkg.Dir
		if m := pkg.Module; m != nil && (m.Main || m.Replace != nil && m.Replace.Version == "") {
			f.watched = append(f.watched, pkg.Dir)
		}
	}
	for _, path := range f.loaded.ImportPaths() { // some may have no Go yet, or no folder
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
	for _, file := range pkg.Files {
		for _, name := range file.Inputs {
			if path := filepath.Join(pkg.Dir, filepath.FromSlash(name.Value)); pkg.Module != nil {
				inputs[path] = w.stamp(path)
			}
		}
	}
	return inputs
}

// stampRest covers all whose change needs the go command.
func (w *Workspace) stampRest(f *folder) stamps {
	rest := stamps{}
	for _, path := range w.files(f.dir, func(name string) bool { return load.IsGoFile(name) && !load.IsOutputName(name) }) {
		rest[path] = w.stamp(path)
	}
	for _, dir := range f.watched {
		for _, path := range w.files(dir, func(name string) bool { return dir != f.dir && (load.IsGoFile(name) || load.IsRulesFile(name)) }) {
			rest[path] = savedStamp(path)
		}
	}
	for dir, below := f.dir, ""; dir != below; dir, below = filepath.Dir(dir), dir {
		for _, name := range []string{"go.mod", "go.sum", "go.work"} {
			rest[filepath.Join(dir, name)] = savedStamp(filepath.Join(dir, name))
		}
	}
	return rest
}
