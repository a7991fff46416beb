package pipeline

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/format"
	"go/version"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rulegen/rulegen/codegen"
	"github.com/rulegen/rulegen/frontend/load"
	rulegen "github.com/rulegen/rulegen/runtime"
)

const (
	// OwnRuntime is the import path of the support package in this module.
	OwnRuntime = "github.com/rulegen/rulegen/runtime"
	// runtimeFolder is where the support package is copied to, from the root of a module.
	runtimeFolder = "internal/rulegen"
	// guard is the constant that ties generated code to its support package.
	guard = "RunRulegenAgainV1"
	// oldestGo is the language version that generated code needs.
	oldestGo = "1.24"
)

// A Runtime is the support package that some generated code imports.
type Runtime struct {
	Path  string
	Guard string // the constant that only this version of it has
	Dir   string // where it is copied to; empty if it is not
}

// Imported returns the support package at an import path.
func Imported(path string) Runtime { return Runtime{Path: path, Guard: guard} }

// RuntimeFor returns the support package that a package's output will import.
func RuntimeFor(pkg *load.Package, options Options) (Runtime, error) {
	if declared := cmp.Or(pkg.Module.GoVersion, "1.16"); version.Compare("go"+declared, "go"+oldestGo) < 0 {
		return Runtime{}, fmt.Errorf(`%s is for Go %s, and generated code needs %s: run "go mod edit -go=%[3]s"`,
			load.Display(filepath.Join(pkg.Module.Dir, "go.mod")), declared, oldestGo)
	}
	if path := cmp.Or(options.Runtime, runtimeInDirective(pkg)); path != "" {
		return Imported(path), nil
	}
	return Runtime{
		Path:  path.Join(pkg.Module.Path, runtimeFolder),
		Guard: runtimeStamp(),
		Dir:   filepath.Join(pkg.Module.Dir, runtimeFolder),
	}, nil
}

var runtimeFlag = regexp.MustCompile(`^//go:generate\s.*\brulegen\S*\s(?:.*\s)?--?runtime[=\s]+"?([^\s"]+)`)

// runtimeInDirective returns the -runtime of the package's go:generate line, so that every
// command agrees with "go generate" without being told.
func runtimeInDirective(pkg *load.Package) string {
	for _, file := range pkg.GoFiles {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if found := runtimeFlag.FindStringSubmatch(comment.Text); found != nil {
					return found[1]
				}
			}
		}
	}
	return ""
}

// runtimeSource returns the files to copy, by their path in the support package.
var runtimeSource = sync.OnceValue(func() map[string][]byte {
	files := map[string][]byte{}
	err := fs.WalkDir(rulegen.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), "_")):
			return fs.SkipDir
		case isSource(name) && name != "embed.go" && !strings.HasSuffix(name, "_test.go"):
			files[name], err = rulegen.Files.ReadFile(name)
		}
		return err
	})
	if err != nil {
		panic(err) // the files are part of this program
	}
	return files
})

func isSource(name string) bool { return slices.Contains([]string{".go", ".s", ".h"}, path.Ext(name)) }

// runtimeStamp returns the guard's name in a copy. It changes with any change to the support
// package, so a package that was left out of a run cannot go on with code made for an older one.
var runtimeStamp = sync.OnceValue(func() string {
	files, hash := runtimeSource(), sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(hash, "%s %d\n%s", name, len(files[name]), files[name])
	}
	return fmt.Sprintf("%sx%X", guard, hash.Sum(nil)[:4])
})

// Files returns the copy of the support package, by absolute path. It is empty if r is not copied.
func (r Runtime) Files() (map[string][]byte, error) {
	files := map[string][]byte{}
	if r.Dir == "" {
		return files, nil
	}
	adapt := strings.NewReplacer(`"`+OwnRuntime, `"`+r.Path, guard, r.Guard)
	for name, original := range runtimeSource() {
		content := []byte(codegen.Header + "\n\n" + adapt.Replace(string(original)))
		if path.Ext(name) == ".go" && bytes.Contains(original, []byte(OwnRuntime)) {
			var err error
			if content, err = format.Source(content); err != nil { // the new path may sort differently
				return nil, err
			}
		}
		files[filepath.Join(r.Dir, name)] = content
	}
	return files, nil
}
