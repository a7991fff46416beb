package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/scratch"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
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
array. A bad one is reported and the rest still run. A regex prints the matches
and groups of each line, and a regex set their labels and spans. A flow is a conversation.

Examples:

  echo '{"Country": "KP"}' | rulegen run Screen
  rulegen run -explain Screen orders.json
  rulegen run Email addresses.txt
  rulegen run -args '{"name": "Li"}' Support`,
	setup: func(flags *flag.FlagSet) func([]string) error {
		var options runOptions
		flags.BoolVar(&options.json, "json", false, "print a JSON object for each result")
		flags.BoolVar(&options.explain, "explain", false, "list each rule tried, with the clause that failed and its values; for a flow, its variables")
		flags.StringVar(&options.args, "args", "", "a flow's parameters, as a JSON `object` keyed by name")
		return func(args []string) error {
			if len(args) != 1 && len(args) != 2 {
				return usagef("run takes the name of a declaration, and at most one file")
			}
			return options.run(args[0], append(args, "-")[1])
		}
	},
}

type runOptions struct {
	json, explain bool
	args          string
}

func (o runOptions) run(name, file string) error {
	in, err := openInput(file)
	if err != nil {
		return err
	}
	defer in.file.Close()
	return runScratch(in.text(), func(options pipeline.Options) (*scratch.Program, error) {
		found, overlay, err := findDeclaration(name, options)
		if err != nil {
			return nil, err
		}
		main := &scratch.Main{Scope: found.program.Package, Input: in.name, JSON: o.json, Terminal: in.isTerminal()}
		err = o.prepare(main, found.pkg, found.decl)
		if err != nil {
			return nil, err
		}
		generated, problems := pipeline.Emit(found.pkg, found.program, found.runtime, options)
		if problems.HasErrors() {
			return nil, problems
		}
		return &scratch.Program{Package: found.pkg, Overlay: overlay, Generated: generated, Main: main, InModule: true}, nil
	})
}

func (o runOptions) prepare(main *scratch.Main, pkg *load.Package, decl ir.Decl) error {
	name := decl.Head().Name
	flow, isFlow := decl.(*ir.Flow)
	callable, isCallable := decl.(ir.Callable)
	_, isType := decl.(*ir.OwnType)
	switch {
	case isType:
		return usagef("%s is a type; run a rule that takes it", name)
	case o.args != "" && !isFlow:
		return usagef("-args is for flows; %s reads a file or standard input", name)
	case o.explain && isFlow:
		main.ExplainFlow(flow)
	case o.explain && !isCallable:
		return usagef("-explain is for rules, rule sets and flows")
	case o.explain:
		explained := main.Explain(pkg, decl)
		if !explained {
			main.Note = name + " has no conditions to explain"
		}
	}
	if main.Terminal && !isFlow && (!isCallable || len(callable.Sig().Params) > 0) {
		main.Note = "type the input for " + name + ", a line at a time"
	}
	if isCallable {
		scratch.CheckFacts(pkg, callable)
	}
	main.Run(decl, o.args)
	return nil
}

// findDeclaration checks this folder, less its tests, and returns the regex, rule, rule set or
// flow of that name. The overlay brings the support package up to date.
func findDeclaration(name string, options pipeline.Options) (*subject, load.Overlay, error) {
	dir, err := filepath.Abs(".")
	if err != nil {
		return nil, nil, err
	}
	if files, _ := load.Overlay(nil).Files(dir); !slices.ContainsFunc(files, load.IsRulesFile) {
		return nil, nil, errors.New("there are no .rules files in this folder")
	}
	pkg, runtime, overlay, problems := pipeline.Load(dir, options)
	if problems.HasErrors() {
		return nil, nil, problems
	}
	for _, file := range pkg.Files {
		file.Decls = slices.DeleteFunc(file.Decls, func(d syntax.Decl) bool { _, isTest := d.(*syntax.Test); return isTest })
	}
	program, problems := pipeline.Check(pkg, options)
	if problems.HasErrors() {
		return nil, nil, problems
	}
	decl, err := declarationNamed(program, name)
	return &subject{pkg: pkg, runtime: runtime, program: program, decl: decl}, overlay, err
}

func declarationNamed(program *ir.Program, name string) (ir.Decl, error) {
	var names []string
	for _, file := range program.Files {
		for _, decl := range file.Decls {
			if regex, ok := decl.(*ir.Regex); ok && regex.Inline {
				continue
			}
			if decl.Head().Name == name {
				return decl, nil
			}
			names = append(names, decl.Head().Name)
		}
	}
	if near := diag.Nearest(name, names); near != "" {
		return nil, fmt.Errorf("no rule, regex or flow here is named %s; did you mean %s?", name, near)
	}
	return nil, fmt.Errorf("no rule, regex or flow here is named %s", name)
}

// runScratch runs the program that compile returns. An interrupt stops it and still cleans up.
func runScratch(input io.Reader, compile func(pipeline.Options) (*scratch.Program, error)) error {
	progress := startProgress()
	program, err := compile(pipeline.Options{Progress: progress.set})
	if err != nil {
		progress.stop()
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), load.Interrupts...)
	defer stop()
	progress.set("building")
	err = program.Run(ctx, input, func() {
		progress.stop()
		if note := program.Main.Note; note != "" {
			fmt.Fprintln(os.Stderr, "note:", note)
		}
	})
	if errors.Is(err, scratch.ErrFailed) {
		return errReported
	}
	return err
}

// An input is a file named on the command line, or standard input for "-".
type input struct {
	file *os.File
	name string // "" for standard input
}

func openInput(name string) (input, error) {
	if name == "-" {
		return input{file: os.Stdin}, nil
	}
	file, err := os.Open(name)
	return input{file, name}, err
}

func (in input) isTerminal() bool { return term.IsTerminal(int(in.file.Fd())) }

// text returns the input as UTF-8 with no byte order mark.
func (in input) text() io.Reader {
	if in.isTerminal() {
		return in.file // the decoder waits for three bytes, which would hold up a first answer such as "5"
	}
	return transform.NewReader(in.file, unicode.BOMOverride(transform.Nop))
}
