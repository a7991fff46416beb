package pipeline

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/support"
	"github.com/rulegen/rulegen/codegen"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
)

// RuntimeFolder is where the support package is copied to, from the root of a module.
const RuntimeFolder = "internal/rulegen"

// A Runtime is the support package that some generated code imports.
type Runtime struct {
	Path     string
	Guard    string // the name of the constant that only this version of the package declares
	Portable bool   // its copy is to have no assembly
}

// Imported describes a support package that is imported from path, as with -runtime, and not
// copied.
func Imported(path string) Runtime { return Runtime{Path: path, Guard: support.Guard} }

// Copied describes the copy of the support package in a module.
func Copied(module *load.Module) Runtime {
	return Runtime{Path: path.Join(module.Path, RuntimeFolder), Guard: support.StampedGuard()}
}

// runtimeFor returns the support package that a package's output will import.
func runtimeFor(pkg *load.Package, options Options) (Runtime, error) {
	written := directiveFor(pkg, options.Overlay)
	runtime := Copied(pkg.Module)
	runtime.Portable = options.Portable || written.Portable && options.Runtime == ""
	switch path := cmp.Or(options.Runtime, written.Runtime); {
	case path == "":
		return runtime, nil
	case runtime.Portable:
		return runtime, errors.New("-portable shapes the copy of the support package, and -runtime makes no copy: give only one")
	default:
		return Imported(path), nil
	}
}

// AddSupport updates the module's copy of the support package within overlay, to hold what the
// module's Go files, those of overlay included, need.
func AddSupport(overlay load.Overlay, module *load.Module) diag.List {
	return scanModule(module).addTo(overlay)
}

// A moduleCopy works out a module's copy of the support package. The copy depends on all the
// module's Go files, so it is the same whichever packages a run is given, and in whatever order
// runs are made.
type moduleCopy struct {
	module *load.Module
	dir    string
	users  map[string]user // by path
	// dropIn holds the files of the package that stands in for regexp, by name. While it is nil, the
	// package knows no patterns, which is all that loading types needs.
	dropIn map[string][]byte
}

// A user records what one Go file of the module needs from the support package.
type user struct {
	uses     support.Uses
	portable bool
	pending  []byte // the file's content if it comes from an overlay, to notice when it changes
}

// scanModule reads what every Go file of a module needs from the support package.
func scanModule(module *load.Module) *moduleCopy {
	c := &moduleCopy{module: module, dir: filepath.Join(module.Dir, RuntimeFolder), users: map[string]user{}}
	for _, path := range module.GoFiles() {
		content, _ := os.ReadFile(path) // A file that cannot be read cannot be built either.
		if !c.holds(path) {
			c.users[path] = c.read(content)
		} else if !load.HasHeader(content, codegen.Header) {
			folder, _ := filepath.Rel(c.dir, filepath.Dir(path))
			c.users[path] = user{uses: support.UsesOf(content, Copied(module).Path, filepath.ToSlash(folder))}
		}
	}
	return c
}

func (c *moduleCopy) read(content []byte) user {
	return user{
		uses:     support.UsesOf(content, Copied(c.module).Path),
		portable: bytes.Contains(content, []byte("\n"+codegen.PortableNote)),
	}
}

func (c *moduleCopy) holds(path string) bool {
	return strings.HasPrefix(path, c.dir+string(filepath.Separator))
}

// update reads again those of the module's Go files that overlay changes.
func (c *moduleCopy) update(overlay load.Overlay) {
	for path, content := range overlay {
		if content == nil {
			delete(c.users, path)
		} else if filepath.Ext(path) == ".go" && !c.holds(path) && !bytes.Equal(content, c.users[path].pending) && c.module.Holds(path) {
			changed := c.read(content)
			changed.pending = content
			c.users[path] = changed
		}
	}
}

// files returns the contents of the copy by absolute path, for the module as overlay changes it.
func (c *moduleCopy) files(overlay load.Overlay) (map[string][]byte, error) {
	c.update(overlay)
	users, dropIn := slices.Collect(maps.Values(c.users)), c.dropInFiles()
	for _, content := range dropIn {
		users = append(users, c.read(content))
	}
	wanted := support.Copy{Path: Copied(c.module).Path}
	for _, user := range users {
		wanted.Add(user.uses)
		wanted.Portable = wanted.Portable || user.portable
	}
	files, err := wanted.FilesIn(c.dir)
	if err != nil {
		return nil, err
	}
	maps.Copy(files, dropIn)
	return files, nil
}

// changes returns the changes that bring the copy on disk up to date, including the deletion of
// generated files that it no longer has.
func (c *moduleCopy) changes(overlay load.Overlay) ([]Change, diag.List) {
	wanted, err := c.files(overlay)
	if err != nil {
		return nil, diag.FromError(err)
	}
	err = fs.WalkDir(os.DirFS(c.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if path := filepath.Join(c.dir, name); err == nil && !entry.IsDir() && support.IsSource(name) && !load.IsOutputName(name) && wanted[path] == nil {
			wanted[path] = nil
		}
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, diag.FromError(err)
	}
	return changesTo(wanted)
}

// addTo puts into overlay the files to write or delete so that the module's copy of the support
// package is up to date. It first drops overlay's earlier entries for that copy.
func (c *moduleCopy) addTo(overlay load.Overlay) diag.List {
	maps.DeleteFunc(overlay, func(path string, _ []byte) bool { return c.holds(path) })
	changes, problems := c.changes(overlay)
	maps.Copy(overlay, (&Plan{Changes: changes}).Overlay())
	return problems
}

// modulesOf returns the modules that hold folders.
func modulesOf(folders []string) (modules []*load.Module) {
	for _, dir := range folders {
		module, err := load.ModuleOf(dir)
		if err == nil && !slices.ContainsFunc(modules, func(m *load.Module) bool { return m.Dir == module.Dir }) {
			modules = append(modules, module)
		}
	}
	return modules
}

// isNeeded reports whether the module has a copy on disk to keep up to date, or imports the package
// that stands in for regexp. Other modules get a copy only through the output of .rules files.
func (c *moduleCopy) isNeeded(overlay load.Overlay) bool {
	c.update(overlay)
	_, err := os.Stat(c.dir)
	return err == nil || len(c.dropInUsers()) > 0
}
