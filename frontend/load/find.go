package load

import (
	"errors"
	"fmt"
	"go/build"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Find returns the absolute, sorted folders that patterns name, as seen from the absolute folder
// dir. A pattern is a folder, a file (which stands for its folder), or an import path in dir's
// module or workspace. A final "/..." adds the folders below, and "work" names every module of the
// workspace.
//
// "go list" cannot do this, because it skips folders without Go files.
func Find(dir string, patterns []string, config Config) ([]string, error) {
	var folders []string
	for _, pattern := range patterns {
		root, recursive := strings.CutSuffix(filepath.ToSlash(pattern), "...")
		places, err := resolve(dir, root, recursive, config)
		if err != nil {
			return nil, err
		}
		for _, place := range places {
			found, err := place.folders(pattern, config)
			if err != nil {
				return nil, err
			}
			folders = append(folders, found...)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders), nil
}

// A place is an absolute path that a pattern names. recursive says that the pattern ends in "...".
type place struct {
	path      string
	recursive bool
}

func (p place) folders(pattern string, config Config) ([]string, error) {
	info, err := os.Stat(p.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no folder or file %s", strings.TrimSuffix(pattern, "..."))
	case err != nil:
		return nil, err
	case !info.IsDir() && !IsRulesFile(info.Name()) && filepath.Ext(p.path) != ".go":
		return nil, fmt.Errorf("%s is not a rules file: %s", pattern, RulesFileNames)
	case !info.IsDir():
		return []string{filepath.Dir(p.path)}, nil
	case !p.recursive:
		return []string{p.path}, nil
	}
	return foldersBelow(p.path, config)
}

// resolve returns the places that a path or an import path stands for.
func resolve(dir, name string, recursive bool, config Config) (places []place, err error) {
	if filepath.IsAbs(name) {
		return []place{{filepath.Clean(name), recursive}}, nil
	}
	asPath := []place{{filepath.Join(dir, name), recursive}}
	if _, err := os.Stat(asPath[0].path); err == nil {
		return asPath, nil
	}
	modules, err := MainModules(dir, config)
	for _, module := range modules {
		folder, inside := module.FolderOf(name)
		_, missing := os.Stat(folder)
		if name == "work" || recursive && strings.HasPrefix(module.Path+"/", name) {
			places = append(places, place{module.Dir, true})
		} else if inside && missing == nil {
			places = append(places, place{folder, recursive})
		}
	}
	if places == nil {
		return asPath, err
	}
	return places, err
}

// foldersBelow returns root and the folders under it that the go command's "./..." covers, which
// stops at nested modules. If root is in no module, it returns the folders of the modules below
// root, or only of those in the workspace if there is one.
func foldersBelow(root string, config Config) (folders []string, err error) {
	module, _ := ModuleOf(root)
	var workspace []*Module
	if module == nil {
		workspace, err = MainModules(root, config)
		if err != nil {
			return nil, err
		}
	}
	for _, member := range workspace {
		if strings.HasPrefix(member.Dir, filepath.Clean(root)+string(filepath.Separator)) {
			below, err := foldersBelow(member.Dir, config)
			if err != nil {
				return nil, err
			}
			folders = append(folders, below...)
		}
	}
	if workspace != nil {
		return folders, nil
	}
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
		if module == nil {
			below, err := foldersBelow(folder, config)
			if err != nil {
				return err
			}
			folders = append(folders, below...)
		}
		return fs.SkipDir
	})
	return folders, err
}

// isHidden reports whether the go command ignores a file or folder for its name.
func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

// RulesFileNames describes the names that IsRulesFile accepts, for messages.
const RulesFileNames = `the name of one ends in ".rules" and, as in Go, does not start with "_" or "."`

// IsRulesFile reports whether name ends in ".rules" and does not start with "_" or ".".
func IsRulesFile(name string) bool { return strings.HasSuffix(name, ".rules") && !isHidden(name) }

// IsGoFile reports whether the go command takes a file of this name for Go.
func IsGoFile(name string) bool { return strings.HasSuffix(name, ".go") && !isHidden(name) }

// NamesASystem reports whether the go command builds a file of this name for only one system, as it does x_linux.go.
func NamesASystem(name string) bool {
	nowhere := build.Context{GOOS: "none", GOARCH: "none", OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	everywhere, _ := nowhere.MatchFile("", name)
	return !everywhere
}
