package rules

import (
	"slices"
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/lower"
)

// TestCases runs the packages of testdata, whose own tests hold hand-written answers, with every
// pass on and with every pass off.
func TestCases(t *testing.T) {
	t.Parallel()
	m := harness.New(t, nil)
	m.Copy(".", "testdata/cases")
	m.Copy("passes", "testdata/passes")
	m.Generate("./...")
	harness.Golden(t, "testdata/golden/shop_rules.go.txt", m.Read("shop/shop_rules.go"))
	for _, folder := range []string{"shop", "odd"} {
		m.Copy("plain/"+folder, "testdata/cases/"+folder)
	}
	m.Generate("./plain/...", slices.Concat(passes, lower.Choices)...)
	m.Vet()
	m.Go("test", "./...")
}
