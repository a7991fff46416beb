package rules

import (
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
)

// TestCases runs the packages of testdata, whose own tests hold hand-written answers, with every
// pass on and with every pass off.
func TestCases(t *testing.T) {
	t.Parallel()
	m := harness.New(t, nil)
	m.Copy(".", "testdata/cases")
	m.Copy("passes", "testdata/passes")
	generate(t, m, "./...")
	harness.Golden(t, "testdata/golden/shop_rules.go.txt", m.Read("shop/shop_rules.go"))
	for _, folder := range []string{"shop", "odd"} {
		m.Copy("plain/"+folder, "testdata/cases/"+folder)
	}
	generate(t, m, "./plain/...", passes...)
	m.Vet()
	m.Go("test", "./...")
}
