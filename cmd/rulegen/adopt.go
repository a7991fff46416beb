package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/adopt"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/codegen"
	"github.com/rulegen/rulegen/ir"
)

var adoptCommand = &command{
	name:      "adopt",
	arguments: "[-n] [-app] [-portable] [-runtime IMPORTPATH] [packages]",
	summary:   "switch Go code from regexp to a faster drop-in",
	help: `
Adopt changes imports of regexp to internal/rulegen/regexp, a generated package
with the same API and the same results, and generates it. Patterns stay in Go.

A regex stays on regexp if it reaches the module's public API, another module, or
an interface whose type may be inspected. Adopt lists each use that stays, with the
reason. If the result would not compile, no file changes.

Examples:

  rulegen adopt -n ./...        show what would change
  rulegen adopt ./...
  rulegen adopt -app ./...      in a program that no other module imports`,
	setup: func(flags *flag.FlagSet) func([]string) error {
		var options adopt.Options
		options.Flags(flags)
		flags.BoolVar(&options.Application, "app", false, "no other module imports this one, so exported regexes may change type too")
		dryRun := flags.Bool("n", false, "show the diff and write nothing")
		return func(patterns []string) error {
			var result *adopt.Result
			err := onFolders(patterns, func(ctx context.Context, folders []string, progress *progress) (err error) {
				options.Progress = progress.set
				result, err = adopt.Folders(ctx, folders, options)
				return err
			})
			if err != nil {
				return err
			}
			if *dryRun {
				for _, change := range result.Edits {
					fmt.Print(change.Diff())
				}
				printAdoption(result, "would move", options.Application)
				return nil
			}
			err = result.Apply()
			if err != nil {
				return err
			}
			printAdoption(result, "moved", options.Application)
			if len(result.Edits) > 0 {
				fmt.Fprintf(os.Stderr, "note: building now needs a toolchain of %s or later; the go line of go.mod can stay as it is\n", codegen.Language)
			}
			return nil
		}
	},
}

// printAdoption prints each use of regexp that stays, the totals, and what the user can do next. verb
// is "moved" or "would move", and application says whether -app was given.
func printAdoption(result *adopt.Result, verb string, application bool) {
	if len(result.Findings) == 0 {
		fmt.Println("found no use of package regexp")
		return
	}
	var moved, earlier, dynamic, public int
	for _, found := range result.Findings {
		switch {
		case found.Reason != "":
			fmt.Printf("%s:%d:%d: regexp.%s stays: %s\n", pipeline.Display(found.Position.Filename), found.Position.Line, found.Position.Column, found.Name, found.Reason)
		case found.Earlier:
			earlier++
		default:
			moved++
		}
		if found.Reason == "" && found.Dynamic {
			dynamic++
		}
		if found.Public {
			public++
		}
	}
	fmt.Printf("%s %d of %s of regexp, in %s", verb, moved, ir.Counted(len(result.Findings)-earlier, "use"), ir.Counted(len(result.Edits), "file"))
	if earlier > 0 {
		fmt.Printf("; the drop-in already had %d", earlier)
	}
	fmt.Println()
	if public > 0 && !application {
		fmt.Printf("The public API holds back %s. If no other module imports this one, run adopt again with -app.\n"+
			"Otherwise keep each exported regex for callers, and search with a private one of the same pattern.\n", ir.Counted(public, "use"))
	}
	if dynamic > 0 {
		fmt.Printf("Patterns are built at run time in %s, and get faster once they are recorded on typical input:\n"+
			"\trulegen record -- go test ./...\n", ir.Counted(dynamic, "place"))
	}
}
