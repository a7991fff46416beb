// Package excerpt extracts, from a lowered program or from generated Go, the part that belongs to
// one declaration of the rules. "rulegen inspect" and the page show these parts.
package excerpt

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/support"
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// A goDecl is one top-level declaration of generated code.
type goDecl struct {
	node   ast.Decl
	text   string // with its comment
	wanted bool
}

// Go returns the Go that was generated for the named declaration of the rules: the Go declarations
// called Name, ExplainName, TraceName or NewName, and everything in files that they use, directly or not.
func Go(name string, files map[string][]byte) (string, error) {
	var decls []*goDecl
	byName := map[string][]*goDecl{} // A method is listed under the name of its receiver's type.
	for _, fileName := range slices.Sorted(maps.Keys(files)) {
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, fileName, files[fileName], parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return "", err
		}
		for _, node := range file.Decls {
			names, doc := declaredBy(node)
			start := node.Pos()
			if doc != nil {
				start = doc.Pos()
			}
			decl := &goDecl{node: node, text: string(files[fileName][start-file.FileStart : node.End()-file.FileStart])}
			decls = append(decls, decl)
			for _, name := range names {
				byName[name] = append(byName[name], decl)
			}
		}
	}
	var want func(name string)
	want = func(name string) {
		found := byName[name]
		delete(byName, name)
		for _, decl := range found {
			decl.wanted = true
			for node := range ast.Preorder(decl.node) {
				if used, ok := node.(*ast.Ident); ok {
					want(used.Name)
				}
			}
		}
	}
	for _, declared := range slices.Collect(maps.Keys(byName)) {
		if declared == name || strings.EqualFold(declared, "Explain"+name) || strings.EqualFold(declared, "Trace"+name) || strings.EqualFold(declared, "New"+name) {
			want(declared)
		}
	}
	var texts []string
	for _, decl := range decls {
		if decl.wanted {
			texts = append(texts, decl.text)
		}
	}
	return strings.Join(texts, "\n\n"), nil
}

func declaredBy(node ast.Decl) (names []string, doc *ast.CommentGroup) {
	if function, ok := node.(*ast.FuncDecl); ok {
		if function.Recv == nil {
			return []string{function.Name.Name}, function.Doc
		}
		for node := range ast.Preorder(function.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				return []string{name.Name}, function.Doc
			}
		}
	}
	group := node.(*ast.GenDecl)
	return support.DeclaredNames(group), group.Doc
}

// HIR returns the lowered code of a declaration as text, and a description of the matching strategy
// or rule index that was chosen for it. A regex set has no code, and a rule without an index has no
// strategy.
func HIR(program *hir.Program, decl ir.Decl) (code, strategy string) {
	for _, file := range program.Files {
		for _, set := range file.Sets {
			if set.Source == decl {
				return "", set.String()
			}
		}
		for _, matcher := range file.Matchers {
			if matcher.Regex == decl {
				return matcher.String(), matcher.Strategy.String() + ": " + matcher.Reason
			}
		}
	}
	for _, code := range program.Code() {
		if code.Source == decl && code.Index != nil {
			return code.String(), code.Index.String()
		} else if code.Source == decl {
			return code.String(), ""
		}
	}
	return "", ""
}
