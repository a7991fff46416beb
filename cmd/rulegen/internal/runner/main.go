package runner

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/probe"
)

// Main is what a Program does.
type Main struct {
	Scope *types.Package // as the checker left it
	Input string         // this and the next two are as in a driver.Session
	JSON  bool

	params    []*ir.Var
	shown     []types.Type      // the types of the values that are read or printed
	needed    []string          // the Go names of the fields that the declaration could read
	statement string            // calls the session s, or starts with $driver for its package
	imports   map[string]string // names by path; they have a prefix, since the package's own names are in scope
}

// newMain returns a Main for the subject, which has the given parameters and, unless it is nil, result type.
func newMain(s *Subject, params []*ir.Var, result types.Type) *Main {
	decls := []ir.Decl{s.Decl}
	for _, rule := range slices.Concat(probe.Reached(callees(s.Decl)...), s.imports.rules()) {
		decls = append(decls, rule)
	}
	needed := probe.NeededFields(s.Package.Module.Path, result, decls, s.imports.ruleOf)
	return &Main{Scope: s.Program.Package, params: params, shown: []types.Type{result}, needed: needed}
}

// mainFor returns the Main that serves a subject that is a regex, regex set or flow.
func mainFor(s *Subject) *Main {
	m := newMain(s, nil, nil)
	switch decl := s.Decl.(type) {
	case *ir.Regex:
		m.statement = fmt.Sprintf("rulegen_s.ServeRegex(%s)", decl.Name)
	case *ir.RegexSet:
		m.statement = fmt.Sprintf("%s.ServeRegexSet(rulegen_s, %s.Name, %[2]s.Matches)", m.use(driverPath(s.Package)), decl.Name)
	case *ir.Flow:
		var names []string
		for _, v := range decl.Vars {
			names, m.shown = append(names, v.Var.Name), append(m.shown, v.Var.Type)
		}
		m.params, m.statement = decl.Params, fmt.Sprintf("rulegen_s.ServeFlow(%s, %s)", decl.NewName, quoteAll(names))
	}
	return m
}

// quoteAll returns texts as Go string literals, separated by commas.
func quoteAll(texts []string) string {
	var list strings.Builder
	for _, text := range texts {
		fmt.Fprintf(&list, "%q, ", text)
	}
	return list.String()
}

// Eval makes the program call rule on the facts of one JSON object, and print the result.
func (m *Main) Eval(rule *ir.Rule) {
	m.params, m.shown = rule.Params, append(m.shown, rule.Result)
	m.statement = fmt.Sprintf("rulegen_s.Eval(%s)", rule.Name)
}

// use imports a package and returns its name.
func (m *Main) use(path string) string {
	if m.imports == nil {
		m.imports = map[string]string{}
	}
	if m.imports[path] == "" {
		m.imports[path] = fmt.Sprint("rulegen_", len(m.imports))
	}
	return m.imports[path]
}

func (m *Main) source(pkg *load.Package) []byte {
	var params []string
	shown := slices.Clone(m.shown)
	for _, param := range m.params {
		params, shown = append(params, fmt.Sprintf("%q", param.Name)), append(shown, param.Type)
	}
	var body strings.Builder
	fmt.Fprintf(&body, "func TestMain(*%s.M) {\n", m.use("testing"))
	fmt.Fprintf(&body, "rulegen_s := %s.New(%q, %s)\n", m.use(driverPath(pkg)), m.Input, strings.Join(params, ", "))
	fmt.Fprintf(&body, "rulegen_s.JSON = %t\n", m.JSON)
	fmt.Fprintf(&body, "rulegen_s.Needs(%s)\n", quoteAll(m.needed))
	home := m.Scope
	for _, constant := range ir.NamedConstants(home, shown...) {
		if pkg.InTestFile(constant) {
			continue
		}
		name := constant.Name()
		if constant.Pkg() != home {
			name = m.use(constant.Pkg().Path()) + "." + name
		}
		fmt.Fprintf(&body, "rulegen_s.Constant(%q, %s)\n", constant.Name(), name)
	}
	for _, name := range home.Scope().Names() {
		if variable, ok := home.Scope().Lookup(name).(*types.Var); ok && !pkg.InTestFile(variable) && m.couldPass(variable.Type()) {
			fmt.Fprintf(&body, "rulegen_s.Variable(%q, &%[1]s)\n", name)
		}
	}
	fmt.Fprintf(&body, "rulegen_s.Main(func() {\n%s\n})\n}\n", m.statement)

	source := fmt.Appendf(nil, "%spackage %s\n\n", buildLine, pkg.Name)
	for _, path := range slices.Sorted(maps.Keys(m.imports)) {
		source = fmt.Appendf(source, "import %s %q\n", m.imports[path], path)
	}
	return append(source, body.String()...)
}

// couldPass reports whether a variable of type t, or its address, suits some parameter.
func (m *Main) couldPass(t types.Type) bool {
	return slices.ContainsFunc(m.params, func(param *ir.Var) bool {
		return types.AssignableTo(t, param.Type) || types.AssignableTo(types.NewPointer(t), param.Type)
	})
}
