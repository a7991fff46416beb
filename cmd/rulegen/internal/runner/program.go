package runner

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/support"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/codegen"
	"github.com/rulegen/rulegen/frontend/load"
)

//go:embed driver/*.go
var driverSource embed.FS

// driverFolder is where the driver is put, from the root of the module.
const driverFolder = "internal/rulegenrun"

// driverPath returns the import path of the driver in a program built for pkg.
func driverPath(pkg *load.Package) string { return path.Join(pkg.Module.Path, driverFolder, "driver") }

// A Program is a package as it would be if it were generated now, and what to run in it.
type Program struct {
	Package   *load.Package
	Overlay   load.Overlay      // what brings its support package up to date
	Generated map[string][]byte // by name
	Main      *Main
	InModule  bool // its module is on disk, and not only in the overlay
}

// ErrFailed is returned when the program has itself said what went wrong.
var ErrFailed = errors.New("the program failed")

// A Binary is a built program, in a temporary folder of its own.
type Binary string

// Build builds the program.
func (p *Program) Build(ctx context.Context) (Binary, error) {
	dir, err := os.MkdirTemp("", "rulegen-run")
	if err != nil {
		return "", err
	}
	binary := Binary(filepath.Join(dir, "run.exe"))
	err = p.build(ctx, string(binary))
	if err != nil {
		binary.Remove()
		return "", err
	}
	return binary, nil
}

// Remove deletes the program.
func (b Binary) Remove() { os.RemoveAll(filepath.Dir(string(b))) }

// Run runs the program on input and this process's output streams.
func (b Binary) Run(ctx context.Context, input io.Reader) error {
	cmd := exec.CommandContext(ctx, string(b))
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	// With input as cmd.Stdin, Wait would go on waiting for a line after a flow has ended.
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	err = cmd.Start()
	if err != nil {
		return err
	}
	unreadable := make(chan error, 1)
	go func() {
		defer stdin.Close()
		_, _ = io.Copy(stdin, noteError{input, unreadable}) // the program need not read all of it
	}()
	err = cmd.Wait()
	select {
	case err := <-unreadable:
		return err
	default:
	}
	exit, exited := errors.AsType[*exec.ExitError](err)
	if !exited {
		return err
	}
	// A program that is killed, as for lack of memory, cannot say so itself.
	if signal := exit.Sys().(syscall.WaitStatus).Signal(); !exit.Exited() && ctx.Err() == nil && signal != syscall.SIGINT && signal != syscall.SIGPIPE {
		return fmt.Errorf("the run was cut short: %w", err)
	}
	return ErrFailed
}

// noteError tells a failed read, which must be reported, from a failed write.
type noteError struct {
	reader io.Reader
	failed chan<- error
}

func (n noteError) Read(p []byte) (int, error) {
	count, err := n.reader.Read(p)
	if err != nil && err != io.EOF {
		n.failed <- err
	}
	return count, err
}

func (p *Program) build(ctx context.Context, binary string) error {
	overlay, err := p.overlay()
	if err != nil {
		return err
	}
	return overlay.WithFlags(func(flags []string) error {
		args := append([]string{"test", "-c", "-vet=off", "-ldflags=-s -w", "-o", binary}, flags...)
		cmd := exec.CommandContext(ctx, "go", args...)
		cmd.Dir = p.Package.Dir
		// An interrupted build leaves its work folder, so that goes where we clean up.
		cmd.Env = append(cmd.Environ(), "GOTMPDIR="+filepath.Dir(binary))
		output, err := cmd.CombinedOutput()
		switch {
		case ctx.Err() != nil:
			return ErrFailed
		case err != nil && len(output) > 0:
			return fmt.Errorf("the package does not build:\n%s", bytes.TrimSpace(output))
		}
		return err
	})
}

func (p *Program) overlay() (load.Overlay, error) {
	overlay, dir := load.Overlay{}, p.Package.Dir
	maps.Copy(overlay, p.Overlay)
	names, err := overlay.Files(dir)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		file := filepath.Join(dir, name)
		if strings.HasSuffix(name, "_test.go") || isGenerated(overlay, file) {
			overlay[file] = nil
		}
	}
	for name, content := range p.Generated {
		overlay[filepath.Join(dir, name)] = content
	}
	overlay[filepath.Join(dir, "rulegen_run_test.go")] = p.Main.source(p.Package)
	if p.InModule {
		problems := pipeline.AddSupport(overlay, p.Package.Module)
		if problems.HasErrors() {
			err = problems
		}
	} else {
		err = addSupport(overlay, p.Package.Module, pipeline.RuntimeFolder)
	}
	if err != nil {
		return nil, err
	}

	// The driver has support of its own, since an imported one may be of another version.
	own := []byte(path.Join(p.Package.Module.Path, driverFolder))
	names, _ = fs.Glob(driverSource, "driver/*.go") // the pattern is valid
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		content, err := driverSource.ReadFile(name)
		if err != nil {
			return nil, err
		}
		overlay[filepath.Join(p.Package.Module.Dir, driverFolder, name)] = slices.Concat([]byte(buildLine), bytes.ReplaceAll(content, []byte(support.OwnPath), own))
	}
	return overlay, addSupport(overlay, p.Package.Module, driverFolder)
}

// buildLine lets a file build whatever the go line of its module is.
const buildLine = "//go:build " + codegen.Language + "\n\n"

// addSupport lays over a folder of a module the support package that the overlay's own files import from there.
func addSupport(overlay load.Overlay, module *load.Module, folder string) error {
	wanted := support.Copy{Path: path.Join(module.Path, folder), Portable: true}
	for _, content := range overlay {
		wanted.Add(support.UsesOf(content, wanted.Path))
	}
	files, err := wanted.FilesIn(filepath.Join(module.Dir, folder))
	maps.Copy(overlay, files)
	return err
}
