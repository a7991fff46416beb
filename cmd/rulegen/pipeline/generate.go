package pipeline

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/ir"
)

// Generate compiles the .rules files in absolute folders and returns what has to change on disk.
// It writes nothing. With any error the plan is nil.
func Generate(ctx context.Context, folders []string, options Options) (*Plan, diag.List) {
	g := newGenerator(ctx, options)
	g.addCopies(folders)
	pkgs := g.compileFolders(folders)
	if !g.problems.HasErrors() {
		return g.finish(folders, options.Overlay)
	}
	if err := ctx.Err(); err != nil {
		return nil, diag.FromError(err)
	}
	// "go generate ./..." may reach a package before an imported one whose new names it uses. So
	// try again with the imported packages compiled too, and leave their output out of the plan.
	imported := load.ImportedFolders(pkgs, newGenerator(ctx, options).loadConfig())
	imported = slices.DeleteFunc(imported, func(dir string) bool { return slices.Contains(folders, dir) })
	if len(imported) == 0 {
		return nil, g.problems
	}
	g = newGenerator(ctx, options)
	g.addCopies(folders)
	g.compileFolders(slices.Concat(folders, imported))
	if g.problems.HasErrors() {
		return nil, g.problems
	}
	g.plan.Changes = slices.DeleteFunc(g.plan.Changes, func(c Change) bool { return slices.Contains(imported, filepath.Dir(c.Path)) })
	// Scan again, since each copy has counted the output that was just left out.
	for dir, c := range g.copies {
		g.copies[dir] = scanModule(c.module)
	}
	return g.finish(folders, options.Overlay)
}

// finish adds the changes to each module's copy of the support package to the plan, and returns the
// plan, or nil after an error. folders are those of the run, and made holds unsaved files that
// count in place of the disk.
func (g *generator) finish(folders []string, made load.Overlay) (*Plan, diag.List) {
	overlay := load.Overlay{}
	maps.Copy(overlay, made)
	maps.Copy(overlay, g.plan.Overlay())
	for _, dir := range slices.Sorted(maps.Keys(g.copies)) {
		if g.failed(g.planDropIn(g.copies[dir], folders, overlay)) {
			return nil, g.problems
		}
		changes, problems := g.copies[dir].changes(overlay)
		if g.failed(problems) {
			return nil, g.problems
		}
		g.plan.Changes, g.plan.copies = append(g.plan.Changes, changes...), append(g.plan.copies, g.copies[dir])
	}
	g.plan.folders = folders
	return g.plan, g.problems
}

// Load reads and loads the package in an absolute folder, ready for [Check]. It also returns the
// support package that the output will import, and an overlay in which that package and the output
// of imported packages are up to date.
func Load(ctx context.Context, dir string, options Options) (*load.Package, Runtime, load.Overlay, diag.List) {
	g := newGenerator(ctx, options)
	pkg, problems := g.parse(dir)
	if g.failed(problems) {
		return nil, Runtime{}, nil, g.problems
	}
	g.compileFolders(load.ImportedFolders([]*load.Package{pkg}, g.loadConfig()))
	if g.problems.HasErrors() {
		return nil, Runtime{}, nil, g.problems
	}
	runtime, ok := g.loadTypes(pkg)
	if !ok {
		return nil, Runtime{}, nil, g.problems
	}
	return pkg, runtime, g.options.Overlay, g.problems
}

// LoadUnfinished is [Load] for an editor: it goes on after errors, and returns nil only if it
// cannot load the types. It leaves out the problems that change with each edit, which the editor
// finds itself: syntax errors in .rules files, and [load.Package.Problems].
func LoadUnfinished(ctx context.Context, dir string, options Options) (*load.Package, diag.List) {
	g := newGenerator(ctx, options)
	pkg, problems := g.parse(dir)
	problems = slices.DeleteFunc(problems, func(d *diag.Diagnostic) bool {
		return d.Range.Source != nil && load.IsRulesFile(filepath.Base(d.Range.Source.Name))
	})
	if pkg == nil {
		return nil, problems
	}
	g.compileFolders(load.ImportedFolders([]*load.Package{pkg}, g.loadConfig()))
	if g.problems.HasErrors() { // Mere warnings in imported packages are not shown here.
		problems = append(problems, g.problems...)
	}
	g.problems = nil
	g.loadTypes(pkg)
	if pkg.Types == nil {
		return nil, append(problems, g.problems...)
	}
	return pkg, problems
}

type generator struct {
	ctx      context.Context
	options  Options // its overlay grows with the plan, so that a package sees the new output of those it imports
	plan     *Plan
	problems diag.List
	copies   map[string]*moduleCopy // by the folder of their module
	broken   []string               // the import paths of the packages that have errors
}

func newGenerator(ctx context.Context, options Options) *generator {
	g := &generator{ctx: ctx, plan: &Plan{}, options: options, copies: map[string]*moduleCopy{}}
	g.options.Overlay = load.Overlay{}
	maps.Copy(g.options.Overlay, options.Overlay)
	return g
}

func (g *generator) loadConfig() load.Config {
	return LoadConfig(g.ctx, g.options.Overlay)
}

// parse calls [load.Read] on dir, in such a way that the report of a panic says which folder was
// being read.
func (g *generator) parse(dir string) (pkg *load.Package, problems diag.List) {
	ir.InStage("reading "+Display(dir), func() { pkg, problems = load.Read(dir, g.loadConfig()) })
	return pkg, problems
}

// compileFolders plans the output of folders, and returns the packages that could be read.
func (g *generator) compileFolders(folders []string) (pkgs []*load.Package) {
	for _, dir := range folders {
		pkg := g.read(dir)
		if pkg != nil {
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

// failed records problems, and reports whether they include an error. A cancelled context counts as
// an error.
func (g *generator) failed(problems diag.List) bool {
	if err := g.ctx.Err(); err != nil {
		problems = diag.FromError(err)
	}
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
		g.options.Progress("reading " + Display(dir))
	}
	pkg, problems := g.parse(dir)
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
	// Skip a package that imports one with errors: its own errors would only follow from those.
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

// loadTypes loads the Go types of pkg, and returns the support package that its output will import.
// It first updates the support package in the overlay, because pkg's Go files and imports may use
// it.
func (g *generator) loadTypes(pkg *load.Package) (runtime Runtime, ok bool) {
	runtime, err := runtimeFor(pkg, g.options)
	if g.failed(diag.FromError(err)) {
		return runtime, false
	}
	if runtime.Path == Copied(pkg.Module).Path || slices.Contains(pkg.ImportPaths(), path.Join(pkg.Module.Path, DropInFolder)) {
		g.copyFor(pkg.Module)
	}
	for _, c := range g.copies { // in a workspace, a package may import from other modules
		if g.failed(c.addTo(g.options.Overlay)) {
			return runtime, false
		}
	}
	g.options.report("loading", pkg)
	ir.InStage("loading "+pkg.Path, func() { ok = !g.failed(pkg.LoadTypes(g.options.Overlay)) })
	return runtime, ok
}

// planFolder plans to write files, given by name, to dir, and to delete all other generated files
// there.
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
	changes, problems := changesTo(wanted)
	g.failed(problems)
	g.plan.Changes = append(g.plan.Changes, changes...)
	maps.Copy(g.options.Overlay, (&Plan{Changes: changes}).Overlay())
}

// addCopies makes the run keep the copy of the support package up to date in the modules of folders,
// except in those that neither have nor need one.
func (g *generator) addCopies(folders []string) {
	for _, module := range modulesOf(folders) {
		if c := scanModule(module); c.isNeeded(g.options.Overlay) {
			g.copies[module.Dir] = c
		}
	}
}

// copyFor returns the copy of the support package in a module.
func (g *generator) copyFor(module *load.Module) *moduleCopy {
	if g.copies[module.Dir] == nil {
		g.copies[module.Dir] = scanModule(module)
	}
	return g.copies[module.Dir]
}
