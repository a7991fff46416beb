package main

import (
	"maps"
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/runtime/record"
)

// evalPackages has the import path of each package that an expression can name with no import.
var evalPackages = map[string]string{
	"math": "math", "bits": "math/bits", "path": "path", "slices": "slices", "strconv": "strconv",
	"strings": "strings", "time": "time", "unicode": "unicode", "url": "net/url", "utf8": "unicode/utf8",
}

// evalNames sorts the names in an expression into facts, functions, packages and local variables.
type evalNames struct {
	facts   map[string]record.Kind // the keys of the input, with the kind of each value
	values  []*syntax.Name         // each name that stands for a value, or declares a local variable
	local   map[string]bool        // declared by `for` or `as`
	guarded map[string]bool        // tested with `??` or against nil, so the input need not have the key
	called  map[string]bool        // used as a function or a package
	imports map[string]bool        // by path
}

// findFacts returns the keys of object that expr reads, by the name that the checker must know each under,
// and the paths of the packages that expr uses. object is nil if there is no input.
//
// A fact must not hide a function or a package of the same name, as in `count(x > count for x in xs)`.
// findFacts renames such a fact in expr, to a name that no user can write.
func findFacts(expr syntax.Expr, object record.JSON) (keys map[string]string, imports []string) {
	n := evalNames{facts: map[string]record.Kind{}, local: map[string]bool{}, guarded: map[string]bool{}, called: map[string]bool{}, imports: map[string]bool{}}
	if object != nil {
		for member := range object.Members() {
			n.facts[member.Key] = member.Value.Kind()
		}
	}
	n.visit(expr)
	keys = map[string]string{}
	for _, name := range n.values {
		key := name.Value
		if n.called[key] {
			name.Value = "." + key
		}
		if _, given := n.facts[key]; given || n.guarded[key] && !n.local[key] {
			keys[name.Value] = key
		} else if !n.local[key] {
			name.Value = key
			// The checker will refuse the name, and can suggest only the facts that it knows.
			if near := diag.Nearest(key, slices.Sorted(maps.Keys(n.facts))); near != "" && !n.called[near] {
				keys[near] = near
			}
		}
	}
	return keys, slices.Sorted(maps.Keys(n.imports))
}

func (n *evalNames) visit(exprs ...syntax.Expr) {
	for _, e := range exprs {
		switch e := e.(type) {
		case *syntax.Name:
			n.values = append(n.values, e)
		case *syntax.Selector:
			if name, ok := e.X.(*syntax.Name); ok && n.isPackage(name.Value) {
				n.called[name.Value], n.imports[evalPackages[name.Value]] = true, true
			} else {
				n.visit(e.X)
			}
		case *syntax.Call:
			if name, ok := e.Func.(*syntax.Name); ok {
				n.called[name.Value] = true
			} else {
				n.visit(e.Func)
			}
			n.visit(e.Args...)
		case *syntax.Binary:
			n.visitBinary(e)
		case *syntax.Comprehension:
			n.visitComprehension(e)
		case *syntax.Record:
			n.visit(e.Sources...)
			for _, entry := range e.Entries {
				n.visit(entry.Key, entry.Value)
			}
		case *syntax.Index:
			n.visit(e.X, e.Index)
		case *syntax.Conditional:
			n.visit(e.Cond, e.Then, e.Else)
		case *syntax.Interpolation:
			n.visit(e.Parts...)
		case *syntax.List:
			n.visit(e.Elems...)
		case *syntax.Paren:
			n.visit(e.X)
		case *syntax.Unary:
			n.visit(e.X)
		}
	}
}

func (n *evalNames) visitComprehension(e *syntax.Comprehension) {
	if e.Previous != nil {
		n.local[e.Previous.Value] = true
		n.visit(e.Previous, e.Start)
	}
	for _, loop := range e.Loops {
		n.local[loop.Var.Value] = true
		n.visit(loop.Var, loop.Over, loop.Filter)
	}
	for _, key := range e.Order {
		n.visit(key.Value)
	}
	n.visit(e.Key, e.Value, e.Group)
}

func (n *evalNames) visitBinary(e *syntax.Binary) {
	if _, isNil := e.Y.(*syntax.NilLit); isNil || e.Op == syntax.OpCoalesce {
		n.guard(e.X)
	} else if _, isNil := e.X.(*syntax.NilLit); isNil {
		n.guard(e.Y)
	}
	n.visit(e.X, e.Y)
	if e.As != nil {
		n.local[e.As.Value] = true
		n.visit(e.As)
	}
}

// guard notes that the name at the start of a path, such as a in a.b[0], may be absent from the input.
func (n *evalNames) guard(path syntax.Expr) {
	switch e := syntax.Unparen(path).(type) {
	case *syntax.Name:
		n.guarded[e.Value] = true
	case *syntax.Selector:
		n.guard(e.X)
	case *syntax.Index:
		n.guard(e.X)
	case *syntax.Binary:
		if e.Op == syntax.OpCoalesce {
			n.guard(e.Y)
		}
	}
}

// isPackage reports whether name, in front of a dot, means one of [evalPackages]. It does not if a
// local variable has that name, or if the input has an object or null under that key.
func (n *evalNames) isPackage(name string) bool {
	kind, given := n.facts[name]
	return evalPackages[name] != "" && !n.local[name] && (!given || kind != record.Object && kind != record.Null)
}
