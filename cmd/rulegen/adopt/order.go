package adopt

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
)

// Go initializes a package's variables in the order of their declarations, each waiting for those
// that it mentions. A moved regex is declared somewhere else, so a variable that mentions it may
// be initialized sooner or later than before. This file finds where a program could tell.

// An initializer is the expression that gives package-level variables their values.
type initializer struct {
	*types.Initializer
	effects

	mentions map[types.Object]bool // the package's variables and functions, through all that those mention
	calls    map[*ast.CallExpr]bool
}

// leaveOrderedSites leaves the sites whose move could swap two initializers that affect each other.
func (t *target) leaveOrderedSites(sites []*site) {
	if len(movesOf(sites)) == 0 {
		return
	}
	// Reading other packages takes time, and is rarely needed to show that nothing races.
	search := &effectSearch{target: t, bodies: map[string]map[string]body{}}
	if len(t.races(sites, search)) > 0 {
		search.loadsImports = true
		for s, reason := range t.races(sites, search) {
			s.reason = reason
		}
	}
}

func (t *target) races(sites []*site, search *effectSearch) map[*site]string {
	reasons := map[*site]string{}
	all := t.initializers(search)
	for _, user := range all {
		for _, s := range sites {
			if s.stays() || reasons[s] != "" || !user.needs(s) {
				continue
			}
			if rival := slices.IndexFunc(all, user.racesWith); rival >= 0 {
				reasons[s] = fmt.Sprintf("%s needs it at %s, so moving it could change whether that or %s at %s is initialized first",
					user.Lhs[0].Name(), t.where(user.Rhs), all[rival].Lhs[0].Name(), t.where(all[rival].Rhs))
			}
		}
	}
	return reasons
}

func (a *initializer) needs(s *site) bool {
	return a.calls[s.call] || s.variable != nil && a.mentions[s.variable]
}

// racesWith reports whether only their places decide the order of two initializers, and that order may matter.
func (a *initializer) racesWith(b *initializer) bool {
	if a == b || a.waitsFor(b) || b.waitsFor(a) || !a.acts && !b.acts {
		return false
	}
	if a.acts && (b.acts || b.readsForeign) || b.acts && a.readsForeign {
		return true
	}
	for object := range a.mentions {
		if isState(object) && b.mentions[object] {
			return true
		}
	}
	return false
}

func (a *initializer) waitsFor(b *initializer) bool {
	return slices.ContainsFunc(b.Lhs, func(v *types.Var) bool { return a.mentions[v] })
}

// isState reports whether an object is a package-level variable, other than a regex.
func isState(object types.Object) bool {
	variable, ok := object.(*types.Var)
	return ok && variable.Kind() == types.PackageVar && !isRegexp(variable.Type())
}

// initializers returns those that act or read. The others give the same at any time.
func (t *target) initializers(search *effectSearch) (all []*initializer) {
	definitions := map[types.Object]ast.Node{}
	for cursor := range t.root.Preorder((*ast.FuncDecl)(nil)) {
		function := cursor.Node().(*ast.FuncDecl)
		definitions[t.TypesInfo.Defs[function.Name]] = function
	}
	for _, source := range t.TypesInfo.InitOrder {
		for _, variable := range source.Lhs {
			definitions[variable] = source.Rhs
		}
	}
	for _, source := range t.TypesInfo.InitOrder {
		in := &initializer{Initializer: source, mentions: map[types.Object]bool{}, calls: map[*ast.CallExpr]bool{}}
		search.add(&in.effects, source.Rhs, t.TypesInfo, map[ast.Node]bool{})
		if in.acts || in.reads {
			t.follow(in, source.Rhs, definitions)
			all = append(all, in)
		}
	}
	return all
}

// follow adds what a piece of code mentions and calls to an initializer.
func (t *target) follow(in *initializer, code ast.Node, definitions map[types.Object]ast.Node) {
	for node := range ast.Preorder(code) {
		switch node := node.(type) {
		case *ast.CallExpr:
			in.calls[node] = true
		case *ast.Ident:
			object := t.TypesInfo.Uses[node]
			if function, ok := object.(*types.Func); ok {
				object = function.Origin()
			}
			definition := definitions[object]
			if object == nil || in.mentions[object] || definition == nil && !isState(object) {
				continue
			}
			in.mentions[object] = true
			if definition != nil {
				t.follow(in, definition, definitions)
			}
		}
	}
}
