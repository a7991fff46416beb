package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/rulegen/rulegen/cmd/rulegen/adopt"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/interrupt"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/codegen"
)

var adoptCommand = &command{
	name:      "adopt",
	arguments: "[-n] [-portable] [-runtime IMPORTPATH] [packages]",
	summary:   "move regexes from Go to .rules files",
	help: `
Adopt finds each use of package regexp whose pattern it can work out, and moves
it, with its name and comment, from x.go to x.rules. Private types that hold the
regex become an interface. It adds the go:generate line, fixes the imports and
generates.

It moves a regex only if the type checker shows that nothing else changes, and
says why it leaves each of the others. If the result would not compile, no file changes.

Examples:

  rulegen adopt -n ./...        show what would change
  rulegen adopt ./...`,
	setup: func(flags *flag.FlagSet) func([]string) error {
		options := generationFlags(flags)
		dryRun := flags.Bool("n", false, "show the diff and write nothing")
		return func(patterns []string) error {
			var result *adopt.Result
			err := interrupt.Cancel(func(ctx context.Context) error {
				folders, err := findFolders(ctx, patterns)
				if err != nil {
					return err
				}
				progress := startProgress()
				defer progress.stop()
				options.Progress = progress.set
				result, err = adopt.Folders(ctx, folders, *options)
				return err
			})
			if err != nil {
				return err
			}
			if *dryRun {
				for _, change := range result.Edits.Changes {
					fmt.Print(change.Diff())
				}
				printFindings(result.Findings, "would move", "would leave")
				return nil
			}
			all := pipeline.Plan{Changes: slices.Concat(result.Edits.Changes, result.Generated.Changes)}
			err = all.Apply()
			if err != nil {
				return err
			}
			printFindings(result.Findings, "moved", "left")
			if len(result.Edits.Changes) > 0 {
				fmt.Fprintf(os.Stderr, "note: building now needs a toolchain of %s or later; the go line of go.mod can stay as it is\n", codegen.Language)
			}
			for _, path := range result.Misaligned {
				fmt.Fprintf(os.Stderr, "note: lines beside the edits keep their columns; to realign them, run gofmt -w %s\n", pipeline.Display(path))
			}
			return nil
		}
	},
}

func printFindings(findings []adopt.Finding, moved, left string) {
	count := 0
	for _, found := range findings {
		fmt.Printf("%s:%d:%d: ", pipeline.Display(found.Position.Filename), found.Position.Line, found.Position.Column)
		if found.Reason == "" {
			count++
			fmt.Printf("%s %s to %s", moved, found.Name, pipeline.Display(found.File))
			if found.Guarded {
				fmt.Print(", with a check that it agrees with the Go that stays")
			}
			fmt.Println()
		} else {
			fmt.Printf("%s %s: %s\n", left, cmp.Or(found.Name, "this regex"), found.Reason)
		}
	}
	if len(findings) == 0 {
		fmt.Println("found no call of package regexp that takes a pattern")
	} else {
		fmt.Printf("%s %d of %d\n", moved, count, len(findings))
	}
}
