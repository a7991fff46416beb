package adopt

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// Go initializes a package's variables in the order of their declarations, each waiting for those
// that it mentions. A moved regex is declared somewhere else, so a variable that mentions it may
// be initialized sooner or later than before. This file finds where a program could tell.

// An initializer is the expression that gives package-level variables their values.
type initializer struct {
	*types.Initializer
	acts  bool // it calls code that may change something
	reads bool // it takes the value of a variable

	mentions map[types.Object]bool // the package's variables and functions, through all that those mention
	calls    map[*ast.CallExpr]bool
}

// leaveOrderedSites leaves the sites whose move could swap two initializers that affect each other.
func (t *target) leaveOrderedSites(sites []*site) {
	if len(movesOf(sites)) == 0 {
		return
	}
	all := t.initializers()
	for _, user := range all {
		needs := func(s *site) bool {
			return !s.stays() && (user.calls[s.call] || s.variable != nil && user.mentions[s.variable])
		}
		if !slices.ContainsFunc(sites, needs) {
			continue
		}
		rival := slices.IndexFunc(all, user.racesWith)
		if rival < 0 {
			continue
		}
		for _, s := range sites {
			if needs(s) {
				s.reason = fmt.Sprintf("%s needs it at %s, so moving it could change whether that or %s at %s is initialized first",
					user.Lhs[0].Name(), t.where(user.Rhs), all[rival].Lhs[0].Name(), t.where(all[rival].Rhs))
			}
		}
	}
}

// racesWith reports whether only their places decide the order of two initializers, and that order may matter.
func (a *initializer) racesWith(b *initializer) bool {
	if a == b || a.waitsFor(b) || b.waitsFor(a) || !a.acts && !b.acts {
		return false
	}
	if a.acts && b.acts {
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
func (t *target) initializers() (all []*initializer) {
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
		t.classify(in, source.Rhs, map[ast.Node]bool{})
		if in.acts || in.reads {
			t.follow(in, source.Rhs, definitions)
			all = append(all, in)
		}
	}
	return all
}

// classify finds what running some code does. seen are the package's functions that it has looked into.
func (t *target) classify(in *initializer, code ast.Node, seen map[ast.Node]bool) {
	changes := func(expr ast.Expr) bool {
		name, isName := expr.(*ast.Ident)
		variable, _ := t.TypesInfo.Uses[name].(*types.Var)
		return expr != nil && (!isName || variable != nil && variable.Kind() == types.PackageVar)
	}
	ast.Inspect(code, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			return false // it runs only if something calls it
		case *ast.CallExpr:
			if body := t.bodyOf(node); body == nil {
				in.acts = in.acts || !t.isHarmless(node)
			} else if !seen[body] {
				seen[body] = true
				t.classify(in, body, seen)
			}
		case *ast.AssignStmt:
			in.acts = in.acts || slices.ContainsFunc(node.Lhs, changes)
		case *ast.IncDecStmt:
			in.acts = in.acts || changes(node.X)
		case *ast.RangeStmt:
			_, isChannel := t.TypesInfo.TypeOf(node.X).Underlying().(*types.Chan)
			_, isFunction := t.TypesInfo.TypeOf(node.X).Underlying().(*types.Signature)
			in.acts = in.acts || isChannel || isFunction || changes(node.Key) || changes(node.Value)
		case *ast.SendStmt, *ast.GoStmt:
			in.acts = true
		case *ast.UnaryExpr:
			in.acts = in.acts || node.Op == token.ARROW
		case *ast.Ident:
			if object := t.TypesInfo.Uses[node]; isState(object) {
				// Which calls change another package's variable cannot be seen from here.
				in.reads, in.acts = true, in.acts || object.Pkg() != t.Types
			}
		}
		return true
	})
}

// harmlessCalls are the functions, by the start of their full names, that are common in initializers and change nothing.
var harmlessCalls = []string{"errors.New", "fmt.Errorf", "fmt.Sprint", "regexp.", "(*regexp.Regexp).Match", "(*regexp.Regexp).Find",
	"(*regexp.Regexp).Subexp", "(*regexp.Regexp).String", "strconv.Itoa", "strings.Join", "strings.NewReplacer", "strings.Re", "strings.Split",
	"strings.To", "sync.Once", "reflect.Type"}

// bodyOf returns the body of the package's own function that a call runs, or nil.
func (t *target) bodyOf(call *ast.CallExpr) *ast.BlockStmt {
	if callee := typeutil.StaticCallee(t.TypesInfo, call); callee != nil && callee.Pkg() == t.Types {
		if declaration, ok := t.declarationOf(callee).Node().(*ast.FuncDecl); ok {
			return declaration.Body
		}
	}
	return nil
}

func (t *target) isHarmless(call *ast.CallExpr) bool {
	switch callee := typeutil.Callee(t.TypesInfo, call).(type) {
	case *types.Builtin:
		return slices.Contains([]string{"len", "cap", "make", "new", "min", "max", "panic"}, callee.Name())
	case *types.Func:
		return slices.ContainsFunc(harmlessCalls, func(start string) bool { return strings.HasPrefix(callee.FullName(), start) })
	}
	return t.TypesInfo.Types[call.Fun].IsType()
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
