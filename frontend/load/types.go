package load

import (
	"cmp"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir/api"
)

// LoadTypes sets Types, Imports and Inputs, and returns [Package.Problems]. Types stays nil if the go command fails.
func (p *Package) LoadTypes(overlay Overlay) diag.List {
	p.ReadInputs(overlay)
	failures, broken, err := p.loadImports(overlay)
	if err != nil {
		return diag.FromError(err)
	}
	err = p.findCycles(overlay, failures)
	if err != nil {
		return diag.FromError(err)
	}
	p.failures, p.broken, p.typeErrors = failures, broken, nil
	p.resolveC(overlay)
	p.Types = p.CheckGo(p.GoFiles, nil, func(err error) {
		problem := err.(types.Error)
		continues := strings.HasPrefix(problem.Msg, "\t")
		if !problem.Soft && !continues && !p.isTestFile(problem.Pos) && !slices.Contains(p.borrowed, p.Fset.File(problem.Pos)) {
			p.typeErrors = append(p.typeErrors, problem)
		}
	})
	p.findVarying(overlay)
	return p.Problems()
}

// Problems returns the imports that failed, and the errors in Go declarations other than uses of
// names that are yet to be generated. It also sets BrokenImports. It loads nothing, so it is cheap
// to call again after [Package.Edited].
func (p *Package) Problems() (problems diag.List) {
	broken := maps.Clone(p.broken)
	for _, file := range p.Files {
		for _, spec := range file.Imports {
			if failure := p.failures[spec.Path.Value]; failure != nil {
				problems.Errorf(spec.Path.Range, "cannot import %q: %v", spec.Path.Value, failure)
			} else {
				problems = append(problems, broken[spec.Path.Value]...)
			}
			delete(broken, spec.Path.Value)
		}
	}
	p.BrokenImports = nil
	for _, path := range slices.Sorted(maps.Keys(broken)) {
		p.BrokenImports = append(p.BrokenImports, broken[path]...)
	}
	expected := p.generatedNameUses()
	for _, problem := range p.typeErrors {
		if !expected[problem.Pos] {
			problems.Errorf(p.GoRange(problem.Pos), "%s", problem.Msg)
		}
	}
	if problems.HasErrors() {
		problems = append(problems, p.BrokenImports...)
	}
	return problems
}

// CheckGo type-checks the declarations of files as this package, and passes each error to report.
// Each type in forStubs is predeclared under its key, with [api.StubPrefix] in front.
func (p *Package) CheckGo(files []*ast.File, forStubs map[string]types.Type, report func(error)) *types.Package {
	config := types.Config{
		IgnoreFuncBodies: true,
		FakeImportC:      true,
		Sizes:            types.SizesFor("gc", runtime.GOARCH),
		Importer: importer(func(path string) (*types.Package, error) {
			if pkg := p.Imports[path]; pkg != nil {
				return pkg, nil
			}
			return nil, cmp.Or(p.failures[path], errors.New("only tests import it"))
		}),
		Error: report,
	}
	pkg := types.NewPackage(p.Path, p.Name)
	for name, t := range forStubs {
		pkg.Scope().Insert(types.NewTypeName(token.NoPos, pkg, api.StubPrefix+name, t))
	}
	_ = types.NewChecker(&config, p.Fset, pkg, nil).Files(files) // report has seen every error
	return pkg
}

// Edited returns a copy of the package in which file replaces the .rules file of the same name, or
// is added. It loads nothing: if the edit needs a new import or input file, complete is false, and
// the caller must call LoadTypes.
func (p *Package) Edited(file *syntax.File) (edited *Package, complete bool) {
	edited = new(*p)
	edited.Files = slices.DeleteFunc(slices.Clone(p.Files), func(f *syntax.File) bool { return f.Source.Name == file.Source.Name })
	edited.Files = append(edited.Files, file)
	slices.SortFunc(edited.Files, func(a, b *syntax.File) int { return cmp.Compare(a.Source.Name, b.Source.Name) })
	unsearched := func(spec *syntax.Import) bool {
		return p.Imports[spec.Path.Value] != nil && p.varying[spec.Path.Value] == nil
	}
	return edited, edited.hasInputs() && !slices.ContainsFunc(file.Imports, unsearched) && !slices.ContainsFunc(edited.neededPaths(), func(path string) bool {
		_, tried := p.failures[path]
		return !tried
	})
}

type importer func(path string) (*types.Package, error)

func (f importer) Import(path string) (*types.Package, error) { return f(path) }

// generatedNameUses returns the positions in Go files of the names that the .rules files will declare.
func (p *Package) generatedNameUses() map[token.Pos]bool {
	names := map[string]bool{}
	for _, file := range p.Files {
		for _, decl := range file.Decls {
			if named, ok := decl.(syntax.NamedDecl); ok {
				for _, name := range Outline(named).Names() {
					names[name] = true
				}
			}
		}
	}
	uses, embedded := map[token.Pos]bool{}, false
	isGenerated := func(node ast.Node) bool {
		name, ok := node.(*ast.Ident)
		return ok && names[name.Name]
	}
	var selected []token.Pos
	for _, file := range p.GoFiles {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.Ident:
				if isGenerated(node) {
					uses[node.Pos()] = true
				}
			case *ast.SelectorExpr:
				selected = append(selected, node.Sel.Pos())
			case *ast.StructType:
				for _, field := range node.Fields.List {
					embedded = embedded || field.Names == nil && slices.ContainsFunc(slices.Collect(ast.Preorder(field.Type)), isGenerated)
				}
			}
		}
	}
	if embedded { // any field or method may be promoted from a generated type
		for _, position := range selected {
			uses[position] = true
		}
	}
	return uses
}

// ImportPaths returns, sorted, what the package and its tests will import once it is generated.
func (p *Package) ImportPaths() []string { return p.importPaths(true) }

func (p *Package) importPaths(tests bool) []string {
	paths := map[string]bool{}
	for _, file := range p.Files {
		for _, spec := range file.Imports {
			paths[spec.Path.Value] = true
		}
	}
	for _, file := range p.GoFiles {
		if p.isTestFile(file.Pos()) && !tests {
			continue
		}
		for _, spec := range file.Imports {
			if path, err := strconv.Unquote(spec.Path.Value); err == nil && path != "C" {
				paths[path] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

// neededPaths returns the import paths of the packages that the checker needs.
func (p *Package) neededPaths() []string {
	onlyRegexes, hasTests := true, false
	for _, file := range p.Files {
		for _, decl := range file.Decls {
			_, isRegex := decl.(*syntax.Regex)
			_, isTest := decl.(*syntax.Test)
			onlyRegexes, hasTests = onlyRegexes && isRegex, hasTests || isTest
		}
	}
	paths := p.importPaths(hasTests)
	if !onlyRegexes {
		paths = append(paths, api.Imports...)
	}
	return paths
}

// loadImports sets p.Imports, in a single load so that all packages share their types. failures
// says why a path could not be loaded. broken has the errors of the packages that do not compile,
// whose valid declarations are still imported.
func (p *Package) loadImports(overlay Overlay) (failures map[string]error, broken map[string]diag.List, err error) {
	p.Imports, failures, broken = map[string]*types.Package{}, map[string]error{}, map[string]diag.List{}
	var patterns []string
	for _, path := range p.neededPaths() {
		failures[path] = p.checkImportPath(path)
		if failures[path] == nil {
			patterns, failures[path] = append(patterns, path), errors.New("no such package")
		}
	}
	if patterns == nil {
		return failures, broken, nil
	}
	listed, err := p.listTypes(overlay, patterns)
	for _, pkg := range listed {
		if pkg.Name != "" && pkg.Types != nil {
			p.Imports[pkg.PkgPath], failures[pkg.PkgPath], broken[pkg.PkgPath] = pkg.Types, nil, p.firstFault(pkg)
		} else if len(pkg.Errors) > 0 {
			failures[pkg.ID] = errors.New(strings.Join(strings.Fields(pkg.Errors[0].Msg), " "))
		}
	}
	for path, pkg := range p.Imports {
		if pkg.Name() == "main" {
			failures[path] = errors.New("it is a program, not a package")
			delete(p.Imports, path)
		}
	}
	return failures, broken, err
}

// findCycles adds a failure for each package of the module that a .rules file imports and that imports p in turn.
func (p *Package) findCycles(overlay Overlay, failures map[string]error) error {
	var paths []string
	for _, file := range p.Files {
		for _, spec := range file.Imports {
			if path := spec.Path.Value; failures[path] == nil && strings.HasPrefix(path+"/", p.Module.Path+"/") {
				paths = append(paths, path)
			}
		}
	}
	if paths == nil {
		return nil
	}
	listed, err := p.list(packages.NeedName|packages.NeedImports|packages.NeedDeps, overlay, paths...)
	for _, imported := range listed {
		for reached := range packages.Postorder([]*packages.Package{imported}) {
			if reached.PkgPath == p.Path {
				failures[imported.PkgPath] = errors.New("it imports this package, and Go allows no cycle of imports")
			}
		}
	}
	return err
}

// checkImportPath returns an error for a path that p cannot import, or that the go command would
// take for a flag or a pattern.
func (p *Package) checkImportPath(path string) error {
	if module.CheckImportPath(path) != nil || strings.Contains(path, "...") || slices.Contains([]string{"all", "cmd", "std", "tool", "work"}, path) {
		return errors.New("this is not the path of a package")
	}
	if path == p.Path {
		return errors.New("it is this package, whose names need no import")
	}
	if i := strings.LastIndex("/"+path+"/", "/internal/"); i >= 0 && !strings.HasPrefix(p.Path+"/", path[:i]) || i == 0 {
		return errors.New("it is internal to another module or package")
	}
	return nil
}

// InDependencyOrder sorts pkgs so that each comes after the packages that it imports, directly or
// indirectly. Compiled in that order, each package sees the new output of its imports.
func InDependencyOrder(pkgs []*Package, overlay Overlay) ([]*Package, error) {
	if len(pkgs) < 2 {
		return pkgs, nil
	}
	imports, byPath := map[string][]string{}, map[string]*Package{}
	wanted := map[string][]string{} // import paths to list, by the folder of the importing module
	for _, pkg := range pkgs {
		byPath[pkg.Path] = pkg
		for _, path := range pkg.ImportPaths() {
			if pkg.checkImportPath(path) == nil {
				wanted[pkg.Module.Dir] = append(wanted[pkg.Module.Dir], path)
			}
		}
	}
	for _, pkg := range pkgs {
		paths := wanted[pkg.Module.Dir]
		delete(wanted, pkg.Module.Dir)
		if paths == nil {
			continue
		}
		listed, err := pkg.list(packages.NeedName|packages.NeedImports|packages.NeedDeps, overlay, paths...)
		if err != nil {
			return nil, err
		}
		for other := range packages.Postorder(listed) {
			imports[other.PkgPath] = slices.Sorted(maps.Keys(other.Imports))
		}
	}
	var ordered []*Package
	visited := map[string]bool{}
	var visit func(path string)
	visit = func(path string) {
		if visited[path] {
			return
		}
		visited[path] = true
		pkg := byPath[path]
		if pkg != nil {
			imports[path] = pkg.ImportPaths()
		}
		for _, imported := range imports[path] {
			visit(imported)
		}
		if pkg != nil {
			ordered = append(ordered, pkg)
		}
	}
	for _, pkg := range pkgs {
		visit(pkg.Path)
	}
	return ordered, nil
}
