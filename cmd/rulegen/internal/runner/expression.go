package runner

import (
	"context"
	"fmt"
	"go/types"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/ir"
)

// Standalone returns a subject for a rule of program, in a package whose whole module exists only in overlay.
func Standalone(pkg *load.Package, program *ir.Program, rule *ir.Rule, overlay load.Overlay, options pipeline.Options) *Subject {
	return &Subject{Package: pkg, Program: program, Decl: rule, runtime: pipeline.Copied(pkg.Module), overlay: overlay, options: options, standalone: true}
}

// Eval builds a [Standalone] subject whose parameters are all loose, and evaluates it once. facts is empty, or
// a JSON object with a key for each parameter. With asJSON, the answer includes the result as JSON.
func Eval(ctx context.Context, subject *Subject, facts []byte, asJSON bool, config Config) (driver.Answer, error) {
	rule := subject.Decl.(*ir.Rule)
	options := subject.probeOptions(rule)
	options.Main, options.OmitPlain = mainRule, map[ir.Decl]bool{rule: true}
	main := newTestMain(subject, rule.Params, rule.Result)
	main.home = types.NewPackage(subject.Package.Path, subject.Package.Name) // the checker's has variables for the facts, which Go lacks
	main.serve = fmt.Sprintf("rulegen_s.ServeExpression(%s)", mainRule+rule.Head().Name)
	program, err := subject.compile(main, options)
	if err != nil {
		return driver.Answer{}, err
	}
	process, err := subject.build(ctx, program, config)
	if err != nil {
		return driver.Answer{}, err
	}
	defer process.close()
	reply, err := process.askOnce(ctx, driver.Request{Result: asJSON}, facts)
	return reply.Answer, err
}
