package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func openCSV(in *bufio.Reader, options Options) (*Sheet, error) {
	s := &Sheet{}
	text := bufio.NewReaderSize(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), maxLead)
	lead, err := text.Peek(maxLead)
	if err != nil && err != io.EOF {
		return nil, err
	}

	// A wrong separator may give a header too, of one long cell. So the widest wins, and then the first.
	var fault error
	for _, separator := range ",;\t" {
		header, err := newRecords(bufio.NewReader(bytes.NewReader(lead)), separator).header(options)
		if err == nil && len(header.Cells) > len(s.Header.Cells) {
			s.Header, s.Separator = header, separator
		} else if err != ErrNoHeader {
			fault = cmp.Or(fault, err)
		}
	}
	if s.Separator == 0 {
		return nil, cmp.Or(fault, ErrNoHeader)
	}
	rows := newRecords(text, s.Separator)
	s.Rows = func(yield func(Row, error) bool) {
		for {
			row, err := rows.next()
			if err == io.EOF || !yield(row, err) || err != nil {
				return
			}
		}
	}
	_, err = rows.header(options)
	return s, err
}

// records reads the rows of a CSV file.
type records struct {
	reader *csv.Reader
	unread bytes.Buffer // the text from the start of the next row
	breaks int          // the line breaks that were inside cells
}

func newRecords(text *bufio.Reader, separator rune) *records {
	r := &records{}
	r.reader = newReader(io.TeeReader(lineFeeds{text}, &r.unread), separator)
	return r
}

func newReader(text io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(text)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t' // it would take empty cells for space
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
		var fault *csv.ParseError
		if errors.As(err, &fault) {
			row.Number = fault.StartLine - r.breaks
		} else if err != nil {
			return Row{}, err
		} else {
			line, _ := r.reader.FieldPos(0)
			row.Number = line - r.breaks
		}
		if errors.Is(err, csv.ErrBareQuote) {
			// People type `contains "x"` as it is. A whole file read so could lose rows to a quote left open.
			lenient := newReader(bytes.NewReader(written), r.reader.Comma)
			lenient.LazyQuotes = true
			fields, err = lenient.Read()
		}
		switch {
		case !utf8.Valid(written) || bytes.IndexByte(written, 0) >= 0:
			return Row{}, &Error{row.Number, `this is not UTF-8 text; save the file again as "CSV UTF-8", or as .xlsx`}
		case err != nil:
			return Row{}, &Error{row.Number, `a cell that starts with a quote must end with one, and have those inside it doubled: """a"", ""b"""`}
		}
		row.Cells = make([]Cell, len(fields))
		for i, field := range fields {
			r.breaks += strings.Count(field, "\n")
			cell := &row.Cells[i]
			cell.Text = Trim(field)
			if i >= MaxColumns && cell.Text != "" {
				return Row{}, tooWide(row.Number)
			} else if strings.ContainsAny(cell.Text, "#:") && errorText.MatchString(cell.Text) {
				cell.Kind = Broken
			}
		}
	}
	return row, nil
}

// lineFeeds makes "\n" of a lone "\r", which package csv does not take for a line end.
type lineFeeds struct{ text *bufio.Reader }

func (l lineFeeds) Read(p []byte) (int, error) {
	n, err := l.text.Read(p)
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
