package serve

import (
	"path/filepath"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/assist"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/ir"
)

// A place is a position that the page can show: a range of text, a whole line, or a row or cell of
// a table. In a table, Line is the number of the row.
type place struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Sheet  string `json:"sheet,omitempty"`
	Column int    `json:"column,omitempty"` // of a cell, from 1
	// From is the start of a range within its line. It and Length count UTF-16 code units.
	From   int `json:"from,omitempty"`
	Length int `json:"length,omitempty"`
}

type problem struct {
	At      place    `json:"at"`
	Kind    string   `json:"kind"` // "error", "warning", "gap" or "overlap"
	Message string   `json:"message"`
	Hint    string   `json:"hint"`
	Notes   []note   `json:"notes"`
	Facts   []string `json:"facts"` // for a gap or an overlap, the names of the facts in its example
	Fixes   []note   `json:"fixes"` // quick fixes: the message of each replaces the text at its place
}

type note struct {
	At      place  `json:"at"`
	Message string `json:"message"`
}

// maxProblems limits the problems in a reply, so that a table with a fault in every row does not
// flood the page. Errors are sorted first, so warnings are the first to be cut.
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
		at.From, at.Length = assist.UTF16Len(r.Source.Text[r.Source.Line(at.Line).Start:r.Start]), assist.UTF16Len(r.Text())
	}
	return at
}

// lineOf converts a position in the IR, whose file name is relative to the request's folder, to the
// place of its line.
func (w *workspace) lineOf(pos ir.Pos) place {
	return place{Path: w.relative(filepath.Join(w.folder, filepath.FromSlash(pos.File))), Line: pos.Line}
}
