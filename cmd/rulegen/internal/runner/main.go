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
	Scope    *types.Package // as the checker left it
	Input    string         // this and the next two are as in a driver.Session
	JSON     bool
	Terminal bool

	params    []*ir.Var
	shown     []types.Type      // the types of the values that are read or printed
	statement string            // calls the session s, or starts with $driver for its package
	imports   map[string]string // names by path; they have a prefix, since the package's own names are in scope
}

// Run makes the program run a regex, regex set or flow. args are a flow's, as JSON.
func (m *Main) Run(decl ir.Decl, args string) {
	switch decl := decl.(type) {
	case *ir.Regex:
		m.statement = fmt.Sprintf("rulegen_s.Regex(%s)", decl.Name)
	case *ir.RegexSet:
		m.statement = fmt.Sprintf("$driver.RegexSet(rulegen_s, %s.Name, %[1]s.Matches)", decl.Name)
	case *ir.Flow:
		m.params = decl.Params
		m.statement += fmt.Sprintf("rulegen_s.Flow(%s, %q)", decl.NewName, args)
	}
}

// Answer makes the program answer one request after another about a regex, regex set or flow.
func (m *Main) Answer(decl ir.Decl) {
	switch decl := decl.(type) {
	case *ir.Regex:
		m.statement = fmt.Sprintf("rulegen_s.MarkRegex(%s)", decl.Name)
	case *ir.RegexSet:
		m.statement = fmt.Sprintf("$driver.MarkSet(rulegen_s, %s.Name, %[1]s.Matches)", decl.Name)
	case *ir.Flow:
		m.ExplainFlow(decl)
		m.params = decl.Params
		m.statement += fmt.Sprintf("rulegen_s.Chat(%s)", decl.NewName)
	}
}

// ExplainFlow makes the program show the variables of flow after each step. It comes before [Main.Run].
func (m *Main) ExplainFlow(flow *ir.Flow) {
	var names []string
	for _, v := range flow.Vars {
		names, m.shown = append(names, fmt.Sprintf("%q", v.Var.Name)), append(m.shown, v.Var.Type)
	}
	m.statement = fmt.Sprintf("rulegen_s.ExplainFlow(%s)\n", strings.Join(names, ", "))
}

// Eval makes the program read the input into the variable facts and print what rule gives.
func (m *Main) Eval(rule *ir.Rule, facts, runtime string) {
	m.shown = append(m.shown, rule.Result)
	m.statement = fmt.Sprintf("rulegen_s.Eval(&%s, %s, %s.Constant)", facts, rule.Name, m.use(runtime+"/exact"))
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
	fmt.Fprintf(&body, "rulegen_s := %s.New(%q, %s)\n", m.use(DriverPath(pkg)), m.Input, strings.Join(params, ", "))
	fmt.Fprintf(&body, "rulegen_s.JSON, rulegen_s.Terminal = %t, %t\n", m.JSON, m.Terminal)
	home := m.Scope
	for _, constant := range probe.NamedConstants(home, shown...) {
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
	statement := m.statement
	if call, ok := strings.CutPrefix(statement, "$driver"); ok {
		statement = m.use(DriverPath(pkg)) + call
	}
	fmt.Fprintf(&body, "rulegen_s.Main(func() {\n%s\n})\n}\n", statement)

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
