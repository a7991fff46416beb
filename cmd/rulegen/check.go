package main

import (
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/load"
)

var checkCommand = &command{
	name:      "check",
	arguments: "[-strict] [-runtime IMPORTPATH] [packages]",
	summary:   "fail if generated code is out of date; for CI",
	help: `
Check compiles as generate does and writes nothing. It fails, with a diff, if
any output is stale, missing or left over.

Examples:

  rulegen check ./...
  rulegen check -strict ./...   also fail on a rule that can never fire`,
	setup: func(flags *flag.FlagSet) func([]string) error {
		options := generationFlags(flags)
		strict := flags.Bool("strict", false, "fail on warnings too")
		return func(patterns []string) error {
			plan, warnings, err := planOutput(patterns, *options)
			if err != nil {
				return err
			}
			for _, change := range plan.Changes {
				printOutdated(change)
			}
			switch {
			case len(plan.Changes) > 0:
				return fmt.Errorf("generated code is out of date: run %q", strings.Join(append([]string{"rulegen"}, patterns...), " "))
			case *strict && len(warnings) > 0:
				return errors.New("there are warnings, and -strict was given")
			}
			return nil
		}
	},
}

// maxDiffLines is how much of one file's diff is shown. Nobody mends generated code by reading more.
const maxDiffLines = 60

func printOutdated(change pipeline.Change) {
	state := "stale"
	if change.Old == nil {
		state = "missing"
	} else if change.New == nil {
		state = "left over"
	}
	fmt.Printf("%s is %s\n", load.Display(change.Path), state)
	diff := change.Diff()
	lines := strings.SplitAfterN(diff, "\n", maxDiffLines+1)
	if len(lines) > maxDiffLines && lines[maxDiffLines] != "" {
		lines[maxDiffLines] = fmt.Sprintf("... and %d more lines\n", strings.Count(lines[maxDiffLines], "\n"))
	}
	fmt.Print(strings.Join(lines, ""))
}
