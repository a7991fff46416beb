// Package adopt makes a module's Go files import the generated drop-in for package regexp, wherever
// the program then behaves as before.
//
// The drop-in's Regexp is a different type from the standard one, so two places that exchange a regex
// must use the same package. Adopting a module therefore has four steps:
//
//  1. Type-check the whole module, in enough build configurations to see each file (module.go,
//     users.go, builds.go, check.go).
//  2. Give each use of package regexp a label, which the type checker carries along with the
//     values (label.go).
//  3. Link the labels of types that must be identical, and pin the labels that must keep the standard
//     type, such as those in the public API. A pin spreads along the links (graph.go, flow.go, escape.go,
//     unchecked.go).
//  4. Edit the imports for the uses that no pin has reached (edit.go).
//
// The analysis takes the drop-in for the standard package. It therefore reaches the same result in a
// module that a killed run has left half edited, and a second run finishes the job.
package adopt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/token"
	"maps"
	"os/exec"
	"slices"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
)

// Options are the settings of a run.
type Options struct {
	pipeline.Options
	// Application promises that no other module imports this one, so exported names may change type.
	Application bool
}

// A Finding describes one use of package regexp, such as a call of regexp.MustCompile.
type Finding struct {
	Position token.Position
	Name     string // the name that is used, such as "MustCompile"
	Reason   string // why the use stays on the standard package; empty if it is on the drop-in after the run
	Public   bool   // the reason is the module's public API
	Earlier  bool   // the use was on the drop-in before the run
	Dynamic  bool   // the use takes a pattern that is not a constant
}

// A Result is what adopting would do. Nothing is written until [Result.Apply].
type Result struct {
	Findings  []Finding
	Edits     []pipeline.Change // to the user's own files
	generated *pipeline.Plan
}

// Apply writes the generated files, and then the edits. Each file is replaced in one step.
func (r *Result) Apply() error {
	r.generated.Changes = append(r.generated.Changes, r.Edits...)
	return r.generated.Apply()
}

// Folders plans the adoption of the packages in absolute folders. It fails if those packages do not
// compile now, or would not compile afterwards.
func Folders(ctx context.Context, folders []string, options Options) (*Result, error) {
	modules, err := readModules(ctx, folders)
	if err != nil {
		return nil, err
	}
	result := &Result{generated: &pipeline.Plan{}}
	var adopted []string // the folders that use the drop-in after the run
	for _, m := range modules {
		options.report("reading the Go packages")
		err := analyze(ctx, m, options.Application)
		if err != nil {
			return nil, err
		}
		adopted = append(adopted, result.add(m)...)
	}
	if len(adopted) == 0 {
		return result, nil
	}
	options.Overlay = (&pipeline.Plan{Changes: result.Edits}).Overlay()
	plan, problems := pipeline.Generate(ctx, adopted, options.Options)
	if plan == nil {
		return nil, append(problems, diag.FromError(errors.New("the result cannot be generated, so no file was changed"))...)
	}
	result.generated = plan
	maps.Copy(options.Overlay, plan.Overlay())
	options.report("compiling the result")
	for _, m := range modules {
		err := compile(ctx, m, options.Overlay)
		if err != nil {
			return nil, fmt.Errorf("the result would not compile, so no file was changed:\n%w", err)
		}
	}
	return result, nil
}

func (o Options) report(activity string) {
	if o.Progress != nil {
		o.Progress(activity)
	}
}

// add records the findings and the edits for an analyzed module. It returns the folders that the user
// named and that use the drop-in after the edits.
func (r *Result) add(m *module) (adopted []string) {
	for _, f := range m.files() {
		if !f.folder.named {
			continue
		}
		if content := edit(f, m.dropIn); content != nil {
			r.Edits = append(r.Edits, pipeline.Change{Path: f.path, Old: f.content, New: content})
		}
		for _, u := range f.uses {
			found := Finding{Position: u.position, Name: u.name, Earlier: u.earlier, Dynamic: u.dynamic}
			if u.onDropIn {
				adopted = append(adopted, f.folder.dir)
			} else {
				found.Reason, found.Public = u.whyStays()
			}
			r.Findings = append(r.Findings, found)
		}
	}
	return slices.Compact(adopted)
}

// compile builds the packages of m that compiled before, and their tests, as they would be with the
// overlay. It links and runs nothing.
func compile(ctx context.Context, m *module, overlay load.Overlay) error {
	var folders []string
	for _, d := range m.folders {
		if d.compiles && d.usesRegexp && !d.skipped {
			folders = append(folders, d.dir)
		}
	}
	if len(folders) == 0 {
		return nil
	}
	return overlay.WithFlags(func(flags []string) error {
		cmd := exec.CommandContext(ctx, "go", slices.Concat([]string{"list", "-export", "-test", "-f={{/**/}}"}, flags, folders)...)
		cmd.Dir = m.Dir
		output, err := cmd.CombinedOutput()
		if err != nil {
			return fmt.Errorf("%s (go: %w)", bytes.TrimSpace(output), err)
		}
		return nil
	})
}
