// Package gen holds what all emitters share: the file being written, and names
// that collide with none of the user's.
package gen

import (
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/ir"
)

// Package hands out the package-level names of generated code.
type Package struct {
	runtimePath string
	taken       map[string]bool
	helpers     map[helper]string
}

type helper struct {
	owner ir.Decl
	name  string
}

// NewPackage starts the output for program.
func NewPackage(program *ir.Program, runtimePath string) *Package {
	p := &Package{runtimePath: runtimePath, taken: map[string]bool{}, helpers: map[helper]string{}}
	for _, name := range program.Package.Scope().Names() {
		p.taken[name] = true
	}
	for _, file := range program.Files {
		for _, decl := range file.Decls {
			p.taken[decl.Head().Name] = true
		}
	}
	return p
}

// Helper returns a free package-level name like name. The same owner and name
// always get the same answer.
func (p *Package) Helper(owner ir.Decl, name string) string {
	key := helper{owner, name}
	if chosen, ok := p.helpers[key]; ok {
		return chosen
	}
	chosen := name
	for n := 2; p.taken[chosen]; n++ {
		chosen = name + "_" + strconv.Itoa(n)
	}
	p.taken[chosen], p.helpers[key] = true, chosen
	return chosen
}

// File is one Go file being written.
type File struct {
	*Package
	Out *jen.File
}

// Runtime refers to a name of the runtime's root package.
func (f *File) Runtime(name string) *jen.Statement { return jen.Qual(f.runtimePath, name) }

// Qual refers to a name of another package.
func (f *File) Qual(path, name string) *jen.Statement { return jen.Qual(path, name) }

// Universe refers to one of Go's predeclared names, such as len or string.
func (f *File) Universe(name string) *jen.Statement { return jen.Id(name) }

// Comment returns text as one line comment, whatever it holds.
func Comment(text string) *jen.Statement {
	var b strings.Builder
	for _, c := range text {
		if strconv.IsPrint(c) || c == '\t' {
			b.WriteRune(c)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(c), "'"))
		}
	}
	return jen.Comment(strings.TrimRight("// "+b.String(), " \t"))
}
