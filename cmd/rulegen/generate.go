package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/interrupt"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
)

var generateCommand = &command{
	name:      "generate",
	arguments: "[-portable] [-runtime IMPORTPATH] [packages]",
	summary:   "compile .rules files to Go",
	help: `
Generate compiles each x.rules to x_rules.go, and its tests to x_rules_test.go.
It copies what the module uses of the support package to internal/rulegen,
and deletes the output of .rules files that are gone. A run that fails changes nothing.

A package is a folder, "." by default. "./..." is every folder from here down, and
the path of a .rules file stands for its folder.

Examples:

  rulegen
  rulegen ./...
  rulegen shop/checkout.rules
  //go:generate rulegen         in a Go file, for "go generate"`,
	setup: func(flags *flag.FlagSet) func([]string) error {
		options := generationFlags(flags)
		return func(patterns []string) error {
			plan, _, err := planOutput(patterns, *options)
			if err != nil {
				return err
			}
			err = plan.Apply()
			if err != nil {
				return err
			}
			explainDeletions(plan)
			if err := foundNothing(plan, patterns); err != nil {
				// This is not a failure, so that a go:generate line still works after its last
				// .rules file is deleted.
				fmt.Fprintln(os.Stderr, "rulegen:", err)
			}
			return nil
		}
	},
}

// explainDeletions prints a note for each deleted output file when rulegen runs under "go
// generate". That command lists a package's files before it starts, and fails if one of them is
// then gone.
func explainDeletions(plan *pipeline.Plan) {
	if os.Getenv("GOFILE") == "" {
		return
	}
	for _, change := range plan.Changes {
		if change.New == nil && load.IsOutputName(change.Path) {
			fmt.Fprintf(os.Stderr, "rulegen: deleted %s, whose source is gone; if go generate now misses it, run that again\n", pipeline.Display(change.Path))
		}
	}
}

// generationFlags declares the flags that change what is generated.
func generationFlags(flags *flag.FlagSet) *pipeline.Options {
	options := &pipeline.Options{}
	options.Flags(flags)
	return options
}

// findFolders returns the folders that a command's package arguments name.
func findFolders(ctx context.Context, patterns []string) ([]string, error) {
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	return pipeline.Find(ctx, ".", patterns)
}

// onFolders calls work with the folders that the package patterns name, and with a progress line
// that lasts until work returns. An interrupt cancels the context.
func onFolders(patterns []string, work func(ctx context.Context, folders []string, progress *progress) error) error {
	return interrupt.Cancel(func(ctx context.Context) error {
		folders, err := findFolders(ctx, patterns)
		if err != nil {
			return err
		}
		progress := startProgress()
		defer progress.stop()
		return work(ctx, folders, progress)
	})
}

// planOutput compiles packages in memory and prints the warnings, which it also returns.
func planOutput(patterns []string, options pipeline.Options) (plan *pipeline.Plan, problems diag.List, err error) {
	err = onFolders(patterns, func(ctx context.Context, folders []string, progress *progress) error {
		options.Progress = progress.set
		plan, problems = pipeline.Generate(ctx, folders, options)
		return nil
	})
	if err != nil {
		return nil, nil, err
	} else if problems.HasErrors() {
		return nil, nil, problems
	}
	problems.Print(os.Stderr)
	return plan, problems, nil
}

// foundNothing returns an error if the packages that patterns name have no .rules file, and no old
// output to delete.
func foundNothing(plan *pipeline.Plan, patterns []string) error {
	if plan.Packages > 0 || len(plan.Changes) > 0 {
		return nil
	}
	return fmt.Errorf("no rules file in %s: %s", cmp.Or(strings.Join(patterns, " "), "this folder"), load.RulesFileNames)
}
