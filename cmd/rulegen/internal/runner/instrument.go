package runner

import (
	"bytes"
	"context"
	"fmt"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/probe"
)

const (
	// variantPrefix starts the names of instrumented rules. They are exported so that other packages can call them.
	variantPrefix = "RulegenRun_"
	// mainRule starts the name of each instrumented function that the driver calls.
	mainRule = "rulegenRunMain_"
)

// probeOptions returns the options for generating instrumented variants of the rules in entries.
// Everything but the entries is the same for all packages of the subject's program.
func (s *Subject) probeOptions(entries ...ir.Callable) *probe.Options {
	return &probe.Options{Entries: entries, Prefix: variantPrefix, Runtime: path.Join(s.Package.Module.Path, driverFolder), Imported: s.imports.ruleOf}
}

// buildRule builds a process that evaluates the subject, a rule or rule set. With checkMissing, the
// rules fail when they read a missing fact. Without it, the process declines input values that lack one.
func (s *Subject) buildRule(ctx context.Context, checkMissing bool, config Config) (*process, error) {
	entry := s.Decl.(ir.Callable)
	options := s.probeOptions(entry)
	options.Main, options.Firings, options.Steps, options.Missing = mainRule, true, config.Explain, checkMissing
	options.OmitPlain = s.unusedPlainRules()

	main := newTestMain(s, entry.Sig().Params, probe.ResultType(entry))
	main.serve = fmt.Sprintf("rulegen_s.ServeRule(%s, %t)", main.direct(s.Package, mainRule+entry.Head().Name), checkMissing)
	if config.Explain {
		main.shown = append(main.shown, probe.ShownTypes(entry)...)
	}
	program, err := s.compile(main, options)
	if err == nil && checkMissing {
		program.overlay, err = s.withInstrumentedImports(program.overlay)
	}
	if err != nil {
		return nil, err
	}
	return s.build(ctx, program, config)
}

// unusedPlainRules returns the rules and rule sets of the package that no Go file or flow can reach.
// Only their instrumented variants need compiling, which halves the build of a large rule set.
func (s *Subject) unusedPlainRules() map[ir.Decl]bool {
	text, err := s.handwrittenGo()
	if err != nil {
		return nil // the build will report the error
	}
	s.dropUnusedEntryPoints(text)
	var used []ir.Callable
	for _, decl := range ir.Decls[ir.Decl](s.Program) {
		// A call that ir knows only as Go, such as one of an Explain function, counts as a mention too.
		for _, function := range goFuncs(decl) {
			text = append(text, function.Name()+" "...)
		}
	}
	instrumented, unused := probe.Reached(s.Decl.(ir.Callable)), map[ir.Decl]bool{}
	for _, decl := range instrumented {
		unused[decl] = true
	}
	for _, decl := range ir.Decls[ir.Decl](s.Program) {
		rule, isRule := decl.(ir.Callable)
		switch {
		case !unused[decl]:
			used = append(used, probe.Callees(decl)...)
		case isRule && rule.Sig().TraceName != "", isRule && slices.ContainsFunc(goNames(rule), func(name string) bool { return bytes.Contains(text, []byte(name)) }):
			used = append(used, rule)
		}
	}
	for _, decl := range probe.Reached(used...) {
		delete(unused, decl)
	}
	return unused
}

// dropUnusedEntryPoints removes from s.Program the services and the Trace functions that goText, the
// package's Go, does not mention. They would bring more copies of the rules, and net/http, to the build.
func (s *Subject) dropUnusedEntryPoints(goText []byte) {
	for _, file := range s.Program.Files {
		file.Decls = slices.DeleteFunc(file.Decls, func(decl ir.Decl) bool {
			_, isService := decl.(*ir.Service)
			return isService && !bytes.Contains(goText, []byte(decl.Head().Name))
		})
	}
	for _, rule := range ir.Decls[ir.Callable](s.Program) {
		if !bytes.Contains(goText, []byte(rule.Sig().TraceName)) {
			rule.Sig().TraceName = ""
		}
	}
}

// handwrittenGo returns the text of the package's Go files, other than tests and generated output.
func (s *Subject) handwrittenGo() (text []byte, _ error) {
	names, err := s.overlay.Files(s.Package.Dir)
	for _, name := range names {
		if filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || isGenerated(s.overlay, filepath.Join(s.Package.Dir, name)) {
			continue
		}
		content, err := s.overlay.ReadFile(filepath.Join(s.Package.Dir, name))
		if err != nil {
			return nil, err
		}
		text = append(text, content...)
	}
	return text, err
}

// goNames returns the names of the plain functions that are generated for rule.
func goNames(rule ir.Callable) []string {
	if set := probe.AsSet(rule); set != nil {
		return []string{set.Name, set.ExplainName}
	}
	return []string{rule.Head().Name}
}

// goFuncs returns the package-level Go functions that decl names. The rules of other packages are among them.
func goFuncs(decl ir.Decl) (funcs []*types.Func) {
	ir.WalkDecl(decl, func(e ir.Expr) {
		if global, ok := e.(*ir.Global); ok {
			if function, ok := global.Object.(*types.Func); ok {
				funcs = append(funcs, function)
			}
		}
	})
	return funcs
}
