package adopt

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// writeRules plans the .rules files. leaving are the pieces that go there with the regexes.
func (r *rewriter) writeRules(moves []*move, leaving map[types.Object]bool, plan *pipeline.Plan) error {
	constants := r.nameConstants(moves, leaving)
	declarations, users := map[string][]string{}, map[string][]*move{} // by path
	for _, m := range moves {
		var own []*ast.Comment
		for _, gone := range m.site.gone {
			own = append(own, r.comments[gone.Node()]...)
		}
		own = append(own, commentsBetween(r.fileAt(m.source.Pos()), m.cursor.Node().Pos(), m.source.End())...)
		// Backwards, a piece comes after those that it is made from.
		for _, piece := range slices.Backward(m.pieces) {
			if !leaving[piece] {
				continue
			}
			delete(leaving, piece)
			declaration := r.declarationOf(piece).Node()
			if name := constants[piece]; name != "" {
				code := r.workOut(r.definitionOf(piece), nil, nil, constants).code()
				declarations[m.rules] = append(declarations[m.rules], r.declare("const "+name, code, r.comments[declaration]))
			} else if _, isFunction := piece.(*types.Func); !isFunction {
				own = append(own, r.comments[declaration]...)
			}
		}
		code := r.workOut(m.site.source, m.site.parameter, m.source, constants).code()
		declarations[m.rules] = append(declarations[m.rules], r.declare("regex "+m.name, code, own))
		users[m.rules] = append(users[m.rules], m)
	}
	for _, path := range slices.Sorted(maps.Keys(declarations)) {
		err := appendRules(plan, path, users[path], declarations[path])
		if err != nil {
			return err
		}
	}
	return nil
}

// nameConstants names the leaving pieces that are worth a constant: the package's strings, and a function's that are used twice.
func (r *rewriter) nameConstants(moves []*move, leaving map[types.Object]bool) map[types.Object]string {
	constants := map[types.Object]string{}
	for _, m := range moves {
		for _, piece := range m.pieces {
			switch {
			case !leaving[piece] || !isString(piece.Type()) || constants[piece] != "":
			case r.isGlobal(piece) && !syntax.IsReserved(piece.Name()):
				constants[piece] = piece.Name()
			case len(r.uses[piece]) < 2:
			case isFree(piece.Name(), r.global):
				constants[piece] = r.take(piece.Name())
			default:
				constants[piece] = r.fresh(unexported(ownerOf(r.nameOf(piece))) + ir.Capitalized(piece.Name()))
			}
		}
	}
	return constants
}

// declare returns a declaration, below those of its comments that are not inside it or above another.
func (r *rewriter) declare(head, code string, comments []*ast.Comment) string {
	var text strings.Builder
	for _, comment := range comments {
		if !r.carried[comment] && !strings.Contains(code, comment.Text+"\n") {
			text.WriteString(comment.Text + "\n")
		}
		r.carried[comment] = true
	}
	return text.String() + head + " = " + code + "\n"
}

// appendRules plans for a .rules file, new or not, to end with some declarations and the imports that they need.
func appendRules(plan *pipeline.Plan, path string, moves []*move, declarations []string) error {
	old, err := pipeline.ReadRules(path, plan.Overlay())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	existing := diag.NewSource(pipeline.Display(path), old)
	file, problems := syntax.Parse(existing)
	if problems.HasErrors() {
		return problems
	}
	var imports []string
	for _, m := range moves {
		for _, imported := range m.imports {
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
	added, problems := syntax.Format(diag.NewSource(existing.Name, []byte(strings.Join(slices.Compact(imports), "")+"\n"+strings.Join(declarations, "\n"))))
	if problems.HasErrors() {
		return problems
	}
	if kept := strings.TrimRight(existing.Text, "\n"); kept != "" {
		added = kept + "\n\n" + added
	}
	plan.Add(path, old, pipeline.SavedLike(old, added))
	return nil
}
