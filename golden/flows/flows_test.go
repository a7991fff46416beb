// Package flows tests flows and test blocks from source to running Go.
package flows

import (
	"regexp"
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
)

// goTestNoise is what "go test" prints besides the failures themselves.
var goTestNoise = regexp.MustCompile(`(?m) \(\d+\.\d+s\)$|^ +\w+_rules_test\.go:\d+: \n|^FAIL.*\n`)

func TestFlows(t *testing.T) {
	m := harness.New(t, nil)
	m.Copy("bot", "testdata/bot")
	m.Copy("failing", "testdata/failing")
	if warnings := m.Generate("./..."); len(warnings) > 0 {
		t.Error(warnings)
	}
	m.Vet()
	m.Go("test", "./bot")

	failures, err := m.TryGo("test", "./failing")
	if err == nil {
		t.Error("the tests that should fail passed")
	}
	harness.GoldenFolder(t, "testdata/golden", map[string]string{
		"failing_rules.go.txt":      m.Read("failing/failing_rules.go"),
		"failing_rules_test.go.txt": m.Read("failing/failing_rules_test.go"),
		"failures.txt":              goTestNoise.ReplaceAllString(failures, ""),
	})
}
