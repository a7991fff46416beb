package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/big"
	"os"
	"path/filepath"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/history"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/ir"
)

var diffCommand = &command{
	name:      "diff",
	arguments: "[flags] NAME FILE",
	summary:   "show which results an edit of the rules changes",
	help: `
Diff runs the facts in a file through a rule or rule set as it is at a git commit,
and as it is now. It prints each input whose result or error differs, with the
rules responsible, and then a count and the change in any total. It exits with 1
if any differs, and changes neither your files nor git's index.

The file is JSON, CSV or XLSX, as for "rulegen run"; "-" is standard input.

Examples:

  rulegen diff Shipping orders.csv
  rulegen diff -base main -json Screen orders.jsonl`,
	setup: func(flags *flag.FlagSet) func([]string) error {
		var o diffOptions
		flags.StringVar(&o.base, "base", "HEAD", "the git `commit` that has the old rules")
		flags.BoolVar(&o.json, "json", false, "print a JSON object for each change, and one that sums them up")
		o.facts.DefineFlags(flags)
		return func(args []string) error {
			if len(args) != 2 {
				return usagef("diff takes the name of a rule or rule set, and a file of facts")
			}
			return interruptibly(func(ctx context.Context) error { return o.run(ctx, args[0], args[1]) })
		}
	},
}

type diffOptions struct {
	base  string
	json  bool
	facts runner.Facts
}

func (o diffOptions) run(ctx context.Context, name, path string) error {
	file, err := openFacts(&o.facts, path)
	if err != nil {
		return err
	}
	defer file.Close()
	// Each version of the rules reads the facts separately, so input from a pipe is first copied to
	// a file.
	if !isRegular(file) {
		kept, err := os.CreateTemp("", "rulegen-facts")
		if err != nil {
			return err
		}
		defer os.Remove(kept.Name())
		defer kept.Close()
		copied := make(chan error, 1)
		go func() { _, err := io.Copy(kept, file); copied <- err }()
		select {
		case err = <-copied:
		case <-ctx.Done():
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
		o.facts.Data, o.facts.Typed = kept, false
	}
	dir, err := filepath.Abs(".")
	if err != nil {
		return err
	}
	earlier, err := history.AtCommit(ctx, dir, o.base)
	if err != nil {
		return err
	}
	progress := startProgress()
	defer progress.stop()
	printer := &driver.Printer{JSON: o.json, Input: o.facts.Name, Out: bufio.NewWriter(progress.above(os.Stdout)), Errs: progress.above(os.Stderr)}
	defer printer.Out.Flush()
	build := func(overlay load.Overlay) (*runner.Runner, error) {
		subject, err := runner.Find(ctx, dir, name, pipeline.Options{Overlay: overlay, Progress: progress.set})
		if err != nil {
			return nil, err
		}
		return runner.Build(ctx, subject, runner.Config{Stdout: printer.Errs, Stderr: os.Stderr})
	}
	now, err := build(nil)
	if err != nil {
		return err
	}
	defer now.Close()
	old, err := build(earlier.Overlay)
	if err != nil {
		if ctx.Err() == nil {
			fmt.Fprintf(printer.Errs, "rulegen: %s cannot be run as it is at %s:\n", name, o.base)
			if hint := earlier.Hint(); hint != "" {
				fmt.Fprintln(printer.Errs, "note:", hint)
			}
		}
		return err
	}
	defer old.Close()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	comparison, err := runner.Compare(ctx, old, now, o.facts, func(c *runner.Comparison, change *runner.Change) {
		progress.count(c.Inputs)
		if change != nil {
			printChange(printer, change)
		}
		if printer.OutputError() != nil {
			cancel()
		}
	})
	if err != nil {
		return cmp.Or(printer.OutputError(), err)
	}
	printComparison(printer, comparison)
	err = printer.Out.Flush()
	switch {
	case comparison.Unread == comparison.Inputs && comparison.Inputs > 0 && err == nil:
		return errors.New("no input could be read, so nothing was compared")
	case comparison.Changed > 0 && err == nil:
		return errReported
	}
	return err
}

func printChange(printer *driver.Printer, change *runner.Change) {
	if printer.JSON {
		printer.PrintJSON(struct {
			File string `json:"file,omitempty"`
			*runner.Change
		}{printer.Input, change})
		return
	}
	describe := func(side, other runner.Side) (outcome, rules string) {
		outcome = side.Text
		if side.Error != "" {
			outcome = "error (" + strings.ReplaceAll(side.Error, "\n", " ") + ")"
		} else if side.Text == other.Text && side.Exact != nil {
			outcome = string(side.Exact)
		} else if side.Text == other.Text {
			outcome = string(side.Result)
		}
		var names []string
		for _, rule := range side.Rules {
			names = append(names, rule.String())
		}
		return outcome, strings.Join(names, ", ")
	}
	old, oldRules := describe(change.Old, change.New)
	now, newRules := describe(change.New, change.Old)
	text := old + " -> " + now
	switch {
	case oldRules == newRules && oldRules != "":
		text += "  by " + newRules
	case oldRules != "" && newRules != "":
		text += "  was " + oldRules + "; now " + newRules
	case oldRules != "":
		text += "  no longer " + oldRules
	case newRules != "":
		text += "  now " + newRules
	}
	fmt.Fprintln(printer.Out, (&driver.LineError{Line: cmp.Or(change.Line, 1), Message: text}).In(printer.Input))
}

func printComparison(printer *driver.Printer, c *runner.Comparison) {
	type total struct {
		Name   string      `json:"name"`
		Inputs int         `json:"inputs"`
		Old    json.Number `json:"old"`
		New    json.Number `json:"new"`
		Change json.Number `json:"change"`
	}
	decimal := func(r *big.Rat) json.Number {
		places, _ := r.FloatPrec() // A sum of decimals has a finite number of places, so nothing is rounded.
		return json.Number(r.FloatString(places))
	}
	if c.Failed > 0 {
		printer.Report(c.Failure.Answer)
		fmt.Fprintf(printer.Errs, "note: %s failed, through no edit of the rules; the first is above\n", ir.Counted(c.Failed, "input"))
	}
	totals, text := []total{}, fmt.Sprintf("%d of %d changed", c.Changed, c.Inputs)
	for _, sum := range c.Totals {
		change := new(big.Rat).Sub(&sum.New, &sum.Old)
		t := total{sum.Name, sum.Inputs, decimal(&sum.Old), decimal(&sum.New), decimal(change)}
		totals = append(totals, t)
		if c.Changed == 0 || change.Sign() == 0 && t.Name != "result" {
			continue
		}
		text += "; total" + strings.Replace(strings.TrimPrefix(t.Name, "result"), ".", " ", 1)
		if t.Inputs < c.Inputs {
			text += fmt.Sprintf(" of the %d with both results:", t.Inputs)
		}
		text += strings.Replace(fmt.Sprintf(" %s -> %s (+%s)", t.Old, t.New, t.Change), "+-", "-", 1)
	}
	if !printer.JSON {
		fmt.Fprintln(printer.Out, text)
		return
	}
	printer.PrintJSON(struct {
		Inputs  int     `json:"inputs"`
		Changed int     `json:"changed"`
		Failed  int     `json:"failed"`
		Totals  []total `json:"totals"`
	}{c.Inputs, c.Changed, c.Failed, totals})
}
