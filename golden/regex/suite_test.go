package regex

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/ir"
)

// example is a pattern, and texts that must be tried on it.
type example struct {
	pattern string
	texts   []string
}

func examplesOf(patterns ...string) (examples []example) {
	for _, pattern := range patterns {
		examples = append(examples, example{pattern: pattern})
	}
	return examples
}

// A setting is a list of the passes and techniques to turn off, and of the techniques to force.
// The names of the forced ones begin with forcePrefix.
const forcePrefix = "force-"

func forced(name string) string { return forcePrefix + name }

func switchesOf(setting []string) ir.Switches {
	switches := ir.Switches{Off: map[string]bool{}, Force: map[string]bool{}}
	for _, entry := range setting {
		if name, isForced := strings.CutPrefix(entry, forcePrefix); isForced {
			switches.Force[name] = true
		} else {
			switches.Off[name] = true
		}
	}
	return switches
}

// suite is a program that compares packages of generated regexes with regexp.
type suite struct {
	*harness.Module
	t        *testing.T
	packages []string
}

func newSuite(t *testing.T) *suite {
	s := &suite{Module: harness.New(t, nil), t: t}
	s.Copy("compare", "testdata/compare")
	return s
}

// add generates a package with a regex for each of examples, for [suite.run] to test. setting names
// the passes and techniques to turn off or, after forcePrefix, to force.
func (s *suite) add(examples []example, setting ...string) {
	s.t.Helper()
	dir := fmt.Sprint("p", len(s.packages))
	s.packages = append(s.packages, dir)
	var rules, cases strings.Builder
	for i, e := range examples {
		fmt.Fprintf(&rules, "regex r%d = %q\n", i, e.pattern)
		fmt.Fprintf(&cases, "{Regex: r%d, Texts: %#v},\n", i, e.texts)
	}
	s.Write(dir+"/all.rules", rules.String())
	s.Write(dir+"/run.go", fmt.Sprintf("package %s\nimport %q\nfunc Run() bool { return compare.Run(%q, []compare.Case{\n%s}) }\n",
		dir, harness.ModulePath+"/compare", fmt.Sprint("setting ", setting), &cases))
	s.GenerateWith(dir, switchesOf(setting))
}

// run builds all added packages with buildFlags and runs them. It fails the test if a generated
// regex gives a different result from package regexp.
func (s *suite) run(buildFlags ...string) {
	s.t.Helper()
	var imports, calls strings.Builder
	for _, dir := range s.packages {
		fmt.Fprintf(&imports, "import %q\n", harness.ModulePath+"/"+dir)
		fmt.Fprintf(&calls, "ok = %s.Run() && ok\n", dir)
	}
	s.Write("main.go", fmt.Sprintf("package main\nimport \"os\"\n%sfunc main() {\nok := true\n%sif !ok { os.Exit(1) }\n}\n", &imports, &calls))
	s.Go(append(append([]string{"run", "-gcflags=" + harness.ModulePath + "/...=-dwarf=false"}, buildFlags...), ".")...)
}
