// Package adopt moves regexes from Go files to .rules files, wherever the type checker shows that the
// program stays the same.
//
// For each package it finds the sites that compile a regex, works out their patterns, traces where
// their values go, settles what becomes of the Go that the patterns were made from, and edits the text.
package adopt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
)

// A Finding is one use of package regexp to compile a pattern, and what became of it.
type Finding struct {
	Position token.Position
	Name     string // of the regex it became, or else of its variable, if it has one
	File     string // the .rules file it moved to
	Guarded  bool   // its Go stays, in a check that the two agree
	Reason   string // why it was left; empty if it moved
}

// A Result is what adopting would do. Nothing is written until its plans are applied.
type Result struct {
	Findings  []Finding
	Edits     *pipeline.Plan // to files that people own
	Generated *pipeline.Plan
	// Misaligned are the edited files in which gofmt would now move the columns of other lines.
	Misaligned []string
}

// Folders plans the adoption of the regexes in absolute folders. It fails if the packages do not
// compile now, or would not afterwards.
func Folders(ctx context.Context, folders []string, options pipeline.Options) (*Result, error) {
	result := &Result{Edits: &pipeline.Plan{}, Generated: &pipeline.Plan{}}
	byModule, err := groupCandidates(folders)
	if err != nil {
		return nil, err
	}
	edited := map[string][]string{} // folders, by that of their module
	for _, moduleDir := range slices.Sorted(maps.Keys(byModule)) {
		report(options, "reading the Go packages")
		targets, err := loadTargets(moduleDir, byModule[moduleDir])
		if err != nil {
			return nil, err
		}
		for _, target := range targets {
			before := len(result.Edits.Changes)
			err := target.adopt(result, directive(moduleDir, options))
			if err != nil {
				return nil, err
			}
			if len(result.Edits.Changes) > before {
				edited[moduleDir] = append(edited[moduleDir], target.Dir)
			}
		}
	}
	if len(edited) == 0 {
		return result, nil
	}
	options.Overlay = result.Edits.Overlay()
	plan, problems := pipeline.Generate(ctx, slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(edited))...))), options)
	if plan == nil {
		return nil, append(problems, diag.FromError(errors.New("the result cannot be generated, so no file was changed"))...)
	}
	result.Generated = plan
	maps.Copy(options.Overlay, plan.Overlay())
	report(options, "compiling the result")
	for _, moduleDir := range slices.Sorted(maps.Keys(edited)) {
		err := compile(moduleDir, edited[moduleDir], options.Overlay)
		if err != nil {
			return nil, fmt.Errorf("the result would not compile, so no file was changed:\n%w", err)
		}
	}
	return result, nil
}

func report(options pipeline.Options, activity string) {
	if options.Progress != nil {
		options.Progress(activity)
	}
}

// groupCandidates returns the folders that are worth type checking, by the folder of their module.
func groupCandidates(folders []string) (map[string][]string, error) {
	byModule := map[string][]string{}
	for _, dir := range folders {
		names, err := load.Overlay(nil).Files(dir)
		if err != nil {
			return nil, err
		}
		mentions := func(name string) bool {
			if filepath.Ext(name) != ".go" {
				return false
			}
			content, err := os.ReadFile(filepath.Join(dir, name))
			return err != nil || bytes.Contains(content, []byte(`"regexp"`))
		}
		if !slices.ContainsFunc(names, mentions) {
			continue
		}
		module, err := load.ModuleOf(dir)
		if err != nil {
			return nil, err
		}
		byModule[module.Dir] = append(byModule[module.Dir], dir)
	}
	return byModule, nil
}

// directive returns the go:generate line that suits a module.
func directive(moduleDir string, options pipeline.Options) string {
	line := "//go:generate rulegen"
	goMod, _ := os.ReadFile(filepath.Join(moduleDir, "go.mod"))
	if bytes.Contains(goMod, []byte("rulegen/cmd/rulegen")) {
		line = "//go:generate go tool rulegen"
	}
	if options.Runtime != "" {
		line += " -runtime " + options.Runtime
	}
	if options.Portable {
		line += " -portable"
	}
	return line
}

// compile builds packages and their tests as they would be with the overlay. It links and runs nothing.
func compile(moduleDir string, folders []string, overlay load.Overlay) error {
	return overlay.WithFlags(func(flags []string) error {
		cmd := exec.Command("go", slices.Concat([]string{"list", "-export", "-test", "-f={{/**/}}"}, flags, folders)...)
		cmd.Dir = moduleDir
		output, err := cmd.CombinedOutput()
		if err != nil {
			return fmt.Errorf("%s (go: %w)", bytes.TrimSpace(output), err)
		}
		return nil
	})
}

// firstError returns the first error of the packages, or nil.
func firstError(pkgs []*packages.Package) error {
	for _, pkg := range pkgs {
		if len(pkg.Errors) > 0 {
			return errors.New(strings.TrimPrefix(pkg.Errors[0].Error(), "-: "))
		}
	}
	return nil
}
