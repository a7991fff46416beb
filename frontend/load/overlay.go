package load

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
)

// An Overlay is the disk as it would be after changes that are not written yet. It maps absolute
// paths to contents; nil content means that the file is deleted. The nil Overlay is the disk as it is.
type Overlay map[string][]byte

// ReadFile returns the content of a file.
func (o Overlay) ReadFile(name string) ([]byte, error) {
	content, changed := o[name]
	if !changed {
		return os.ReadFile(name)
	}
	if content == nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return content, nil
}

// Files returns the sorted names of the files in a folder.
func (o Overlay) Files(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if _, changed := o[filepath.Join(dir, entry.Name())]; !changed && !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	for name, content := range o {
		if content != nil && filepath.Dir(name) == dir {
			names = append(names, filepath.Base(name))
		}
	}
	if err != nil && (names == nil || !errors.Is(err, fs.ErrNotExist)) { // the folder may be only in the overlay
		return nil, err
	}
	slices.Sort(names)
	return names, nil
}

// WithFlags writes the overlay to temporary files, and calls run with the flags that make the go
// command read them. The files are deleted when run returns.
//
// go/packages has overlays of its own, but with one it type-checks every dependency from source,
// which takes seconds.
func (o Overlay) WithFlags(run func(flags []string) error) error {
	if len(o) == 0 {
		return run(nil)
	}
	dir, err := os.MkdirTemp("", "rulegen")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	replace := map[string]string{}
	for name, content := range o.buildable() {
		replace[name] = ""
		if content != nil {
			replace[name] = filepath.Join(dir, strconv.Itoa(len(replace))+"-"+filepath.Base(name))
			err := os.WriteFile(replace[name], content, 0o600)
			if err != nil {
				return err
			}
		}
	}
	index, err := json.Marshal(struct{ Replace map[string]string }{replace})
	indexName := filepath.Join(dir, "overlay.json")
	err = errors.Join(err, os.WriteFile(indexName, index, 0o600))
	if err != nil {
		return err
	}
	return run([]string{"-overlay=" + indexName})
}

// buildLine matches a //go:build line that starts with a Go version. Group 1 ends after the
// version.
var buildLine = regexp.MustCompile(`(?m)^(//go:build go[\d.]+).*$`)

// buildable returns an overlay that the go command can build. The assembler runs in a package's
// folder, so it fails for a package that exists only in the overlay; such a package is reduced to
// its pure Go files. Building with the purego tag would do the same, but would rebuild much of the
// standard library.
func (o Overlay) buildable() Overlay {
	reduce := map[string]bool{}
	for name := range o {
		if filepath.Ext(name) == ".s" {
			_, missing := os.Stat(filepath.Dir(name))
			reduce[filepath.Dir(name)] = missing != nil
		}
	}
	portable := Config{}.buildContext()
	portable.BuildTags = []string{"purego"}
	portable.OpenFile = func(name string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(o[name])), nil }
	reduced := maps.Clone(o)
	for name, content := range o {
		if !reduce[filepath.Dir(name)] {
			continue
		}
		if wanted, _ := portable.MatchFile(filepath.Split(name)); wanted {
			reduced[name] = buildLine.ReplaceAll(content, []byte("$1"))
		} else {
			delete(reduced, name)
		}
	}
	return reduced
}
