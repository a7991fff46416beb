package adopt

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/build"
	"go/types"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A checker type-checks a module's packages from source, and adds each to the graph.
//
// Packages of other modules always have the types of the default build. Code for another system may
// therefore have type errors, and the graph pins any regex that meets a value of unknown type.
type checker struct {
	*graph
	application bool                      // see [Options.Application]
	foreign     map[string]*types.Package // the imported packages of other modules, by path
	checked     map[string]*types.Package // by the addresses of their files and of their imports, so that builds share work
	usesRegexp  map[*types.Package]bool   // see folder.usesRegexp

	// These fields describe the build that is being checked.
	config    build.Context
	isDefault bool
	included  map[*folder][]*file

	problem error // the first error that prevents adoption
}

// analyze finds the uses of package regexp in m, and pins those that must stay on it.
func analyze(ctx context.Context, m *module, application bool) error {
	builds, err := m.builds(ctx)
	if err != nil {
		return err
	}
	foreign, err := m.loadForeign(ctx)
	if err != nil {
		return err
	}
	c := &checker{
		graph: newGraph(m, foreign["regexp"]), application: application, foreign: foreign,
		checked: map[string]*types.Package{}, usesRegexp: map[*types.Package]bool{},
	}
	for i, config := range builds {
		c.config, c.isDefault = config, i == 0
		c.checkBuild()
		if c.problem != nil {
			return fmt.Errorf("adopt needs packages that compile, with their tests, so no file was changed:\n%w", c.problem)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	for _, f := range m.files() {
		if !f.labelled {
			c.label(f, &types.Info{})
		}
	}
	c.spreadPins()
	return nil
}

// loadForeign loads the types of regexp and of the other packages that m imports from outside itself.
// A package that cannot be loaded is left out.
func (m *module) loadForeign(ctx context.Context) (map[string]*types.Package, error) {
	foreign, err := m.loadImportsOf(ctx, m.files())
	if err == nil {
		return foreign, nil
	}
	// "go mod tidy" does not read skipped folders and ignored files. One of their imports can therefore
	// fail the whole go command, for example by needing a new line in go.mod.
	return m.loadImportsOf(ctx, slices.DeleteFunc(m.files(), func(f *file) bool { return f.folder.skipped || f.isIgnored() }))
}

// loadImportsOf is [module.loadForeign] for the imports of the given files.
func (m *module) loadImportsOf(ctx context.Context, files []*file) (map[string]*types.Package, error) {
	paths := map[string]bool{"regexp": true}
	for _, f := range files {
		for _, path := range f.imports {
			if m.byPath[path] == nil && path != m.dropIn && path != "C" && path != "" && !build.IsLocalImport(path) && !strings.HasPrefix(path, "-") {
				paths[path] = true
			}
		}
	}
	config := &packages.Config{Context: ctx, Mode: packages.NeedName | packages.NeedTypes, Dir: m.Dir, Fset: m.fset}
	if strings.Contains(os.Getenv("GOFLAGS"), "-mod=mod") {
		config.BuildFlags = []string{"-mod=readonly"} // The go command would add the missing imports to go.mod.
	}
	pkgs, err := packages.Load(config, slices.Sorted(maps.Keys(paths))...)
	if err != nil {
		return nil, err
	}
	foreign := map[string]*types.Package{}
	for _, pkg := range pkgs {
		if pkg.Types != nil && pkg.Name != "" {
			foreign[pkg.ID] = pkg.Types
		}
	}
	if foreign["regexp"] == nil || foreign["regexp"].Scope().Lookup("Regexp") == nil {
		return nil, fmt.Errorf(`cannot load package regexp in %s: check that "go build" works there`, m.Dir)
	}
	foreign[m.dropIn] = foreign["regexp"]
	return foreign, nil
}

// checkBuild checks every package and test of the current build.
func (c *checker) checkBuild() {
	c.included = map[*folder][]*file{}
	for _, d := range c.folders {
		c.included[d] = slices.DeleteFunc(slices.Clone(d.files), func(f *file) bool { return !f.isIn(c.config) })
		if c.isDefault {
			d.compiles = len(c.included[d]) > 0
		}
	}
	plain := &view{checker: c, imported: map[*folder]*types.Package{}}
	for _, d := range c.folders {
		plain.packageIn(d)
		v := plain
		if slices.ContainsFunc(c.included[d], (*file).isTest) {
			v = &view{checker: c, underTest: d, imported: map[*folder]*types.Package{}}
			v.packageIn(d)
		}
		// The other packages in a folder are its external tests, and programs that builds ignore.
		others := map[string][]*file{}
		for _, f := range c.included[d] {
			if f.Name.Name != d.packageName() {
				others[f.Name.Name] = append(others[f.Name.Name], f)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(others)) {
			v.check(d.path+"_test", others[name])
		}
	}
}

// packageName returns the name of the package that other packages get when they import d.
func (d *folder) packageName() string {
	for _, f := range d.files {
		if !f.isTest() && !f.isIgnored() {
			return f.Name.Name
		}
	}
	return ""
}

// A view resolves imports as the go command does for one test binary, in which the package under test
// includes its test files.
type view struct {
	*checker
	underTest *folder // nil for an ordinary build
	imported  map[*folder]*types.Package
}

// packageIn returns the importable package of d, or nil if it has no files or is in an import cycle.
func (v *view) packageIn(d *folder) *types.Package {
	if pkg, begun := v.imported[d]; begun {
		return pkg
	}
	v.imported[d] = nil
	name := d.packageName()
	files := slices.DeleteFunc(slices.Clone(v.included[d]), func(f *file) bool { return f.Name.Name != name || f.isTest() && d != v.underTest })
	if len(files) > 0 {
		v.imported[d] = v.check(d.path, files)
	}
	return v.imported[d]
}

// Import implements [types.Importer].
func (v *view) Import(path string) (*types.Package, error) {
	pkg := cmp.Or(v.foreign[path], v.labelledPackages[path])
	if d := v.byPath[path]; d != nil {
		pkg = v.packageIn(d)
	}
	if pkg == nil {
		return nil, fmt.Errorf(`"go list %s" gives the reason`, path)
	}
	return pkg, nil
}

// check type-checks the files of one package and adds the package to the graph, unless an earlier build
// had the same files and imports.
func (v *view) check(path string, files []*file) *types.Package {
	var key []byte
	usesRegexp := false
	for _, f := range files {
		key = fmt.Appendf(key, "%p", f)
		for _, importPath := range f.imports {
			imported, _ := v.Import(importPath)
			key = fmt.Appendf(key, "%p", imported)
			usesRegexp = usesRegexp || imported == v.standard || v.usesRegexp[imported]
		}
	}
	if pkg := v.checked[string(key)]; pkg != nil {
		return pkg
	}
	d := files[0].folder
	pkg, info, err := v.typeCheck(path, files)
	if v.isDefault && err != nil {
		d.compiles = false
		if d.named && usesRegexp {
			v.problem = cmp.Or(v.problem, err)
		}
	}
	changed := false
	for _, f := range files {
		if !f.labelled {
			v.label(f, info)
			changed = changed || len(f.uses) > 0
		}
	}
	if changed {
		pkg, info, _ = v.typeCheck(path, files)
	}
	v.checked[string(key)], v.usesRegexp[pkg], d.usesRegexp = pkg, usesRegexp, d.usesRegexp || usesRegexp
	v.own[pkg] = true
	if v.isPublic(d, pkg) {
		v.pinPublicAPI(pkg)
	}
	v.trace(pkg, files, info)
	return pkg
}

// typeCheck returns the types of a package, as far as they can be known, and its first error.
func (v *view) typeCheck(path string, files []*file) (pkg *types.Package, info *types.Info, first error) {
	var syntax []*ast.File
	for _, f := range files {
		syntax, first = append(syntax, f.File), cmp.Or(first, f.syntaxError)
	}
	info = &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{},
		Uses: map[*ast.Ident]types.Object{}, Instances: map[*ast.Ident]types.Instance{},
	}
	// Soft errors are left to the compiler. One is expected: labels leave the import of regexp unused.
	config := types.Config{Importer: v, FakeImportC: true, Sizes: types.SizesFor("gc", v.config.GOARCH), Error: func(err error) {
		if problem, ok := err.(types.Error); !ok || !problem.Soft && !strings.HasPrefix(problem.Msg, "\t") {
			first = cmp.Or(first, err)
		}
	}}
	pkg, _ = config.Check(path, v.fset, syntax, info)
	if slices.ContainsFunc(files, func(f *file) bool { return slices.Contains(f.imports, "C") }) {
		first = nil // The types of C are unknown here, so only the compiler can judge such a package.
	}
	return pkg, info, first
}

// isPublic reports whether code outside the module can use the exported names of pkg, which is in d.
func (c *checker) isPublic(d *folder, pkg *types.Package) bool {
	switch {
	case pkg.Path() != d.path:
		return false
	case c.importedByNested[d.path]:
		return true
	case pkg.Name() == "main":
		return !c.application && pkg.Scope().Lookup("main") == nil // a plugin
	}
	return !c.application && !strings.Contains(strings.TrimPrefix(d.path, c.Path)+"/", "/internal/")
}
