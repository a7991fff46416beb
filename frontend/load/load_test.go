package load

import (
	"os"
	"path"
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

func TestPackageWithoutGoIsNamedAfterItsPath(t *testing.T) {
	for _, c := range []struct{ module, folder, want string }{
		{"example.com/shop", "v2", "v2"},
		{"example.com/shop/v2", "", "shop"},
		{"example.com/shop/v2", "fees/v3", "v3"},
		{"example.com/shop", "documentation", "rulesdocumentation"},
		{"gopkg.in/shop.v2", "", "shop"},
	} {
		p := &Package{Path: path.Join(c.module, c.folder), Module: &Module{Path: c.module}}
		if got := p.nameFromPath(); got != c.want {
			t.Errorf("%s is named %s, want %s", p.Path, got, c.want)
		}
	}
}
