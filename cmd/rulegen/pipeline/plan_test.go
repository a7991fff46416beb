package pipeline

import (
	"os"
	"path/filepath"
	"testing"
)

func TestFailedApplyLeavesTheDiskAsItWas(t *testing.T) {
	dir := t.TempDir()
	replaced, deleted := filepath.Join(dir, "replaced"), filepath.Join(dir, "deleted")
	for _, name := range []string{replaced, deleted} {
		if err := os.WriteFile(name, []byte("old"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	changes := []Change{
		{replaced, []byte("old"), []byte("new")},
		{deleted, []byte("old"), nil},
		{filepath.Join(dir, "a", "b", "created"), nil, []byte("new")},
	}
	for stage, failing := range map[string]Change{
		"staging":   {filepath.Join(replaced, "below a file"), nil, []byte("new")},
		"saving":    {replaced, []byte("as it was read"), []byte("new")},
		"creating":  {deleted, nil, []byte("new")},
		"replacing": {filepath.Join(dir, "already gone"), []byte("old"), nil},
	} {
		plan := &Plan{Changes: append(changes, failing)}
		if plan.Apply() == nil {
			t.Fatalf("%s: no error", stage)
		}
		if entries, _ := os.ReadDir(dir); len(entries) != 2 {
			t.Errorf("%s: the folder holds %v", stage, entries)
		}
		for _, name := range []string{replaced, deleted} {
			if content, err := os.ReadFile(name); string(content) != "old" {
				t.Errorf("%s: %s holds %q, %v", stage, name, content, err)
			}
		}
	}
}
