package language

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/codegen"
	"github.com/rulegen/rulegen/golden/harness"
)

const fixedConstants = `package p

import (
	. "math"
	"os"
)

type Slots [Limit]bool

var NoSlots Slots

const (
	Room    = len(Slots{})
	Twice   = Limit * 2
	Slash   = string(os.PathSeparator)
	Largest = MaxInt
	Letters = "[a-z]+"
	Third   = 1.0 / 3
	Tiny    float64 = 1e-300
	Debug   = false
)
`

var manyBuilds = map[string]string{
	"p/dev.go":     "//go:build !prod\n\npackage p\n\nconst Limit, Rate, Same = 10, 0.5, `x`\n",
	"p/prod.go":    "//go:build prod\n\npackage p\n\nconst Limit, Rate, Same = 1000, 2.0, `x`\n",
	"p/plan.go":    "//go:build prod\n\npackage p\n\ntype Plan struct{ Fee int }\n",
	"p/free.go":    "//go:build !prod\n\npackage p\n\nfunc Extra(string) (bool, error) { return false, nil }\n",
	"p/free.rules": "//go:build !prod\nrule Fee() int = 0\ntest \"free\" { expect Fee() == 0 }",
	"p/fixed.go":   fixedConstants,
	// This file comes first, so that it would own the helpers that the two have in common.
	"p/extra.rules": `// Only for production.
//go:build prod
rule Extra(s string) bool = s matches "[0-9]" or s in ["a", "b", "c", "d", "e"]
rule Fee(p Plan) int = p.Fee
test "extra" { expect Fee({Fee: 3}) == 3 and Extra("e") and Limit == 1000 }`,
	"p/p.rules": `import "runtime"
const Most = Twice + 1
const Sizes = [1, Limit]
regex Word = Letters + Same
ruleset Judge(n int) all int {
    when n > Most then 1
    when n in Sizes then 2
    when n * Rate > 1500 and n < Largest then 3
}
rule Other(s string) bool = s matches "[0-9]" or s in ["a", "b", "c", "d", "e"] or s matches "\\p{Greek}"
rule Guarded(x float64) bool = x > Third or x < Tiny or Debug
rule System() string = runtime.GOOS + Slash
rule Free(s Slots) int = 100_000 div len(s) * len(s) div Room
rule Size(s *Slots) int = len(s)
test "arrays" { expect Size(NoSlots) == Limit and Free(NoSlots) == 100_000 div Limit }
test "limit" { expect (Limit == 10 ? Judge(1000) == [1] : Judge(1000) == [2, 3]) and Other("1") }`,
}

func TestOutputIsRightInEveryBuildOrFails(t *testing.T) {
	module := harness.New(t, manyBuilds)
	module.Generate("p")
	output := module.Read("p/p_rules.go")
	for _, name := range []string{"runtime.GOOS", ":= Slash", "int64(Largest)"} {
		if !strings.Contains(output, name) {
			t.Errorf("the output does not read %s", name)
		}
	}
	if codegen.UnicodeVersion([]byte(output)) == "" || codegen.UnicodeVersion([]byte(module.Read("p/extra_rules.go"))) != "" {
		t.Error("exactly the output with a Unicode class must name its version")
	}
	module.Write("p/p.rules", "\uFEFF"+strings.ReplaceAll(manyBuilds["p/p.rules"], "\n", "\r\n"))
	module.Go("test", "./p")
	if ran := module.Go("test", "-v", "-tags", "prod", "./p"); !strings.Contains(ran, "PASS: TestExtra") {
		t.Errorf("the tests of a file with a constraint did not run:\n%s", ran)
	}

	module.Write("p/extra.rules", manyBuilds["p/extra.rules"]+"\nrule More() int = 1")
	if said, err := module.TryGo("test", "./p"); err == nil || !strings.Contains(said, "extra.rules has changed") {
		t.Errorf("the tests do not see that they are stale:\n%s", said)
	}
	module.Write("p/fixed.go", strings.NewReplacer("a-z", "a-y", "/ 3", "/ 3.0000000000000000000001", "1e-300", "2e-300", "false", "true").Replace(fixedConstants))
	if said, _ := module.TryGo("build", "./p"); strings.Count(said, "duplicate key") != 4 {
		t.Errorf("four edited constants must stop the build:\n%s", said)
	}

	module.Write("p/p.rules", "regex A = Slash\nregex B = `x{` + string(Limit) + `}`\nrule C(a [Twice]int) int = Fee()")
	said := module.TryGenerate("p", pipeline.Options{}).String()
	for _, reason := range []string{"Slash differs between builds: it depends on os.PathSeparator", "dev.go and prod.go give it", "Twice differs", "Fee differs"} {
		if !strings.Contains(said, reason) {
			t.Errorf("no refusal says %q:\n%s", reason, said)
		}
	}
}
