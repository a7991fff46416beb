package load

import (
	"errors"
	"fmt"
	"go/build"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// Find returns the absolute, sorted folders that patterns name, as seen from dir. A pattern is a
// folder, a file (which stands for its folder) or an import path in dir's module, and "/..." adds
// what is below it. The go command cannot do this for us: it skips folders without Go files.
func Find(dir string, patterns []string) ([]string, error) {
	var folders []string
	for _, pattern := range patterns {
		root, recursive := strings.CutSuffix(filepath.ToSlash(pattern), "...")
		place, err := resolve(dir, root)
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(place)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("there is no folder or file %s", root)
		case err != nil:
			return nil, err
		case !info.IsDir() && !IsRulesFile(info.Name()) && filepath.Ext(place) != ".go":
			return nil, fmt.Errorf("%s is not a rules file: %s", pattern, RulesFileNames)
		case !info.IsDir():
			folders = append(folders, filepath.Dir(place))
		case !recursive:
			folders = append(folders, place)
		default:
			below, err := foldersBelow(place)
			if err != nil {
				return nil, err
			}
			folders = append(folders, below...)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders), nil
}

// resolve returns the absolute path that a path or an import path stands for.
func resolve(dir, name string) (string, error) {
	if filepath.IsAbs(name) {
		return filepath.Clean(name), nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	place := filepath.Join(dir, name)
	if _, err := os.Stat(place); err == nil {
		return place, nil
	}
	if module, err := ModuleOf(dir); err == nil {
		if folder, inside := module.folderOf(name); inside {
			return folder, nil
		}
	}
	return place, nil
}

// foldersBelow returns root and the folders under it that "./..." means to the go command.
func foldersBelow(root string) (folders []string, err error) {
	module, _ := ModuleOf(root)
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		folder := filepath.Join(root, name)
		if name == "." {
			folders = append(folders, folder)
			return nil
		}
		if base := entry.Name(); isHidden(base) || base == "testdata" || base == "vendor" || module != nil && module.ignores(folder) {
			return fs.SkipDir
		}
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err != nil {
			folders = append(folders, folder)
			return nil
		}
		if module == nil { // at the root of a workspace, every module below is meant
			below, err := foldersBelow(folder)
			if folders = append(folders, below...); err != nil {
				return err
			}
		}
		return fs.SkipDir
	})
	return folders, err
}

// ignores reports whether an ignore line of go.mod names a folder: "./x" from the root, "x" at any depth.
func (m *Module) ignores(dir string) bool {
	within := filepath.ToSlash(strings.TrimPrefix(dir, m.Dir)) + "/"
	return slices.ContainsFunc(m.ignored, func(line *modfile.Ignore) bool {
		name, fromRoot := strings.CutPrefix(line.Path, "./")
		at := strings.Index(within, "/"+strings.Trim(name, "/")+"/")
		return at == 0 || at > 0 && !fromRoot
	})
}

// isHidden reports whether the go command ignores a file or folder for its name.
func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

// RulesFileNames says in words what IsRulesFile tests.
const RulesFileNames = `the name of one ends in ".rules" and, as in Go, does not start with "_" or "."`

// IsRulesFile reports whether a file of this name is compiled.
func IsRulesFile(name string) bool { return strings.HasSuffix(name, ".rules") && !isHidden(name) }

// NamesASystem reports whether the go command builds a file of this name for only one system, as it does x_linux.go.
func NamesASystem(name string) bool {
	nowhere := build.Context{GOOS: "none", GOARCH: "none", OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	everywhere, _ := nowhere.MatchFile("", name)
	return !everywhere
}

// A Module is the Go module that holds a package.
type Module struct {
	Dir, Path string
	GoVersion string // as in "1.24"; empty if go.mod does not say

	ignored []*modfile.Ignore
}

// ModuleOf returns the module that an absolute folder is in.
func ModuleOf(dir string) (*Module, error) {
	for root := dir; ; root = filepath.Dir(root) {
		name := filepath.Join(root, "go.mod")
		content, err := os.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) {
			if filepath.Dir(root) == root {
				return nil, fmt.Errorf(`%s is not in a Go module: run "go mod init NAME" first`, dir)
			}
			continue
		} else if err != nil {
			return nil, err
		}
		file, err := modfile.ParseLax(Display(name), content, nil)
		if err != nil {
			return nil, err
		}
		if file.Module == nil {
			return nil, fmt.Errorf("%s has no module line", Display(name))
		}
		module := &Module{Dir: root, Path: file.Module.Mod.Path, ignored: file.Ignore}
		if file.Go != nil {
			module.GoVersion = file.Go.Version
		}
		return module, nil
	}
}

// ImportPath returns the import path of a folder in the module.
func (m *Module) ImportPath(dir string) string {
	return path.Join(m.Path, filepath.ToSlash(strings.TrimPrefix(dir, m.Dir)))
}

// Display returns how messages show an absolute path: relative to the working folder, if that is shorter.
func Display(name string) string {
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, name); err == nil && len(relative) < len(name) {
			return relative
		}
	}
	return name
}
