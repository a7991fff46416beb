package adopt

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
)

func TestWhatStays(t *testing.T) {
	t.Run("flows", func(t *testing.T) {
		t.Setenv("GOFLAGS", "-mod=mod") // This lets the go command change go.mod.
		checkWhatStays(t, "testdata/flows.txtar", ".", nil)
	})
	t.Run("workspace", func(t *testing.T) {
		checkWhatStays(t, "testdata/workspace.txtar", "core", map[string]string{
			"tools/linked/linked.go":    "core/internal/linked/linked.go",
			"core/borrowed/borrowed.go": "tools/borrowed.txt",
		})
	})
}

// checkWhatStays adopts the module in a folder of an archive, which includes compiling the result. Each use
// on a line that ends in "// stays: TEXT" must stay with TEXT in its reason, and every other must move.
// links has symbolic links to add, each with its target.
func checkWhatStays(t *testing.T, archivePath, moduleFolder string, links map[string]string) {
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
	for link, target := range links {
		link = filepath.Join(dir, link)
		if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o777), os.Symlink(filepath.Join(dir, target), link)); err != nil {
			t.Skip("cannot make a symbolic link:", err)
		}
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
	for _, original := range archive.Files {
		if content, _ := os.ReadFile(filepath.Join(dir, original.Name)); !bytes.Equal(content, original.Data) {
			t.Errorf("planning changed %s to:\n%s", original.Name, content)
		}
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
