package driver

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"io"
	"reflect"

	"github.com/rulegen/rulegen/runtime/cell"
	"github.com/rulegen/rulegen/runtime/rows"
)

// A Row is a row of a sheet that is not empty.
type Row struct {
	Line  int
	Cells []cell.Cell
}

// A table answers the rows of one request, whose input is a sheet.
type table struct {
	*Session
	root     *rows.Column // the tree of columns that the header describes
	headings []string
	isText   []bool // for each heading, whether its cells are read as text
}

// answerRows reads rows from the input, takes the first as the header, and evaluates the rule on each other row.
func (s *Session) answerRows() *LineError {
	t := &table{Session: s}
	q := s.newQueue(t.answerRow)
	defer q.close()
	var memory arena
	for in := bufio.NewReaderSize(q, bufferSize); ; {
		length, err := in.Peek(4)
		if err != nil {
			return nil
		}
		encoded := memory.allocate(int(binary.LittleEndian.Uint32(length)))
		_, _ = in.Discard(4)
		if _, err := io.ReadFull(in, encoded); err != nil {
			return nil
		}
		if t.root != nil {
			q.add(item{node: Node{Raw: encoded}})
		} else if problem := t.readHeader(encoded); problem != nil {
			return problem
		}
	}
}

// readHeader sets t.root and t.headings from the binary form of the header row, and announces the columns.
func (t *table) readHeader(encoded []byte) *LineError {
	var header Row
	(&fieldReader{rest: encoded}).row(&header)
	var params []rows.Param
	for _, param := range t.reader.Params {
		params = append(params, rows.Param(param))
	}
	root, fault := rows.Header(header.Cells, params)
	switch {
	case root == nil:
		return errorAt(header.Line, "%s", fault.Message)
	case fault != nil && !t.request.IgnoreUnknown:
		return unknownAt(header.Line, "%s", fault.Message)
	}
	t.root, t.isText = root, make([]bool, len(header.Cells))
	t.markText(root)
	for _, c := range header.Cells {
		t.headings = append(t.headings, echoOf(&c, false))
	}
	t.announce(t.headings)
	return nil
}

// markText sets t.isText for each cell that column, or one of its parts, reads as text or as a list of texts.
func (t *table) markText(column *rows.Column) {
	for _, part := range column.Parts {
		t.markText(part)
	}
	if column.Cell < 0 {
		return
	}
	read := column.Type
	if read.Kind() == reflect.Slice || read.Kind() == reflect.Array {
		read = read.Elem()
	}
	t.isText[column.Cell] = read.Kind() == reflect.String && read != reflect.TypeFor[json.Number]()
}

// answerRow sets w.reply to the outcome of the rule for the row whose binary form is value.node.Raw.
func (t *table) answerRow(w *worker, value item) {
	(&fieldReader{rest: value.node.Raw}).row(&w.row)
	t.answer(w, t.jsonOf(w))
	if !t.request.Echo {
		return
	}
	w.echo = append(w.echo[:0], make([]string, len(t.headings))...)
	for i := range min(len(w.echo), len(w.row.Cells)) {
		w.echo[i] = echoOf(&w.row.Cells[i], t.isText[i])
	}
	w.reply.Input = w.echo
}

// jsonOf returns the input value that w.row gives. The value is valid until w converts another row.
func (t *table) jsonOf(w *worker) item {
	for i := range w.row.Cells {
		// A cell with no heading often means that an unquoted separator has shifted the row.
		if c := &w.row.Cells[i]; c.Text != "" && (i >= len(t.headings) || t.headings[i] == "" && !t.request.IgnoreUnknown) {
			return item{problem: unknownAt(w.row.Line, "%q is in a column that has no header", echoOf(c, false))}
		}
	}
	value, fault := t.root.AppendJSON(w.rowJSON[:0], w.row.Cells)
	if fault != nil {
		return item{problem: errorAt(w.row.Line, "%s", fault.Message)}
	}
	w.rowJSON = value
	return item{node: Node{w.row.Line, value}} // the JSON is UTF-8, as the cells are
}

// echoOf returns the text by which output repeats a cell of the input. isText says that the cell is read as text.
// For a workbook's number, the rules then get what the sheet displays, such as 1.10, and not the stored 1.1.
func echoOf(c *cell.Cell, isText bool) string {
	if c.Shown != "" && (isText || c.HasLeadingZero()) {
		return c.Shown
	}
	return c.Text
}
