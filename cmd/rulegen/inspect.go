package main

import (
	"context"
	"flag"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/excerpt"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/interrupt"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

var inspectCommand = &command{
	name:      "inspect",
	arguments: "PATTERN | NAME | -dot FLOW",
	summary:   "show how a pattern or a declaration is compiled",
	help: `
Inspect shows each stage of compiling: the tree, the form after each pass that
changed it, the strategy and why it was chosen, and the Go.

NAME is a declaration in this folder's .rules files. Anything else is taken as
a regex, and needs no folder. Put "--" before a pattern that starts with "-".

Examples:

  rulegen inspect '^\d{4}-\d\d-\d\d$'
  rulegen inspect Screen
  rulegen inspect -dot Support | dot -Tsvg >support.svg`,
	setup: func(flags *flag.FlagSet) func([]string) error {
		draw := flags.Bool("dot", false, "draw a flow's states and transitions for Graphviz")
		return func(args []string) error {
			if len(args) != 1 {
				return usagef("inspect takes one pattern or name")
			}
			return interrupt.Cancel(func(ctx context.Context) error {
				if *draw {
					return drawFlow(ctx, args[0])
				}
				subject, err := findSubject(ctx, args[0])
				if err != nil {
					return err
				}
				return subject.printStages()
			})
		}
	},
}

// A subject is a checked declaration in its package.
type subject struct {
	pkg     *load.Package
	runtime pipeline.Runtime
	program *ir.Program
	decl    ir.Decl
}

// findSubject returns the declaration named text in the working folder's rules. If there is none,
// it takes text as a regex pattern, unless text looks like a misspelt name, which is an error.
func findSubject(ctx context.Context, text string) (*subject, error) {
	dir, err := filepath.Abs(".")
	if err != nil {
		return nil, err
	}
	files, _ := load.Overlay(nil).Files(dir)
	if !token.IsIdentifier(text) || !slices.ContainsFunc(files, load.IsRulesFile) {
		return patternSubject(text)
	}
	pkg, runtime, _, problems := pipeline.Load(ctx, dir, pipeline.Options{})
	if problems.HasErrors() {
		return nil, problems
	}
	var names []string
	for _, file := range pkg.Files {
		for _, decl := range file.Decls {
			if named, ok := decl.(syntax.NamedDecl); ok {
				names = append(names, named.Head().Name.Value)
			}
		}
	}
	if slices.Contains(names, text) {
		return checkSubject(pkg, runtime, text)
	}
	if near := diag.Nearest(text, names); near != "" {
		return nil, fmt.Errorf("nothing here is named %s; did you mean %s? For the pattern, write '(?:%[1]s)'", text, near)
	}
	fmt.Fprintf(os.Stderr, "rulegen: nothing here is named %s, so it is taken as a pattern\n", text)
	return patternSubject(text)
}

func patternSubject(pattern string) (*subject, error) {
	literal := strconv.Quote(pattern)
	if strconv.CanBackquote(pattern) {
		literal = "`" + pattern + "`"
	}
	file, problems := syntax.Parse(diag.NewSource("pattern.rules", []byte("regex Pattern = "+literal)))
	if problems.HasErrors() {
		return nil, problems
	}
	return checkSubject(load.Standalone("example", file), pipeline.Imported("example/internal/rulegen"), "Pattern")
}

func checkSubject(pkg *load.Package, runtime pipeline.Runtime, name string) (*subject, error) {
	program, problems := pipeline.Check(pkg, pipeline.Options{})
	if problems.HasErrors() {
		return nil, problems
	}
	for _, file := range program.Files {
		for _, decl := range file.Decls {
			if decl.Head().Name == name {
				return &subject{pkg, runtime, program, decl}, nil
			}
		}
	}
	return nil, fmt.Errorf("%s is a constant: its value is put where it is used, so it has no stages of its own", name)
}

func (s *subject) printStages() error {
	var last, strategy string
	show := func(title, text string) {
		if text != last && text != "" {
			last = text
			fmt.Printf("== %s ==\n%s\n\n", title, strings.TrimRight(text, "\n"))
		}
	}
	title := func(form, stage, first string) string {
		if stage == first {
			return form
		}
		return form + " after " + stage
	}
	if regex, ok := s.decl.(*ir.Regex); ok {
		const mostLines = 100
		show("meaning", strings.Join(regex.Pattern.Explain(mostLines), "\n"))
	}
	files, problems := pipeline.Emit(s.pkg, s.program, s.runtime, pipeline.Options{
		TraceIR: func(stage string, _ *ir.Program) { show(title("tree", stage, "check"), describeIR(s.decl)) },
		TraceHIR: func(stage string, program *hir.Program) {
			var code string
			code, strategy = excerpt.HIR(program, s.decl)
			show(title("HIR", stage, "lower"), code)
		},
	})
	if problems.HasErrors() {
		return problems
	}
	if strategy != "" {
		show("strategy", strategy)
	}
	if _, isSet := s.decl.(*ir.RegexSet); isSet {
		return nil // A set's Go is only tables, which may run to megabytes.
	}
	code, err := excerpt.Go(s.decl.Head().Name, files)
	if err != nil {
		return err
	}
	fmt.Printf("== Go ==\n%s\n", code)
	return nil
}

func describeIR(decl ir.Decl) string {
	if regex, ok := decl.(*ir.Regex); ok {
		return regex.Pattern.String()
	}
	return fmt.Sprint(decl)
}
