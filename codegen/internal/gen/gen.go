// Package gen holds what the emitters of rules, matchers and indexes share: the file being written,
// helpers for literals, and the choice of names that collide with none of the user's.
package gen

import (
	"cmp"
	"go/token"
	"go/types"
	"path"
	"sort"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/ir"
)

// Package chooses the names of helpers, variables and imports for all generated files of one Go
// package.
type Package struct {
	source      *types.Package
	runtimePath string
	declared    map[string]bool // names that the user declares, in Go or in rules
	taken       map[string]bool // package-level names in use: the user's and those of helpers
	// names of local variables, which a later helper or import must avoid so as not to be shadowed
	locals   map[string]bool
	helpers  map[helper]string
	imports  map[string]string // the name chosen for each import path
	imported map[string]bool   // the values of imports, as a set
	ownNames map[string]string // the name in the package clause of each import path, where known
}

type helper struct {
	owner ir.Decl
	name  string
}

// NewPackage starts the output for program.
func NewPackage(program *ir.Program, runtimePath string) *Package {
	p := &Package{
		source: program.Package, runtimePath: runtimePath,
		declared: map[string]bool{}, taken: map[string]bool{}, locals: map[string]bool{},
		helpers: map[helper]string{}, imports: map[string]string{}, imported: map[string]bool{},
		ownNames: map[string]string{runtimePath: "rulegen"},
	}
	for _, name := range append(program.Package.Scope().Names(), program.GoNames...) {
		p.declared[name], p.taken[name] = true, true
	}
	p.importName(runtimePath, "rulegen")
	return p
}

// Declares reports whether the user's package has a declaration of this name.
func (p *Package) Declares(name string) bool { return p.declared[name] }

// inUse reports whether name is a keyword, a predeclared name, a package-level name or an import.
func (p *Package) inUse(name string) bool {
	return p.taken[name] || p.imported[name] || token.IsKeyword(name) || types.Universe.Lookup(name) != nil
}

// Helper returns an unused package-level name based on name, for a helper of the declaration owner.
// Later calls with the same owner and name return the same result.
func (p *Package) Helper(owner ir.Decl, name string) string {
	key := helper{owner, name}
	if _, ok := p.helpers[key]; !ok {
		p.helpers[key] = p.Fresh(name)
	}
	return p.helpers[key]
}

// numbered returns name, shortened to [ir.MaxName] characters. If that name is taken, numbered
// appends separator and a number that makes it free. Thousands of helpers may want the same name,
// and their numbers are mostly consecutive, so a free number is found by binary search.
func numbered(name, separator string, taken func(string) bool) string {
	if short := ir.Shortened(name, ir.MaxName); !taken(short) {
		return short
	}
	with := func(n int) string {
		suffix := separator + strconv.Itoa(n)
		return ir.Shortened(name, ir.MaxName-len(suffix)) + suffix
	}
	used, free := 1, 2
	for taken(with(free)) {
		used, free = free, 2*free
	}
	return with(used + 1 + sort.Search(free-used-1, func(i int) bool { return !taken(with(used + 1 + i)) }))
}

// Fresh reserves and returns an unused package-level name based on name. Each call returns a
// different one.
func (p *Package) Fresh(name string) string {
	chosen := numbered(name, "_", func(s string) bool { return p.inUse(s) || p.locals[s] })
	p.taken[chosen] = true
	return chosen
}

// Local returns a name for a local variable, based on name. The result shadows no package-level
// name, import or predeclared name. It also avoids each name for which visible returns true.
func (p *Package) Local(name string, visible func(string) bool) string {
	if name == "_" {
		name = "unnamed"
	}
	chosen := numbered(name, "", func(s string) bool { return p.inUse(s) || visible(s) })
	p.locals[chosen] = true
	return chosen
}

// importName returns the name under which all generated files import the package at importPath. On
// first use it chooses name, the package's own, or a numbered form of it if name is taken.
func (p *Package) importName(importPath, name string) string {
	if _, ok := p.imports[importPath]; !ok {
		chosen := numbered(name, "", func(s string) bool { return p.inUse(s) || p.locals[s] || jen.IsReservedWord(s) })
		p.imports[importPath], p.imported[chosen] = chosen, true
	}
	return p.imports[importPath]
}

// File is one Go file being written.
type File struct {
	*Package
	Out *jen.File
}

// Runtime refers to a name of the runtime's root package.
func (f *File) Runtime(name string) *jen.Statement { return f.Qual(f.runtimePath, name) }

// RuntimePath is the import path of the runtime's root package.
func (f *File) RuntimePath() string { return f.runtimePath }

// Matching refers to a name of the runtime's support for regexes.
func (f *File) Matching(name string) *jen.Statement { return f.RuntimeSub("matching", name) }

// RuntimeSub refers to a name of one of the runtime's subpackages.
func (f *File) RuntimeSub(subpackage, name string) *jen.Statement {
	return f.Qual(f.runtimePath+"/"+subpackage, name)
}

// Qual refers to name in the package at importPath, and adds the import unless that is the user's
// own package. It assumes that the package is named like the last element of its path. For a
// package of the user's choosing, use [File.Object].
func (f *File) Qual(importPath, name string) *jen.Statement {
	if importPath == f.source.Path() {
		return jen.Id(name)
	}
	folder := path.Base(importPath)
	chosen := f.importName(importPath, folder)
	if chosen == folder && cmp.Or(f.ownNames[importPath], folder) == folder {
		f.Out.ImportName(importPath, chosen)
	} else {
		f.Out.ImportAlias(importPath, chosen)
	}
	return jen.Qual(importPath, name)
}

// CanName reports whether the user's package may refer to a package-level or predeclared object.
func (p *Package) CanName(object types.Object) bool { return ir.CanName(p.source, object) }

// Object refers to a package-level Go declaration, or to a predeclared one.
func (f *File) Object(object types.Object) *jen.Statement {
	pkg := object.Pkg()
	if pkg == nil {
		return f.Universe(object.Name())
	}
	if pkg.Path() != f.source.Path() {
		f.ownNames[pkg.Path()] = pkg.Name()
		f.importName(pkg.Path(), pkg.Name())
	}
	return f.Qual(pkg.Path(), object.Name())
}

// Universe refers to one of Go's predeclared names, such as len or string. If the user's package
// declares the same name, Universe refers to a substitute in the runtime's package predeclared.
func (f *File) Universe(name string) *jen.Statement {
	if f.declared[name] {
		return f.RuntimeSub("predeclared", ir.Capitalized(name))
	}
	return jen.Id(name)
}

// Declare adds a package-level declaration under its comment.
func (f *File) Declare(declaration jen.Code, doc ...string) {
	for _, line := range doc {
		f.Out.Add(Comment(line))
	}
	f.Out.Add(declaration).Line()
}

// Comment returns text as a single line comment. It escapes line breaks and other unprintable
// characters, so that a user's text cannot end the comment.
func Comment(text string) *jen.Statement {
	var b strings.Builder
	for _, c := range text {
		if strconv.IsGraphic(c) || c == '\t' {
			b.WriteRune(c)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(c), "'"))
		}
	}
	line := strings.TrimRight("// "+b.String(), " \t")
	// gofmt would take the line for a build constraint, and move it to the top of the file
	if strings.HasPrefix(strings.TrimSpace(text), "+build") {
		line = strings.Replace(line, "+build", `\+build`, 1)
	}
	return jen.Comment(line)
}
