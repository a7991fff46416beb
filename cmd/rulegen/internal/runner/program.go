package runner

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/support"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/codegen"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/sheet"
)

// driverSource has the packages that are compiled into the user's program.
//
//go:embed driver/*.go batch/*.go launcher/*.go
var driverSource embed.FS

// driverFolder is the folder, relative to the root of the user's module, where the build overlay
// puts the driver and the driver's own copy of the runtime.
const driverFolder = "internal/rulegenrun"

// driverPath returns the import path of the driver in a program built for pkg.
func driverPath(pkg *load.Package) string { return path.Join(pkg.Module.Path, driverFolder, "driver") }

// batchPath returns the import path of package batch in a program built for pkg.
func batchPath(pkg *load.Package) string { return path.Join(pkg.Module.Path, driverFolder, "batch") }

// A program is the source of an executable that serves one declaration.
//
// The executable is the test binary of the user's package, with the user's tests hidden and a TestMain
// of ours. A test binary can reach unexported names, and can use package main without running main.
type program struct {
	pkg        *load.Package
	overlay    load.Overlay      // files outside the package that differ from the disk, such as the support package
	generated  map[string][]byte // the package's generated Go files, by name
	main       *testMain
	standalone bool // see [Subject.standalone]
}

// build compiles p in a new temporary folder, and returns the path of the executable. The caller must remove the folder.
func (p *program) build(ctx context.Context) (executable string, _ error) {
	overlay, err := p.buildOverlay(load.Overlay{filepath.Join(p.pkg.Dir, "rulegen_run_test.go"): p.main.source(p.pkg)})
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "rulegen-run")
	if err != nil {
		return "", err
	}
	executable = filepath.Join(dir, "run.exe")
	err = BuildTests(ctx, p.pkg.Dir, overlay, executable)
	if err != nil {
		os.RemoveAll(dir)
		return "", err
	}
	return executable, nil
}

// BuildTests compiles the tests of the package in dir, with the files of overlay, to the program executable.
// That must lie in a temporary folder, which the caller removes.
func BuildTests(ctx context.Context, dir string, overlay load.Overlay, executable string) error {
	return runGo(ctx, dir, overlay, filepath.Dir(executable), []string{"test", "-c", "-vet=off", "-ldflags=-s -w", "-o", executable}, ".")
}

// runGo runs a go command that builds the package target, in the folder dir, with the files of overlay.
// An interrupted go command leaves its work folder behind, so that goes into scratch, which the caller removes.
func runGo(ctx context.Context, dir string, overlay load.Overlay, scratch string, args []string, target string) error {
	return overlay.WithFlags(func(flags []string) error {
		cmd := exec.CommandContext(ctx, "go", slices.Concat(args, flags, []string{target})...)
		cmd.Dir = dir
		cmd.Env = append(cmd.Environ(), "GOTMPDIR="+scratch)
		output, err := cmd.CombinedOutput()
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil && len(output) > 0:
			return fmt.Errorf("the package does not build:\n%s", bytes.TrimSpace(output))
		}
		return err
	})
}

// buildOverlay returns every file that the go command must see differently from the disk. The overlay hides the
// package's tests and old output, and adds the new output, the files of entry, the support package and the driver.
func (p *program) buildOverlay(entry load.Overlay) (load.Overlay, error) {
	overlay, dir := load.Overlay{}, p.pkg.Dir
	maps.Copy(overlay, p.overlay)
	names, err := overlay.Files(dir)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if file := filepath.Join(dir, name); strings.HasSuffix(name, "_test.go") || isGenerated(overlay, file) {
			overlay[file] = nil
		}
	}
	for name, content := range p.generated {
		overlay[filepath.Join(dir, name)] = content
	}
	maps.Copy(overlay, entry)
	if p.standalone {
		err = addSupport(overlay, p.pkg.Module, pipeline.RuntimeFolder)
	} else if problems := pipeline.AddSupport(overlay, p.pkg.Module); problems.HasErrors() {
		err = problems
	}
	if err != nil {
		return nil, err
	}
	return overlay, addDriver(overlay, p.pkg.Module)
}

// isGenerated reports whether file is the generator's output for a .rules file.
func isGenerated(overlay load.Overlay, file string) bool {
	if !load.IsOutputName(filepath.Base(file)) {
		return false
	}
	content, err := overlay.ReadFile(file)
	return err == nil && load.HasHeader(content, codegen.Header)
}

// addDriver adds to overlay the source of the packages driver, batch, launcher and sheet. They get their own copy of
// the runtime, because a runtime that the user imports with -runtime may be of another version.
func addDriver(overlay load.Overlay, module *load.Module) error {
	root, copied := path.Dir(support.OwnPath), path.Join(module.Path, driverFolder)
	adapt := strings.NewReplacer(support.OwnPath, copied, root+"/cmd/rulegen/internal/runner", copied, root+"/frontend", copied)
	add := func(name string, content []byte) {
		overlay[filepath.Join(module.Dir, driverFolder, name)] = []byte(buildLine + adapt.Replace(string(content)))
	}
	names, _ := fs.Glob(driverSource, "*/*.go") // cannot fail: the pattern is valid
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		content, err := driverSource.ReadFile(name)
		if err != nil {
			return err
		}
		add(name, content)
	}
	for name, content := range sheet.SourceForCSV() {
		add(path.Join("sheet", name), content)
	}
	return addSupport(overlay, module, driverFolder)
}

// buildLine sets the Go version of a file that we add, so that the file builds even if the user's go.mod names an older one.
const buildLine = "//go:build " + codegen.Language + "\n\n"

// addSupport adds to overlay a copy of the runtime in the given folder of module. The copy has only
// the declarations that the overlay's files import from that folder.
func addSupport(overlay load.Overlay, module *load.Module, folder string) error {
	wanted := support.Copy{Path: path.Join(module.Path, folder), Portable: true}
	for _, content := range overlay {
		wanted.Add(support.UsesOf(content, wanted.Path))
	}
	files, err := wanted.FilesIn(filepath.Join(module.Dir, folder))
	maps.Copy(overlay, files)
	return err
}
