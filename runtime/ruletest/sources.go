package ruletest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"sync"
)

// Sources are the files that a package's rules were generated from.
type Sources struct {
	Output string // the name of the generated test file
	// the hash of each source when it was generated from, by path from the package's folder
	Digests map[string]string

	once  sync.Once
	stale string
}

// Check fails the test if a source has changed, since the test would then pass on old rules.
func (s *Sources) Check(t T) {
	t.Helper()
	s.once.Do(func() {
		if _, err := os.Stat(s.Output); err != nil {
			return // the test binary is running in another folder, where the sources cannot be checked
		}
		for name, want := range s.Digests {
			content, err := os.ReadFile(name)
			if err != nil || digest(string(content)) != want {
				s.stale = max(s.stale, name)
			}
		}
	})
	if s.stale != "" {
		t.Error(s.stale + " has changed since this test was generated: run rulegen again")
	}
}

// digest returns a short hash of a source file. Like the generator, it ignores a byte order mark
// and the kind of line ends.
func digest(content string) string {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(content, "\uFEFF"))
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:8])
}
