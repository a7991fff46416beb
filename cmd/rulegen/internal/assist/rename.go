package assist

import (
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/check"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// Renamable returns the range of the name at an offset, and an error that says why, if the name
// cannot be renamed.
func (f *File) Renamable(offset int) (diag.Range, error) {
	at, object := f.objectAt(offset)
	switch problems := f.pkg.Diagnostics(); {
	case object == nil:
		return at, errors.New("there is no name here that the rules declare")
	case object.Decl != nil && !isDeclaration(object):
		return at, fmt.Errorf("%s is named after %s; rename that", object.Name, object.Decl.Head().Name.Value)
	case object.At.Source == nil:
		return at, fmt.Errorf("%s is not declared in this package's rules", object.Name)
	case problems.HasErrors() && f.pkg.namesMayBeHidden():
		return at, fmt.Errorf("an error may hide some uses of %s, so fix it first: %s", object.Name, problems[0])
	case object.Kind == check.FlowObject:
		return at, fmt.Errorf("stored flows carry the name %s, and would no longer load; if there are none, rename it by hand", object.Name)
	}
	if object.Kind != check.FieldObject {
		return at, nil
	}
	if v := storedIn(f.pkg.typeInfo().Program, func(v *types.Var) bool { return v == object.Go }); v != nil {
		return at, errStoredField(v.Name, object.Name)
	}
	return at, f.pkg.checkOtherFlows(object)
}

func errStoredField(variable, field string) error {
	return fmt.Errorf("the var %s is stored with the field %s, whose value would be lost; if no flow is stored, rename it by hand", variable, field)
}

// checkOtherFlows returns an error if a flow in another package of the module stores a field of one of p's records.
func (p *Package) checkOtherFlows(field *check.Object) error {
	if p.pkg.Module == nil || field.Go == nil {
		return nil
	}
	w := p.workspace
	folders, err := pipeline.Find(w.ctx, p.pkg.Module.Dir, []string{"./..."})
	if err != nil {
		return err
	}
	// Each package is type-checked by itself, so the field is a different object there and must be found by name.
	isField := func(v *types.Var) bool {
		return v.Pkg() != nil && v.Pkg().Path() == p.pkg.Path && v.Name() == field.Go.Name()
	}
	for _, dir := range folders {
		if dir == p.folder.dir || !slices.ContainsFunc(w.Sources(dir), declaresFlow) {
			continue
		}
		if w.folders[dir] == nil {
			defer w.Forget(dir)
		}
		other := w.Package(dir)
		if v := storedIn(other.typeInfo().Program, isField); v != nil {
			return errStoredField(v.Name+" in "+other.pkg.Path, field.Name)
		}
	}
	return nil
}

func declaresFlow(source *diag.Source) bool {
	tree, _ := syntax.ParseUnfinished(source)
	return slices.ContainsFunc(tree.Decls, func(decl syntax.Decl) bool {
		_, isFlow := decl.(*syntax.Flow)
		return isFlow
	})
}

// storedIn returns a flow's variable whose type contains, at any depth, a field that isField accepts. It returns nil if there is none.
func storedIn(program *ir.Program, isField func(*types.Var) bool) *ir.Var {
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
		return ok && slices.ContainsFunc(slices.Collect(s.Fields()), func(v *types.Var) bool { return isField(v) || holds(v.Type()) })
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

// Rename returns the edits that rename the thing at an offset throughout the package's rules. It
// refuses if the edited rules would have an error, or if any name in them would then refer to
// something else.
func (f *File) Rename(offset int, name string) (edits []diag.Fix, err error) {
	_, err = f.Renamable(offset)
	if err != nil {
		return nil, err
	}
	if !token.IsIdentifier(name) && !token.IsKeyword(name) || syntax.IsReserved(name) || name == "_" {
		return nil, fmt.Errorf("%q cannot be a name", name)
	}
	info := f.pkg.typeInfo()
	_, object := f.objectAt(offset)
	if name == object.Name {
		return nil, nil
	}
	renamed := func(other *check.Object) bool {
		return sameObject(object, other) || object.Decl != nil && other.Decl == object.Decl
	}
	for _, at := range namesOf(info, renamed) {
		if at.Source.Cell != nil {
			return nil, fmt.Errorf("a table uses %s, at %s; rename it by hand, there and here", object.Name, at.Position())
		}
		// Replace within the name, so that derived names follow: renaming the type Tier to Level
		// turns TierGold into LevelGold.
		edits = append(edits, diag.Fix{At: at, Text: strings.Replace(info.Names[at].Name, object.Name, name, 1)})
	}
	edits = append(edits, f.pkg.keepStoredName(object, name)...)
	slices.SortStableFunc(edits, func(a, b diag.Fix) int { return int(a.At.Start - b.At.Start) })
	return edits, f.pkg.verify(edits, name)
}

// keepStoredName returns the edit that adds the old name of a flow's variable or state to its `was`
// list, so that flows stored under the old name still load. Renaming tries to turns gives `var
// turns = 0 was tries`. If the new name is already in the list, the old name takes its place there.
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

// verify applies the edits of a rename in memory, and returns an error if the result does not check
// or if any name has changed its meaning. The edits must be sorted by offset.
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
	if !slices.Equal(bindings(p.typeInfo()), bindings(info)) {
		return fmt.Errorf("%s already means something else where this is used", name)
	}
	return nil
}

// bindings describes which names refer to the same object, without regard to their spelling. It
// numbers the objects by first use and returns the number for each name in source order: the names
// a, b, a give 1, 2, 1. A harmless rename leaves the list unchanged, and one that captures another
// name changes it.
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
	// The names in a table's cell have no order, so only count the uses of each object.
	inTables := make([]int, len(known)+1)
	for at, object := range info.Names {
		if at.Source.Cell != nil {
			inTables[known[object]]++
		}
	}
	return append(numbers, inTables...)
}
