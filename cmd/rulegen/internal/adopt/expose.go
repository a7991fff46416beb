package adopt

import (
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// This file handles templates and go-cmp. Both take values apart while the program runs, and pass the
// regexes that they find to functions, so all those regexes and functions must have the same type.

// An exposure is a value that is given to a template or to go-cmp.
type exposure struct {
	group *node // is linked with every regex in the value
	value types.Type
	reach depth
	at    token.Pos
}

// linkExposures links each exposed regex with its group. It runs after all packages are traced, since it
// needs every type that an interface or a type parameter can hold.
func (g *graph) linkExposures() {
	seen := map[*node]map[types.Type]bool{} // by group
	for _, e := range g.exposures {
		if seen[e.group] == nil {
			seen[e.group] = map[types.Type]bool{}
		}
		w := &typeWalk{graph: g, reach: e.reach, at: e.at, seen: seen[e.group]}
		w.leaves = func(t types.Type) {
			switch {
			case isEmptyInterface(t) && e.group == g.templateData:
				w.found = append(w.found, g.inAny)
			case isEmptyInterface(t):
				e.group.pin("may be compared with values of unknown types at " + g.where(e.at))
			case !types.IsInterface(t) && !isFromGoCmp(t):
				w.visitFields(t.(*types.Named).Origin())
			}
		}
		w.visit(e.value)
		for i := 0; i < len(w.found); i++ {
			if w.found[i].kind == regexNode {
				g.link(e.group, w.found[i])
			}
			for _, held := range w.found[i].held {
				w.visit(held)
			}
		}
	}
}

const goCmp = "github.com/google/go-cmp/cmp"

// isGoCmp reports whether pkg is go-cmp or one of its subpackages.
func isGoCmp(pkg *types.Package) bool {
	return pkg != nil && strings.HasPrefix(pkg.Path()+"/", goCmp+"/")
}

// isFromGoCmp reports whether t is a type of go-cmp, such as cmp.Option, or is made of one.
func isFromGoCmp(t types.Type) bool {
	t = types.Unalias(t)
	if named, ok := t.(*types.Named); ok && isGoCmp(named.Obj().Pkg()) {
		return true
	}
	return slices.ContainsFunc(partsOf(t), isFromGoCmp)
}

// comparedIn returns the node that is linked with every regex that pkg gives to go-cmp, whose options
// select values by type.
func (g *graph) comparedIn(pkg *types.Package) *node {
	if g.compared[pkg.Path()] == nil {
		g.compared[pkg.Path()] = &node{}
	}
	return g.compared[pkg.Path()]
}

// shareCmpOptions records that options of go-cmp may pass between two packages, if the traced one uses a
// name of another that has such an option in its type.
func (t *tracer) shareCmpOptions(used types.Object, at token.Pos) {
	if used == nil || used.Pkg() == nil || used.Pkg() == t.pkg || isGoCmp(used.Pkg()) {
		return
	}
	switch {
	case !isFromGoCmp(used.Type()) && !isFromGoCmp(used.Type().Underlying()):
	case t.own[used.Pkg()]:
		t.link(t.comparedIn(t.pkg), t.comparedIn(used.Pkg()))
	default:
		t.comparedIn(t.pkg).pin("is compared by options that go to or come from another module at " + t.where(at))
	}
}

// noteCmpOption pins the regexes that the package gives to go-cmp, if a call makes an option by which go-cmp
// may compare the private fields of a regex. The drop-in's fields hold functions, which are never equal.
func (t *tracer) noteCmpOption(callee types.Object, args []types.Type, at token.Pos) {
	if callee == nil || !isGoCmp(callee.Pkg()) {
		return
	}
	isRegex := func(arg types.Type) bool { return t.regexOf(arg, at) != nil }
	if callee.Name() == "Exporter" || callee.Name() == "AllowUnexported" && slices.ContainsFunc(args, isRegex) {
		t.comparedIn(t.pkg).pin("may have its private fields compared, by the option at " + t.where(at))
	}
}
