// Package check resolves the names and types of a package's .rules files, and turns them into
// an [ir.Program] in which every conversion and every test for nil is explicit.
//
// It goes on after an error. An expression in error gives an invalid operand, and nothing that
// uses one reports again, so each message has a cause of its own.
package check

import (
	"go/types"
	"path/filepath"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// Package checks the .rules files of pkg, which must have no syntax errors. The program is nil if
// there is an error. Program.Package may differ from pkg.Types, because it also declares the
// generated names. Package reads no files, and does not change pkg.
func Package(pkg *load.Package) (*ir.Program, diag.List) { return checkPackage(pkg, nil) }

func checkPackage(pkg *load.Package, info *Info) (*ir.Program, diag.List) {
	// Check the declarations twice. Go code may use generated declarations, whose types may depend
	// on Go's constants. The first pass only learns what will be generated.
	patterns := pkg.Patterns
	if patterns == nil {
		patterns = map[string]*pattern.Pattern{}
	}
	outline := newChecker(pkg, pkg.Types, patterns)
	outline.outlining = true
	outline.declarePackage()

	c := newChecker(pkg, outline.typesWithOutput(), patterns)
	if info != nil {
		c.info, info.checker = info, c
	}
	c.declarePackage()
	c.checkBodies()
	if c.diagnostics.HasErrors() {
		return nil, c.diagnostics.Sorted()
	}
	program := &ir.Program{Package: c.pkg, GoNames: c.goNames, Inputs: c.inputs, IsPortable: c.isPortable}
	if pkg.Module != nil {
		program.Module = pkg.Module.Path
	}
	for _, f := range c.files {
		program.Files = append(program.Files, f.checked)
		program.Inputs = append(program.Inputs, ir.Input{Path: f.checked.Name, Content: f.syntax.Source.Text})
		for _, decl := range f.checked.Decls {
			c.keepInPlace(decl)
		}
	}
	protectData(program)
	return program, c.diagnostics.Sorted()
}

type checker struct {
	loaded      *load.Package
	pkg         *types.Package
	timePackage *types.Package
	diagnostics diag.List
	info        *Info // nil unless the check is for an editor

	files        []*file
	declarations []*declaration // in source order, including duplicates
	variants     map[variantKey]*declaration
	declared     map[string]*declaration
	claims       map[string]claim // the package-level names that the .rules files take
	goNames      []string         // for [ir.Program.GoNames]
	inputs       []ir.Input       // the files that rules name, such as tables

	patterns  map[string]*pattern.Pattern // parsed patterns, by their source text
	regexes   map[regexKey]*ir.Regex
	adopted   map[*pattern.Pattern]bool // the patterns that an ir.Regex already uses
	freshUses map[string]int            // how often [checker.freshName] was asked for each name

	untypedLets []*untypedLet
	defines     map[*ir.Var]*ir.Define // the lets of flows and tests
	// for a loop variable, its list; for a variable of [checker.share], its value
	origins map[*ir.Var]ir.Expr
	// listed has, for a variable that goes through the list of a let, the elements of that list as they were written.
	listed map[*ir.Var][]operand
	// wanted has the type of the place where an expression stands; see [checker.want].
	wanted map[syntax.Expr]types.Type
	// widened has, for a list with `with`, the type that its last check found for its elements.
	widened map[*syntax.Comprehension]types.Type
	// untypedStarts has, for a list with `with` whose elements are record literals, the variable that awaits their type.
	untypedStarts map[*ir.Fold]*untypedLet

	outlining   bool // set in the first pass, which only learns what will be generated
	inBodies    bool // set once all constants and signatures have been checked
	locals      int  // the number of local names defined so far
	suggestions int  // the number of spelling suggestions looked for so far

	written   map[*ir.List]*listLiteral // the results of [checker.asWritten]
	embedding map[*types.Var]bool       // the fields that [checker.fillEmbedded] is filling

	texts    map[types.Type]*knownTexts
	expected map[*syntax.Name]types.Type // for unknown names: see [checker.expectAt]

	context
}

// A context describes the part of the source that is being checked.
type context struct {
	file        *file
	declaration *declaration // nil in a test
	owner       string       // the name of the declaration or test, from which generated helpers get their names
	scope       *scope       // nil outside all blocks

	tableFile string      // the path of the most recent table, for the positions of its cells
	definedAt *syntax.Let // the let whose value is being checked at its first use

	inTest           bool
	expectingFailure bool // inside `expect fails`, where an operation that is sure to fail is allowed
}

func newChecker(loaded *load.Package, pkg *types.Package, patterns map[string]*pattern.Pattern) *checker {
	return &checker{
		loaded: loaded, pkg: pkg, timePackage: timePackageOf(loaded), patterns: patterns,
		declared: map[string]*declaration{}, texts: map[types.Type]*knownTexts{}, expected: map[*syntax.Name]types.Type{},
		claims: map[string]claim{}, variants: map[variantKey]*declaration{}, regexes: map[regexKey]*ir.Regex{}, adopted: map[*pattern.Pattern]bool{},
		written: map[*ir.List]*listLiteral{}, embedding: map[*types.Var]bool{},
		freshUses: map[string]int{}, defines: map[*ir.Var]*ir.Define{}, origins: map[*ir.Var]ir.Expr{}, listed: map[*ir.Var][]operand{},
		wanted: map[syntax.Expr]types.Type{}, widened: map[*syntax.Comprehension]types.Type{}, untypedStarts: map[*ir.Fold]*untypedLet{},
	}
}

func (c *checker) errorf(at diag.Range, format string, args ...any) *diag.Diagnostic {
	return c.diagnostics.Errorf(at, format, args...)
}

// enter makes d the declaration being checked, until the returned function is called.
func (c *checker) enter(d *declaration) (leave func()) {
	outer := c.context
	c.context = context{file: d.file, declaration: d, owner: d.name()}
	return func() { c.context = outer }
}

// checkBodies checks the bodies of all declarations, and the tests. It runs after
// [checker.declarePackage].
func (c *checker) checkBodies() {
	c.inBodies = true
	for _, f := range c.files {
		c.context = context{file: f}
		c.noteScope(f.syntax.Source.Range(0, len(f.syntax.Source.Text)), true)
		for decl := range ir.Compiling(f.syntax.Decls, c.headerOf) {
			if test, ok := decl.(*syntax.Test); ok {
				c.context = context{file: f, inTest: true}
				f.add(c.test(test))
				continue
			}
			d := f.declarations[decl]
			leave := c.enter(d)
			switch decl := decl.(type) {
			case *syntax.TypeDecl:
				f.add(c.ownType(d, decl))
			case *syntax.Regex:
				f.add(d.regex)
			case *syntax.RegexSet:
				f.add(c.regexSet(decl, d.set))
			case *syntax.Rule:
				f.add(c.rule(decl, d.callable))
			case *syntax.RuleSet:
				f.add(c.ruleSet(decl, d.callable.(*ir.RuleSet)))
			case *syntax.Flow:
				f.add(c.flow(d))
			case *syntax.Service:
				f.add(c.service(decl))
			}
			leave()
		}
	}
	c.refuseUntypedLets()
	c.refuseRecursion()
	if !c.diagnostics.HasErrors() {
		c.warnOfUnusedImports()
	}
}

func (c *checker) header(name string, doc string, at diag.Range) ir.Header {
	header := ir.Header{Name: name, Pos: c.pos(at)}
	if doc != "" {
		header.Doc = strings.Split(doc, "\n")
	}
	return header
}

func (c *checker) pos(at diag.Range) ir.Pos {
	if at.Source.Cell != nil {
		return ir.Pos{File: c.tableFile, Line: at.Line()}
	}
	return ir.Pos{File: filepath.Base(at.Source.Name), Line: at.Line(), Start: at.Start, End: at.End}
}

// headerOf returns the name and position of a declaration that is not checked yet, for [ir.Panic].
func (c *checker) headerOf(decl syntax.Decl) ir.Decl {
	header := &ir.Header{Name: "a test", Pos: c.pos(decl.Span())}
	if named, ok := decl.(syntax.NamedDecl); ok {
		header.Name = named.Head().Name.Value
	}
	return header
}
