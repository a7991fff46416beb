package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rulegen/rulegen/runtime/cell"
)

func openCSV(in *bufio.Reader, options Options) (*Sheet, error) {
	start, _ := in.Peek(2) // an error comes again with the next read
	s := &Sheet{ByteOrderMark: slices.Contains([]string{"\xEF\xBB", "\xFF\xFE", "\xFE\xFF"}, string(start))}
	text := bufio.NewReaderSize(Text(in), maxLead)
	lead, err := text.Peek(maxLead)
	if err != nil && err != io.EOF {
		return nil, err
	}
	separators, declared := ",;\t", separatorLine.FindSubmatch(lead)
	if declared != nil {
		separators = string(declared[1])
		// The line is blanked, not dropped, so that rows keep their numbers.
		_, _ = text.Discard(len(declared[0]) - 1) // the bytes are in the buffer
		lead = lead[len(declared[0])-1:]
	}

	var fault error
	var below []Row
	for _, separator := range separators {
		rows := newRecords(bufio.NewReader(bytes.NewReader(lead)), separator)
		header, err := rows.header(options)
		if err == nil {
			if sample := rows.sample(); fitsBetter(separator, header, sample, s.Header) {
				s.Header, s.Separator, below = header, separator, sample
			}
		} else if err != ErrNoHeader {
			fault = cmp.Or(fault, err)
		}
	}
	var notation cell.Notation
	switch {
	case s.Separator == 0:
		return nil, cmp.Or(fault, ErrNoHeader)
	case s.Separator == ';':
		notation = cell.DecimalComma
	case s.Separator != ',' || len(s.Header.Cells) == 1 && declared == nil: // a single column shows no separator
		notation = notationOf(below)
	}
	s.Header.setNotation(notation)
	rows := newRecords(text, s.Separator)
	s.Rows = func(yield func(Row, error) bool) {
		rows.reuse = options.ReuseCells
		for {
			row, err := rows.next()
			row.setNotation(notation)
			if err == io.EOF || !yield(row, err) || err != nil {
				return
			}
		}
	}
	_, err = rows.header(options)
	return s, err
}

// fitsBetter reports whether separator, which gives header and the rows below, suits a file better than
// the one that gave the header best. A wrong separator can also give a header, usually of one long cell, so
// the wider header wins. But commas also cut up a header such as `grams \ zone;DE, AT, FR;US`. Their
// first cell then contains the right separator, which divides the next row too.
func fitsBetter(separator rune, header Row, below []Row, best Row) bool {
	if len(header.Cells) > len(best.Cells) {
		return true
	}
	return header.Number == best.Number && len(header.Cells) > 1 && len(below) > 0 && len(below[0].Cells) > 1 &&
		strings.ContainsRune(best.distinctTexts()[0].Text, separator)
}

// separatorLine matches a first line such as "sep=;", by which Excel lets a file name its separator.
var separatorLine = regexp.MustCompile(`^"?(?i:sep)=([^"\r\n])"?[,;\t ]*(?:\r\n|\r|\n)`)

// records reads the rows of a CSV file.
type records struct {
	reader *csv.Reader
	unread bytes.Buffer // the text that reader has buffered, from the start of the next row
	breaks int          // how many line breaks were inside cells so far; they start no new row

	reuse bool        // see [Options.ReuseCells]
	cells []cell.Cell // of the last row
}

func newRecords(text *bufio.Reader, separator rune) *records {
	r := &records{}
	r.reader = newReader(io.TeeReader(lineFeeds{text}, &r.unread), separator)
	return r
}

// sample returns the next rows, as many as [notationOf] looks at. It stops early at an error.
func (r *records) sample() (rows []Row) {
	for row, err := r.next(); err == nil && len(rows) < notationSample; row, err = r.next() {
		rows = append(rows, row)
	}
	return rows
}

func newReader(text io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(text)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t' // trimming tabs would drop empty cells
	return reader
}

func (r *records) header(options Options) (Row, error) {
	for {
		row, err := r.next()
		switch {
		case err == io.EOF:
			return Row{}, ErrNoHeader
		case err != nil || options.IsHeader(row):
			return row, err
		}
	}
}

// errorText matches the errors of spreadsheet programs, in English and in some other languages.
var errorText = regexp.MustCompile(`^(?:#(?:N/[ABD]|NV|DIV/0!|¡?(?:REF|VALUE|NUM|NULL|SPILL|CALC|ERROR|BEZUG|WERT|ZAHL|VALEUR|VALORE?|WAARDE|RIF|VERW)!|¿?(?:NAME|NOME?|NOMBRE|NAAM)\?)|Err:5\d\d)$`)

// next returns the next row that is not empty.
func (r *records) next() (row Row, err error) {
	for row.isEmpty() {
		offset := r.reader.InputOffset()
		fields, err := r.reader.Read()
		written := r.unread.Next(int(r.reader.InputOffset() - offset))
		if fault, ok := err.(*csv.ParseError); ok {
			row.Number = fault.StartLine - r.breaks
		} else if err != nil {
			return Row{}, err
		} else {
			line, _ := r.reader.FieldPos(0)
			row.Number = line - r.breaks
		}
		if err != nil && errors.Is(err, csv.ErrBareQuote) {
			// People type `contains "x"` without quoting the cell. Only this row is read leniently,
			// since in a whole file an unclosed quote could swallow the rows after it.
			lenient := newReader(bytes.NewReader(written), r.reader.Comma)
			lenient.LazyQuotes = true
			fields, err = lenient.Read()
			if err == nil && strings.HasSuffix(fields[len(fields)-1], "\n") {
				// The last cell opened a quote and took in the line's end, so its rest would become a row.
				return Row{}, &Error{row.Number, `a quote in this row is not closed on its line, and another stands inside a cell; put that cell in quotes and double its own: "24"" monitor"`}
			}
		}
		switch {
		case !utf8.Valid(written) || bytes.IndexByte(written, 0) >= 0:
			return Row{}, &Error{row.Number, `this is not UTF-8 text; save the file again as "CSV UTF-8", or as .xlsx`}
		case err != nil:
			return Row{}, &Error{row.Number, `a cell that starts with a quote must end with one, and have those inside it doubled: """a"", ""b"""`}
		}
		if !r.reuse {
			r.cells = nil
		}
		r.cells = append(r.cells[:0], make([]cell.Cell, len(fields))...)
		row.Cells = r.cells
		hasQuotes := bytes.IndexByte(written, '"') >= 0
		for i, field := range fields {
			if hasQuotes {
				r.breaks += strings.Count(field, "\n")
			}
			text := Trim(field)
			switch {
			case i >= MaxColumns && text != "":
				return Row{}, tooWide(row.Number)
			case (strings.HasPrefix(text, "#") || strings.HasPrefix(text, "Err:")) && errorText.MatchString(text):
				row.Cells[i] = errorCell(text)
			default:
				row.Cells[i].Text = text
			}
		}
	}
	return row, nil
}

// RowEnds returns the offset at which each row of a CSV file ends, before its line end. Empty rows
// count, so row n of [Open] has the index n-1. The lines of text must end in "\n".
func RowEnds(text string, options Options) (ends []int) {
	separator := ','
	if s, _ := openCSV(bufio.NewReader(strings.NewReader(text)), options); s != nil {
		separator = s.Separator
	}
	text += "\n"
	reader := newReader(strings.NewReader(text), separator)
	for start := 0; start < len(text); start = int(reader.InputOffset()) {
		for ; start < len(text) && text[start] == '\n'; start++ { // Read passes over empty lines.
			ends = append(ends, start)
		}
		// After a misplaced quote, Read goes on at the next line, as it does for records.next.
		if _, err := reader.Read(); err != io.EOF {
			ends = append(ends, int(reader.InputOffset())-1)
		}
	}
	return ends
}

// lineFeeds is a reader that replaces each lone "\r" by "\n", since package csv ends no line at "\r".
type lineFeeds struct{ text *bufio.Reader }

func (l lineFeeds) Read(p []byte) (int, error) {
	n, err := l.text.Read(p)
	if bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	for i, b := range p[:n] {
		if b != '\r' {
			continue
		}
		next := p[i+1 : n]
		if len(next) == 0 {
			next, _ = l.text.Peek(1)
		}
		if len(next) == 0 || next[0] != '\n' {
			p[i] = '\n'
		}
	}
	return n, err
}
