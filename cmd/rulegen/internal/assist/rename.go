package assist

import (
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/check"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// Renamable returns the name at an offset, or why it cannot be renamed.
func (f *File) Renamable(offset int) (diag.Range, error) {
	at, object := f.objectAt(offset)
	switch problems := f.pkg.Diagnostics(); {
	case object == nil:
		return at, errors.New("there is no name here that the rules declare")
	case object.Decl != nil && !isDeclaration(object):
		return at, fmt.Errorf("%s is named after %s; rename that", object.Name, object.Decl.Head().Name.Value)
	case object.At.Source == nil:
		return at, fmt.Errorf("%s is not declared in this package's rules", object.Name)
	case problems.HasErrors() && f.pkg.obscured():
		return at, fmt.Errorf("an error may hide some uses of %s, so mend it first: %s", object.Name, problems[0])
	case object.Kind == "a flow":
		return at, fmt.Errorf("stored flows carry the name %s, and would no longer open; if there are none, rename it by hand", object.Name)
	}
	if v := storedIn(f.pkg.described().Program, object); v != nil {
		return at, fmt.Errorf("the var %s is stored with the field %s, whose value would be lost; if no flow is stored, rename it by hand", v.Name, object.Name)
	}
	return at, nil
}

// storedIn returns a var of a flow that holds the given field of a record, or nil.
func storedIn(program *ir.Program, field *check.Object) *ir.Var {
	if field.Kind != "a field" {
		return nil
	}
	seen := map[types.Type]bool{}
	var holds func(t types.Type) bool
	holds = func(t types.Type) bool {
		if seen[t] {
			return false
		}
		seen[t] = true
		if container, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
			return holds(container.Elem())
		}
		s, ok := t.Underlying().(*types.Struct)
		return ok && slices.ContainsFunc(slices.Collect(s.Fields()), func(v *types.Var) bool { return v == field.Go || holds(v.Type()) })
	}
	for _, file := range program.Files {
		for _, decl := range file.Decls {
			if flow, ok := decl.(*ir.Flow); ok {
				if i := slices.IndexFunc(flow.Vars, func(v *ir.Variable) bool { return holds(v.Var.Type) }); i >= 0 {
					return flow.Vars[i].Var
				}
			}
		}
	}
	return nil
}

// Rename returns the edits that give what is named at an offset another name, throughout the
// package's rules. It refuses if the result would have an error, or any name another meaning.
func (f *File) Rename(offset int, name string) (edits []diag.Fix, err error) {
	_, err = f.Renamable(offset)
	if err != nil {
		return nil, err
	}
	if !token.IsIdentifier(name) && !token.IsKeyword(name) || syntax.IsReserved(name) || name == "_" {
		return nil, fmt.Errorf("%q cannot be a name", name)
	}
	info := f.pkg.described()
	_, object := f.objectAt(offset)
	if name == object.Name {
		return nil, nil
	}
	renamed := func(other *check.Object) bool {
		return same(object, other) || object.Decl != nil && other.Decl == object.Decl
	}
	for _, at := range namesOf(info, renamed) {
		if at.Source.Cell != nil {
			return nil, fmt.Errorf("a table uses %s, at %s; rename it by hand, there and here", object.Name, at.Position())
		}
		// TierGold follows Tier.
		edits = append(edits, diag.Fix{At: at, Text: strings.Replace(info.Names[at].Name, object.Name, name, 1)})
	}
	edits = append(edits, f.pkg.keepStoredName(object, name)...)
	slices.SortStableFunc(edits, func(a, b diag.Fix) int { return int(a.At.Start - b.At.Start) })
	return edits, f.pkg.verify(edits, name)
}

// keepStoredName adds the name of a flow's var or state to those after its `was`. It drops none,
// as flows may have been stored under each.
func (p *Package) keepStoredName(object *check.Object, name string) []diag.Fix {
	keep := func(was []*syntax.Name, end int32) []diag.Fix {
		if i := slices.IndexFunc(was, func(earlier *syntax.Name) bool { return earlier.Value == name }); i >= 0 {
			return []diag.Fix{{At: was[i].Range, Text: object.Name}}
		}
		joint := " was "
		if was != nil {
			joint, end = ", ", was[len(was)-1].End
		}
		return []diag.Fix{{At: object.At.Source.Range(int(end), int(end)), Text: joint + object.Name}}
	}
	for _, decl := range p.File(Path(object.At.Source)).tree.Decls {
		flow, ok := decl.(*syntax.Flow)
		if !ok {
			continue
		}
		for _, v := range flow.Vars {
			if v.Name.Range == object.At {
				return keep(v.Was, v.End)
			}
		}
		for _, state := range flow.States {
			if state.Name.Range == object.At {
				return keep(state.Was, state.Name.End)
			}
		}
	}
	return nil
}

// verify checks the package with edits, which are in order.
func (p *Package) verify(edits []diag.Fix, name string) error {
	pkg := p.pkg
	var problems diag.List
	for _, f := range p.files {
		var text strings.Builder
		done := int32(0)
		for _, edit := range edits {
			if edit.At.Source == f.Source {
				text.WriteString(f.Source.Text[done:edit.At.Start] + edit.Text)
				done = edit.At.End
			}
		}
		tree, errors := syntax.Parse(diag.NewSource(f.Source.Name, []byte(text.String()+f.Source.Text[done:])))
		pkg, _ = pkg.Edited(tree)
		problems = append(problems, errors...)
	}
	info, errors := check.Describe(pkg)
	problems = slices.Concat(problems, errors)
	if problems.HasErrors() {
		return fmt.Errorf("with the name %s: %s", name, problems.Sorted()[0])
	}
	if !slices.Equal(bindings(p.described()), bindings(info)) {
		return fmt.Errorf("%s already means something else where this is used", name)
	}
	return nil
}

// bindings numbers the meaning of each name in order, so that it is the same after a harmless rename.
func bindings(info *check.Info) (numbers []int) {
	known := map[*check.Object]int{}
	for _, at := range namesOf(info, func(*check.Object) bool { return true }) {
		if at.Source.Cell == nil {
			object := info.Names[at]
			if known[object] == 0 {
				known[object] = len(known) + 1
			}
			numbers = append(numbers, known[object])
		}
	}
	inTables := make([]int, len(known)+1) // the names in one cell have no order, so they are counted
	for at, object := range info.Names {
		if at.Source.Cell != nil {
			inTables[known[object]]++
		}
	}
	return append(numbers, inTables...)
}
