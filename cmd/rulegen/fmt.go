package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
)

var fmtCommand = &command{
	name:      "fmt",
	arguments: "[-l] [paths]",
	summary:   "give .rules files the standard layout",
	help: `
Fmt rewrites .rules files in the standard layout. It changes only the space
between words, so comments and meaning stay. If any file has a syntax error, none is changed.

A path is a file, or a folder with all below it; the default is ".".
The path "-" formats standard input to standard output, for editors.

Examples:

  rulegen fmt
  rulegen fmt checkout.rules
  rulegen fmt -l .              in CI: list the files that differ, and fail if any does`,
	setup: func(flags *flag.FlagSet) func([]string) error {
		list := flags.Bool("l", false, "change nothing; list the files that would change, and exit with 1 if there are any")
		return func(paths []string) error {
			if slices.Contains(paths, "-") {
				if len(paths) > 1 || *list {
					return usagef(`"-" cannot be combined with other paths or with -l`)
				}
				return formatStandardInput()
			}
			plan, err := planFormatting(paths)
			if err != nil {
				return err
			}
			if !*list {
				return plan.Apply()
			}
			for _, change := range plan.Changes {
				fmt.Println(pipeline.Display(change.Path))
				err = errReported
			}
			return err
		}
	},
}

func formatStandardInput() error {
	// Twice the limit, since CRLF line ends count as one byte.
	content, err := io.ReadAll(io.LimitReader(os.Stdin, 2*syntax.MaxFileSize+1))
	if err != nil {
		return err
	}
	formatted, problems := syntax.Format(diag.NewSource("<standard input>", content))
	if problems.HasErrors() {
		return problems
	}
	_, err = os.Stdout.Write(pipeline.SavedLike(content, formatted))
	return err
}

func planFormatting(paths []string) (*pipeline.Plan, error) {
	files, err := findRulesFiles(paths)
	if err != nil {
		return nil, err
	}
	plan := &pipeline.Plan{}
	var problems diag.List
	for _, name := range files {
		content, err := pipeline.ReadRules(name, nil)
		if err != nil {
			problems = append(problems, diag.FromError(err)...)
			continue
		}
		formatted, syntaxErrors := syntax.Format(diag.NewSource(pipeline.Display(name), content))
		problems = append(problems, syntaxErrors...)
		plan.Add(name, content, pipeline.SavedLike(content, formatted))
	}
	if problems.HasErrors() {
		return nil, problems
	}
	return plan, nil
}

// findRulesFiles returns the absolute paths of the given files, and of the .rules files in and below the given folders.
func findRulesFiles(paths []string) (files []string, err error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			if filepath.Ext(path) != ".rules" {
				return nil, fmt.Errorf("%s is not a .rules file", path)
			}
			path, err = filepath.Abs(path)
			if err != nil {
				return nil, err
			}
			files = append(files, path)
			continue
		}
		folders, err := pipeline.Find(context.Background(), ".", []string{filepath.Join(strings.TrimSuffix(path, "..."), "...")})
		if err != nil {
			return nil, err
		}
		for _, dir := range folders {
			names, err := load.Overlay(nil).Files(dir)
			if err != nil {
				return nil, err
			}
			for _, name := range names {
				if load.IsRulesFile(name) {
					files = append(files, filepath.Join(dir, name))
				}
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}
