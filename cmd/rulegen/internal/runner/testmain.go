package runner

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/probe"
)

// A testMain writes the TestMain of a [program]. That function tells a driver.Session what reflection
// cannot find out, such as the names of parameters and constants, and then has the session serve requests.
// The names that it declares start with rulegen_, because the names of the user's package are in scope.
type testMain struct {
	home       *types.Package    // the user's package
	params     []*ir.Var         // of the rule or flow
	shown      []types.Type      // the types of the other values that the driver may print
	needed     []string          // the Go names of the struct fields that the declaration could read
	concurrent bool              // see [driver.Session.Concurrent]
	serve      string            // the statement that serves requests with the session, which is named rulegen_s
	imports    map[string]string // the name of each imported package, by path
}

// newTestMain returns a testMain, still without its serve statement, for a subject that has the
// given parameters and result type. Both may be nil.
func newTestMain(s *Subject, params []*ir.Var, result types.Type) *testMain {
	decls := []ir.Decl{s.Decl}
	for _, rule := range slices.Concat(probe.Reached(probe.Callees(s.Decl)...), s.imports.rules()) {
		decls = append(decls, rule)
	}
	needed := probe.NeededFields(s.Package.Module.Path, result, decls, s.imports.ruleOf)
	return &testMain{home: s.Program.Package, params: params, shown: []types.Type{result}, needed: needed, concurrent: s.runsNoUserGo(decls, params, result), imports: map[string]string{}}
}

// exchangeMain returns the testMain for a subject that is a regex, regex set or flow.
func exchangeMain(s *Subject) *testMain {
	m := newTestMain(s, nil, nil)
	switch decl := s.Decl.(type) {
	case *ir.Regex:
		m.serve = fmt.Sprintf("rulegen_s.ServeRegex(%s)", decl.Name)
	case *ir.RegexSet:
		groups := groupsOf(decl)
		m.serve = fmt.Sprintf("%s.ServeRegexSet(rulegen_s, %s.Name, %[2]s.Regex, %[2]s.Matches, %[2]s.AppendGroupsBytes, %[2]s.MatchesReader, %[1]s.SetGroups{Exist: %[3]t, InLookaround: %#[4]v})",
			m.use(driverPath(s.Package)), decl.Name, groups.Exist, groups.InLookaround)
	case *ir.Flow:
		var names []string
		for _, v := range decl.Vars {
			names, m.shown = append(names, v.Var.Name), append(m.shown, v.Var.Type)
		}
		m.params = decl.Params
		m.serve = fmt.Sprintf("rulegen_s.ServeFlow(%s, []string{%s}, %s)", decl.NewName, quoteAll(usedParams(decl)), quoteAll(names))
	}
	return m
}

// groupsOf describes the groups of set for the driver.
func groupsOf(set *ir.RegexSet) driver.SetGroups {
	groups := driver.SetGroups{InLookaround: map[int][]int{}}
	for i, member := range set.Members {
		groups.Exist = groups.Exist || len(member.Pattern.Names) > 1
		member.Pattern.Root.Walk(func(n *pattern.Node) {
			if n.Op == pattern.Look && len(n.Groups()) > 0 {
				groups.InLookaround[i] = append(groups.InLookaround[i], n.Groups()...)
			}
		})
	}
	return groups
}

// usedParams returns the names of the parameters that some expression of flow reads.
func usedParams(flow *ir.Flow) (names []string) {
	ir.WalkDecl(flow, func(e ir.Expr) {
		if ref, ok := e.(*ir.Ref); ok && slices.Contains(flow.Params, ref.Var) && !slices.Contains(names, ref.Var.Name) {
			names = append(names, ref.Var.Name)
		}
	})
	return names
}

// quoteAll returns texts as Go string literals, each followed by a comma.
func quoteAll(texts []string) string {
	var list strings.Builder
	for _, text := range texts {
		fmt.Fprintf(&list, "%q, ", text)
	}
	return list.String()
}

// direct returns the Go expression by which the driver gets the named instrumented function of the rule.
// If the rule has few parameters, that lets the driver call the function without reflection.
func (m *testMain) direct(pkg *load.Package, function string) string {
	if len(m.params) == 0 || len(m.params) > driver.MaxDirect {
		return function
	}
	return fmt.Sprintf("%s.Direct%d(%s)", m.use(driverPath(pkg)), len(m.params), function)
}

// use adds an import of path to the file, and returns the name under which the package is imported.
func (m *testMain) use(path string) string {
	if m.imports[path] == "" {
		m.imports[path] = fmt.Sprint("rulegen_", len(m.imports))
	}
	return m.imports[path]
}

// source returns the Go file that holds the TestMain.
func (m *testMain) source(pkg *load.Package) []byte {
	return m.file(pkg, fmt.Sprintf("func TestMain(*%s.M) {\n%s%s\n}\n", m.use("testing"), m.session(pkg), m.serve))
}

// file returns a Go file of pkg with the given declarations, and the imports that [testMain.use] has noted.
func (m *testMain) file(pkg *load.Package, declarations string) []byte {
	source := fmt.Appendf(nil, "%spackage %s\n\n", buildLine, pkg.Name)
	for _, path := range slices.Sorted(maps.Keys(m.imports)) {
		source = fmt.Appendf(source, "import %s %q\n", m.imports[path], path)
	}
	return append(source, declarations...)
}

// session returns the Go statements that declare and set up the driver.Session rulegen_s.
func (m *testMain) session(pkg *load.Package) string {
	var params []string
	shown := slices.Clone(m.shown)
	for _, param := range m.params {
		params, shown = append(params, param.Name), append(shown, param.Type)
	}
	var body strings.Builder
	fmt.Fprintf(&body, "rulegen_s := %s.New(%s)\n", m.use(driverPath(pkg)), quoteAll(params))
	fmt.Fprintf(&body, "rulegen_s.Needs(%s)\n", quoteAll(m.needed))
	for _, constant := range ir.NamedConstants(m.home, shown...) {
		if pkg.InTestFile(constant) {
			continue
		}
		name := constant.Name()
		if constant.Pkg() != m.home {
			name = m.use(constant.Pkg().Path()) + "." + name
		}
		fmt.Fprintf(&body, "rulegen_s.Constant(%q, %s)\n", constant.Name(), name)
	}
	for _, name := range m.home.Scope().Names() {
		if variable, ok := m.home.Scope().Lookup(name).(*types.Var); ok && !pkg.InTestFile(variable) && m.couldPass(variable.Type()) {
			fmt.Fprintf(&body, "rulegen_s.Variable(%q, &%[1]s)\n", name)
		}
	}
	if m.concurrent {
		fmt.Fprintf(&body, "rulegen_s.Concurrent()\n")
	}
	return body.String()
}

// couldPass reports whether a variable of type t, or its address, can be the argument for some parameter.
func (m *testMain) couldPass(t types.Type) bool {
	return slices.ContainsFunc(m.params, func(param *ir.Var) bool {
		return types.AssignableTo(t, param.Type) || types.AssignableTo(types.NewPointer(t), param.Type)
	})
}
