// Package ir is the intermediate representation that the checker produces. It says what a program
// means, not how it runs: its regexes, typed expressions, rule sets, flows and tests.
//
// Every conversion, dereference and nil check is an explicit node. For example, `o.Total > 100`,
// where o is a pointer, becomes Compare(Field(NonNil(Ref o), Total), Const 100).
package ir

import (
	"crypto/sha256"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir/pattern"
)

// Program is all the .rules files of one Go package.
type Program struct {
	Package *types.Package
	Module  string // the path of the package's module, or "" if it has none
	Files   []*File
	GoNames []string // the documented package-level names of the generated code
	Inputs  []Input
	// ImportedInputs are the inputs of the module's other packages that this one imports, directly or not.
	// Their paths start with the import path. They are set before lowering, if the output needs [Program.Version].
	ImportedInputs []Input
	// ImportedRule returns the rule of another package that a function was generated from, or nil. It is
	// set only for a build that compiles those packages too, so that a service can check their reads of facts.
	ImportedRule func(*types.Func) Callable

	Runtime string // the import path of the support package that the output uses; set before lowering
	// IsPortable reports whether a Go constant exists, with the same value, in every build of the
	// package. Generated code may list only such constants unless a rule names them.
	IsPortable func(*types.Const) bool
}

// Version identifies the rules, tables and lists that p was made from: it is the start of a hash of
// p.Inputs and p.ImportedInputs. It does not depend on where the package is, or on how a system ends its lines.
func (p *Program) Version() string {
	hash := sha256.New()
	for _, input := range slices.SortedFunc(slices.Values(slices.Concat(p.Inputs, p.ImportedInputs)), func(a, b Input) int { return strings.Compare(a.Path, b.Path) }) {
		fmt.Fprintf(hash, "%q %d\n%s", input.Path, len(input.Content), input.Content)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

// File is one .rules file.
type File struct {
	Name  string // without its folder
	Decls []Decl
	// BlankImports are the paths of `import _`, which the generated file imports too.
	BlankImports []string
	Constraint   string // of its //go:build line, or ""
	Constants    []UsedConstant
	Unicode      string // the Unicode version that its patterns or constants depend on, or "" if none do
}

// UsedConstant is a Go constant whose value was copied into the output. The output checks at
// compile time that the value has not changed.
type UsedConstant struct {
	Object *types.Const
	InTest bool
}

// Input is a file that a program was made from.
type Input struct {
	Path    string // from the package's folder, with forward slashes
	Content string // without a byte order mark, and with "\n" for every kind of line end
}

// Pos is a source position: a range in a .rules file, or a row of a table.
type Pos struct {
	File       string // relative to the package's folder
	Line       int    // the line on which the range starts, counted from 1
	Start, End int32  // byte offsets in the file's text, after the front end has decoded it
}

// String gives the file and the line, as comments and errors in generated code do.
func (p Pos) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Decl is a declaration that becomes Go.
type Decl interface{ Head() *Header }

// Header is what every declaration has.
type Header struct {
	Name string
	Doc  []string // the comment above it, a line each, without the slashes
	Pos  Pos
}

// Head returns h, so that embedding a Header makes a Decl.
func (h *Header) Head() *Header { return h }

// DocOr gives the user's comment or, if there is none, fallback.
func (h *Header) DocOr(fallback string) []string {
	if len(h.Doc) == 0 {
		return []string{fallback}
	}
	return slices.Clone(h.Doc)
}

// Regex is a declared regex, or a pattern written in a matches test.
type Regex struct {
	Header
	Pattern *pattern.Pattern
	// Inline marks a pattern that is written directly after `matches`. It gets private functions
	// but no Go variable, and Name is only a suggestion for naming the functions.
	Inline bool
	// Captured says that some `matches … as m` reads the groups of this regex.
	Captured bool
	// GroupsType names the result of Parse. It is empty without named groups.
	GroupsType string
}

// Decls returns the declarations of one kind in all files of p, in order.
func Decls[Kind Decl](p *Program) (decls []Kind) {
	for _, file := range p.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(Kind); ok {
				decls = append(decls, decl)
			}
		}
	}
	return decls
}
