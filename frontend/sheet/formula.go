package sheet

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A formula counts as the value that was saved with it. This file finds the formulas whose saved
// value is absent or cannot be trusted. It never uses a computed value in place of a saved one,
// since excelize does not compute everything as a spreadsheet program does.

// maxComputed is how many formulas of a sheet are computed to verify their saved values. Any further
// formula that needs verifying is refused.
const maxComputed = 10_000

// needsComputing reports whether a workbook says that the saved values of its formulas may be out
// of date. It either asks to be recomputed on loading, as files from XlsxWriter do, or is computed
// manually and not on saving.
func needsComputing(file *excelize.File) bool {
	properties, _ := file.GetCalcProps() // a workbook with no properties sets no flag
	if properties.FullCalcOnLoad != nil && *properties.FullCalcOnLoad {
		return true
	}
	saved := file.WorkBook.CalcPr
	return saved != nil && saved.CalcMode == "manual" && saved.CalcOnSave != nil && !*saved.CalcOnSave
}

// formulaFault says why the saved value of a cell's formula cannot be used, or returns "".
func (w *worksheet) formulaFault(place, formula, saved string) string {
	const remedy = "open the file in a spreadsheet program, recalculate and save it"
	formula = "=" + strings.TrimPrefix(formula, "=")
	switch {
	case saved != "" && !w.outOfDate:
		return ""
	case w.computesTo(place, formula, Trim(saved)):
		return ""
	case saved == "" || saved == "0": // libraries save 0 in place of a value
		return fmt.Sprintf("the formula %s has no saved value; %s", formula, remedy)
	}
	return fmt.Sprintf("the saved value of the formula %s may be out of date; %s", formula, remedy)
}

// volatile matches a call whose result changes by itself, and so can verify nothing.
var volatile = regexp.MustCompile(`(?i)\b(?:TODAY|NOW|RAND\w*)\(`)

// computesTo reports whether the formula of the cell at place gives the value that was saved.
func (w *worksheet) computesTo(place, formula, saved string) bool {
	if w.computed == maxComputed || volatile.MatchString(formula) {
		return false
	}
	w.computed++
	computed, err := w.file.CalcCellValue(w.name, place, excelize.Options{RawCellValue: true})
	return err == nil && canonical(Trim(computed)) == canonical(saved)
}

// canonical normalizes the raw value of a cell so that equal values are equal texts: a number is
// rounded to 15 significant digits, and TRUE and FALSE become 1 and 0.
func canonical(value string) string {
	switch number, err := strconv.ParseFloat(value, 64); {
	case err == nil:
		return significantDigits(number)
	case value == "TRUE":
		return "1"
	case value == "FALSE":
		return "0"
	}
	return value
}

var (
	// columnSum matches a formula that only adds up a range, which it may round, or three cells or more.
	columnSum = regexp.MustCompile(`^=?\+?(?:(?:ROUND\()?(?:SUM\(|SUBTOTAL\(\d+, ?)[A-Z]+\d+:[A-Z]+\d+\)(?:, ?\d+\))?|[A-Z]+\d+(?:\+[A-Z]+\d+){2,})$`)

	// cellName matches the name of a cell, and captures its column.
	cellName = regexp.MustCompile(`([A-Z]+)\d+`)
)

// addsUpColumn reports whether a formula is the sum of cells in the column with the given letters.
func addsUpColumn(formula, column string) bool {
	formula = strings.ReplaceAll(formula, "$", "")
	return columnSum.MatchString(formula) &&
		!slices.ContainsFunc(cellName.FindAllStringSubmatch(formula, -1), func(name []string) bool { return name[1] != column })
}
