package regex

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
)

// TestUnreadResultsAreBlank covers what staticcheck reports and vet does not.
func TestUnreadResultsAreBlank(t *testing.T) {
	m := harness.New(t, map[string]string{"all.rules": "regex r0 = `^\\d\\S{2}`\nregex r1 = `^(?:x*y?)*z`\n"})
	m.Generate(".")
	for _, want := range []string{"_, n = regexR0Class.Skip(", "end, _ = regexR1DFA.Run("} {
		if !strings.Contains(m.Read("all_rules.go"), want) {
			t.Errorf("the output lacks %q", want)
		}
	}
}

// TestOutputStaysInProportion generates patterns whose code or tables could be
// thousands of times their size.
func TestOutputStaysInProportion(t *testing.T) {
	for _, c := range []struct{ pattern, strategy string }{
		{strings.Repeat(`(x`, 60) + strings.Repeat(`)+`, 60) + `,`, "DFA"},
		{strings.Repeat(`xyz`, 2000) + `[a-z][a-z][a-z]`, "straight-line code"},
	} {
		if got := lowered(t, c.pattern).Strategy; got != c.strategy {
			t.Errorf("%.20q: the strategy is %s, want %s", c.pattern, got, c.strategy)
		}
	}
}
