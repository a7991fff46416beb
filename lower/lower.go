// Package lower turns ir into hir: it chooses how each thing will run.
package lower

import (
	"go/types"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/cond"
	"github.com/rulegen/rulegen/lower/matcher"
)

// Config adjusts lowering. The zero value is what users get.
type Config struct {
	// Off names techniques to leave out. Results never depend on it.
	Off map[string]bool
}

// lowerer holds what is known of the whole program.
type lowerer struct {
	pkg         *types.Package
	config      Config
	summaries   cond.Summaries
	addressed   map[*ir.Var]bool            // the variables that Go code gets a pointer to
	callers     map[*ir.Header]bool         // whether a rule or rule set calls Go, once asked
	callingLets map[*ir.Let]bool            // likewise for a let
	sets        map[**ir.Const][]*hir.Const // lowered lists of constants, by their start
	tables      map[tableName]*hir.Symbol
}

// Program lowers every declaration of source.
func Program(source *ir.Program, config Config) *hir.Program {
	l := &lowerer{
		pkg: source.Package, config: config, summaries: cond.Summaries{Package: source.Package},
		addressed: addressedVars(source), callers: map[*ir.Header]bool{}, callingLets: map[*ir.Let]bool{},
		sets: map[**ir.Const][]*hir.Const{}, tables: map[tableName]*hir.Symbol{},
	}
	program := &hir.Program{Source: source}
	for _, file := range source.Files {
		lowered := &hir.File{Source: file}
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ir.Regex:
				lowered.Matchers = append(lowered.Matchers, matcher.Lower(decl, config.Off))
			case *ir.Rule:
				lowered.Code = append(lowered.Code, l.rule(decl))
			case *ir.RuleSet:
				lowered.Code = append(lowered.Code, l.ruleSet(decl))
			case *ir.Flow:
				lowered.Code = append(lowered.Code, l.flow(decl))
			case *ir.Test:
				lowered.Code = append(lowered.Code, l.test(decl))
			}
		}
		program.Files = append(program.Files, lowered)
	}
	return program
}
