package sheet

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"

	"github.com/rulegen/rulegen/runtime/cell"
)

// A workbook stores dates, durations and some bools as numbers. Only the number format of a
// cell's style tells them apart. This file reads a number by its format.

// A style is what matters here of a cell's style.
type style struct {
	kind     formatKind
	sections []nfp.Section // of a format that the workbook defines itself
	struck   bool
}

// formatKind is what a number format makes of a number.
type formatKind uint8

const (
	plainNumber     formatKind = iota
	formattedNumber            // such as 15% or 01234
	boolean
	fullDate
	partialDate // with no year or no day, such as 4-Mar or Mar-04
	duration
)

func (w *worksheet) styleAt(place string) (style, error) {
	id, err := w.file.GetCellStyle(w.name, place)
	s, known := w.styles[id]
	if known || err != nil {
		return s, err
	}
	if described, err := w.file.GetStyle(id); err == nil { // a workbook may have no styles
		s = style{kind: builtInFormat(described.NumFmt), struck: described.Font != nil && described.Font.Strike}
		if code, defined := w.formatCode(id); defined {
			parser := nfp.NumberFormatParser()
			s.sections = parser.Parse(code)
			s.kind = definedFormat(code, s.sections)
		}
	}
	w.styles[id] = s
	return s, nil
}

// formatCode returns the code that the workbook itself gives to the number format of a style.
// GetStyle overlooks a code whose id is also that of a built-in format, as with Apple's Numbers.
func (w *worksheet) formatCode(styleID int) (code string, defined bool) {
	if id := w.file.Styles.CellXfs.Xf[styleID].NumFmtID; id != nil && w.file.Styles.NumFmts != nil {
		for _, format := range w.file.Styles.NumFmts.NumFmt {
			if format.NumFmtID == *id {
				return format.FormatCode, true
			}
		}
	}
	return "", false
}

// builtInFormat knows the built-in formats by the ids that ECMA-376 gives them in part 1, 18.8.30.
func builtInFormat(id int) formatKind {
	switch {
	case id == 0 || id == 49:
		return plainNumber
	case 18 <= id && id <= 21, id == 32, id == 33, 45 <= id && id <= 47:
		return duration
	case id == 16, id == 17, id == 56:
		return partialDate
	case 14 <= id && id <= 22, 27 <= id && id <= 36, 50 <= id && id <= 58, 71 <= id && id <= 81:
		return fullDate
	}
	return formattedNumber
}

func definedFormat(code string, sections []nfp.Section) formatKind {
	switch strings.ToUpper(code) {
	case "GENERAL", "@":
		return plainNumber
	case `"TRUE";"TRUE";"FALSE"`: // how LibreOffice saves a bool
		return boolean
	}
	var letters string
	for _, section := range sections {
		for _, token := range section.Items {
			if token.TType == nfp.TokenTypeDateTimes || token.TType == nfp.TokenTypeElapsedDateTimes {
				letters += strings.ToLower(token.TValue)
			}
		}
	}
	switch {
	case letters == "":
		return formattedNumber
	case strings.ContainsAny(letters, "hs") && !strings.ContainsAny(letters, "yd"):
		return duration
	case !strings.ContainsAny(letters, "ye") || !strings.Contains(letters, "d"): // e is the year of an era
		return partialDate
	}
	return fullDate
}

const dateTimeLayout = "2006-01-02T15:04:05"

func dateCell(t time.Time) cell.Cell {
	text := t.Round(time.Second).Format(dateTimeLayout)
	if day, isMidnight := strings.CutSuffix(text, "T00:00:00"); isMidnight {
		return cell.Cell{Kind: cell.Date, Text: day}
	}
	return cell.Cell{Kind: cell.DateTime, Text: text}
}

// These are days as a workbook numbers them.
const (
	march1900         = 61      // 1900-03-01
	firstGregorianDay = -115858 // 1582-10-15. LibreOffice shows earlier days in the Julian calendar
)

// dateOf returns the date that a workbook stores as a number of days. The programs agree only from March 1900 on.
// Excel counts a 29 February 1900, which never was, and has no dates before that year. LibreOffice counts
// the true days from 1899-12-30, also backwards.
func (b *workbook) dateOf(days float64) (t time.Time, known bool) {
	if b.byLibreOffice && !b.from1904 && firstGregorianDay <= days && days < march1900 {
		const secondsPerDay = 24 * 60 * 60
		start := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
		return time.Unix(start.Unix()+int64(math.Round(days*secondsPerDay)), 0).UTC(), true
	}
	t, err := excelize.ExcelDateToTime(days, b.from1904)
	return t, err == nil
}

func boolCell(value bool) cell.Cell {
	return cell.Cell{Kind: cell.Bool, Text: strings.ToUpper(strconv.FormatBool(value))}
}

// number converts the numeric cell at place, such as "C7", to a date, duration, bool or number, as
// its number format says. value is the stored number, and raw is its spelling in the workbook.
func (w *worksheet) number(place, raw string, value float64) (cell.Cell, error) {
	s, err := w.styleAt(place)
	if err != nil {
		return cell.Cell{}, err
	}
	switch s.kind {
	case fullDate, partialDate:
		t, known := w.dateOf(value)
		if !known {
			return cell.Cell{Text: raw, Fault: "spreadsheet programs disagree about a date this early; format the cell as text, and type the date as in 1850-01-31"}, nil
		}
		c := dateCell(t)
		if s.kind == partialDate {
			c.TextFault = fmt.Sprintf("this cell holds the date %s, which the spreadsheet may have made of a code such as 3-4; "+
				"format the cell as text and type it again, or give it a format with day and year", c.Text)
		}
		return c, nil
	case duration:
		if ms := math.Round(value * 24 * 60 * 60 * 1000); math.Abs(ms) < math.MaxInt64/float64(time.Millisecond) {
			shown, err := w.file.GetCellValue(w.name, place)
			c := cell.Cell{Kind: cell.Duration, Text: (time.Duration(ms) * time.Millisecond).String(), Shown: Trim(shown)}
			if value < 0 { // excelize shows the number of days, such as -0.0625 for -1:30
				c.TextFault = fmt.Sprintf("this cell holds the negative time %s, whose text cannot be worked out; format the cell as text and type it again", c.Text)
			}
			return c, err
		}
	case boolean:
		return boolCell(value != 0), nil
	}
	c := numberCell(raw, value)
	if s.kind == formattedNumber {
		err = w.show(&c, place, value, s.sections)
	}
	if w.isReformatted(place) {
		c.TextFault = unknownText(c)
	}
	return c, err
}

func unknownText(c cell.Cell) string {
	return fmt.Sprintf("this cell holds the number %s, in a format whose text cannot be worked out; format the cell as text and type it again", c.Text)
}

// An area is a rectangle of cells, with both ends included. Rows and columns count from 1.
type area struct{ left, top, right, bottom int }

// areaOf parses a reference such as "A2:C9", "B7", "A:C" or "2:9". A reference that is not valid
// gives an area with no cells.
func areaOf(reference string) (a area) {
	first, last, _ := strings.Cut(reference, ":")
	if _, err := strconv.Atoi(last); err == nil {
		first, last = "A"+first, "XFD"+last
	} else if last != "" && !strings.ContainsAny(last, "0123456789") {
		first, last = first+"1", last+strconv.Itoa(excelize.TotalRows)
	}
	a.left, a.top, _ = excelize.CellNameToCoordinates(first)
	a.right, a.bottom, _ = excelize.CellNameToCoordinates(cmp.Or(last, first))
	return a
}

// significantDigits spells a number with the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3.
func significantDigits(value float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', 14, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// numberCell returns the cell for the number value, which the workbook spells as raw. Below 1e15 it
// keeps 15 significant digits, and from there on all. A spreadsheet program replaces the digits
// after the 15th by zeros as they are typed, so a longer number gets a Fault unless it provably has
// all its digits, or is a power of ten.
func numberCell(raw string, value float64) cell.Cell {
	c := cell.Cell{Kind: cell.Number, Text: significantDigits(value)}
	if math.Abs(value) < 1e15 {
		return c
	}
	c.Text = strconv.FormatFloat(value, 'f', -1, 64)
	isComplete := math.Abs(value) < 1<<53 && c.Text == raw && !strings.HasSuffix(raw, "0")
	if !isComplete && strings.Trim(c.Text, "-0") != "1" {
		c.Fault = fmt.Sprintf("a spreadsheet keeps only 15 digits, so %s may not be the number that was typed; format the cell as text and type it again", c.Text)
	}
	return c
}

// show sets c.Shown to the text that a spreadsheet displays for value, the number in the cell at
// place, under the number format that has these sections. If that text cannot be determined, it
// sets c.TextFault instead.
func (w *worksheet) show(c *cell.Cell, place string, value float64, sections []nfp.Section) (err error) {
	section, isConditional := sectionFor(value, sections)
	if shown, ok := fillTemplate(section, c.Text); ok {
		c.Shown = Trim(shown)
	} else if isConditional { // excelize would use the first section whatever the number is
		c.TextFault = unknownText(*c)
	} else {
		c.Shown, err = w.file.GetCellValue(w.name, place)
		c.Shown = Trim(c.Shown)
	}
	return err
}

// sectionFor returns the section of a format that applies to a number. isConditional says that
// the choice depends on more than the sign: on a condition such as [<=999], or on a section for zero.
func sectionFor(value float64, sections []nfp.Section) (tokens []nfp.Token, isConditional bool) {
	isCondition := func(t nfp.Token) bool { return t.TType == nfp.TokenTypeCondition }
	for _, section := range sections {
		i := slices.IndexFunc(section.Items, isCondition)
		switch {
		case i >= 0 && !holds(section.Items[i].TValue, value):
			isConditional = true
		case i >= 0 || isConditional:
			return section.Items, true
		case value == 0 && len(sections) > 2:
			return sections[2].Items, true
		default:
			return section.Items, false
		}
	}
	return nil, isConditional
}

var condition = regexp.MustCompile(`([<>=]+)\s*([-\d.]+)`)

// holds reports whether a number meets a format's condition, such as "<=999".
func holds(written string, value float64) bool {
	parts := condition.FindStringSubmatch(written)
	if parts == nil {
		return false
	}
	limit, _ := strconv.ParseFloat(parts[2], 64)
	return compares(value, parts[1], limit)
}

// compares applies a spreadsheet's comparison, such as "<=" or "<>", to two numbers.
func compares(left float64, operator string, right float64) bool {
	switch {
	case left < right:
		return strings.Contains(operator, "<")
	case left > right:
		return strings.Contains(operator, ">")
	}
	return strings.Contains(operator, "=")
}

// fillTemplate writes digits into a format of placeholders and literals, from the right: 5550104
// and ###-#### give 555-0104. ok is false for any other format, or a number with a sign or decimals.
func fillTemplate(tokens []nfp.Token, digits string) (shown string, ok bool) {
	isPlaceholder := func(t nfp.Token) bool {
		return t.TType == nfp.TokenTypeZeroPlaceHolder || t.TType == nfp.TokenTypeHashPlaceHolder
	}
	first := slices.IndexFunc(tokens, isPlaceholder)
	if len(tokens) == 0 || strings.ContainsAny(digits, "-.") {
		return "", false
	}
	digits = strings.TrimLeft(digits, "0")
	for i, token := range slices.Backward(tokens) {
		switch {
		case isPlaceholder(token):
			kept := max(len(digits)-len(token.TValue), 0)
			if i == first {
				kept = 0 // the first placeholder takes all the digits that are left
			}
			part := digits[kept:]
			if token.TType == nfp.TokenTypeZeroPlaceHolder {
				part = fmt.Sprintf("%0*s", len(token.TValue), part)
			}
			shown, digits = part+shown, digits[:kept]
		case token.TType == nfp.TokenTypeLiteral:
			shown = token.TValue + shown
		case token.TType != nfp.TokenTypeCondition && token.TType != nfp.TokenTypeColor:
			return "", false
		}
	}
	return shown, true
}
