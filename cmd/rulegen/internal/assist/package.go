package assist

import (
	"slices"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/check"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// A Package is the rules of a folder at one moment. It works out each answer when first asked.
type Package struct {
	workspace *Workspace
	folder    *folder
	files     []*File
	pkg       *load.Package

	problems *diag.List
	program  *ir.Program
	info     *check.Info
	unclear  diag.List // what was reported in making info
}

// A File is one .rules file of a [Package].
type File struct {
	Source *diag.Source

	pkg    *Package
	path   string
	tree   *syntax.File // with what is lacking made up, if there are errors
	errors diag.List    // of syntax
}

func (p *Package) parse(path string) *File {
	content, err := pipeline.ReadRules(path, p.workspace.unsaved)
	f := &File{Source: diag.NewSource(pipeline.Display(path), content), pkg: p, path: path}
	f.tree, f.errors = syntax.Parse(f.Source)
	if f.errors.HasErrors() {
		f.tree, _ = syntax.ParseUnfinished(f.Source)
	}
	f.errors = append(f.errors, diag.FromError(err)...)
	return f
}

// in returns the same text as a file of p.
func (f File) in(p *Package) *File {
	f.pkg = p
	return &f
}

// Files returns the .rules files, sorted by name.
func (p *Package) Files() []*File { return p.files }

// File returns a .rules file of the package, or nil.
func (p *Package) File(path string) *File {
	if i := slices.IndexFunc(p.files, func(f *File) bool { return f.path == path }); i >= 0 {
		return p.files[i]
	}
	return nil
}

// Diagnostics returns what generating would report.
func (p *Package) Diagnostics() diag.List {
	if p.problems == nil {
		p.problems = new(p.check().Sorted())
	}
	return *p.problems
}

// Program returns what the rules mean, to be read only, or nil if they have errors.
func (p *Package) Program() *ir.Program {
	p.Diagnostics()
	return p.program
}

// obscured reports whether an error may hide some names. A gap or an overlap hides none.
func (p *Package) obscured() bool {
	p.described()
	return p.readProblems().HasErrors() || p.unclear.HasErrors()
}

// readProblems and check stop, as generating does, at the first stage with errors: those of the next would be echoes.
func (p *Package) readProblems() diag.List {
	problems := slices.Clone(p.folder.problems)
	for _, f := range p.files {
		problems = append(problems, f.errors...)
	}
	if problems.HasErrors() || p.folder.loaded == nil {
		return problems
	}
	return append(problems, p.pkg.Problems()...)
}

func (p *Package) check() diag.List {
	problems := p.readProblems()
	if problems.HasErrors() || p.folder.loaded == nil {
		return problems
	}
	program, found := pipeline.Check(p.pkg, pipeline.Options{})
	p.program = program
	return append(problems, found...)
}

// Naming returns where the rules name a table or a file of patterns. It is zero if they do not.
func (p *Package) Naming(path string) diag.Range {
	for _, f := range p.files {
		for _, name := range f.tree.Inputs {
			if in := p.pkg.Inputs[name.Value]; in != nil && in.File == path {
				return name.Range
			}
		}
	}
	return diag.Range{}
}

func (p *Package) described() *check.Info {
	if p.info == nil {
		p.info, p.unclear = check.Describe(p.pkg)
	}
	return p.info
}

// objectAt returns the name at an offset and what it means, or nil.
func (f *File) objectAt(offset int) (diag.Range, *check.Object) {
	return check.Innermost(f.pkg.described().Names, f.Source, offset)
}
