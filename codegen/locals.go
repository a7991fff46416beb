package codegen

import (
	"strconv"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/hir"
)

// locals names the variables and labels of one function.
type locals struct {
	pkg     *gen.Package
	reads   map[*hir.Var]int
	names   map[*hir.Var]string
	visible map[string][]holder // the variables in scope that have each name, the innermost last
	defined []string            // a stack of the names in scope, from which a closing scope removes its own
	depth   int

	breakable []hir.Stmt // the enclosing statements that Go's break would leave
	labels    map[hir.Stmt]string
	labelUses map[string]int
}

// holder describes a variable that currently has some name: the depth of its scope, and whether its
// role is [hir.Status].
type holder struct {
	depth  int
	status bool
}

func newLocals(pkg *gen.Package, body []hir.Stmt) *locals {
	return &locals{
		pkg: pkg, reads: hir.CountReads(body), names: map[*hir.Var]string{}, visible: map[string][]holder{},
		labels: map[hir.Stmt]string{}, labelUses: map[string]int{},
	}
}

// define chooses a name for v in the current scope. A variable never shadows another, except that
// status variables, such as err, reuse each other's names. fresh is false if v reuses a name that
// this same scope has declared, so that Go needs = rather than :=.
func (l *locals) define(v *hir.Var) (name string, fresh bool) {
	status := v.Role == hir.Status
	name = l.pkg.Local(v.Name, func(name string) bool {
		others := l.visible[name]
		return len(others) > 0 && !(status && others[len(others)-1].status)
	})
	hidden := l.visible[name]
	l.names[v], l.defined = name, append(l.defined, name)
	l.visible[name] = append(hidden, holder{l.depth, status})
	return name, len(hidden) == 0 || hidden[len(hidden)-1].depth != l.depth
}

// defineIfRead is like define, but returns "_" for a variable that is never read, which Go would
// reject as unused.
func (l *locals) defineIfRead(v *hir.Var) (name string, fresh bool) {
	if l.reads[v] == 0 {
		return "_", false
	}
	return l.define(v)
}

// openScope starts a scope, and returns the function that ends the scope and frees its names.
func (l *locals) openScope() (closeScope func()) {
	start := len(l.defined)
	l.depth++
	return func() {
		for _, name := range l.defined[start:] {
			l.visible[name] = l.visible[name][:len(l.visible[name])-1]
		}
		l.defined = l.defined[:start]
		l.depth--
	}
}

// labelFor returns the label by which a break can leave target, choosing one on first use. It
// returns "" if target is the innermost breakable statement, which needs no label.
func (l *locals) labelFor(target hir.Stmt) string {
	if l.breakable[len(l.breakable)-1] == target {
		return ""
	}
	if l.labels[target] == "" {
		name := "loop"
		if block, ok := target.(*hir.Block); ok {
			name = block.Name
		}
		l.labelUses[name]++
		if l.labelUses[name] > 1 {
			name += strconv.Itoa(l.labelUses[name])
		}
		l.labels[target] = name
	}
	return l.labels[target]
}
