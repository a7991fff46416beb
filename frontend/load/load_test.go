package load

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAMissingGoCommandIsNamed(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"go.mod": "module m\n", "a.go": "package m\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	if _, problems := Read(dir, Config{}); !strings.Contains(problems.String(), "needs the go command") {
		t.Errorf("got %q", problems)
	}
}
