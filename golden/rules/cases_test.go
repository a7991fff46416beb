package rules

import (
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/ir"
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
	checkReadable(t, m.Dir)
	for _, folder := range []string{"shop", "odd"} {
		m.Copy("plain/"+folder, "testdata/cases/"+folder)
	}
	m.GenerateWith("./plain/...", ir.Switches{Off: harness.Names(passes...), Force: harness.Names(lower.Forcible...)})
	m.Vet()
	m.Go("test", "./...")
}
