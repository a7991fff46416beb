// Package language tests the rules language against Go types that are awkward to generate code for.
package language

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
)

// The expected values are in the test blocks of testdata/awkward.
func TestAwkwardTypes(t *testing.T) {
	module := harness.New(t, nil)
	module.Copy(".", "testdata")
	if warnings := module.Generate("awkward"); len(warnings) > 0 {
		t.Error(module.Messages(warnings))
	}
	module.Vet()
	output := module.Go("test", "-vet=off", "-v", "./awkward")
	var source strings.Builder
	for _, name := range []string{"types", "values", "imported", "lists"} {
		source.WriteString(module.Read("awkward/" + name + ".rules"))
	}
	if passed, want := strings.Count(output, "--- PASS"), strings.Count(source.String(), "\ntest "); passed != want {
		t.Errorf("%d tests passed, want %d:\n%s", passed, want, output)
	}
}
