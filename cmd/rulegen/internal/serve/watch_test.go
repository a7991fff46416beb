package serve

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/rulegen/rulegen/frontend/load"
)

const twoModules = `
-- app/go.mod --
module example.com/app

go 1.24

require example.com/lib v0.0.0

replace example.com/lib => ../lib
-- app/app.go --
package app

import "embed"

//go:embed days.txt all:lists
var files embed.FS
-- app/app.rules --
-- app/days.txt --
-- app/lists/a.txt --
-- app/new [1].csv --
-- lib/go.mod --
module example.com/lib
-- lib/lib.go --
package lib
`

// The stamp is the key of a cached program, so a file that it misses leaves old results on the page.
func TestStampCoversAllThatABuildReads(t *testing.T) {
	root := t.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte(twoModules)))
	must(t, err)
	must(t, os.CopyFS(root, files))
	found, err := load.ModuleOf(filepath.Join(root, "app"))
	must(t, err)
	m := &module{Module: found, parsed: map[string]parsedFile{}}
	open := func() *workspace {
		w, err := m.open(".", map[string]draft{"app.rules": {Text: "import \"example.com/lib\"\nruleset R() all int { table \"new [1].csv\" }"}})
		must(t, err)
		return w
	}
	before := open()
	m.watcher.add(buildSources(t.Context(), before.folder, before.overlay))
	for name, isRead := range map[string]bool{
		"app/days.txt": true, "app/lists/a.txt": true, "app/lists/new.txt": true, "app/new [1].csv": true,
		"lib/lib.go": true, "lib/new.go": true, "lib/go.mod": true, "app/run.log": false,
	} {
		must(t, os.WriteFile(filepath.Join(root, name), []byte("// This file has changed.\n"), 0o666))
		after := open()
		if changed := after.stamp != before.stamp; changed != isRead {
			t.Errorf("after writing %s, that the stamp has changed is %v", name, changed)
		}
		before = after
	}
}
