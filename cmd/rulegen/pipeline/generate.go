package pipeline

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rulegen/rulegen/codegen"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
)

// Generate compiles the .rules files in absolute folders and returns what has to change on disk.
// It writes nothing. With any error the plan is nil.
func Generate(folders []string, options Options) (*Plan, diag.List) {
	g := newGenerator(options)
	pkgs := g.compileFolders(folders)
	if !g.problems.HasErrors() {
		return g.plan, g.problems
	}
	// "go generate ./..." may come to a package before one whose new names it uses.
	imported := load.ImportedFolders(pkgs, newGenerator(options).loadConfig())
	imported = slices.DeleteFunc(imported, func(dir string) bool { return slices.Contains(folders, dir) })
	if len(imported) == 0 {
		return nil, g.problems
	}
	g = newGenerator(options)
	if g.compileFolders(slices.Concat(folders, imported)); g.problems.HasErrors() {
		return nil, g.problems
	}
	g.plan.Changes = slices.DeleteFunc(g.plan.Changes, func(c Change) bool { return slices.Contains(imported, filepath.Dir(c.Path)) })
	return g.plan, g.problems
}

// Load returns the package in an absolute folder, ready for [Check], with its support package. The
// overlay brings that, and the output of the packages that it imports from its module, up to date.
func Load(dir string, options Options) (*load.Package, Runtime, load.Overlay, diag.List) {
	g := newGenerator(options)
	pkg, problems := load.Read(dir, g.loadConfig())
	if g.failed(problems) {
		return nil, Runtime{}, nil, g.problems
	}
	if g.compileFolders(load.ImportedFolders([]*load.Package{pkg}, g.loadConfig())); g.problems.HasErrors() {
		return nil, Runtime{}, nil, g.problems
	}
	runtime, ok := g.loadTypes(pkg)
	if !ok {
		return nil, Runtime{}, nil, g.problems
	}
	return pkg, runtime, g.options.Overlay, g.problems
}

type generator struct {
	options  Options // its overlay grows with the plan, so that a package sees the new output of those it imports
	plan     *Plan
	problems diag.List
	copied   map[string]bool // the folders of the support packages already planned
	broken   []string        // the import paths of the packages that have errors
}

func newGenerator(options Options) *generator {
	g := &generator{plan: &Plan{}, options: options, copied: map[string]bool{}}
	g.options.Overlay = load.Overlay{}
	maps.Copy(g.options.Overlay, options.Overlay)
	return g
}

func (g *generator) loadConfig() load.Config {
	return load.Config{Overlay: g.options.Overlay, Header: codegen.Header}
}

// compileFolders plans the output of folders, and returns the packages that could be read.
func (g *generator) compileFolders(folders []string) (pkgs []*load.Package) {
	for _, dir := range folders {
		if pkg := g.read(dir); pkg != nil {
			pkgs = append(pkgs, pkg)
		}
	}
	pkgs, err := load.InDependencyOrder(pkgs, g.options.Overlay)
	g.failed(diag.FromError(err))
	for _, pkg := range pkgs {
		g.compile(pkg)
	}
	return pkgs
}

// failed keeps the problems and reports whether they hold an error.
func (g *generator) failed(problems diag.List) bool {
	g.problems = append(g.problems, problems...)
	return problems.HasErrors()
}

// read parses a folder. It returns nil if there is nothing to compile in it.
func (g *generator) read(dir string) *load.Package {
	names, err := g.options.Overlay.Files(dir)
	if g.failed(diag.FromError(err)) {
		return nil
	}
	if !slices.ContainsFunc(names, load.IsRulesFile) {
		g.planFolder(dir, nil)
		return nil
	}
	if g.options.Progress != nil {
		g.options.Progress("reading " + load.Display(dir))
	}
	pkg, problems := load.Read(dir, g.loadConfig())
	if g.failed(problems) {
		if pkg != nil {
			g.broken = append(g.broken, pkg.Path)
		}
		return nil
	}
	return pkg
}

func (g *generator) compile(pkg *load.Package) {
	g.plan.Packages++
	// The errors of a package that imports a broken one would only be echoes.
	importsBroken := slices.ContainsFunc(pkg.ImportPaths(), func(path string) bool { return slices.Contains(g.broken, path) })
	if importsBroken || !g.tryCompile(pkg) {
		g.broken = append(g.broken, pkg.Path)
	}
}

func (g *generator) tryCompile(pkg *load.Package) bool {
	runtime, ok := g.loadTypes(pkg)
	if !ok {
		return false
	}
	program, problems := Check(pkg, g.options)
	if g.failed(problems) {
		return false
	}
	files, problems := Emit(pkg, program, runtime, g.options)
	if g.failed(problems) {
		return false
	}
	g.planFolder(pkg.Dir, files)
	return true
}

// loadTypes plans a package's support package first, because its Go files may import that.
func (g *generator) loadTypes(pkg *load.Package) (runtime Runtime, ok bool) {
	runtime, err := RuntimeFor(pkg, g.options)
	if err == nil && runtime.Dir != "" && !g.copied[runtime.Dir] {
		g.copied[runtime.Dir] = true
		err = g.planRuntime(runtime)
	}
	if g.failed(diag.FromError(err)) {
		return runtime, false
	}
	g.options.report("loading", pkg)
	return runtime, !g.failed(pkg.LoadTypes(g.options.Overlay))
}

// planFolder makes files, by name, the only output in a folder.
func (g *generator) planFolder(dir string, files map[string][]byte) {
	wanted := map[string][]byte{}
	names, err := g.options.Overlay.Files(dir)
	g.failed(diag.FromError(err))
	for _, name := range names {
		if load.IsOutputName(name) {
			wanted[filepath.Join(dir, name)] = nil
		}
	}
	for name, content := range files {
		wanted[filepath.Join(dir, name)] = content
	}
	g.planFiles(wanted)
}

// planRuntime makes the copy of the support package the only generated files in and below its folder.
func (g *generator) planRuntime(runtime Runtime) error {
	wanted, err := runtime.Files()
	if err != nil {
		return err
	}
	err = fs.WalkDir(os.DirFS(runtime.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if path := filepath.Join(runtime.Dir, name); err == nil && !entry.IsDir() && isSource(name) && wanted[path] == nil {
			wanted[path] = nil
		}
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	g.planFiles(wanted)
	return nil
}

// planFiles plans for files, by path, to have the given content, or to be gone where it is nil.
// Only a file with our header is ever replaced or deleted.
func (g *generator) planFiles(wanted map[string][]byte) {
	for _, path := range slices.Sorted(maps.Keys(wanted)) {
		content := wanted[path]
		old, err := os.ReadFile(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			old = nil
		case err != nil:
			g.failed(diag.FromError(err))
			continue
		case !load.HasHeader(old, codegen.Header):
			if content != nil {
				g.problems.Errorf(diag.NewSource(load.Display(path), old).Line(1), "rulegen has to write this file, but did not make it and will not overwrite it").
					Hintf("rename or delete it; generated files start with %q", codegen.Header)
			}
			continue
		}
		if g.plan.Add(path, old, content) {
			g.options.Overlay[path] = content
		}
	}
}
