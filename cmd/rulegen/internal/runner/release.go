package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/probe"
)

const (
	// fastPrefix and fastMain are like variantPrefix and mainRule, for a built program's second set of variants, which keep their indexes.
	fastPrefix, fastMain = "rulegenFast_", "rulegenFastMain_"
	// releaseEntry names the function, added to the user's package, that a built program's main calls.
	releaseEntry = "RulegenBuildMain"
	// mainFolder is where the overlay puts the package main of a built program. It is inside the
	// user's package, so that it may import that package even if that one is internal.
	mainFolder = "rulegenbuild"
)

// Release builds the service that is the subject into the executable at the absolute path output, for
// the system that GOOS and GOARCH name. The executable has the commands of package launcher.
func Release(ctx context.Context, s *Subject, output string) error {
	service, ok := s.Decl.(*ir.Service)
	if !ok {
		return fmt.Errorf("%s is not a service; list the rules in one, as in: service Pricing { Quote, Screen }", s.Decl.Head().Name)
	}
	// The package's other services are compiled too, and so need the variants of the rules that they import.
	var served []ir.Callable
	for _, each := range ir.Decls[*ir.Service](s.Program) {
		served = append(served, each.Rules...)
	}
	err := s.findImports(ctx, probe.Reached(served...))
	if err != nil {
		return err
	}
	if s.shareRuntime() { // the service passes its record of missing facts on, which is a type of the support package
		s.Program.ImportedRule = s.imports.ruleOf
	}
	entry, err := s.releaseEntryFiles(service) // before compiling, which changes the rules
	if err != nil {
		return err
	}
	full, fast := s.probeOptions(service.Rules...), s.probeOptions(service.Rules...)
	full.Main, full.Firings, full.Steps, full.Missing = mainRule, true, true, true
	fast.Main, fast.Prefix = fastMain, fastPrefix
	program, err := s.compile(nil, full, fast)
	if err == nil {
		program.overlay, err = s.withInstrumentedImports(program.overlay)
	}
	if err != nil {
		return err
	}
	if s.options.Progress != nil {
		s.options.Progress("building")
	}
	overlay, err := program.buildOverlay(entry)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "rulegen-build")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	target := "."
	if s.Package.Name != "main" {
		target = "./" + mainFolder
	}
	return runGo(ctx, program.pkg.Dir, overlay, scratch, []string{"build", "-trimpath", "-ldflags=-s -w", "-o", output}, target)
}

// releaseEntryFiles returns the Go files, by path, that make the subject's package a program for service.
func (s *Subject) releaseEntryFiles(service *ir.Service) (load.Overlay, error) {
	pkg, file := s.Package, &testMain{imports: map[string]string{}}
	declarations := s.releaseEntrySource(service, file)
	files := load.Overlay{}
	if pkg.Name == "main" {
		declarations += "func main() { " + releaseEntry + "() }\n"
		if err := s.hideOwnMain(files); err != nil {
			return nil, err
		}
	} else {
		files[filepath.Join(pkg.Dir, mainFolder, "main.go")] = fmt.Appendf(nil, "%spackage main\n\nimport rules %q\n\nfunc main() { rules.%s() }\n", buildLine, pkg.Path, releaseEntry)
	}
	files[filepath.Join(pkg.Dir, "rulegen_build.go")] = file.file(pkg, declarations)
	return files, nil
}

// releaseEntrySource returns the declaration of the function [releaseEntry], and notes its imports in file.
func (s *Subject) releaseEntrySource(service *ir.Service, file *testMain) string {
	launcher, batch := file.use(path.Join(s.Package.Module.Path, driverFolder, "launcher")), file.use(batchPath(s.Package))
	reached := probe.Reached(service.Rules...)
	var rules strings.Builder
	for _, rule := range service.Rules {
		// The variants number the rule sets among those that the whole service reaches, and describe among those of one rule.
		description, own := describe(rule), probe.Reached(rule)
		for i, listed := range description.Rules {
			description.Rules[i].Firing.Set = slices.Index(reached, own[listed.Firing.Set])
		}
		text, _ := json.Marshal(description) // cannot fail: it holds only text and numbers

		one := *s
		one.Decl = rule
		main := newTestMain(&one, rule.Sig().Params, probe.ResultType(rule))
		main.imports, main.shown = file.imports, append(main.shown, probe.ShownTypes(rule)...)
		name := rule.Head().Name
		fmt.Fprintf(&rules, "func() %s.Runnable {\n%sreturn %[1]s.Runnable{Description: %[3]q, Session: rulegen_s, Fast: %s, Full: %s}\n},\n",
			batch, main.session(s.Package), text, main.direct(s.Package, fastMain+name), main.direct(s.Package, mainRule+name))
	}
	return fmt.Sprintf("func %s() {\n%s.Main(%q, %[3]s.Version, %[3]s, %s.Serve,\n%s)\n}\n",
		releaseEntry, launcher, service.Name, file.use(s.runtime.Path+"/service"), &rules)
}

// hideOwnMain adds to files a copy of each Go file of the package that declares the function main, in which that function has the name _.
func (s *Subject) hideOwnMain(files load.Overlay) error {
	names, err := s.overlay.Files(s.Package.Dir)
	for _, name := range names {
		if filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || load.IsOutputName(name) {
			continue
		}
		path := filepath.Join(s.Package.Dir, name)
		content, err := s.overlay.ReadFile(path)
		if err != nil {
			return err
		}
		file, _ := parser.ParseFile(token.NewFileSet(), path, content, parser.SkipObjectResolution) // the build reports a syntax error
		for _, decl := range file.Decls {
			if function, ok := decl.(*ast.FuncDecl); ok && function.Recv == nil && function.Name.Name == "main" {
				start := function.Name.Pos() - file.FileStart
				files[path] = slices.Concat(content[:start], []byte("_"), content[int(start)+len("main"):])
			}
		}
	}
	return err
}
