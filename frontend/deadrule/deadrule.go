// Package deadrule warns of rules that can never fire, and of cases of flows that can never be chosen.
//
// It reports only what it has proved, for all inputs and whatever Go calls do.
// It does not find every dead rule: it does not reason about arithmetic, and
// the work for each rule is capped so that time stays linear.
package deadrule

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/cond"
)

// A Finding is a rule that can never fire.
type Finding struct {
	Rule int
	// TakenBy lists, in order, earlier rules of which at least one holds whenever this rule does.
	// It is empty if this rule's condition can never hold.
	TakenBy []int
}

// Find returns, in order, the rules of set that can never fire: their condition cannot hold or, in
// a `first` set, an earlier rule always holds too. description is the analysis of the set's
// conditions that [cond.Timeline] returns.
func Find(set *ir.RuleSet, description *cond.Description) []Finding {
	substrings := newSubstrings(description.Facts)
	var earlier tree
	var findings []Finding
	for rule := range set.Clauses {
		finding, alive := Finding{Rule: rule}, false
		var fresh []cond.Box
		for _, box := range description.Holds(rule) {
			implied, possible := substrings.complete(box)
			if !possible {
				continue
			}
			if taker, ok := earlier.covering(implied); ok {
				finding.TakenBy = append(finding.TakenBy, taker)
				continue
			}
			alive = true
			if set.Mode == ir.ModeFirst && !box.Inexact {
				fresh = append(fresh, box)
			}
		}
		for _, box := range fresh {
			earlier.add(&entry{box, rule})
		}
		if !alive {
			slices.Sort(finding.TakenBy)
			finding.TakenBy = slices.Compact(finding.TakenBy)
			findings = append(findings, finding)
		}
	}
	return findings
}

// maxNotes is how many earlier rules one warning points at.
const maxNotes = 3

// Check returns a warning for each dead rule of a program. Printing a [diag.List] caps their number.
func Check(program *ir.Program, sources []*diag.Source, timelines cond.Timelines) diag.List {
	var warnings diag.List
	effects := ir.NewEffects(program.Package)
	for _, file := range program.Files {
		source := sources[slices.IndexFunc(sources, func(s *diag.Source) bool { return filepath.Base(s.Name) == file.Name })]
		for _, decl := range file.Decls {
			if flow, ok := decl.(*ir.Flow); ok {
				checkFlow(&warnings, flow, source, effects)
			}
			set, ok := decl.(*ir.RuleSet)
			if !ok {
				continue
			}
			for _, finding := range Find(set, timelines.Of(set, effects)) {
				warn(&warnings, set, source, finding)
			}
		}
	}
	return warnings
}

func warn(warnings *diag.List, set *ir.RuleSet, source *diag.Source, finding Finding) {
	place := func(clause *ir.Clause) diag.Range { return PlaceOf(source, clause) }
	clause := set.Clauses[finding.Rule]
	at, subject := place(clause), "this rule"
	if clause.Label != "" {
		subject = Name(clause)
	} else if clause.Row != nil {
		subject = "this row"
	}
	var warning *diag.Diagnostic
	switch len(finding.TakenBy) {
	case 0:
		warnings.Warnf(at, "%s can never fire: its condition is never true", subject)
		return
	case 1:
		warning = warnings.Warnf(at, "%s can never fire: %s comes first and holds whenever it does", subject, Name(set.Clauses[finding.TakenBy[0]])).
			Hintf("move it above that rule, or remove it")
	default:
		warning = warnings.Warnf(at, "%s can never fire: whenever it holds, one of %d earlier rules does", subject, len(finding.TakenBy)).
			Hintf("move it above those rules, or remove it")
	}
	for _, taker := range finding.TakenBy[:min(len(finding.TakenBy), maxNotes)] {
		warning.Notef(place(set.Clauses[taker]), "%s is here", Name(set.Clauses[taker]))
	}
}

// PlaceOf returns the position of a rule for a message: its row in a table, or else its range in
// source, the file that declares the rule set.
func PlaceOf(source *diag.Source, clause *ir.Clause) diag.Range {
	if row := clause.Row; row != nil {
		cell := &diag.Cell{Sheet: row.Sheet, Row: clause.Pos.Line, Column: row.Column, Text: row.Text}
		return cell.Source(filepath.Join(filepath.Dir(source.Name), clause.Pos.File), "")
	}
	return source.Range(int(clause.Pos.Start), int(clause.Pos.End))
}

// Name returns how messages refer to a rule: by its label, or else by its row or line.
func Name(clause *ir.Clause) string {
	if clause.Row != nil && clause.Row.Column > 0 {
		return "cell " + clause.Label
	} else if clause.Label == "" && clause.Row != nil {
		return fmt.Sprintf("row %d", clause.Pos.Line)
	} else if clause.Label == "" {
		return fmt.Sprintf("the rule on line %d", clause.Pos.Line)
	}
	return fmt.Sprintf("rule %.80q", clause.Label)
}
