package rules

import (
	"path"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/probe"
)

// instrumentAll returns options that give each rule of one package a variant named Traced_ and the
// rule's name. The variants report their steps and, if missing is set, check for missing facts.
func instrumentAll(missing bool) pipeline.Options {
	instrument := &probe.Options{Prefix: "Traced_", Runtime: hir.Runtime, Firings: true, Steps: true, Missing: missing}
	return pipeline.Options{Instrument: []*probe.Options{instrument}, TraceIR: func(stage string, program *ir.Program) {
		if stage == "check" {
			instrument.Entries = ir.Decls[ir.Callable](program)
		}
	}}
}

// TestInstrumentedRules compiles the variants of rules that use much of the language, and runs
// the tests of testdata/traced, which call variants directly.
func TestInstrumentedRules(t *testing.T) {
	t.Parallel()
	m := harness.New(t, nil)
	m.Copy("traced", "testdata/traced")
	m.Generate("traced")
	plain := m.Read("traced/fare_rules.go")

	cases := []string{"builtins", "dates", "hiding", "lists", "loose", "money", "odd", "own", "refusing", "shop", "tables", "values"}
	for _, folder := range cases {
		m.Copy(folder, path.Join("testdata/cases", folder))
	}
	for _, folder := range append(cases, "traced") {
		if problems := m.TryGenerate(folder, instrumentAll(folder != "traced")); problems.HasErrors() {
			t.Fatal(m.Messages(problems))
		}
	}
	instrumented := m.Read("traced/fare_rules.go")
	for declaration := range strings.SplitSeq(plain, "\n\n") {
		if strings.Contains(declaration, "\nfunc ") && !strings.Contains(instrumented, declaration) {
			t.Errorf("instrumenting changed this plain function:\n%s", declaration)
		}
	}
	m.Go("build", "./...")
	m.Go("test", "./traced")
}
