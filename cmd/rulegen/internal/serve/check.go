package serve

import (
	"context"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/dot"
	"github.com/rulegen/rulegen/ir"
)

type checked struct {
	Problems     []problem     `json:"problems"`
	Declarations []declaration `json:"declarations"` // empty if the rules have errors
}

// A declaration describes a rule, rule set, regex, regex set or flow, for the views that run it.
type declaration struct {
	Name    string     `json:"name"`
	Kind    string     `json:"kind"` // "rule", "ruleset", "regex", "regexset" or "flow"
	At      place      `json:"at"`
	Doc     string     `json:"doc"`
	Params  []field    `json:"params"`
	Tables  []string   `json:"tables"` // the paths of a rule set's tables
	Pattern string     `json:"pattern"`
	States  []note     `json:"states"` // a flow's states; the message of each is its name
	Edges   []dot.Edge `json:"edges"`
}

func (s *Server) check(_ context.Context, w *workspace, _ struct{}) (checked, error) {
	pkg, release := s.assistant.open(w)
	defer release()
	return checked{w.problems(pkg.Diagnostics()), w.declarations(pkg.Program())}, nil
}

func (w *workspace) declarations(program *ir.Program) (all []declaration) {
	if program == nil {
		return nil
	}
	for _, file := range program.Files {
		for _, decl := range file.Decls {
			head := decl.Head()
			d := declaration{Name: head.Name, At: w.lineOf(head.Pos), Doc: strings.Join(head.Doc, " ")}
			switch decl := decl.(type) {
			case *ir.Rule:
				d.Kind, d.Params = "rule", fieldsFor(program.Package, decl.Params)
			case *ir.RuleSet:
				d.Kind, d.Params = "ruleset", fieldsFor(program.Package, decl.Params)
				for i, clause := range decl.Clauses {
					if clause.Row != nil && (i == 0 || clause.Pos.File != decl.Clauses[i-1].Pos.File) {
						d.Tables = append(d.Tables, w.lineOf(clause.Pos).Path)
					}
				}
			case *ir.Regex:
				if !decl.Inline {
					d.Kind, d.Pattern = "regex", decl.Pattern.Source
				}
			case *ir.RegexSet:
				d.Kind = "regexset"
			case *ir.Flow:
				d.Kind, d.Params, d.Edges = "flow", fieldsFor(program.Package, decl.Params), dot.Edges(decl)
				for _, state := range decl.States {
					d.States = append(d.States, note{w.lineOf(state.Pos), state.Name})
				}
			}
			if d.Kind != "" {
				all = append(all, d)
			}
		}
	}
	return all
}
