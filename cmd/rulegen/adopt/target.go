package adopt

import (
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/packages"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/load"
)

const typedSyntax = packages.NeedName | packages.NeedFiles | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo

// A target is a type-checked package, together with its own test files.
type target struct {
	*packages.Package
	root inspector.Cursor
	uses map[types.Object][]inspector.Cursor
	// unchecked are the files of the folder whose text the type checker did not see: those for
	// other systems, those that cgo rewrites, and external tests.
	unchecked   []*ast.File
	whyVaries   func(*types.Const) string
	rulesWords  map[string]string // of the .rules files that the folder already has
	moduleDir   string
	linkerFlags func() map[string]string // see findLinkerFlags
	holders     map[place]*holder
	// unseen and outside are mentions of names in unchecked files and in importers. Each is filled on first use.
	unseen, outside map[string][]inspector.Cursor
}

// loadTargets type checks folders of one module.
func loadTargets(moduleDir string, folders []string) ([]*target, error) {
	config := &packages.Config{Mode: typedSyntax | packages.NeedForTest, Dir: moduleDir, Tests: true, Fset: token.NewFileSet()}
	pkgs, err := packages.Load(config, folders...)
	if err != nil {
		return nil, err
	}
	// A folder whose every file is for another system is no fault of the user's.
	failing := slices.DeleteFunc(slices.Clone(pkgs), func(pkg *packages.Package) bool { return len(pkg.GoFiles) == 0 && len(pkg.IgnoredFiles) > 0 })
	err = firstError(failing)
	if err != nil {
		return nil, fmt.Errorf("adopt needs packages that compile, with their tests, so no file was changed:\n%w", err)
	}
	linkerFlags := sync.OnceValue(func() map[string]string { return findLinkerFlags(moduleDir) })
	var targets []*target
	for _, pkg := range pkgs {
		hasFuller := slices.ContainsFunc(pkgs, func(other *packages.Package) bool {
			return other != pkg && other.PkgPath == pkg.PkgPath && other.ForTest == pkg.PkgPath
		})
		isTestOnly := pkg.ForTest != "" && pkg.ForTest != pkg.PkgPath || strings.HasSuffix(pkg.ID, ".test") && pkg.Name == "main"
		if hasFuller || isTestOnly {
			continue
		}
		t, err := newTarget(pkg, moduleDir)
		if err != nil {
			return nil, err
		}
		t.linkerFlags = linkerFlags
		targets = append(targets, t)
	}
	slices.SortFunc(targets, func(a, b *target) int { return strings.Compare(a.Dir, b.Dir) })
	return targets, nil
}

func newTarget(pkg *packages.Package, moduleDir string) (*target, error) {
	t := &target{Package: pkg, moduleDir: moduleDir, root: inspector.New(pkg.Syntax).Root(), uses: map[types.Object][]inspector.Cursor{}, whyVaries: load.Varying(pkg.Dir, pkg.Types)}
	for name := range t.root.Preorder((*ast.Ident)(nil)) {
		if object := pkg.TypesInfo.Uses[name.Node().(*ast.Ident)]; object != nil {
			t.uses[object] = append(t.uses[object], name)
		}
	}
	names, err := load.Overlay(nil).Files(pkg.Dir)
	if err != nil {
		return nil, err
	}
	t.rulesWords, err = rulesWords(pkg.Dir)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		path := filepath.Join(pkg.Dir, name)
		checked := slices.ContainsFunc(pkg.Syntax, func(file *ast.File) bool { return t.pathOf(file) == path })
		if checked || filepath.Ext(name) != ".go" || strings.ContainsAny(name[:1], "._") {
			continue
		}
		// What does not parse is built nowhere, so its part that does is more than enough.
		file, _ := parser.ParseFile(pkg.Fset, path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if file != nil {
			t.unchecked = append(t.unchecked, file)
		}
	}
	return t, nil
}

// pathOf returns the file that a node was parsed from, whatever //line comments say.
func (t *target) pathOf(node ast.Node) string { return t.positionOf(node).Filename }

func (t *target) positionOf(node ast.Node) token.Position {
	if file, ok := node.(*ast.File); ok {
		return t.Fset.PositionFor(file.FileStart, false)
	}
	return t.Fset.PositionFor(node.Pos(), false)
}

// where returns "file:line" for a reason.
func (t *target) where(node ast.Node) string {
	position := t.Fset.Position(node.Pos())
	return fmt.Sprintf("%s:%d", pipeline.Display(position.Filename), position.Line)
}

// hasConstraints reports whether a file is built only for some systems or tags.
func hasConstraints(path string, file *ast.File) bool {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if comment.Pos() < file.Package && (constraint.IsGoBuild(comment.Text) || constraint.IsPlusBuild(comment.Text)) {
				return true
			}
		}
	}
	return load.NamesASystem(filepath.Base(path))
}

// whyNotEdited returns why no regex is taken from a file, or "".
func (t *target) whyNotEdited(file *ast.File) string {
	switch path := t.pathOf(file); {
	case t.isTest(file):
		return "it is in a test file, and a .rules file is part of the program"
	case hasConstraints(path, file):
		return "its file has build constraints"
	case ast.IsGenerated(file):
		return "its file is generated"
	case slices.Contains(t.unchecked, file) || !slices.Contains(t.GoFiles, path):
		return "its file uses cgo"
	}
	return ""
}

func (t *target) isTest(file *ast.File) bool { return strings.HasSuffix(t.pathOf(file), "_test.go") }

// fileAt returns the type-checked file that holds a position.
func (t *target) fileAt(position token.Pos) *ast.File {
	return t.Syntax[slices.IndexFunc(t.Syntax, func(file *ast.File) bool { return file.FileStart <= position && position <= file.FileEnd })]
}

func commentsBetween(file *ast.File, start, end token.Pos) (comments []*ast.Comment) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if start <= comment.Pos() && comment.End() <= end {
				comments = append(comments, comment)
			}
		}
	}
	return comments
}
