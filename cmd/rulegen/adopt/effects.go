package adopt

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

// effects are what running some code may do besides giving a value.
type effects struct {
	acts         bool // it may change something
	reads        bool // it takes the value of a package-level variable
	readsForeign bool // of another package, so that which calls change it cannot be seen from here
}

// harmlessCalls are the functions, by the start of their full names, that are common in initializers and change nothing.
var harmlessCalls = []string{"errors.New", "fmt.Errorf", "fmt.Sprint", "regexp.", "(*regexp.Regexp).Match", "(*regexp.Regexp).Find",
	"(*regexp.Regexp).Subexp", "(*regexp.Regexp).String", "strconv.Itoa", "strings.Join", "strings.NewReplacer", "strings.Re", "strings.Split",
	"strings.To", "sync.Once", "reflect.Type"}

var harmlessBuiltins = []string{"len", "cap", "make", "new", "min", "max", "panic"}

// A body is the code of a function, with its types.
type body struct {
	code *ast.BlockStmt
	info *types.Info
}

// An effectSearch reads the functions that code calls. One that it cannot read may do anything.
type effectSearch struct {
	*target
	bodies       map[string]map[string]body // by import path, then by full name
	loadsImports bool
}

func (s *effectSearch) bodyOf(function *types.Func) body {
	path := function.Pkg().Path()
	if s.bodies[path] == nil && (path == s.PkgPath || s.loadsImports) {
		pkgs := []*packages.Package{s.Package}
		if path != s.PkgPath {
			pkgs, _ = packages.Load(&packages.Config{Mode: typedSyntax, Dir: s.Dir}, path)
		}
		s.bodies[path] = map[string]body{}
		if len(pkgs) == 1 && len(pkgs[0].Errors) == 0 {
			for _, file := range pkgs[0].Syntax {
				for _, decl := range file.Decls {
					if declared, ok := decl.(*ast.FuncDecl); ok {
						s.bodies[path][pkgs[0].TypesInfo.Defs[declared.Name].(*types.Func).FullName()] = body{declared.Body, pkgs[0].TypesInfo}
					}
				}
			}
		}
	}
	return s.bodies[path][function.Origin().FullName()]
}

// add notes the effects of some code. seen are the functions that it has looked into.
func (s *effectSearch) add(found *effects, code ast.Node, info *types.Info, seen map[ast.Node]bool) {
	changes := func(expr ast.Expr) bool { return expr != nil && !isLocal(expr, info) }
	ast.Inspect(code, func(node ast.Node) bool {
		if found.acts {
			return false
		}
		switch node := node.(type) {
		case *ast.FuncLit:
			return false // it runs only if something calls it
		case *ast.CallExpr:
			s.addCall(found, node, info, seen)
		case *ast.AssignStmt:
			found.acts = slices.ContainsFunc(node.Lhs, changes)
		case *ast.IncDecStmt:
			found.acts = changes(node.X)
		case *ast.RangeStmt:
			_, isChannel := info.TypeOf(node.X).Underlying().(*types.Chan)
			_, isFunction := info.TypeOf(node.X).Underlying().(*types.Signature)
			found.acts = isChannel || isFunction || changes(node.Key) || changes(node.Value)
		case *ast.SendStmt, *ast.GoStmt:
			found.acts = true
		case *ast.UnaryExpr:
			found.acts = node.Op == token.ARROW
		case *ast.Ident:
			if object := info.Uses[node]; isState(object) {
				found.reads, found.readsForeign = true, found.readsForeign || object.Pkg() != s.Types
			}
		}
		return true
	})
}

func (s *effectSearch) addCall(found *effects, call *ast.CallExpr, info *types.Info, seen map[ast.Node]bool) {
	callee := typeutil.StaticCallee(info, call)
	if callee == nil {
		builtin, isBuiltin := typeutil.Callee(info, call).(*types.Builtin)
		found.acts = !info.Types[call.Fun].IsType() && !(isBuiltin && slices.Contains(harmlessBuiltins, builtin.Name()))
		return
	}
	if slices.ContainsFunc(harmlessCalls, func(start string) bool { return strings.HasPrefix(callee.FullName(), start) }) {
		return
	}
	if called := s.bodyOf(callee); called.code == nil {
		found.acts = true
	} else if !seen[called.code] {
		seen[called.code] = true
		s.add(found, called.code, called.info, seen)
	}
}

// isLocal reports whether assigning to an expression changes only a function's own variable.
func isLocal(expr ast.Expr, info *types.Info) bool {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		variable, _ := info.Uses[expr].(*types.Var)
		return variable == nil || variable.Kind() != types.PackageVar
	case *ast.SelectorExpr:
		field := info.Selections[expr]
		return field != nil && !field.Indirect() && isLocal(expr.X, info)
	}
	return false
}
