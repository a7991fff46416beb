package adopt

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
)

// adopt adds the target's findings and edits to a result. directive is the go:generate line to add if it has none.
func (t *target) adopt(result *Result, directive string) error {
	sites := t.sites()
	stays := func(s *site) bool { return s.reason != "" }
	t.nameSites(slices.DeleteFunc(slices.Clone(sites), stays))
	leaveMixedDeclarations(sites)
	if t.hasDirective() {
		directive = ""
	}
	for _, file := range t.Syntax {
		moving := slices.DeleteFunc(slices.Clone(sites), func(s *site) bool { return stays(s) || s.file != file })
		if len(moving) == 0 {
			continue
		}
		if err := t.move(moving, directive, result.Edits); err != nil {
			return err
		}
		directive = ""
	}
	for _, s := range sites {
		if stays(s) && s.variable != nil {
			s.name = s.variable.Name()
		}
		result.Findings = append(result.Findings, Finding{Position: t.positionOf(s.call), Name: s.name, File: s.rules, Reason: s.reason})
	}
	return nil
}

var generateLine = regexp.MustCompile(`^//go:generate\s.*\brulegen\b`)

func (t *target) hasDirective() bool {
	return slices.ContainsFunc(t.Syntax, func(file *ast.File) bool {
		return slices.ContainsFunc(commentsBetween(file, file.FileStart, file.FileEnd), func(c *ast.Comment) bool { return generateLine.MatchString(c.Text) })
	})
}

// move plans the edit of one Go file and of the .rules file that its sites move to.
func (t *target) move(sites []*site, directive string, plan *pipeline.Plan) error {
	file := sites[0].file
	source, err := os.ReadFile(t.pathOf(file))
	if err != nil {
		return err
	}
	e := &editor{file: file, tokens: t.Fset.File(file.FileStart), source: source}
	rulesPath := rulesPathFor(t.pathOf(file))

	var gone []inspector.Cursor // declarations
	for _, s := range sites {
		s.rules = rulesPath
		if s.variable == nil {
			e.replace(s.cursor.Node(), s.name)
			continue
		}
		gone = append(gone, s.cursor.Parent())
		for _, use := range t.uses[s.variable] {
			if s.name != s.variable.Name() {
				e.replace(use.Node(), s.name)
			}
		}
	}
	comments := e.removeDeclarations(slices.Compact(gone))
	constantComments := t.removeInlinedConstants(e, sites)
	t.fixImports(e)
	if directive != "" {
		e.insertAfterImports(directive)
	}
	edited, err := e.result()
	if err != nil {
		return fmt.Errorf("editing %s: %w", load.Display(t.pathOf(file)), err)
	}
	plan.Add(t.pathOf(file), source, edited)

	var regexes []string
	for _, s := range sites {
		declaration := s.cursor.Parent().Node()
		argument := s.call.Args[0]
		own := comments[declaration]
		if s.variable == nil {
			own = commentsBetween(file, s.cursor.Node().Pos(), s.cursor.Node().End())
		}
		delete(comments, declaration)
		for _, named := range s.pattern.inlined {
			own = append(own, constantComments[named]...)
			delete(constantComments, named)
		}
		var text strings.Builder
		for _, comment := range own {
			if !within(comment.Pos(), argument) || !strings.Contains(s.pattern.text.String(), comment.Text) {
				text.WriteString(comment.Text + "\n")
			}
		}
		regexes = append(regexes, text.String()+"regex "+s.name+" = "+s.pattern.text.String()+"\n")
	}
	return appendRules(plan, rulesPath, sites, regexes)
}

// removeInlinedConstants deletes the functions' constants that only moved patterns used, and returns their comments.
func (t *target) removeInlinedConstants(e *editor, sites []*site) map[*types.Const][]*ast.Comment {
	comments := map[*types.Const][]*ast.Comment{}
	for _, s := range sites {
		for _, named := range s.pattern.inlined {
			name, _ := t.root.FindByPos(named.Pos(), named.Pos()+1)
			spec, decl := name.Parent(), name.Parent().Parent().Node().(*ast.GenDecl)
			alone := len(decl.Specs) == 1 && len(spec.Node().(*ast.ValueSpec).Names) == 1
			if alone && !e.isRemoved(named.Pos()) && !slices.ContainsFunc(t.uses[named], e.survives) {
				comments[named] = e.removeDeclarations([]inspector.Cursor{spec})[spec.Node()]
			}
		}
	}
	return comments
}

// fixImports deletes the imports that only moved code used. One from outside the standard library
// stays as a blank import, for its initialization and so that "go mod tidy" keeps it for the .rules file.
func (t *target) fixImports(e *editor) {
	file, _ := t.root.FindNode(e.file)
	var gone []inspector.Cursor
	for cursor := range file.Preorder((*ast.ImportSpec)(nil)) {
		spec := cursor.Node().(*ast.ImportSpec)
		imported := t.TypesInfo.PkgNameOf(spec)
		uses := t.uses[imported]
		if imported.Name() == "." {
			for _, name := range imported.Imported().Scope().Names() {
				uses = append(uses, t.uses[imported.Imported().Scope().Lookup(name)]...)
			}
			uses = slices.DeleteFunc(uses, func(use inspector.Cursor) bool { return !file.Contains(use) })
		}
		path := imported.Imported().Path()
		first, _, _ := strings.Cut(path, "/")
		switch own, _, _ := strings.Cut(t.PkgPath, "/"); {
		case len(uses) == 0 || slices.ContainsFunc(uses, e.survives):
		case strings.Contains(first, ".") || first == own:
			e.replace(spec, "_ "+spec.Path.Value)
		default:
			gone = append(gone, cursor)
		}
	}
	e.removeDeclarations(gone)
}

// appendRules plans for a .rules file, new or not, to end with the regexes and the imports that they need.
func appendRules(plan *pipeline.Plan, path string, sites []*site, regexes []string) error {
	old, err := load.ReadRules(path, plan.Overlay())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	existing := diag.NewSource(load.Display(path), old)
	file, problems := syntax.Parse(existing)
	if problems.HasErrors() {
		return problems
	}
	var imports []string
	for _, s := range sites {
		for _, imported := range s.pattern.imports {
			spec := fmt.Sprintf("%q", imported.Imported().Path())
			if imported.Name() != imported.Imported().Name() {
				spec = imported.Name() + " " + spec
			}
			if !slices.ContainsFunc(file.Imports, func(present *syntax.Import) bool { return present.Text() == spec }) {
				imports = append(imports, "import "+spec+"\n")
			}
		}
	}
	slices.Sort(imports)
	added, problems := syntax.Format(diag.NewSource(existing.Name, []byte(strings.Join(slices.Compact(imports), "")+"\n"+strings.Join(regexes, "\n"))))
	if problems.HasErrors() {
		return problems
	}
	if kept := strings.TrimRight(existing.Text, "\n"); kept != "" {
		added = kept + "\n\n" + added
	}
	content := pipeline.SavedLike(old, added)
	// Two Go files, such as a.b.go and a_b.go, can share one .rules file.
	if i := slices.IndexFunc(plan.Changes, func(c pipeline.Change) bool { return c.Path == path }); i >= 0 {
		plan.Changes[i].New = content
	} else {
		plan.Add(path, old, content)
	}
	return nil
}
