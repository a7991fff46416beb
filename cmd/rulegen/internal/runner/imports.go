package runner

import (
	"context"
	"go/types"
	"maps"
	"path/filepath"
	"slices"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/probe"
)

// imports holds the rules in the module's other packages that a subject calls, directly or not.
// These rules read the subject's facts too, so they also need checks for missing facts.
type imports struct {
	packages map[string]*Subject      // by import path; nil for a package that has no rules or is in another module
	called   map[string][]ir.Callable // by import path, the rules that are called from outside their package
}

// rules returns every imported rule that the subject may reach.
func (i imports) rules() (all []ir.Callable) {
	for _, called := range i.called {
		all = append(all, probe.Reached(called...)...)
	}
	return all
}

// ruleOf returns the imported rule that function was generated from, or nil.
func (i imports) ruleOf(function *types.Func) ir.Callable {
	if other := i.packages[function.Pkg().Path()]; other != nil {
		for _, rule := range ir.Decls[ir.Callable](other.Program) {
			if rule.Head().Name == function.Name() {
				return rule
			}
		}
	}
	return nil
}

// findImports adds to s.imports the rules of other packages that callers call, and those that these call in turn.
func (s *Subject) findImports(ctx context.Context, callers []ir.Callable) error {
	if s.imports.packages == nil {
		s.imports = imports{map[string]*Subject{s.Package.Path: nil}, map[string][]ir.Callable{}}
	}
	for _, caller := range callers {
		for _, function := range goFuncs(caller) {
			path := function.Pkg().Path()
			err := s.loadImport(ctx, path)
			if err != nil {
				return err
			}
			callee := s.imports.ruleOf(function)
			if callee == nil || slices.Contains(s.imports.called[path], callee) {
				continue
			}
			s.imports.called[path] = append(s.imports.called[path], callee)
			err = s.findImports(ctx, probe.Reached(callee))
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// loadImport fills in s.imports.packages for an import path, unless that was done before.
func (s *Subject) loadImport(ctx context.Context, path string) error {
	if _, known := s.imports.packages[path]; known {
		return nil
	}
	s.imports.packages[path] = nil
	dir, inside := s.Package.Module.FolderOf(path)
	if files, _ := s.overlay.Files(dir); !inside || !slices.ContainsFunc(files, load.IsRulesFile) {
		return nil
	}
	other, err := open(ctx, dir, s.options)
	if err != nil || other.Package.Module.Dir != s.Package.Module.Dir {
		return err
	}
	program, problems := pipeline.Check(other.Package, other.options)
	if problems.HasErrors() {
		return problems
	}
	other.Program, s.imports.packages[path] = program, other
	return nil
}

// shareRuntime reports whether all the imported packages use the same support package as s.
func (s *Subject) shareRuntime() bool {
	for path := range s.imports.called {
		if s.imports.packages[path].runtime.Path != s.runtime.Path {
			return false
		}
	}
	return true
}

// withInstrumentedImports returns base plus the output of each imported package, in which the rules
// that s calls have variants that check for missing facts: for the driver and, in a release, for the service.
func (s *Subject) withInstrumentedImports(base load.Overlay) (load.Overlay, error) {
	overlay := load.Overlay{}
	maps.Copy(overlay, base)
	for path, called := range s.imports.called {
		other, options := s.imports.packages[path], s.probeOptions(called...)
		options.Missing = true
		wanted := []*probe.Options{options}
		if s.Program.ImportedRule != nil {
			wanted = append(wanted, probe.ForImporter(called, s.Program.ImportedRule))
		}
		program, err := other.compile(nil, wanted...)
		if err != nil {
			return nil, err
		}
		for name, content := range program.generated {
			overlay[filepath.Join(other.Package.Dir, name)] = content
		}
	}
	return overlay, nil
}
