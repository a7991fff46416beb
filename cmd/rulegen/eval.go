package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/record"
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
			name, object, text := "", record.JSON(nil), []byte(nil)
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
				name = in.Name
			}
			progress := startProgress()
			defer progress.stop()
			subject, err := checkExpression(expr, object, pipeline.Options{Progress: progress.set})
			if err != nil {
				return err
			}
			return interruptibly(func(ctx context.Context) error {
				answer, err := runner.Eval(ctx, subject, text, *asJSON, runner.Config{Stdout: os.Stdout, Stderr: os.Stderr})
				progress.stop()
				if err != nil {
					return err
				}
				printer := &driver.Printer{JSON: *asJSON, Input: name, Out: bufio.NewWriter(os.Stdout), Errs: os.Stderr}
				printer.Print(answer)
				return flushAnswers(printer)
			})
		}
	},
}

// onlyObject returns the JSON object that text holds, or an error if it holds anything else.
func onlyObject(text []byte) (object record.JSON, _ *driver.LineError) {
	for n, problem := range driver.Records(bytes.NewReader(text)) {
		switch {
		case problem != nil:
			return nil, problem
		case object != nil:
			return nil, &driver.LineError{Line: n.Line, Message: `the facts must be one object; for many, write a rule and use "rulegen run"`}
		case n.Raw.Kind() != record.Object:
			return nil, &driver.LineError{Line: n.Line, Message: fmt.Sprintf(`got %s, want an object that names the facts, as in {"total": 12}`, n.Raw.Describe())}
		}
		object = n.Raw
	}
	if object == nil {
		return nil, &driver.LineError{Line: 1, Message: "there is no JSON object"}
	}
	return object, nil
}

// evalEnv overrides the settings of the go command that belong to the user's own module, so that they
// do not affect the module in which the expression is built.
var evalEnv = []string{"GOWORK=off", "GOFLAGS=-mod=readonly"}

// checkExpression makes expr the body of a rule, in a module that exists only in an overlay.
// The rule has a parameter of type `any` for each key of object that expr reads.
func checkExpression(expr syntax.Expr, object record.JSON, options pipeline.Options) (*runner.Subject, error) {
	keys, imports := findFacts(expr, object)
	pkg, overlay, err := expressionPackage(expr, imports)
	if err != nil {
		return nil, err
	}
	// The checker sees the facts as package-level variables, which become the parameters afterwards.
	rule, params := &ir.Rule{Header: ir.Header{Name: "answer"}}, map[types.Object]*ir.Var{}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		fact := types.NewVar(token.NoPos, pkg.Types, name, types.Universe.Lookup("any").Type())
		pkg.Types.Scope().Insert(fact)
		params[fact] = &ir.Var{Name: keys[name], Type: fact.Type()}
		rule.Params = append(rule.Params, params[fact])
	}
	program, problems := pipeline.Check(pkg, options)
	if problems.HasErrors() {
		return nil, problems
	}
	file := program.Files[0]
	i := slices.IndexFunc(file.Decls, func(decl ir.Decl) bool { _, isTest := decl.(*ir.Test); return isTest })
	test := file.Decls[i].(*ir.Test)
	rule.Body = ir.Rewrite(test.Body[0].(*ir.ExpectFailure).X, func(e ir.Expr) ir.Expr {
		if global, ok := e.(*ir.Global); ok && params[global.Object] != nil {
			return &ir.Ref{Node: global.Node, Var: params[global.Object]}
		}
		return e
	})
	if rule.Body.Type() == nil {
		return nil, fmt.Errorf("%s gives no value", rule.Body.Base().Quote())
	}
	rule.Pos, rule.Result, file.Decls[i] = test.Pos, rule.Body.Type(), rule
	return runner.Standalone(pkg, program, rule, overlay, options), nil
}

// expressionPackage returns a package whose only declaration is a test with `expect fails expr`.
// A rule would need a declared result type, but in that statement the checker accepts an expression of any type.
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
	// Go's build cache identifies a package by its folder. To be cached, the module is laid over a folder
	// that is the same on every run and has no Go files: the folder of the cache itself.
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
	cmd.Env = append(cmd.Environ(), "GOTOOLCHAIN=local") // so that a go.mod in this folder cannot start a download of another Go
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
