package sheet

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/runtime/cell"
)

var (
	errNoWorkbook = errors.New("is damaged, or is not an .xlsx workbook; save it again as .xlsx")
	errTooLarge   = fmt.Errorf("unpacks to more than the limit of %d MiB; save the sheet alone, or as CSV", MaxUnpacked>>20)
)

// maxCells is the most cells that a sheet may span. A small file can describe a vast area, which would exhaust memory.
const maxCells = 10_000_000

var errTooManyCells = fmt.Errorf("has a sheet that spans more than the limit of %d cells", maxCells)

func openWorkbook(r io.Reader, options Options) (*Sheet, error) {
	file, err := unpack(r)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	names := file.GetSheetList()
	properties, err := file.GetWorkbookProps()
	if err != nil || len(names) == 0 {
		return nil, errNoWorkbook
	}
	if options.Sheet != "" {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(Trim(name), Trim(options.Sheet)) })
		if i < 0 {
			return nil, fmt.Errorf("has no sheet %q, only %s", options.Sheet, strings.Join(names, ", "))
		}
		names = names[i : i+1]
	}
	book := workbook{file: file, from1904: properties.Date1904 != nil && *properties.Date1904, outOfDate: needsComputing(file), styles: map[int]style{}}
	book.byLibreOffice = file.WorkBook.FileVersion != nil && file.WorkBook.FileVersion.AppName == "Calc"
	book.prepareParts()
	for _, name := range names {
		if visible, _ := file.GetSheetVisible(name); !visible && options.Sheet == "" {
			continue
		}
		rows, err := (&worksheet{workbook: book, name: name}).read()
		if err != nil {
			return nil, err
		}
		rows = slices.DeleteFunc(rows, Row.isEmpty)
		if i := slices.IndexFunc(rows, options.IsHeader); i >= 0 {
			notation := notationOf(rows[i+1:])
			for _, row := range rows[i:] {
				row.setNotation(notation)
			}
			return &Sheet{Name: name, Header: rows[i], Rows: func(yield func(Row, error) bool) {
				for _, row := range rows[i+1:] {
					if !yield(row, nil) {
						return
					}
				}
			}}, nil
		}
	}
	return nil, ErrNoHeader
}

func unpack(r io.Reader) (*excelize.File, error) {
	content, err := io.ReadAll(io.LimitReader(r, MaxUnpacked))
	if err != nil {
		return nil, err
	} else if len(content) == MaxUnpacked {
		return nil, errTooLarge
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, errNoWorkbook
	}
	var size uint64
	for _, part := range archive.File { // package zip holds each part to the size that it states
		size += min(part.UncompressedSize64, MaxUnpacked+1)
	}
	if size > MaxUnpacked {
		return nil, errTooLarge
	}
	file, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: MaxUnpacked, UnzipXMLSizeLimit: MaxUnpacked})
	if err != nil {
		return nil, errNoWorkbook
	}
	return file, nil
}

// A workbook is an open .xlsx file.
type workbook struct {
	file      *excelize.File
	from1904  bool          // whether dates count days from 1904, and not from 1900
	outOfDate bool          // whether the saved values of formulas must be verified
	styles    map[int]style // those seen so far, by id

	byLibreOffice bool // whether LibreOffice saved the file, which matters to [workbook.dateOf]

	hasFormulas, hasStrikes bool           // if false, no cell needs to be asked for a formula, or for struck-out text
	totalsRows              map[string]int // how many rows of totals end each of Excel's formatted tables, by its name
}

var (
	// farBlank matches a cell beyond column Z that has only a format. For such a cell excelize
	// would allocate all the cells to its left: 3 MB for a row that was coloured to the sheet's edge.
	farBlank = regexp.MustCompile(`<c r="[A-Z]{2,3}\d+"[^<>]*(?:/>|></c>)`)

	// savedEmpty matches a formula that was saved with the value "". excelize reads that as it reads no value.
	savedEmpty = regexp.MustCompile(`(t="str"[^<>]*>\s*<f[^<>]*(?:/>|>[^<]*</f>)\s*)<v(?: ?/>|></v>)`)

	// rowStyle and columnStyle match the style of a whole row or column. It is only for cells that the
	// workbook does not list, but excelize also gives it to a listed cell that has the default style.
	rowStyle    = regexp.MustCompile(`(<row\b[^<>]*) s="\d+"`)
	columnStyle = regexp.MustCompile(`(<col\b[^<>]*) style="\d+"`)
)

// prepareParts goes through the XML of the workbook before excelize parses it. It sets hasFormulas,
// hasStrikes and totalsRows. It also removes the cells that [farBlank] matches and the styles of
// whole rows and columns, and gives each formula that [savedEmpty] matches a space as its value.
func (b *workbook) prepareParts() {
	b.totalsRows = map[string]int{}
	for key, part := range b.file.Pkg.Range {
		name, _ := key.(string)
		text, _ := part.([]byte)
		b.hasStrikes = b.hasStrikes || bytes.Contains(text, []byte("strike"))
		if strings.Contains(name, "worksheets/") {
			b.hasFormulas = b.hasFormulas || bytes.Contains(text, []byte("f>"))
			text = columnStyle.ReplaceAll(rowStyle.ReplaceAll(text, []byte("$1")), []byte("$1"))
			b.file.Pkg.Store(name, savedEmpty.ReplaceAll(farBlank.ReplaceAllLiteral(text, nil), []byte("$1<v> </v>")))
		}
		var table struct {
			Name       string `xml:"name,attr"`
			TotalsRows int    `xml:"totalsRowCount,attr"`
		}
		if strings.Contains(name, "tables/") && xml.Unmarshal(text, &table) == nil {
			b.totalsRows[table.Name] = table.TotalsRows
		}
	}
}

// A worksheet is one sheet of a workbook, while it is being read.
type worksheet struct {
	workbook
	name     string
	computed int // how many formulas have been computed, up to maxComputed

	// These are the rules of conditional formatting that set a number format, and those that strike text out.
	reformatting []*formatRule
	striking     []strikingRule
}

// read returns all the rows from the first on.
func (w *worksheet) read() ([]Row, error) {
	rows, err := w.values()
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	merged, err := w.file.GetMergeCells(w.name, true)
	if err != nil {
		return nil, errNoWorkbook
	}
	// While ranges are merged, excelize searches all of them for each question about a cell.
	last, _ := excelize.CoordinatesToCellName(excelize.MaxColumns, excelize.TotalRows)
	err = errors.Join(w.file.UnmergeCell(w.name, "A1", last), w.dropTotals(rows))
	w.findFormatRules()
	for i := 0; i < len(rows) && err == nil; i++ {
		err = w.readRow(&rows[i])
	}
	if err != nil {
		return nil, errNoWorkbook
	}
	return fill(rows, merged)
}

// dropTotals empties the cells that the workbook declares to be the totals of a formatted table.
func (w *worksheet) dropTotals(rows []Row) error {
	tables, err := w.file.GetTables(w.name)
	for _, table := range tables {
		a := areaOf(table.Range)
		for i := max(a.bottom-w.totalsRows[table.Name], 0); i < min(a.bottom, len(rows)); i++ {
			for column := max(a.left-1, 0); column < min(a.right, len(rows[i].Cells)); column++ {
				rows[i].Cells[column] = dropped
			}
		}
	}
	return err
}

// dropped marks a cell that readRow leaves empty, whatever formula it has.
var dropped = cell.Cell{Fault: "dropped"}

// values returns the raw value of each cell as its Text. It streams the sheet, so that a sheet
// over a limit is refused before it is loaded.
func (w *worksheet) values() (rows []Row, err error) {
	stream, err := w.file.Rows(w.name)
	if err != nil {
		return nil, errNoWorkbook
	}
	defer stream.Close()
	cells := 0
	for number := 1; stream.Next(); number++ {
		values, err := stream.Columns(excelize.Options{RawCellValue: true})
		cells += len(values)
		switch {
		case err != nil:
			return nil, errNoWorkbook
		case len(values) == 0:
			continue
		case number > MaxWorkbookRows:
			return nil, &Error{number, fmt.Sprintf("this sheet is longer than the limit of %d rows", MaxWorkbookRows)}
		case len(values) > MaxColumns:
			return nil, tooWide(number)
		case cells > maxCells:
			return nil, errTooManyCells
		}
		for len(rows) < number {
			rows = append(rows, Row{Number: len(rows) + 1})
		}
		for _, value := range values {
			rows[number-1].Cells = append(rows[number-1].Cells, cell.Cell{Text: value})
		}
	}
	return rows, nil
}

// fill copies the first cell of each merged range to the range's other cells. Empty rows stay empty.
func fill(rows []Row, merged []excelize.MergeCell) ([]Row, error) {
	empty := make([]bool, len(rows))
	for i, row := range rows {
		empty[i] = row.isEmpty()
	}
	cells := 0
	for _, span := range merged {
		left, top, _ := excelize.CellNameToCoordinates(span.GetStartAxis())
		right, bottom, _ := excelize.CellNameToCoordinates(span.GetEndAxis())
		if top < 1 || top > len(rows) {
			continue
		}
		first := rows[top-1].At(left - 1)
		right, bottom = min(right, MaxColumns), min(bottom, len(rows))
		for i := top - 1; i < bottom; i++ {
			cells += right
			if cells > maxCells {
				return nil, errTooManyCells
			}
			row := &rows[i]
			for column := left - 1; column < right && !empty[i]; column++ {
				for len(row.Cells) <= column {
					row.Cells = append(row.Cells, cell.Cell{})
				}
				row.Cells[column] = first
			}
		}
	}
	return rows, nil
}

// readRow replaces the raw values of a row by what its cells hold.
func (w *worksheet) readRow(row *Row) (err error) {
	for i, raw := range row.Cells {
		c, column := &row.Cells[i], diag.ColumnName(i)
		if raw == dropped {
			*c = cell.Cell{}
			continue
		}
		place := column + strconv.Itoa(row.Number)
		if *c, err = w.classify(place, raw.Text); err != nil {
			return err
		}
		if formula := w.formulaAt(place); formula != "" {
			row.HasSum = row.HasSum || addsUpColumn(formula, column)
			if fault := w.formulaFault(place, formula, raw.Text); fault != "" {
				c.Fault, c.Text = fault, cmp.Or(c.Text, "="+strings.TrimPrefix(formula, "="))
			}
		}
		if c.Text != "" {
			c.Fault = cmp.Or(w.strikeFault(place), c.Fault)
		}
	}
	return nil
}

func (w *worksheet) formulaAt(place string) (formula string) {
	if w.hasFormulas {
		formula, _ = w.file.GetCellFormula(w.name, place) // the sheet and the place exist
	}
	return formula
}

// classify converts raw, the stored value of the cell at a place such as "C7", to text, a number, a
// bool, a date, a duration or an error, according to the cell's type and number format.
func (w *worksheet) classify(place, raw string) (cell.Cell, error) {
	text := cell.Cell{Text: Trim(raw)}
	if raw == "" || !strings.ContainsAny(raw[:1], "0123456789+-.#") {
		return text, nil
	}
	kind, err := w.file.GetCellType(w.name, place)
	number, notNumber := strconv.ParseFloat(raw, 64)
	switch {
	case kind == excelize.CellTypeError:
		return errorCell(raw), nil
	case kind == excelize.CellTypeBool:
		return boolCell(raw != "0"), nil
	case kind == excelize.CellTypeDate:
		if t, err := time.Parse(dateTimeLayout, fmt.Sprintf("%.19s", raw+"T00:00:00")); err == nil {
			return dateCell(t), nil
		}
	case notNumber == nil && (kind == excelize.CellTypeUnset || kind == excelize.CellTypeNumber):
		return w.number(place, raw, number)
	}
	return text, err
}
