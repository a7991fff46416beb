// Package load reads a folder's .rules files, and the Go package that they share a scope with.
//
// The Go package often does not compile yet, because it calls what is about to be generated. So its
// declarations are type-checked from source, without old output and without function bodies. Only
// its imports come compiled from the go command.
package load

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir/pattern"
)

// A Package is a folder with .rules files.
type Package struct {
	Dir        string // absolute
	Path, Name string // the import path and the name of the Go package
	Module     *Module
	Config     Config            // what the package was read with
	Files      []*syntax.File    // sorted by name
	Inputs     map[string]*Input // the tables and pattern files that Files name, by the path as written

	Fset *token.FileSet
	// the hand-written files of this build, then the package's tests, then see [Package.borrow]
	GoFiles []*ast.File

	// Types holds the declarations of GoFiles. A declaration that mentions a generated name has an
	// invalid type.
	Types *types.Package
	// Imports holds, by import path, the packages that Files and GoFiles import. Unless Files
	// declare only regexes, it also holds the packages that the stubs of generated code need.
	Imports map[string]*types.Package
	// BrokenImports holds the errors in packages that only GoFiles import. They are reported only
	// if something else fails, as its likely cause.
	BrokenImports diag.List

	// Patterns, if set, caches parsed regexes from one check to the next. Only editors may set it,
	// because optimization passes change the patterns in place.
	Patterns map[string]*pattern.Pattern

	failures   map[string]error     // why each import could not be loaded, by path; nil for one that was
	broken     map[string]diag.List // the compile errors in each imported package, by path
	typeErrors []types.Error
	varying    map[string]map[string]string // for [Package.WhyVaries], by import path and name
	borrowed   []*token.File                // see [Package.borrow]
	goText     map[*token.File][]byte
}

// IsOutputName reports whether name ends in _rules.go or _rules_test.go, as generated files do.
func IsOutputName(name string) bool {
	return strings.HasSuffix(name, "_rules.go") || strings.HasSuffix(name, "_rules_test.go")
}

// InTestFile reports whether an object is declared in one of the package's _test.go files.
func (p *Package) InTestFile(object types.Object) bool {
	return object.Pkg() != nil && object.Pkg().Path() == p.Path && p.isTestFile(object.Pos())
}

func (p *Package) isTestFile(position token.Pos) bool {
	file := p.Fset.File(position)
	return file != nil && strings.HasSuffix(file.Name(), "_test.go")
}

// GoRange returns the range of the word at a position in one of the package's Go files.
func (p *Package) GoRange(pos token.Pos) diag.Range {
	content := p.goText[p.Fset.File(pos)]
	if content == nil {
		return diag.Range{}
	}
	position := p.Fset.PositionFor(pos, false)
	line := diag.NewSource(position.Filename, content).Line(position.Line)
	line.Start = min(line.Start+int32(position.Column-1), line.End)
	if length := strings.IndexAny(line.Text(), " \t()[]{},.*="); length >= 0 {
		line.End = line.Start + int32(length)
	}
	return line
}

// Standalone returns a package that has no folder, no Go files and no imports.
func Standalone(name string, files ...*syntax.File) *Package {
	return &Package{
		Path: name, Name: name, Files: files, Fset: token.NewFileSet(),
		Types: types.NewPackage(name, name), Imports: map[string]*types.Package{},
	}
}

// Read parses the files of an absolute folder. If there is no error, [Package.LoadTypes] comes next.
func Read(dir string, config Config) (*Package, diag.List) {
	var problems diag.List
	names, err := config.Overlay.Files(dir)
	if err != nil {
		return nil, diag.FromError(err)
	}
	pkg := &Package{Dir: dir, Config: config, Fset: token.NewFileSet(), goText: map[*token.File][]byte{}}
	for _, name := range names {
		if IsRulesFile(name) {
			problems = append(problems, pkg.readRules(filepath.Join(dir, name))...)
		}
	}
	pkg.Module, err = ModuleOf(dir)
	if err != nil {
		return nil, append(problems, diag.FromError(err)...)
	}
	pkg.Path = pkg.Module.ImportPath(dir)
	return pkg, append(problems, pkg.readGo(names, config)...)
}

func (p *Package) readRules(name string) diag.List {
	content, err := ReadRules(name, p.Config)
	if err != nil {
		return diag.FromError(err)
	}
	file, problems := syntax.Parse(diag.NewSource(p.Config.Display(name), content))
	p.Files = append(p.Files, file)
	return problems
}

// ReadRules returns the content of a .rules file. It refuses one that is too large without reading it.
func ReadRules(name string, config Config) ([]byte, error) {
	if info, err := os.Stat(name); err == nil && info.Size() > syntax.MaxFileSize {
		return nil, diag.List{syntax.TooLarge(config.Display(name))}
	}
	return config.Overlay.ReadFile(name)
}

// readGo parses the Go files of the current build, given the names of all files in the folder, and
// sets p.Name.
func (p *Package) readGo(names []string, config Config) (problems diag.List) {
	var written, tests []string
	for _, name := range names {
		if !IsGoFile(name) {
			continue
		}
		name = filepath.Join(p.Dir, name)
		if IsOutputName(name) {
			if content, err := config.Overlay.ReadFile(name); err == nil && HasHeader(content, config.Header) {
				continue
			}
		}
		if strings.HasSuffix(name, "_test.go") {
			tests = append(tests, name)
		} else {
			written = append(written, name)
		}
	}
	ignored, err := p.ignoredFiles(written, tests, config.Overlay)
	if err != nil {
		return diag.FromError(err)
	}
	for _, name := range append(written, tests...) {
		if !ignored[filepath.Base(name)] {
			problems = append(problems, p.parseGo(name, config.Overlay)...)
		}
	}
	if p.Name == "" {
		p.Name = cmp.Or(nameInOtherBuilds(written), p.nameFromPath())
	}
	for _, name := range written {
		if ignored[filepath.Base(name)] {
			p.borrow(name, config.Overlay)
		}
	}
	return problems
}

// nameInOtherBuilds returns the package name that files declare, or "". It is for a folder whose Go
// files are all excluded from this build. Package main does not count: it is usually a script
// behind "//go:build ignore".
func nameInOtherBuilds(files []string) string {
	for _, name := range files {
		if file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.PackageClauseOnly); err == nil && file.Name.Name != "main" {
			return file.Name.Name
		}
	}
	return ""
}

// ignoredFiles returns the base names of the package's files that build constraints leave out.
// written and tests list its hand-written Go files and test files. If both are empty, it does not
// run the go command.
func (p *Package) ignoredFiles(written, tests []string, overlay Overlay) (map[string]bool, error) {
	ignored := map[string]bool{}
	if len(written)+len(tests) == 0 {
		return ignored, nil
	}
	listed, err := p.list(packages.NeedFiles, overlay, "."+strings.TrimPrefix(p.Dir, p.workDir()))
	for _, pkg := range listed {
		for _, name := range pkg.IgnoredFiles {
			ignored[filepath.Base(name)] = true
		}
	}
	return ignored, err
}

// workDir returns where to run the go command for p, whose folder may be only in an overlay.
func (p *Package) workDir() string {
	if _, err := os.Stat(p.Dir); err != nil && p.Module != nil {
		return p.Module.Dir
	}
	return p.Dir
}

func (p *Package) packagesConfig(mode packages.LoadMode) *packages.Config {
	return &packages.Config{Mode: mode, Context: p.Config.Context, Env: p.Config.Env, Dir: p.workDir(), Fset: p.Fset}
}

// list asks the go command about packages, as seen from p.
func (p *Package) list(mode packages.LoadMode, overlay Overlay, patterns ...string) (listed []*packages.Package, err error) {
	err = overlay.WithFlags(func(flags []string) error {
		config := p.packagesConfig(mode)
		config.BuildFlags = flags
		listed, err = packages.Load(config, patterns...)
		return err
	})
	if err == nil {
		return listed, nil
	}
	if _, missing := exec.LookPath("go"); missing != nil { // go/packages does not wrap this error
		return nil, fmt.Errorf("rulegen needs the go command: %w", missing)
	}
	// Keep only the go command's own message, without the wrapping of go/packages.
	if _, said, _ := strings.Cut(err.Error(), "stderr: "); strings.TrimSpace(said) != "" {
		err = errors.New(strings.TrimSpace(said))
	}
	return nil, err
}

func (p *Package) parseGo(name string, overlay Overlay) (problems diag.List) {
	content, err := overlay.ReadFile(name)
	if err != nil {
		return diag.FromError(err)
	}
	isTest := strings.HasSuffix(name, "_test.go")
	file, err := parser.ParseFile(p.Fset, p.Config.Display(name), content, parser.ParseComments|parser.SkipObjectResolution)
	parsed := p.Fset.File(file.FileStart)
	p.goText[parsed] = content
	var syntaxErrors scanner.ErrorList
	if errors.As(err, &syntaxErrors) && !isTest {
		problems.Errorf(p.GoRange(parsed.Pos(syntaxErrors[0].Pos.Offset)), "%s", syntaxErrors[0].Msg)
		return problems
	}
	declared := file.Name.Name
	if p.Name == "" {
		p.Name = declared
		if isTest {
			p.Name = strings.TrimSuffix(declared, "_test")
		}
	}
	if declared == p.Name {
		p.GoFiles = append(p.GoFiles, file)
	} else if !isTest {
		problems.Errorf(p.GoRange(file.Name.Pos()), "this file is in package %s, and others in its folder are in %s", declared, p.Name)
	}
	return problems
}

// nameFromPath names a package that has no Go file yet after the last element of its import path.
// The "/v2" that ends a module's path is its major version and is skipped; a folder named v2 is not.
func (p *Package) nameFromPath() string {
	importPath := p.Path
	if prefix, _, ok := module.SplitPathVersion(importPath); ok && importPath == p.Module.Path {
		importPath = prefix
	}
	name := strings.Map(func(r rune) rune {
		if r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, path.Base(importPath))
	// The go command ignores the files of a package named documentation.
	if !token.IsIdentifier(name) || name == "_" || name == "main" || name == "init" || name == "documentation" {
		return "rules" + name
	}
	return name
}
