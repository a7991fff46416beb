package pipeline

import (
	"context"
	"os"
	"path/filepath"
	"testing"
)

func TestACancelledRunHasNoPlan(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"go.mod": "module m\n", "a.rules": "regex Word = `a+`\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	plan, problems := Generate(ctx, []string{dir}, Options{Progress: func(string) { cancel() }})
	if plan != nil || problems.Error() != context.Canceled.Error() {
		t.Errorf("got the plan %v and the problems %q", plan, problems)
	}
}
