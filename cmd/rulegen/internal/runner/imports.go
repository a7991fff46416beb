package runner

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/ir"
)

// imports has the rules in the module's other packages that a subject may come to. They read its facts too.
type imports struct {
	packages map[string]*Subject // by import path; nil for one that has no rules
	reached  []ir.Callable
}

// findImports adds the rules that callers call in other packages, and all that those may call.
func (s *Subject) findImports(ctx context.Context, callers []ir.Callable) error {
	for _, caller := range callers {
		for _, function := range GoFuncs(caller) {
			other, err := s.importAt(ctx, function.Pkg().Path())
			if err != nil {
				return err
			}
			callee := other.callable(function.Name())
			if callee == nil {
				continue
			}
			added := slices.DeleteFunc(Reached(callee), func(c ir.Callable) bool { return slices.Contains(s.imports.reached, c) })
			s.imports.reached = append(s.imports.reached, added...)
			err = s.findImports(ctx, added)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// importAt returns the checked package of an import path, or nil unless it is another of the module and has rules.
func (s *Subject) importAt(ctx context.Context, path string) (*Subject, error) {
	if other, known := s.imports.packages[path]; known || path == s.Package.Path {
		return other, nil
	}
	if s.imports.packages == nil {
		s.imports.packages = map[string]*Subject{}
	}
	s.imports.packages[path] = nil
	dir, inside := s.Package.Module.FolderOf(path)
	if files, _ := s.overlay.Files(dir); !inside || !slices.ContainsFunc(files, load.IsRulesFile) {
		return nil, nil
	}
	other, err := open(ctx, dir, s.options)
	if err != nil || other.Package.Module.Dir != s.Package.Module.Dir {
		return nil, err
	}
	program, problems := pipeline.Check(other.Package, other.options)
	if problems.HasErrors() {
		return nil, problems
	}
	other.Program, s.imports.packages[path] = program, other
	return other, nil
}

// callable returns the rule or rule set of that name, or nil. s may be nil.
func (s *Subject) callable(name string) ir.Callable {
	if s == nil {
		return nil
	}
	for _, callable := range ir.Decls[ir.Callable](s.Program) {
		if callable.Head().Name == name {
			return callable
		}
	}
	return nil
}

// over returns an overlay that also has the output of the packages, as their rules are now.
func (i imports) over(base load.Overlay) (load.Overlay, error) {
	overlay := load.Overlay{}
	maps.Copy(overlay, base)
	for _, other := range i.packages {
		if other == nil {
			continue
		}
		program, err := other.Compile(nil)
		if err != nil {
			return nil, err
		}
		for name, content := range program.Generated {
			overlay[filepath.Join(other.Package.Dir, name)] = content
		}
	}
	return overlay, nil
}
