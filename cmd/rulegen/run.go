package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"golang.org/x/term"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/interrupt"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/batch"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/ir"
)

var runCommand = &command{
	name:      "run",
	arguments: "[flags] NAME [file]",
	summary:   "try a rule, regex or flow of this folder",
	help: `
Run compiles this folder's .rules files as they are now, and runs one declaration
on a file or standard input. It writes nothing to the folder.

A rule or rule set reads JSON: the value itself for one parameter, an object
keyed by name for several. Values may be a line each, span lines, or be in an
array. It also reads the rows of a .csv or .xlsx file, under a header of fields
such as customer.tier. A bad value is reported and the rest still run.

A regex prints the matches and groups of each line, and a regex set their labels
and spans too. With -stream, a set's matches may span lines. A flow is a conversation.

Examples:

  echo '{"Country": "KP"}' | rulegen run Screen
  rulegen run -explain Screen orders.json
  rulegen run -csv Shipping orders.xlsx >quotes.csv
  rulegen run -cover Screen orders.csv
  rulegen run Email addresses.txt
  tail -f app.log | rulegen run -stream Leaks
  rulegen run -args '{"name": "Li"}' Support`,
	setup: func(flags *flag.FlagSet) func([]string) error {
		var o runOptions
		o.DefineFlags(flags)
		flags.Lookup("explain").Usage += "; for a flow, its variables"
		flags.StringVar(&o.args, "args", "", "a flow's parameters, as a JSON `object` keyed by name")
		flags.BoolVar(&o.stream, "stream", false, "search the input as one text, so that a regex set's matches may span lines")
		return func(args []string) error {
			if len(args) != 1 && len(args) != 2 {
				return usagef("run takes the name of a declaration, and at most one file")
			} else if err := o.Check(); err != nil {
				return usagef("%v", err)
			}
			return o.run(args[0], append(args, "-")[1])
		}
	},
}

type runOptions struct {
	batch.Options
	args   string
	stream bool
}

func (o runOptions) run(name, path string) error {
	file, err := openFacts(&o.Facts, path)
	if err != nil {
		return err
	}
	defer file.Close()
	progress := startProgress()
	defer progress.stop()
	var subject *runner.Subject
	err = interrupt.Cancel(func(ctx context.Context) (err error) {
		subject, err = findDeclaration(ctx, name, pipeline.Options{Progress: progress.set})
		return err
	})
	if err != nil {
		return err
	}
	_, isFlow := subject.Decl.(*ir.Flow)
	callable, isCallable := subject.Decl.(ir.Callable)
	_, isType := subject.Decl.(*ir.OwnType)
	_, isService := subject.Decl.(*ir.Service)
	_, isSet := subject.Decl.(*ir.RegexSet)
	switch {
	case isService:
		return usagef("%s is a service; run one of its rules, or make a program from it with: rulegen build %[1]s", name)
	case isType:
		return usagef("%s is a type; run a rule that takes it", name)
	case o.args != "" && !isFlow:
		return usagef("-args is for flows; %s reads a file or standard input", name)
	case o.stream && !isSet:
		return usagef("-stream is for regex sets")
	case o.Explain && !isFlow && !isCallable:
		return usagef("-explain is for rules, rule sets and flows")
	case (o.CSV || o.Cover || o.Parallel || o.Facts.IgnoreUnknown || o.Facts.Sheet != "") && !isCallable:
		return usagef("-csv, -cover, -parallel, -ignore-unknown and -sheet are for rules and rule sets")
	}
	if o.Facts.Typed && !isFlow && (!isCallable || len(callable.Sig().Params) > 0) {
		fmt.Fprintf(progress.above(os.Stderr), "note: type the input for %s, a line at a time\n", name)
	}
	printer := o.NewPrinter(progress.above(os.Stdout), progress.above(os.Stderr))
	r := &running{o, printer, progress, !isRegular(file)}
	return interruptibly(func(ctx context.Context) error {
		switch {
		case isCallable:
			err = r.rules(ctx, subject)
		case isFlow:
			err = r.flow(ctx, subject)
		default:
			err = r.regex(ctx, subject)
		}
		return cmp.Or(err, flushAnswers(printer))
	})
}

// flushAnswers flushes the output of printer. It returns errReported if some answer was an error.
func flushAnswers(printer *driver.Printer) error {
	err := printer.Out.Flush()
	if err == nil && printer.Failed {
		return errReported
	}
	return err
}

// running holds the state of one `rulegen run`, once the declaration has been found.
type running struct {
	runOptions
	printer  *driver.Printer
	progress *progress
	streamed bool // the input is a terminal or pipe, so each answer must be shown without waiting for more
}

func (r *running) config() runner.Config {
	return runner.Config{Explain: r.Explain, Cover: r.Cover, Stdout: r.Printed(r.printer), Stderr: os.Stderr}
}

// canContinue is called after each answer, and reports whether the output can still be written.
func (r *running) canContinue() bool {
	if r.streamed {
		r.printer.Out.Flush()
	}
	return r.printer.OutputError() == nil
}

// regex prints the matches of a regex or regex set in each line of the input.
func (r *running) regex(ctx context.Context, subject *runner.Subject) error {
	regex, err := runner.Open(ctx, subject, r.config())
	r.progress.stop()
	if err != nil {
		return err
	}
	defer regex.Close()
	return regex.Match(ctx, r.Facts, r.JSON, r.stream, r.canContinue)
}

// flow holds a conversation between a flow and the input.
func (r *running) flow(ctx context.Context, subject *runner.Subject) error {
	flow, err := runner.Open(ctx, subject, r.config())
	r.progress.stop()
	if err != nil {
		return err
	}
	defer flow.Close()
	for turn, err := range flow.Converse(ctx, r.args, r.Facts, r.Explain) {
		if err != nil {
			turn.Error = err.Error()
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		r.printTurn(turn)
		if !r.canContinue() {
			break
		}
	}
	return nil
}

// printTurn prints what a flow said in one step, and then its error or, with -explain, its state and variables.
func (r *running) printTurn(turn driver.Turn) {
	for _, line := range turn.Said {
		if r.JSON {
			r.printer.PrintJSON(map[string]string{"say": line})
		} else {
			fmt.Fprintln(r.printer.Out, line)
		}
	}
	switch {
	case turn.BadArguments:
		r.printer.Print(driver.Answer{Error: "-args: " + turn.Error})
	case turn.Error != "":
		r.printer.Print(driver.Answer{Error: turn.Error})
	case r.Explain && r.JSON:
		variables := map[string]json.RawMessage{}
		maps.Copy(variables, turn.Values)
		r.printer.PrintJSON(map[string]any{"state": turn.State, "done": turn.Done, "variables": variables})
	case r.Explain:
		line := "  state " + turn.State
		if turn.Done {
			line += ", done"
		}
		for _, v := range turn.Variables {
			line += fmt.Sprintf("; %s = %s", v.Name, v.Text)
		}
		fmt.Fprintln(r.printer.Out, line)
	}
}

// rules prints the answer of a rule or rule set to each input value, or with -cover how often each rule fired.
func (r *running) rules(ctx context.Context, subject *runner.Subject) error {
	rules, err := runner.Build(ctx, subject, r.config())
	if err != nil {
		return err
	}
	defer rules.Close()
	if r.streamed {
		r.progress.stop()
	}
	return r.Print(rules.Description, rules.Evaluator(ctx), r.printer, r.progress.count)
}

// findDeclaration checks the package in the working folder, and returns the named declaration.
func findDeclaration(ctx context.Context, name string, options pipeline.Options) (*runner.Subject, error) {
	dir, err := filepath.Abs(".")
	if err != nil {
		return nil, err
	}
	return runner.Find(ctx, dir, name, options)
}

// interruptibly calls run with a context that ends on an interrupt, so that run can remove its temporary files.
// For the same reason, a closed output pipe becomes a write error. Neither is reported to the user.
func interruptibly(run func(context.Context) error) error {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // without this, a write to a closed pipe would kill the process
	ctx, stop := signal.NotifyContext(context.Background(), interrupt.Signals...)
	defer stop()
	err := run(ctx)
	if err != nil && (ctx.Err() != nil || errors.Is(err, syscall.EPIPE)) {
		return errReported
	}
	return err
}

// openFacts opens the file at path, or standard input for "-", and makes it the source of facts.
func openFacts(facts *runner.Facts, path string) (file *os.File, err error) {
	file = os.Stdin
	if path != "-" {
		facts.Name = path
		file, err = os.Open(path)
	}
	if info, statErr := file.Stat(); statErr == nil && info.IsDir() {
		file.Close()
		return nil, fmt.Errorf("%s is a folder; name one file of facts", cmp.Or(facts.Name, "the input"))
	}
	facts.Data, facts.Typed = file, term.IsTerminal(int(file.Fd()))
	return file, err
}

func isRegular(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular()
}
