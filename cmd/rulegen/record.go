package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/known"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/record"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/load"
)

var recordCommand = &command{
	name:      "record",
	arguments: "[-check] -- COMMAND [arguments]",
	summary:   "learn the patterns that a program builds at run time",
	help: `
Record runs a go command, or a script that calls one, and notes each pattern that
is compiled with the package that "rulegen adopt" put in place of regexp. It adds
the new ones to regexp.patterns, marks those that took the time, and generates.

Patterns can hold private text, so it prints each one that it adds. Its report
goes to standard error, and its exit status is the command's.

Examples:

  rulegen record -- go test ./...
  rulegen record -- go run . testdata/typical.log
  rulegen record -check -- go test ./...   in CI: fail if the list has gone stale`,
	setup: func(flags *flag.FlagSet) func([]string) error {
		check := flags.Bool("check", false, fmt.Sprintf("write nothing, and fail if unknown patterns take over %d%% of the time", maxUnknownPercent))
		return func(args []string) error {
			if len(args) == 0 {
				return usagef(`record takes a command, as in "rulegen record -- go test ./..."`)
			}
			return runRecording(args, *check)
		}
	},
}

// maxUnknownPercent is the share of the time in unknown patterns above which "record -check" fails.
const maxUnknownPercent = 10

func runRecording(args []string, check bool) error {
	userEnv := os.Environ()
	userFlags := adjustGoEnv(false)
	session, err := startRecording()
	if err != nil {
		return err
	}
	defer session.Close()
	status, err := session.Run(args, userEnv, userFlags)
	if err != nil {
		return err
	}
	profiles := map[*load.Module]*record.Profile{}
	for _, module := range session.Modules {
		profile, err := session.Profile(module)
		if err != nil {
			return err
		} else if !profile.IsEmpty() {
			profiles[module] = profile
		}
	}
	session.Close() // now, because a signal during generation ends the process without deferred calls

	if len(profiles) == 0 && status == 0 {
		fmt.Fprintf(os.Stderr, "rulegen: nothing was recorded: the command must build and run Go that compiles a pattern with %s.\n"+
			"If no test does that, record the program itself: rulegen record -- go run .\n"+
			"A program that was built earlier does not record, nor does a build that replaces GOFLAGS or measures that package's coverage.\n", known.Folder)
		if check {
			return errReported
		}
	}
	for _, module := range session.Modules {
		if profiles[module] != nil {
			err = errors.Join(err, useProfile(module, profiles[module], check))
		}
	}
	if status != 0 {
		return commandFailure{status, err}
	}
	return err
}

// startRecording prepares to record the module of the working folder, or the modules of its
// workspace. It reads their pattern lists first, so that a bad line does not waste a long run.
func startRecording() (*record.Session, error) {
	dir, err := filepath.Abs(".")
	if err != nil {
		return nil, err
	}
	modules, err := load.MainModules(dir, pipeline.LoadConfig(context.Background(), nil))
	if err != nil {
		return nil, err
	}
	for _, module := range modules {
		if _, problems := known.ReadList(module, nil); problems.HasErrors() {
			return nil, problems
		}
	}
	return record.Start(modules)
}

// useProfile updates a module's pattern list and drop-in package from what was recorded, and prints
// the report. With check it writes nothing, and fails if the list is too far out of date.
func useProfile(module *load.Module, profile *record.Profile, check bool) error {
	patterns, problems := known.Patterns(module, nil)
	if problems.HasErrors() {
		return problems
	}
	findings := record.Learn(profile, patterns)
	if check {
		findings.PrintChecked(os.Stderr)
		if 100*findings.UnknownShare > maxUnknownPercent {
			return fmt.Errorf("unknown patterns took over %d%% of the time: record again without -check", maxUnknownPercent)
		}
		return nil
	}
	// The list is saved before generating, so that a failure there does not lose the recording.
	err := addToList(module, findings.Changed)
	if err != nil {
		return err
	}
	findings.PrintAdded(os.Stderr, pipeline.Display(filepath.Join(module.Dir, known.FileName)))
	plan, _, err := planOutput([]string{filepath.Join(module.Dir, known.Folder)}, pipeline.Options{})
	if err != nil {
		return err
	}
	return plan.Apply()
}

// addToList writes patterns into a module's pattern list. With no patterns it leaves the file as it is.
func addToList(module *load.Module, patterns []known.Pattern) error {
	if len(patterns) == 0 {
		return nil
	}
	list, problems := known.ReadList(module, nil)
	if problems.HasErrors() {
		return problems
	}
	for _, pattern := range patterns {
		list.Add(pattern.Text, pattern.Hot)
	}
	var plan pipeline.Plan
	plan.Add(list.Path, list.Saved, pipeline.SavedLike(list.Saved, list.String()))
	return plan.Apply()
}
