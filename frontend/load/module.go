package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// A Module is the Go module that holds a package.
type Module struct {
	Dir, Path string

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
		file, err := modfile.ParseLax(name, content, nil)
		if err != nil {
			return nil, err
		}
		if file.Module == nil {
			return nil, fmt.Errorf("%s has no module line", name)
		}
		return &Module{Dir: root, Path: file.Module.Mod.Path, ignored: file.Ignore}, nil
	}
}

// WorkFile returns the path of the go.work file that applies in the absolute folder dir, or "".
func WorkFile(dir string, config Config) string {
	cmd := exec.CommandContext(cmp.Or(config.Context, context.Background()), "go", "env", "GOWORK")
	cmd.Dir, cmd.Env = dir, config.Env
	cmd.Env = append(cmd.Environ(), "GOTOOLCHAIN=local", "PWD="+dir)
	output, _ := cmd.Output() // a go command that does not work is reported where it is needed
	if name := strings.TrimSpace(string(output)); filepath.IsAbs(name) {
		return name
	}
	return ""
}

// MainModules returns the modules of the workspace that the absolute folder dir is in. Outside a
// workspace it returns dir's own module, or none.
func MainModules(dir string, config Config) (modules []*Module, err error) {
	name := WorkFile(dir, config)
	if name == "" {
		if module, err := ModuleOf(dir); err == nil {
			modules = append(modules, module)
		}
		return modules, nil
	}
	content, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	work, err := modfile.ParseWork(name, content, nil)
	if err != nil {
		return nil, err
	}
	for _, use := range work.Use {
		root := filepath.Clean(use.Path)
		if !filepath.IsAbs(root) {
			root = filepath.Join(filepath.Dir(name), root)
		}
		module, err := ModuleOf(root)
		if err != nil {
			return nil, err
		}
		modules = append(modules, module)
	}
	return modules, nil
}

// ImportPath returns the import path of a folder in the module.
func (m *Module) ImportPath(dir string) string {
	return path.Join(m.Path, filepath.ToSlash(strings.TrimPrefix(dir, m.Dir)))
}

// Holds reports whether a file belongs to the module, and not to a module nested in it.
func (m *Module) Holds(name string) bool {
	owner, err := ModuleOf(filepath.Dir(name))
	return err == nil && owner.Dir == m.Dir
}

// FolderOf returns the folder that an import path would have in the module, and whether the path
// starts with the module's path.
func (m *Module) FolderOf(importPath string) (dir string, inside bool) {
	rest, inside := strings.CutPrefix(importPath+"/", m.Path+"/")
	return filepath.Join(m.Dir, rest), inside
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

// GoFiles returns the absolute paths of the module's own Go files, for all builds. It includes the folders
// that "./..." skips, such as testdata, since a run can name them. It passes over a folder that cannot be read.
func (m *Module) GoFiles() (paths []string) {
	_ = fs.WalkDir(os.DirFS(m.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(m.Dir, name)
		switch {
		case err != nil || name == ".":
		case entry.IsDir():
			_, notAModule := os.Stat(filepath.Join(path, "go.mod"))
			if notAModule == nil || name == "vendor" || entry.Name() == ".git" || entry.Name() == "node_modules" {
				return fs.SkipDir
			}
		case IsGoFile(entry.Name()):
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}
