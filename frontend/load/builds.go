package load

import (
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"slices"

	"github.com/rulegen/rulegen/frontend/syntax"
)

// ConstraintAt returns the //go:build constraint of the package's Go file that holds a position, or "".
func (p *Package) ConstraintAt(pos token.Pos) string {
	for _, file := range p.GoFiles {
		if file.FileStart <= pos && pos <= file.FileEnd {
			return constraintOf(file)
		}
	}
	return ""
}

func constraintOf(file *ast.File) string {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if expr, err := constraint.Parse(comment.Text); err == nil && comment.Pos() < file.Package && constraint.IsGoBuild(comment.Text) {
				return expr.String()
			}
		}
	}
	return ""
}

// borrow adds a Go file that the current build excludes, if some .rules file has the same
// //go:build constraint and so may use the Go file's names. Type errors in a borrowed file are
// ignored, since it may redeclare names or need other excluded files.
func (p *Package) borrow(name string, overlay Overlay) {
	if !slices.ContainsFunc(p.Files, func(rules *syntax.File) bool { return rules.Constraint != "" }) {
		return
	}
	content, _ := overlay.ReadFile(name)
	file, err := parser.ParseFile(p.Fset, p.Config.Display(name), string(content), parser.ParseComments|parser.SkipObjectResolution)
	wanted := constraintOf(file)
	if err == nil && file.Name.Name == p.Name && wanted != "" && slices.ContainsFunc(p.Files, func(rules *syntax.File) bool { return rules.Constraint == wanted }) {
		p.GoFiles, p.borrowed = append(p.GoFiles, file), append(p.borrowed, p.Fset.File(file.FileStart))
		p.goText[p.Fset.File(file.FileStart)] = content
	}
}
