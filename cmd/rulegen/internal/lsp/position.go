package lsp

import (
	"path/filepath"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/assist"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/sheet"
	"github.com/rulegen/rulegen/frontend/table"
)

const byteOrderMark = "\uFEFF"

// offsetOf converts a protocol position to a byte offset in the source. A position past the end of
// its line, or of the text, gives the offset of that end.
func offsetOf(source *diag.Source, at protocol.Position) int {
	line := source.Line(int(at.Line) + 1)
	if line.Line() != int(at.Line)+1 {
		return len(source.Text)
	}
	units := uint32(0)
	for i, r := range line.Text() {
		if units >= at.Character {
			return int(line.Start) + i
		}
		units += uint32(utf16.RuneLen(r))
	}
	return int(line.End)
}

func positionOf(source *diag.Source, offset int32) protocol.Position {
	line := source.Range(int(offset), int(offset)).Line()
	return protocol.Position{Line: uint32(line - 1), Character: uint32(assist.UTF16Len(source.Text[source.Line(line).Start:offset]))}
}

func rangeOf(at diag.Range) protocol.Range {
	return protocol.Range{Start: positionOf(at.Source, at.Start), End: positionOf(at.Source, at.End)}
}

func (s *server) location(at diag.Range) protocol.Location {
	return protocol.Location{URI: s.uriOf(assist.Path(at.Source)), Range: rangeOf(at)}
}

func isWorkbook(at diag.Range) bool { return at.Source.Cell != nil && at.Source.Cell.Sheet != "" }

// A locator converts the checker's positions to ranges of text that an editor can show. The checker
// gives a position in a table as a row and a column, not as an offset in the file.
type locator struct {
	*server
	pkg *assist.Package
	// rows caches the range of each row of a CSV file, by the path of the file.
	rows map[string][]diag.Range
}

func (s *server) locator(path string) *locator {
	return &locator{s, s.workspace.Package(filepath.Dir(path)), map[string][]diag.Range{}}
}

// inText converts the position of a table's cell to a range of text, and returns any other range
// unchanged. For a CSV file the result is the cell or, if its text is not unique in the row, the
// whole row. A workbook has no text, so the result is the place where the rules name it.
func (p *locator) inText(at diag.Range) diag.Range {
	if at.Source == nil || at.Source.Cell == nil {
		return at
	}
	cell, path := at.Source.Cell, assist.Path(at.Source)
	if !isWorkbook(at) && p.rows[path] == nil {
		content, _ := p.workspace.ReadFile(path)
		p.rows[path] = rowsOf(path, content)
	}
	if cell.Row < 1 || cell.Row > len(p.rows[path]) {
		return p.pkg.WhereNamed(path)
	}
	row := p.rows[path][cell.Row-1]
	if cell.Text != "" && strings.Count(row.Text(), cell.Text) == 1 {
		row.Start += int32(strings.Index(row.Text(), cell.Text))
		row.End = row.Start + int32(len(cell.Text))
	}
	return row
}

// rowsOf returns the range of each row of a CSV file. A line end inside a quoted cell does not end a row.
func rowsOf(path string, content []byte) (rows []diag.Range) {
	source, err := (&load.Input{File: path, Name: pipeline.Display(path), Content: content}).Text()
	if err != nil {
		return []diag.Range{}
	}
	start := 0
	for _, end := range sheet.RowEnds(source.Text, sheet.Options{IsHeader: table.IsHeader}) {
		rows, start = append(rows, source.Range(start, end)), end+1
	}
	return rows
}
