// Package pipeline is the entry point of the compiler: the one way from .rules files to Go files.
// The commands, the editors and the tests all go through it, so they cannot disagree. The packages
// of the stages (frontend, ir, opt, lower, hir and codegen) are not meant to be driven directly.
//
// Generating works in memory and ends in a [Plan], which the caller applies or only inspects:
//
//	folders, err := pipeline.Find(ctx, ".", []string{"./..."})
//	if err != nil {
//		return err
//	}
//	plan, problems := pipeline.Generate(ctx, folders, pipeline.Options{})
//	if problems.HasErrors() {
//		return problems
//	}
//	return plan.Apply()
//
// A tool that needs the checked program of one package calls the steps of [Generate] itself: [Load],
// then [Check], then [Emit].
//
// Cancelling a context stops the go commands that loading starts, and keeps the next stage from
// starting. Those commands get the environment of the process, and messages give paths from its
// working folder. A panic in any stage has an [ir.Panic] as its value, which names the stage or pass.
package pipeline

import (
	"context"
	"os"
	"path/filepath"

	"github.com/rulegen/rulegen/codegen"
	"github.com/rulegen/rulegen/frontend/load"
)

// Find returns the absolute, sorted folders that package patterns such as "./..." name, as seen
// from dir. See [load.Find] for the patterns.
func Find(ctx context.Context, dir string, patterns []string) ([]string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return load.Find(dir, patterns, LoadConfig(ctx, nil))
}

// LoadConfig returns the configuration with which the pipeline loads packages.
func LoadConfig(ctx context.Context, overlay load.Overlay) load.Config {
	return load.Config{Context: ctx, Env: os.Environ(), BaseDir: workingFolder(), Overlay: overlay, Header: codegen.Header}
}

// Display returns how messages show an absolute path: relative to the working folder, if that is shorter.
func Display(path string) string { return load.Config{BaseDir: workingFolder()}.Display(path) }

// ReadRules returns the content of a .rules file. It refuses a file that is too large without reading it.
func ReadRules(path string, overlay load.Overlay) ([]byte, error) {
	return load.ReadRules(path, load.Config{BaseDir: workingFolder(), Overlay: overlay})
}

// workingFolder returns "" if the working folder is gone. Messages then show absolute paths.
func workingFolder() string {
	dir, _ := os.Getwd()
	return dir
}
