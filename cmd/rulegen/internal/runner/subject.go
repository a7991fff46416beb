// Package runner runs a declaration of the user's package, for `rulegen run`, `diff`, `eval` and the page.
//
// [Find] checks the package and returns a [Subject]. [Build], for a rule or rule set, and [Open], for a regex or flow,
// generate the package's real code and compile it together with package driver. All files exist only in a
// build overlay, so sources need not be saved and nothing is written to the user's folder. The compiled
// process stays alive and answers requests, so one more case costs no more than its evaluation.
// [Release] builds a service in the same way, into a program that the user keeps.
package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/probe"
)

// A Subject is a declaration in its checked package. Compiling changes Program, so a subject can be built only once.
type Subject struct {
	Package *load.Package
	Program *ir.Program
	Decl    ir.Decl

	runtime pipeline.Runtime
	overlay load.Overlay // the up-to-date support package, and the up-to-date output of imported packages
	options pipeline.Options
	imports imports

	standalone bool // the package's module is not on disk, but only in overlay
}

// Find checks the package in the absolute folder dir, without its test blocks, and returns the named declaration.
// Unsaved sources go in options.Overlay. Errors in the sources are returned as a [diag.List].
func Find(ctx context.Context, dir, name string, options pipeline.Options) (*Subject, error) {
	if files, _ := options.Overlay.Files(dir); !slices.ContainsFunc(files, load.IsRulesFile) {
		return nil, errors.New("there are no .rules files in this folder")
	}
	s, err := open(ctx, dir, options)
	if err != nil {
		return nil, err
	}
	return s.check(name)
}

// open loads the package in dir and drops its test blocks. The subject that it returns has no Program or Decl yet.
func open(ctx context.Context, dir string, options pipeline.Options) (*Subject, error) {
	pkg, runtime, overlay, problems := pipeline.Load(ctx, dir, options)
	if problems.HasErrors() {
		return nil, problems
	}
	for _, file := range pkg.Files {
		file.Decls = slices.DeleteFunc(file.Decls, func(d syntax.Decl) bool { _, isTest := d.(*syntax.Test); return isTest })
	}
	return &Subject{Package: pkg, runtime: runtime, overlay: overlay, options: options}, nil
}

// check checks the package afresh, and returns a copy of s with the new Program and the named declaration.
func (s Subject) check(name string) (*Subject, error) {
	program, problems := pipeline.Check(s.Package, s.options)
	if problems.HasErrors() {
		return nil, problems
	}
	var names []string
	for _, file := range program.Files {
		for _, decl := range file.Decls {
			if regex, ok := decl.(*ir.Regex); ok && regex.Inline {
				continue
			}
			if decl.Head().Name == name {
				s.Program, s.Decl = program, decl
				return &s, nil
			}
			names = append(names, decl.Head().Name)
		}
	}
	if near := diag.Nearest(name, names); near != "" {
		return nil, fmt.Errorf("no rule, regex or flow here is named %s; did you mean %s?", name, near)
	}
	return nil, fmt.Errorf("no rule, regex or flow here is named %s", name)
}

// compile generates the subject's package, with the variants that instrument asks for.
// The passes change s.Program, so a subject can be compiled only once.
func (s *Subject) compile(main *testMain, instrument ...*probe.Options) (*program, error) {
	options := s.options
	options.Instrument = instrument
	generated, problems := pipeline.Emit(s.Package, s.Program, s.runtime, options)
	if problems.HasErrors() {
		return nil, problems
	}
	return &program{pkg: s.Package, overlay: s.overlay, generated: generated, main: main, standalone: s.standalone}, nil
}

// build builds program, and returns its process, which starts at the first request.
func (s *Subject) build(ctx context.Context, program *program, config Config) (*process, error) {
	if s.options.Progress != nil {
		s.options.Progress("building")
	}
	executable, err := program.build(ctx)
	if err != nil {
		return nil, err
	}
	return &process{executable: executable, dir: s.Package.Dir, config: config}, nil
}

// Config says how a [Runner] or [Exchange] is built.
type Config struct {
	// Explain builds rules so that they can report their steps. Rule sets then have no index, so they build and run more slowly.
	Explain bool
	// Cover makes the count of firings exact. An index evaluates a called rule set ahead of need, and only once for all
	// the rules that call it. So with Cover, a program that has several rule sets is built without indexes.
	Cover bool
	// Stdout and Stderr receive what the user's Go code prints, and Stdout the output of [Exchange.Match] too.
	// If one is nil, that output is discarded.
	Stdout, Stderr io.Writer
}
