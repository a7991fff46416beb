package diag

import (
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"
)

// A Source is the text of one file. It is immutable.
type Source struct {
	Name string // the path, as messages show it
	Text string // without a byte order mark, and with every line ended by "\n" alone
	Cell *Cell  // set if Text is the translation of a table's cell or row, and not the file's content

	lineStarts []int
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// NewSource returns the source of a file. It removes a byte order mark and makes every line
// end "\n", so that no later stage depends on how an editor saved the file.
func NewSource(name string, content []byte) *Source {
	text := strings.TrimPrefix(string(content), "\uFEFF")
	if strings.Contains(text, "\r") {
		text = lineEnds.Replace(text)
	}
	starts := make([]int, 1, strings.Count(text, "\n")+1)
	for i := range len(text) {
		if text[i] == '\n' {
			starts = append(starts, i+1)
		}
	}
	return &Source{Name: name, Text: text, lineStarts: starts}
}

// Range returns the range between two byte offsets of Text.
func (s *Source) Range(start, end int) Range {
	return Range{Source: s, Start: int32(start), End: int32(end)}
}

// Line returns the range of a line, counted from 1, without its line end.
func (s *Source) Line(number int) Range {
	number = max(1, min(number, len(s.lineStarts)))
	end := len(s.Text)
	if number < len(s.lineStarts) {
		end = s.lineStarts[number] - 1
	}
	return s.Range(s.lineStarts[number-1], end)
}

// A Range is a piece of a source. The zero Range is nowhere.
type Range struct {
	Source     *Source
	Start, End int32 // byte offsets in Source.Text
}

// Span returns r. A node that embeds a Range has its position through this method.
func (r Range) Span() Range { return r }

// To returns the range from the start of r to the end of last.
func (r Range) To(last Range) Range {
	return Range{Source: r.Source, Start: r.Start, End: last.End}
}

// Text returns the source text as it was written.
func (r Range) Text() string {
	if r.Source == nil {
		return ""
	}
	return r.Source.Text[r.Start:r.End]
}

// Line returns the line on which r starts, counted from 1.
func (r Range) Line() int {
	if r.Source == nil {
		return 0
	} else if r.Source.Cell != nil {
		return r.Source.Cell.Row
	}
	return sort.SearchInts(r.Source.lineStarts, int(r.Start)+1)
}

// Column returns the column at which r starts, in characters, counted from 1; in a table, that of its cell.
func (r Range) Column() int {
	if r.Source == nil {
		return 0
	} else if r.Source.Cell != nil {
		return r.Source.Cell.Column
	}
	return utf8.RuneCountInString(r.Source.Text[r.Source.Line(r.Line()).Start:r.Start]) + 1
}

// Position returns "file:line:column", or in a table "file:row: column C".
func (r Range) Position() string {
	if r.Source == nil {
		return ""
	} else if r.Source.Cell != nil {
		return r.Source.Cell.position(r.Source.Name)
	}
	return fmt.Sprintf("%s:%d:%d", r.Source.Name, r.Line(), r.Column())
}
