package serve

import (
	"path/filepath"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/assist"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/ir"
)

// A place is a piece of text, a line, or a row or cell of a table.
type place struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Sheet  string `json:"sheet,omitempty"`
	Column int    `json:"column,omitempty"` // of a cell, from 1
	From   int    `json:"from,omitempty"`   // where in the line it starts, as JavaScript counts
	Length int    `json:"length,omitempty"`
}

type problem struct {
	At      place    `json:"at"`
	Kind    string   `json:"kind"` // "error", "warning", "gap" or "overlap"
	Message string   `json:"message"`
	Hint    string   `json:"hint"`
	Notes   []note   `json:"notes"`
	Facts   []string `json:"facts"` // the names of those that show a gap or an overlap
	Fixes   []note   `json:"fixes"` // text to put in a place
}

type note struct {
	At      place  `json:"at"`
	Message string `json:"message"`
}

// maxProblems keeps a table with a fault in every row from flooding the page. Errors come first.
const maxProblems = 500

func (m *module) problems(list diag.List) (problems []problem) {
	list = list.Sorted()
	for _, d := range list[:min(len(list), maxProblems)] {
		p := problem{At: m.placeOf(d.Range), Kind: "error", Message: d.Message, Hint: d.Hint}
		if d.Severity == diag.Warning {
			p.Kind = "warning"
		}
		if d.Case != nil {
			p.Kind = map[diag.Fault]string{diag.Gap: "gap", diag.Overlap: "overlap"}[d.Case.Fault]
			for _, fact := range d.Case.Facts {
				p.Facts = append(p.Facts, fact.Name)
			}
		}
		if d.Fix != nil {
			p.Fixes = []note{{m.placeOf(d.Fix.At), d.Fix.Text}}
		}
		for _, n := range d.Notes {
			p.Notes = append(p.Notes, note{m.placeOf(n.Range), n.Message})
		}
		problems = append(problems, p)
	}
	return problems
}

func (m *module) placeOf(r diag.Range) place {
	if r.Source == nil {
		return place{}
	}
	at := place{Path: m.relative(assist.Path(r.Source)), Line: r.Line()}
	if cell := r.Source.Cell; cell != nil {
		at.Sheet, at.Column = cell.Sheet, cell.Column
	} else {
		at.From, at.Length = units(r.Source.Text[r.Source.Line(at.Line).Start:r.Start]), units(r.Text())
	}
	return at
}

// lineOf returns the place of a position in the request's folder.
func (w *workspace) lineOf(pos ir.Pos) place {
	return place{Path: w.relative(filepath.Join(w.folder, filepath.FromSlash(pos.File))), Line: pos.Line}
}
