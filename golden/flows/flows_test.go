// Package flows tests flows and test blocks from source to running Go.
package flows

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/golden/harness"
)

// goTestNoise is what "go test" prints besides the failures themselves.
var goTestNoise = regexp.MustCompile(`(?m) \(\d+\.\d+s\)$|^ +\w+_rules_test\.go:\d+: \n|^FAIL.*\n`)

func TestFlows(t *testing.T) {
	t.Parallel()
	m := harness.New(t, nil)
	m.Copy("bot", "testdata/bot")
	m.Copy("failing", "testdata/failing")
	if warnings := m.Generate("./..."); len(warnings) > 0 {
		t.Error(warnings)
	}
	m.Vet()
	m.Go("test", "-timeout", "1m", "./bot")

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

// TestManyCasesAreSplit checks that flows with 1,000 cases generate no function of more than 500
// lines. The Go compiler's time and memory grow faster than a function's length.
func TestManyCasesAreSplit(t *testing.T) {
	t.Parallel()
	var cases strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&cases, "case == \"%d\" { say word + \"%[1]d\" }\n", i)
	}
	m := harness.New(t, map[string]string{"p.go": "package p\n", "p.rules": `
flow Listens(word string) { state main { listen {` + cases.String() + `} } }
flow Matches(text string) { state main { let word = text + "!"  match text {` + cases.String() + `} } }`})
	m.Generate(".")
	for function := range strings.SplitSeq(m.Read("p_rules.go"), "\nfunc ") {
		if lines := strings.Count(function, "\n"); lines > 500 {
			t.Errorf("%.60s has %d lines", function, lines)
		}
	}
}

// A walk over these types that visited each field would take 2^40 steps.
func TestRecordsThatHoldARecordTwiceAreCheckedOnce(t *testing.T) {
	t.Parallel()
	source := "type R0 { n int }\n"
	for i := range 40 {
		source += fmt.Sprintf("type R%d { a []R%d  b *R%[2]d }\n", i+1, i)
	}
	harness.New(t, map[string]string{"p.rules": source + `
flow Keeps(given R40) { var kept = given  state main { if kept == given and len(kept.a) > 0 { say "same" } } }`}).Generate(".")
}

// go/types itself takes exponential time for records that are held by value.
func TestRecordsThatDoubleByValueAreRefused(t *testing.T) {
	t.Parallel()
	source := "type R0 { n int }\n"
	for i := range 40 {
		source += fmt.Sprintf("type R%d { a, b R%d }\n", i+1, i)
	}
	problems := harness.New(t, map[string]string{"p.rules": source}).TryGenerate(".", pipeline.Options{})
	if !strings.Contains(problems.String(), "R16 has more than the limit of 100000 fields") {
		t.Errorf("got %s", problems)
	}
}
