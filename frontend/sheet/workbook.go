package sheet

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"

	"github.com/rulegen/rulegen/frontend/diag"
)

var (
	errNoWorkbook = errors.New("is damaged, or is not an .xlsx workbook; save it again as .xlsx")
	errTooLarge   = fmt.Errorf("unpacks to more than the limit of %d MiB; save the sheet alone, or as CSV", MaxUnpacked>>20)
)

// maxCells bounds the memory of a sheet whose few bytes describe a vast area.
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
	calculation, _ := file.GetCalcProps()
	for _, name := range names {
		if visible, _ := file.GetSheetVisible(name); !visible && options.Sheet == "" {
			continue
		}
		w := &worksheet{file: file, name: name, from1904: properties.Date1904 != nil && *properties.Date1904, formats: map[int]format{}}
		w.uncomputed = calculation.FullCalcOnLoad != nil && *calculation.FullCalcOnLoad
		rows, err := w.read()
		if err != nil {
			return nil, err
		}
		rows = slices.DeleteFunc(rows, Row.isEmpty)
		if i := slices.IndexFunc(rows, options.IsHeader); i >= 0 {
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
	for name, part := range file.Pkg.Range {
		if text, ok := part.([]byte); ok && strings.Contains(name.(string), "worksheets/") {
			file.Pkg.Store(name, farBlank.ReplaceAllLiteral(text, nil))
		}
	}
	return file, nil
}

// farBlank matches a cell beyond column Z that has only a format. For one, excelize would make
// all the cells to its left: 3 MB for a row that was coloured to the sheet's edge.
var farBlank = regexp.MustCompile(`<c r="[A-Z]{2,3}\d+"[^<>]*(?:/>|></c>)`)

type worksheet struct {
	file     *excelize.File
	name     string
	from1904 bool
	formats  map[int]format // by style
	computed int            // formulas, against maxComputed

	uncomputed   bool // the workbook asks to be computed when it is opened, so a saved 0 may stand for no value
	placeholders bool // and one did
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
	// Otherwise each question about a cell searches all the merged ranges.
	last, _ := excelize.CoordinatesToCellName(excelize.MaxColumns, excelize.TotalRows)
	err = w.file.UnmergeCell(w.name, "A1", last)
	for _, row := range rows {
		for i, cell := range row.Cells {
			if err == nil {
				row.Cells[i], err = w.classify(diag.ColumnName(i)+strconv.Itoa(row.Number), cell.Text)
			}
		}
	}
	if err != nil {
		return nil, errNoWorkbook
	}
	return fill(rows, merged)
}

// values streams the raw values, so that a limit is met before the sheet is loaded.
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
			rows[number-1].Cells = append(rows[number-1].Cells, Cell{Text: value})
		}
	}
	return rows, nil
}

// fill copies the first cell of each merged range to the others, in the rows that hold something.
func fill(rows []Row, merged []excelize.MergeCell) ([]Row, error) {
	empty := make([]bool, len(rows))
	for i, row := range rows {
		empty[i] = row.isEmpty()
	}
	cells := 0
	for _, area := range merged {
		left, top, _ := excelize.CellNameToCoordinates(area.GetStartAxis())
		right, bottom, _ := excelize.CellNameToCoordinates(area.GetEndAxis())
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
					row.Cells = append(row.Cells, Cell{})
				}
				row.Cells[column] = first
			}
		}
	}
	return rows, nil
}

// classify reads the raw value of the cell at a place such as "C7".
func (w *worksheet) classify(place, raw string) (Cell, error) {
	if raw != "" && !strings.ContainsAny(raw[:1], "0123456789+-.#") {
		return Cell{Text: Trim(raw)}, nil
	}
	kind, err := w.file.GetCellType(w.name, place)
	number, notNumber := strconv.ParseFloat(raw, 64)
	switch {
	case err != nil:
		return Cell{}, err
	case raw == "":
		return w.blank(place, kind)
	case raw == "0" && w.uncomputed && w.isPlaceholder(place):
		formula, err := w.file.GetCellFormula(w.name, place)
		return unsaved(formula), err
	case kind == excelize.CellTypeError:
		return Cell{Kind: Broken, Text: raw}, nil
	case kind == excelize.CellTypeBool:
		return Cell{Kind: Bool, Text: strings.ToUpper(strconv.FormatBool(raw != "0"))}, nil
	case kind == excelize.CellTypeDate:
		if t, err := time.Parse(dateTime, fmt.Sprintf("%.19s", raw+"T00:00:00")); err == nil {
			return instant(t), nil
		}
	case notNumber == nil && (kind == excelize.CellTypeUnset || kind == excelize.CellTypeNumber):
		return w.number(place, number)
	}
	return Cell{Text: Trim(raw)}, nil
}

// maxComputed is how many formulas of a sheet are worked out. A program that saves no values omits the first ones too.
const maxComputed = 20

// blank tells an empty cell from a formula whose value was not saved.
func (w *worksheet) blank(place string, kind excelize.CellType) (Cell, error) {
	if kind == excelize.CellTypeFormula && w.computed == maxComputed {
		return Cell{}, nil
	}
	formula, err := w.file.GetCellFormula(w.name, place)
	if formula == "" {
		return Cell{}, err
	}
	if kind == excelize.CellTypeFormula { // excelize reads a saved "" as it reads nothing
		w.computed++
		value, _ := w.file.CalcCellValue(w.name, place)
		if value == "" || value[0] == '#' {
			return Cell{}, nil
		}
	}
	return unsaved(formula), nil
}

func unsaved(formula string) Cell {
	return Cell{Kind: Unsaved, Text: "=" + strings.TrimPrefix(formula, "=")}
}

// isPlaceholder reports whether a cell that is saved as 0 has a formula that gives something else.
// Libraries that cannot compute, such as XlsxWriter, save every formula so.
func (w *worksheet) isPlaceholder(place string) bool {
	if formula, _ := w.file.GetCellFormula(w.name, place); formula == "" {
		return false
	} else if w.computed == maxComputed {
		return w.placeholders
	}
	w.computed++
	value, _ := w.file.CalcCellValue(w.name, place, excelize.Options{RawCellValue: true})
	w.placeholders = w.placeholders || value != "0" && value != "FALSE"
	return w.placeholders
}

const dateTime = "2006-01-02T15:04:05"

func instant(t time.Time) Cell {
	text := t.Round(time.Second).Format(dateTime)
	if day, whole := strings.CutSuffix(text, "T00:00:00"); whole {
		return Cell{Kind: Date, Text: day}
	}
	return Cell{Kind: DateTime, Text: text}
}

func (w *worksheet) number(place string, value float64) (cell Cell, err error) {
	style, err := w.file.GetCellStyle(w.name, place)
	if err != nil {
		return Cell{}, err
	}
	switch w.formatOf(style) {
	case asDate:
		if t, err := excelize.ExcelDateToTime(value, w.from1904); err == nil {
			return instant(t), nil
		}
	case asDuration:
		if ms := math.Round(value * 24 * 60 * 60 * 1000); math.Abs(ms) < math.MaxInt64/float64(time.Millisecond) {
			shown, err := w.file.GetCellValue(w.name, place)
			return Cell{Kind: Duration, Text: (time.Duration(ms) * time.Millisecond).String(), Shown: Trim(shown)}, err
		}
	case asBool:
		return Cell{Kind: Bool, Text: strings.ToUpper(strconv.FormatBool(value != 0))}, nil
	case asOwnNumber:
		cell.Shown, err = w.file.GetCellValue(w.name, place)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', 14, 64), 64)
	return Cell{Kind: Number, Text: strconv.FormatFloat(rounded, 'f', -1, 64), Shown: Trim(cell.Shown)}, err
}

// A format is what a cell's style makes of its number.
type format uint8

const (
	asNumber format = iota + 1
	asOwnNumber
	asBool
	asDate
	asDuration
)

func (w *worksheet) formatOf(id int) format {
	if w.formats[id] == 0 {
		style, _ := w.file.GetStyle(id)
		w.formats[id] = styleFormat(cmp.Or(style, &excelize.Style{}))
	}
	return w.formats[id]
}

// styleFormat knows the built-in formats by the numbers that ECMA-376 gives them in part 1, 18.8.30.
func styleFormat(style *excelize.Style) format {
	switch n := style.NumFmt; {
	case style.CustomNumFmt != nil:
		return customFormat(*style.CustomNumFmt)
	case n == 0 || n == 49:
		return asNumber
	case 18 <= n && n <= 21, n == 32, n == 33, 45 <= n && n <= 47:
		return asDuration
	case 14 <= n && n <= 22, 27 <= n && n <= 36, 50 <= n && n <= 58, 71 <= n && n <= 81:
		return asDate
	}
	return asOwnNumber
}

func customFormat(code string) format {
	switch strings.ToUpper(code) {
	case "GENERAL", "@":
		return asNumber
	case `"TRUE";"TRUE";"FALSE"`: // LibreOffice's
		return asBool
	}
	var parts string
	parser := nfp.NumberFormatParser()
	for _, section := range parser.Parse(code) {
		for _, token := range section.Items {
			if token.TType == nfp.TokenTypeDateTimes || token.TType == nfp.TokenTypeElapsedDateTimes {
				parts += strings.ToLower(token.TValue)
			}
		}
	}
	switch {
	case parts == "":
		return asOwnNumber
	case strings.ContainsAny(parts, "hs") && !strings.ContainsAny(parts, "yd"):
		return asDuration
	}
	return asDate
}
