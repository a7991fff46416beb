package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/facts"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

var evalCommand = &command{
	name:      "eval",
	arguments: "[-json] EXPRESSION [facts.json]",
	summary:   "answer one expression, in any folder",
	help: `
Eval compiles one expression and prints its value. The keys of the JSON object in
the file, or in standard input for "-", are the names that it can use. Numbers
stay exact. Put "--" before an expression that starts with "-".

Examples:

  rulegen eval 'round(50 * 1.15)'
  rulegen eval 'sum(item.price * item.count for item in items) > 100' order.json
  echo '{"a": 0.1, "b": 0.2}' | rulegen eval 'a + b == 0.3' -`,
	setup: func(flags *flag.FlagSet) func([]string) error {
		asJSON := flags.Bool("json", false, "print a JSON object")
		return func(args []string) error {
			if len(args) != 1 && len(args) != 2 {
				return usagef("eval takes one expression, in quotes, and at most one file")
			}
			expr, problems := syntax.ParseExpr(diag.NewSource("expression", []byte(args[0])))
			if problems.HasErrors() {
				return problems
			}
			main, object, text := &runner.Main{JSON: *asJSON}, (*driver.Node)(nil), []byte(nil)
			if len(args) == 2 {
				var in runner.Facts
				file, err := openFacts(&in, args[1])
				if err != nil {
					return err
				}
				defer file.Close()
				text, err = io.ReadAll(in.Text())
				if err != nil {
					return err
				}
				var problem *driver.LineError
				object, problem = onlyObject(text)
				if problem != nil {
					return errors.New(problem.In(in.Name))
				}
				main.Input = in.Name
			}
			progress := startProgress()
			defer progress.stop()
			program, err := compileExpression(expr, object, main, pipeline.Options{Progress: progress.set})
			if err != nil {
				return err
			}
			return runProgram(program, bytes.NewReader(text), progress)
		}
	},
}

func onlyObject(text []byte) (object *driver.Node, _ *driver.LineError) {
	for record, problem := range driver.Records(bytes.NewReader(text)) {
		switch {
		case problem != nil:
			return nil, problem
		case object != nil:
			return nil, &driver.LineError{Line: record.Line, Message: `the facts must be one object; for many, write a rule and use "rulegen run"`}
		case record.Kind != driver.Object:
			return nil, &driver.LineError{Line: record.Line, Message: fmt.Sprintf(`got %v, want an object that names the facts, as in {"total": 12}`, record)}
		}
		object = record
	}
	if object == nil {
		return nil, &driver.LineError{Line: 1, Message: "there is no JSON object"}
	}
	return object, nil
}

// evalEnv keeps the settings of the user's own module away from that of the expression.
var evalEnv = []string{"GOWORK=off", "GOFLAGS=-mod=readonly"}

// compileExpression makes expr the body of a rule, in a module that exists only in an overlay.
func compileExpression(expr syntax.Expr, object *driver.Node, main *runner.Main, options pipeline.Options) (*runner.Program, error) {
	known, expr := facts.New(object, expr)
	pkg, overlay, err := expressionPackage(expr, known.Imports())
	if err != nil {
		return nil, err
	}
	runtime := pipeline.Copied(pkg.Module)
	source := fmt.Sprintf("package %s\n\nimport %q\n\ntype %s = exact.Decimal\n\n%s", pkg.Name, runtime.Path+"/exact", facts.FractionType, known.Declare(pkg.Types))
	overlay[filepath.Join(pkg.Dir, "facts.go")] = []byte(source)

	program, problems := pipeline.Check(pkg, options)
	if problems.HasErrors() {
		return nil, problems
	}
	rule := &ir.Rule{Header: ir.Header{Name: "answer"}}
	file := program.Files[0]
	for i, decl := range file.Decls {
		if test, ok := decl.(*ir.Test); ok {
			rule.Pos, rule.Body = test.Pos, known.InGo(test.Body[0].(*ir.ExpectFailure).X)
			if rule.Body.Type() == nil {
				return nil, fmt.Errorf("%s gives no value", rule.Body.Base().Quote())
			}
			rule.Result, file.Decls[i] = rule.Body.Type(), rule
		}
	}
	generated, problems := pipeline.Emit(pkg, program, runtime, options)
	if problems.HasErrors() {
		return nil, problems
	}
	main.Scope = program.Package
	main.Eval(rule, facts.Variable, runtime.Path)
	return &runner.Program{Package: pkg, Overlay: overlay, Generated: generated, Main: main}, nil
}

// expressionPackage returns a package whose one declaration is a test with `expect fails expr`,
// the one place where the checker takes an expression of any type.
func expressionPackage(expr syntax.Expr, imports []string) (*load.Package, load.Overlay, error) {
	for _, setting := range evalEnv {
		name, value, _ := strings.Cut(setting, "=")
		os.Setenv(name, value)
	}
	dir, err := buildCache()
	if err != nil {
		return nil, nil, err
	}
	at := expr.Span()
	expect := &syntax.Expect{Range: at, Fails: true, Value: expr}
	test := &syntax.Test{Range: at, Name: &syntax.StringLit{Range: at, Value: "eval"}, Body: &syntax.Block{Range: at, Stmts: []syntax.Stmt{expect}}}
	file := &syntax.File{Source: at.Source, Decls: []syntax.Decl{test}}
	for _, path := range imports {
		file.Imports = append(file.Imports, &syntax.Import{Range: at, Path: &syntax.StringLit{Range: at, Value: path}})
	}
	pkg := load.Standalone("eval", file)
	// The build cache knows packages by their folders, so the module is laid over one that
	// stays the same and holds no Go: the cache's own.
	pkg.Dir = dir
	pkg.Module = &load.Module{Dir: pkg.Dir, Path: pkg.Path}
	overlay := load.Overlay{filepath.Join(pkg.Dir, "go.mod"): fmt.Appendf(nil, "module %s\n\ngo 1.24\n", pkg.Path)}
	problems := pkg.LoadTypes(overlay)
	if problems.HasErrors() {
		return nil, nil, problems
	}
	return pkg, overlay, nil
}

// buildCache returns the folder of the go command's cache, which a new machine may not have yet.
func buildCache() (string, error) {
	cmd := exec.Command("go", "env", "GOCACHE")
	cmd.Env = append(cmd.Environ(), "GOTOOLCHAIN=local") // whatever a go.mod here asks for
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("eval needs the go command: %w", err)
	}
	dir := strings.TrimSpace(string(output))
	if !filepath.IsAbs(dir) {
		return "", errors.New("eval needs Go's build cache: set GOCACHE to the absolute path of a folder")
	}
	return dir, os.MkdirAll(dir, 0o777)
}
