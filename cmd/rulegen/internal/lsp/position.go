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
)

const byteOrderMark = "\uFEFF"

// width counts as the protocol does, in UTF-16.
func width(text string) (units uint32) {
	for _, r := range text {
		units += uint32(utf16.RuneLen(r))
	}
	return units
}

// offsetOf takes a position past the end of its line, or of the text, for that end.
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
	return protocol.Position{Line: uint32(line - 1), Character: width(source.Text[source.Line(line).Start:offset])}
}

func rangeOf(at diag.Range) protocol.Range {
	return protocol.Range{Start: positionOf(at.Source, at.Start), End: positionOf(at.Source, at.End)}
}

func (s *server) location(at diag.Range) protocol.Location {
	return protocol.Location{URI: s.uriOf(assist.Path(at.Source)), Range: rangeOf(at)}
}

func isWorkbook(at diag.Range) bool { return at.Source.Cell != nil && at.Source.Cell.Sheet != "" }

// A placer finds in the text of files the places that the checker gives as cells.
type placer struct {
	*server
	pkg  *assist.Package
	rows map[string][]diag.Range // of the CSV files met so far
}

func (s *server) placer(path string) *placer {
	return &placer{s, s.workspace.Package(filepath.Dir(path)), map[string][]diag.Range{}}
}

// inText returns a range that an editor can show. For a workbook, that is where the rules name it.
func (p *placer) inText(at diag.Range) diag.Range {
	if at.Source == nil || at.Source.Cell == nil {
		return at
	}
	cell, path := at.Source.Cell, assist.Path(at.Source)
	if !isWorkbook(at) && p.rows[path] == nil {
		content, _ := p.workspace.ReadFile(path)
		p.rows[path] = rowsOf(path, content)
	}
	if cell.Row < 1 || cell.Row > len(p.rows[path]) {
		return p.pkg.Naming(path)
	}
	row := p.rows[path][cell.Row-1]
	if cell.Text != "" && strings.Count(row.Text(), cell.Text) == 1 {
		row.Start += int32(strings.Index(row.Text(), cell.Text))
		row.End = row.Start + int32(len(cell.Text))
	}
	return row
}

// rowsOf cuts a CSV file at the line ends that are outside quotes.
func rowsOf(path string, content []byte) (rows []diag.Range) {
	source, err := (&load.Input{File: path, Name: pipeline.Display(path), Content: content}).Text()
	if err != nil {
		return []diag.Range{}
	}
	start, quoted := 0, false
	for i, c := range source.Text + "\n" {
		quoted = quoted != (c == '"')
		if c == '\n' && !quoted {
			rows, start = append(rows, source.Range(start, i)), i+1
		}
	}
	return rows
}
