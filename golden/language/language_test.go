// Package language tests the rules language against Go types that are awkward to generate code for.
package language

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
)

// The expected values are in the test blocks of testdata.
func TestAwkwardTypes(t *testing.T) {
	module := harness.New(t, nil)
	module.Copy(".", "testdata")
	if warnings := module.Generate("./..."); len(warnings) > 0 {
		t.Error(module.Messages(warnings))
	}
	module.Vet()
	output := module.Go("test", "-vet=off", "-v", "./awkward", "./inplace")
	var source strings.Builder
	for _, name := range []string{"awkward/types", "awkward/values", "awkward/imported", "awkward/lists", "inplace/inplace"} {
		source.WriteString(module.Read(name + ".rules"))
	}
	if passed, want := strings.Count(output, "--- PASS"), strings.Count(source.String(), "\ntest "); passed != want {
		t.Errorf("%d tests passed, want %d:\n%s", passed, want, output)
	}
	if !strings.Contains(module.Read("inplace/inplace_rules.go"), "// $name stays as it is written.") {
		t.Error("a doc comment was rewritten")
	}
}
