package assist

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/rulegen/rulegen/frontend/check"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
)

// Definition returns where the name at an offset is declared, in rules or in Go. If the offset is
// in the name of a table or pattern file, it returns the start of that file. It returns the zero
// Range if there is no such place.
func (f *File) Definition(offset int) diag.Range {
	for _, name := range f.tree.Inputs {
		if in := f.pkg.pkg.Inputs[name.Value]; in != nil && in.Err == nil && int(name.Start) <= offset && offset < int(name.End) {
			return diag.NewSource(in.File, nil).Range(0, 0)
		}
	}
	_, object := f.objectAt(offset)
	if object == nil {
		return diag.Range{}
	} else if object.At.Source != nil || object.Go == nil {
		return object.At
	}
	if at := f.pkg.inOtherRules(object); at.Source != nil {
		return at
	}
	at, _ := f.pkg.inGo(object.Go)
	return at
}

// inOtherRules returns the declaration, in the .rules files of an imported package, from which a Go
// object was generated. It returns the zero Range for an object of hand-written Go.
func (p *Package) inOtherRules(object *check.Object) diag.Range {
	output := p.pkg.Fset.PositionFor(object.Go.Pos(), false)
	if !load.IsOutputName(output.Filename) || object.Go.Parent() != object.Go.Pkg().Scope() {
		return diag.Range{}
	}
	for _, source := range p.workspace.Sources(p.folder.imported[object.Go.Pkg().Path()]) {
		for _, symbol := range Symbols(source) {
			if symbol.Name == object.Name {
				return symbol.At
			}
		}
	}
	return diag.Range{}
}

// inGo returns the range of a Go object's name in its declaration, and its doc comment. It has to
// parse the Go file, because export data gives only the line, and a file name whose folder may have
// been trimmed.
func (p *Package) inGo(object types.Object) (at diag.Range, doc string) {
	position := p.pkg.Fset.PositionFor(object.Pos(), false)
	if position.Filename == "" || object.Pkg() == nil {
		return diag.Range{}, ""
	}
	path := filepath.Join(cmp.Or(p.folder.imported[object.Pkg().Path()], p.folder.dir), filepath.Base(position.Filename))
	content, err := p.workspace.ReadFile(path)
	if err != nil {
		return diag.Range{}, ""
	}
	source, files := diag.NewSource(path, content), token.NewFileSet()
	file, _ := parser.ParseFile(files, path, source.Text, parser.ParseComments|parser.SkipObjectResolution)
	for node := range ast.Preorder(file) {
		name, ok := node.(*ast.Ident)
		if !ok || name.Name != object.Name() || files.PositionFor(name.Pos(), false).Line != position.Line {
			continue
		}
		start := files.File(name.Pos()).Offset(name.Pos())
		around, _ := astutil.PathEnclosingInterval(file, name.Pos(), name.End())
		return source.Range(start, start+len(name.Name)), commentOn(around)
	}
	return diag.Range{}, ""
}

// commentOn returns the comment on the innermost declaration or field among nodes, which are
// ordered from the innermost outwards.
func commentOn(nodes []ast.Node) string {
	for _, node := range nodes {
		var comment *ast.CommentGroup
		switch node := node.(type) {
		case *ast.Field:
			return strings.TrimSpace(cmp.Or(node.Doc, node.Comment).Text())
		case *ast.ValueSpec:
			comment = cmp.Or(node.Doc, node.Comment)
		case *ast.TypeSpec:
			comment = cmp.Or(node.Doc, node.Comment)
		case *ast.GenDecl:
			comment = node.Doc
		case *ast.FuncDecl:
			comment = node.Doc
		}
		if comment != nil {
			return strings.TrimSpace(comment.Text())
		}
	}
	return ""
}

// References returns every place, in source order, where the package's rules and tables refer to
// the same thing as the name at an offset. declared is the place among them that declares it, or
// the zero Range if it is declared elsewhere.
func (f *File) References(offset int) (places []diag.Range, declared diag.Range) {
	_, object := f.objectAt(offset)
	if object == nil {
		return nil, declared
	}
	return namesOf(f.pkg.typeInfo(), func(other *check.Object) bool { return sameObject(object, other) }), object.At
}

// sameObject reports whether a and b are the same thing for finding references and renaming.
// Declarations of one name in files with different build constraints count as the same.
func sameObject(a, b *check.Object) bool {
	return a == b || a.Decl != nil && b.Decl != nil && a.Name == b.Name
}

// namesOf returns the ranges of all names that refer to a wanted object, in source order, and with
// at most one for each cell of a table.
func namesOf(info *check.Info, wanted func(*check.Object) bool) (places []diag.Range) {
	for at, object := range info.Names {
		// A cell is checked as an expression that includes its column's heading: "< 5" becomes
		// "kilos < 5". Count a name only if the cell's own text has it.
		if cell := at.Source.Cell; wanted(object) && (cell == nil || at.Text() == object.Name && strings.Contains(strings.ToLower(cell.Text), strings.ToLower(object.Name))) {
			places = append(places, at)
		}
	}
	order := func(a, b diag.Range) int {
		if x, y := a.Source.Cell, b.Source.Cell; x != nil && y != nil {
			return cmp.Or(strings.Compare(a.Source.Name, b.Source.Name), strings.Compare(x.Sheet, y.Sheet), x.Row-y.Row, x.Column-y.Column)
		}
		return cmp.Or(strings.Compare(a.Source.Name, b.Source.Name), int(a.Start-b.Start))
	}
	slices.SortFunc(places, order)
	return slices.CompactFunc(places, func(a, b diag.Range) bool { return order(a, b) == 0 })
}

// A Symbol is an entry in the outline of a file.
type Symbol struct {
	Name, Detail string
	Kind         Kind
	At, Whole    diag.Range
	Parts        []Symbol
}

// Symbols returns the outline of a .rules file: its declarations, each with its fields, states or
// labelled rules. It only parses the file.
func Symbols(source *diag.Source) (symbols []Symbol) {
	tree, _ := syntax.ParseUnfinished(source)
	for _, decl := range tree.Decls {
		if test, ok := decl.(*syntax.Test); ok {
			symbols = append(symbols, Symbol{Name: test.Name.Text(), Detail: "test", Kind: Method, At: test.Name.Range, Whole: test.Range})
			continue
		}
		head := decl.(syntax.NamedDecl).Head()
		kind := map[string]Kind{"type": Type, "flow": Type, "rule": Function, "ruleset": Function}[head.Keyword]
		symbols = append(symbols, Symbol{head.Name.Value, heading(decl.(syntax.NamedDecl)), cmp.Or(kind, Constant), head.Name.Range, head.Range, partsOf(decl)})
	}
	return symbols
}

func partsOf(decl syntax.Decl) (parts []Symbol) {
	add := func(name syntax.Node, detail string, kind Kind, whole diag.Range) {
		parts = append(parts, Symbol{Name: name.Span().Text(), Detail: detail, Kind: kind, At: name.Span(), Whole: whole})
	}
	switch decl := decl.(type) {
	case *syntax.TypeDecl:
		for _, field := range decl.Fields {
			for _, name := range field.Names {
				add(name, field.Type.Span().Text(), Property, field.Range)
			}
		}
	case *syntax.Service:
		for _, rule := range decl.Rules {
			add(rule, "POST /"+rule.Value, Function, rule.Range)
		}
	case *syntax.RegexSet:
		for _, member := range decl.Members {
			if member.Label != nil {
				add(member.Label, "", String, member.Range)
			}
		}
	case *syntax.RuleSet:
		for _, stmt := range decl.Body {
			switch stmt := stmt.(type) {
			case *syntax.Let:
				add(stmt.Name, "let", Variable, stmt.Range)
			case *syntax.Table:
				add(stmt.File, "table", String, stmt.Range)
			case *syntax.When:
				if stmt.Label != nil {
					add(stmt.Label, "when", String, stmt.Range)
				}
			}
		}
	case *syntax.Flow:
		for _, v := range decl.Vars {
			add(v.Name, "var", Variable, v.Range)
		}
		for _, state := range decl.States {
			add(state.Name, "state", State, state.Range)
		}
	}
	return parts
}
