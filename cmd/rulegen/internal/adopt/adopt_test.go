package adopt

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
)

func TestWhatStays(t *testing.T) {
	t.Run("flows", func(t *testing.T) { checkWhatStays(t, "testdata/flows.txtar", ".") })
	t.Run("workspace", func(t *testing.T) { checkWhatStays(t, "testdata/workspace.txtar", "core") })
}

// checkWhatStays adopts the module in a folder of an archive, which includes compiling the result. Each use
// on a line that ends in "// stays: TEXT" must stay with TEXT in its reason, and every other must move.
func checkWhatStays(t *testing.T, archivePath, moduleFolder string) {
	archive, err := txtar.ParseFile(archivePath)
	if err != nil {
		t.Fatal(err)
	}
	files, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	folders, err := pipeline.Find(t.Context(), filepath.Join(dir, moduleFolder), []string{"./..."})
	if err != nil {
		t.Fatal(err)
	}
	var named []string
	for _, folder := range folders {
		if filepath.Base(folder) != "unnamed" {
			named = append(named, folder)
		}
	}
	result, err := Folders(t.Context(), named, Options{})
	if err != nil {
		t.Fatal(err)
	}
	marked := map[string]bool{}
	for _, found := range result.Findings {
		content, err := os.ReadFile(found.Position.Filename)
		if err != nil {
			t.Fatal(err)
		}
		line := strings.Split(string(content), "\n")[found.Position.Line-1]
		_, want, stays := strings.Cut(line, "// stays: ")
		if stays != (found.Reason != "") || !strings.Contains(found.Reason, want) {
			t.Errorf("%s\n\thas the reason %q", line, found.Reason)
		}
		if stays {
			marked[line] = true
		}
	}
	if want := strings.Count(string(txtar.Format(archive)), "// stays: "); len(marked) != want {
		t.Errorf("the findings cover %d of %d marked lines", len(marked), want)
	}
}
