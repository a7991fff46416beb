package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/codegen"
	"github.com/rulegen/rulegen/frontend/load"
)

var checkCommand = &command{
	name:      "check",
	arguments: "[-strict] [-portable] [-runtime IMPORTPATH] [packages]",
	summary:   "fail if generated code is out of date; for CI",
	help: `
Check compiles as generate does and writes nothing. It fails, with a diff, if
any output is stale, missing or left over, and also if it finds nothing to check.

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
			printOutdated(plan.Changes)
			switch {
			case len(plan.Changes) > 0:
				return fmt.Errorf("generated code is out of date: run %q", strings.Join(append([]string{"rulegen"}, patterns...), " "))
			case *strict && len(warnings) > 0:
				return errors.New("there are warnings, and -strict was given")
			}
			return foundNothing(plan, patterns)
		}
	},
}

// The limits on the diffs that check prints. Stale output is fixed by generating again, so a sample
// is enough.
const (
	maxDiffs     = 5
	maxDiffLines = 60
)

// printOutdated names each stale, missing or left-over file, and shows the first few diffs. The
// output of .rules files comes before the files of the support package.
func printOutdated(changes []pipeline.Change) {
	isOutput := func(change pipeline.Change) bool { return load.IsOutputName(change.Path) }
	isSupport := func(change pipeline.Change) bool { return !isOutput(change) }
	ordered := append(slices.DeleteFunc(slices.Clone(changes), isSupport), slices.DeleteFunc(slices.Clone(changes), isOutput)...)
	for i, change := range ordered {
		state := "stale"
		if change.Old == nil {
			state = "missing"
		} else if change.New == nil {
			state = "left over"
		}
		fmt.Printf("%s is %s\n", pipeline.Display(change.Path), state)
		if was, is := codegen.UnicodeVersion(change.Old), codegen.UnicodeVersion(change.New); was != "" && is != "" && was != is {
			fmt.Printf("it was generated for Unicode %s, and the Go that built this rulegen has Unicode %s: build rulegen with one version of Go everywhere\n", was, is)
		}
		if i < maxDiffs {
			fmt.Print(firstLines(change.Diff(), maxDiffLines))
		}
	}
}

func firstLines(text string, count int) string {
	lines := strings.SplitAfterN(text, "\n", count+1)
	if len(lines) > count && lines[count] != "" {
		lines[count] = fmt.Sprintf("... and %d more lines\n", strings.Count(lines[count], "\n"))
	}
	return strings.Join(lines, "")
}
