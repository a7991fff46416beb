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
	visible map[string][]holder // by name, the innermost last
	defined []string            // the names to take back as scopes close
	depth   int

	breakable []hir.Stmt // the enclosing statements that Go's break would leave
	labels    map[hir.Stmt]string
	labelUses map[string]int
}

// holder describes the variable that has a name.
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

// define names v in the current scope. Only status variables share names; fresh is false if v
// takes over one of this same scope.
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

// defineIfRead is define, but gives "_" for a variable that Go would refuse as unused.
func (l *locals) defineIfRead(v *hir.Var) (name string, fresh bool) {
	if l.reads[v] == 0 {
		return "_", false
	}
	return l.define(v)
}

// openScope starts a scope, and returns what ends it.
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

// labelFor gives the label that a break of target needs, or "".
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
