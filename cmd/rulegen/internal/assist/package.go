package assist

import (
	"cmp"
	"slices"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/check"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/sheet"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// A Package is the rules of a folder at one moment. It checks them only when first asked a
// question, and caches the results.
type Package struct {
	workspace *Workspace
	folder    *folder
	files     []*File
	pkg       *load.Package

	problems     *diag.List
	program      *ir.Program
	info         *check.Info
	infoProblems diag.List // the checker's messages from making info
}

// A File is one .rules file of a [Package].
type File struct {
	Source *diag.Source

	pkg    *Package
	path   string
	tree   *syntax.File // after a syntax error, a repaired tree in which missing parts are made up
	errors diag.List    // from reading and parsing the file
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

// copyFor returns a copy of an unchanged file for a newer snapshot p of its package, so that it
// need not be parsed again.
func (f File) copyFor(p *Package) *File {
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

// Diagnostics returns the errors and warnings that generating the package would report.
func (p *Package) Diagnostics() diag.List {
	if p.problems == nil {
		p.problems = new(p.check().Sorted())
	}
	return *p.problems
}

// Program returns the checked IR of the rules, or nil if they have errors. The caller must not
// modify it.
func (p *Package) Program() *ir.Program {
	p.Diagnostics()
	return p.program
}

// namesMayBeHidden reports whether the package has an error of syntax, names or types, after which
// the checker may have missed some uses of a name. Gaps and overlaps in a table are not such
// errors.
func (p *Package) namesMayBeHidden() bool {
	p.typeInfo()
	return p.readProblems().HasErrors() || p.infoProblems.HasErrors()
}

// readProblems returns the problems of loading and parsing the package, and of reading the files
// that it names. Like generating, it stops at the first stage with errors, because those of later
// stages would only be consequences.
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

// WhereNamed returns the string in the rules that names the table or pattern file at path. It
// returns the zero Range if no rules name that file.
func (p *Package) WhereNamed(path string) diag.Range {
	for _, f := range p.files {
		for _, name := range f.tree.Inputs {
			if in := p.pkg.Inputs[name.Value]; in != nil && in.File == path {
				return name.Range
			}
		}
	}
	return diag.Range{}
}

// DataSheet returns the sheet from which a const reads its list, given the file's path and the
// sheet's name as the rules write it. It returns nil if no const has found a header there. The
// sheet's rows have already been read.
func (p *Package) DataSheet(path, name string) *sheet.Sheet {
	if p.folder.loaded == nil {
		return nil
	}
	for _, f := range p.files {
		for _, decl := range f.tree.Decls {
			c, ok := decl.(*syntax.Const)
			if !ok || c.From == nil || cmp.Or(c.Sheet, &syntax.StringLit{}).Value != name {
				continue
			}
			if in := p.pkg.Inputs[c.From.Value]; in != nil && in.File == path {
				return p.typeInfo().Sheets[c.From.Range]
			}
		}
	}
	return nil
}

// typeInfo returns what each name and expression of the package means. Unlike [Package.Program], it
// also works for rules with errors.
func (p *Package) typeInfo() *check.Info {
	if p.info == nil {
		p.info, p.infoProblems = check.Describe(p.pkg)
	}
	return p.info
}

// objectAt returns the range of the name at an offset, and the object that it refers to. The object
// is nil if there is no name there.
func (f *File) objectAt(offset int) (diag.Range, *check.Object) {
	return check.Innermost(f.pkg.typeInfo().Names, f.Source, offset)
}
