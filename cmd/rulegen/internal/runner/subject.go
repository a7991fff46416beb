// Package runner tries a rule or rule set on facts. It builds the real output once, from sources that
// need not be saved, and keeps the process, so that one more case costs no more than its evaluation.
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

// A Subject is a declaration in its checked package. Compiling changes it, so it serves once.
type Subject struct {
	Package *load.Package
	Program *ir.Program
	Decl    ir.Decl

	runtime pipeline.Runtime
	overlay load.Overlay // brings the support package and imported output up to date
	options pipeline.Options
	imports imports
}

// Find checks an absolute folder, less its tests, and returns the declaration of that name.
// Unsaved sources go in the overlay of options. Errors in them come as a [diag.List].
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

// open returns a subject that has only its package, less the tests.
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

// check returns s with a new program.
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

// compile generates the subject's package, with the variants that instrument asks for if it is not nil.
// The passes change s.Program, so a subject can be compiled only once.
func (s *Subject) compile(main *Main, instrument *probe.Options) (*Program, error) {
	options := s.options
	options.Instrument = instrument
	generated, problems := pipeline.Emit(s.Package, s.Program, s.runtime, options)
	if problems.HasErrors() {
		return nil, problems
	}
	return &Program{Package: s.Package, Overlay: s.overlay, Generated: generated, Main: main, InModule: true}, nil
}

// build builds program, and returns its process, which starts at the first request.
func (s *Subject) build(ctx context.Context, program *Program, config Config) (*process, error) {
	if s.options.Progress != nil {
		s.options.Progress("building")
	}
	binary, err := program.Build(ctx)
	if err != nil {
		return nil, err
	}
	return &process{binary: binary, dir: s.Package.Dir, config: config}, nil
}

// Config says how a [Runner] is built.
type Config struct {
	// Explain lets answers have their steps. Rule sets then have no index, so they build and run more slowly.
	Explain bool
	// Stdout and Stderr get what the user's Go prints. Nil discards it.
	Stdout, Stderr io.Writer
}
