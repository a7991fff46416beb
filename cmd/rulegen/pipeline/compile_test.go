package pipeline

import (
	"strings"
	"testing"
)

func TestOutputOverTheLimitIsRefused(t *testing.T) {
	content := make([]byte, MaxOutputSize+1) // never touched, so it takes no memory
	problems := checkSizes(t.TempDir(), map[string][]byte{"full_rules.go": content[1:], "over_rules.go": content})
	if len(problems) != 1 || !problems.HasErrors() || !strings.Contains(problems.String(), "over_rules.go would be larger than the limit of 256 MiB") {
		t.Errorf("got %s", problems)
	}
}
