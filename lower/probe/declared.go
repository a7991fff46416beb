package probe

import (
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// Declared returns the variants that a program's own declarations need, which become part of its
// output. A `traced` rule, and each rule of a service, needs one that reports its steps. A rule of a
// service whose input can lack a fact also needs one that checks for that. Like [Variants], Declared
// must run before the passes over ir.
func Declared(program *ir.Program) []*Variant {
	var traced, checked []ir.Callable
	for _, rule := range ir.Decls[ir.Callable](program) {
		isServed := slices.ContainsFunc(ir.Decls[*ir.Service](program), func(s *ir.Service) bool { return slices.Contains(s.Rules, rule) })
		if isServed || rule.Sig().TraceName != "" {
			traced = append(traced, rule)
		}
		if isServed && slices.ContainsFunc(rule.Sig().Params, func(p *ir.Var) bool { return canLack(p.Type, false, map[types.Type]bool{}) }) {
			checked = append(checked, rule)
		}
	}
	return slices.Concat(
		Variants(&Options{Entries: traced, Prefix: "traced", Private: true, Runtime: hir.Runtime, Steps: true, Indexed: true}),
		Variants(&Options{Entries: checked, Prefix: "checked", Main: "input", Private: true, Runtime: hir.Runtime, Steps: true, Missing: true, Imported: program.ImportedRule}),
	)
}

// importedPrefix starts the names of the variants that [ForImporter] asks for.
const importedPrefix = "RulegenChecked_"

// ForImporter returns the options for the variants that the services of an importing package call in
// place of the rules called, if that package has an [ir.Program.ImportedRule]. imported is that function.
func ForImporter(called []ir.Callable, imported func(*types.Func) ir.Callable) *Options {
	return &Options{Entries: called, Prefix: importedPrefix, Runtime: hir.Runtime, Missing: true, Imported: imported}
}

// canLack reports whether the reader of facts can accept a value of type t that lacks something, and
// mark that part as missing. inOwnType says that the value is inside a record that rules declare,
// where the reader refuses a null scalar. seen holds the record types already searched.
func canLack(t types.Type, inOwnType bool, seen map[types.Type]bool) bool {
	switch kind := ir.KindOf(t); {
	case isScalar(t):
		return !inOwnType
	case seen[t]:
		return false
	case ir.RecordFields(t) != nil:
		seen[t] = true
		return slices.ContainsFunc(ir.RecordFields(t), func(f ir.RecordField) bool { return canLack(f.Type(), true, seen) })
	case kind == ir.KindPointer && isScalar(ir.Elem(t)): // null makes the pointer nil
		return false
	case kind == ir.KindPointer, kind == ir.KindSlice, kind == ir.KindArray, kind == ir.KindMap:
		_, isNamed := t.(*types.Named) // it may contain itself, or read itself from JSON
		return isNamed || canLack(ir.Elem(t), inOwnType, seen)
	default:
		return kind == ir.KindStruct
	}
}

// ShownTypes returns the types of the values that the steps of entry, and of the rules that it calls, can show.
func ShownTypes(entry ir.Callable) []types.Type {
	var shown []types.Type
	seen := map[types.Type]bool{}
	for _, decl := range Reached(entry) {
		ir.WalkDecl(decl, func(e ir.Expr) {
			if !seen[e.Type()] {
				seen[e.Type()], shown = true, append(shown, e.Type())
			}
		})
	}
	return shown
}
