package regex

import (
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
)

// TestAPI runs the tests in testdata/api against generated values, and keeps
// the Go that a reviewer would see as a golden file.
func TestAPI(t *testing.T) {
	m := harness.New(t, nil)
	m.Copy("api", "testdata/api")
	m.Generate("api")
	harness.Golden(t, "testdata/api_rules.go.golden", m.Read("api/api_rules.go"))
	m.Vet()
	m.Go("test", "./api")
	if harness.DetectsRaces() {
		m.Go("test", "-race", "-run=Shared", "./api")
	}
}
