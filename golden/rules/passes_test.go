package rules

import (
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/opt"
)

// passes holds the names of the rule passes that can be switched off.
var passes = opt.Optional(opt.RulePasses)

// indexing names the technique that tests switch off to get code that tries every rule in order.
const indexing = "rule-index"

// TestEachPassHasItsEffect shows, for the .rules file named after each pass, how the pass changes
// the output. TestCases runs the same files.
func TestEachPassHasItsEffect(t *testing.T) {
	t.Parallel()
	m := harness.New(t, nil)
	m.Copy("passes", "testdata/passes")
	output := func(pass string) string { return m.Read("passes/" + strings.ReplaceAll(pass, "-", "_") + "_rules.go") }
	m.Generate("passes")
	with := map[string]string{}
	for _, pass := range passes {
		with[pass] = output(pass)
	}
	diffs := map[string]string{}
	for _, pass := range passes {
		m.Generate("passes", pass)
		diffs[pass+".diff"] = udiff.Unified("without "+pass, "with "+pass, output(pass), with[pass])
		if diffs[pass+".diff"] == "" {
			t.Errorf("%s changes nothing", pass)
		}
	}
	harness.GoldenFolder(t, "testdata/golden/passes", diffs)
}

func TestHIRIsPrintable(t *testing.T) {
	t.Parallel()
	m := harness.New(t, nil)
	m.Copy("shop", "testdata/cases/shop")
	var listing strings.Builder
	m.TryGenerate("shop", pipeline.Options{TraceHIR: func(stage string, program *hir.Program) {
		if stage == "lower" {
			for _, code := range program.Code() {
				listing.WriteString(code.String() + "\n")
			}
		}
	}})
	harness.Golden(t, "testdata/golden/shop.hir", listing.String())
}
