package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// This file finds the cells that are struck out, by their own style or by conditional formatting.
//
// A workbook does not save whether the condition of a format held. The usual conditions, such as
// $E2="old", are therefore worked out here from the saved values. excelize cannot do that, since it
// compares empty cells differently from a spreadsheet program. Under any other condition a cell is refused.

// strikeFault returns [StruckOut], [MayBeStruckOut] or "" for the cell at place.
func (w *worksheet) strikeFault(place string) (fault string) {
	if !w.hasStrikes {
		return ""
	}
	s, _ := w.styleAt(place) // the sheet and the place exist
	runs, _ := w.file.GetCellRichText(w.name, place)
	if s.struck || slices.ContainsFunc(runs, func(run excelize.RichTextRun) bool {
		return run.Font != nil && run.Font.Strike && Trim(run.Text) != ""
	}) {
		return StruckOut
	}
	at := areaOf(place)
	for _, rule := range w.striking {
		if !rule.covers(at) {
			continue
		}
		if holds, known := w.meets(rule, at); !known {
			fault = MayBeStruckOut
		} else if holds {
			return StruckOut
		}
	}
	return fault
}

// A strikingRule is a rule of conditional formatting that strikes text out if `left operator right` holds.
type strikingRule struct {
	*formatRule
	left, right string // each matches operandPattern
	operator    string // a comparison, "contains", "is true" (with no right operand), or "" if the condition is not understood
	origin      area   // the cell for which the operands are written
}

// operandPattern matches a cell of the same sheet, a text, a number or a bool.
const operandPattern = `(\$?[A-Z]{1,3}\$?\d+|"(?:[^"]|"")*"|-?\d+(?:\.\d+)?|(?:TRUE|FALSE)(?:\(\))?)`

var (
	comparisonFormula = regexp.MustCompile(`^` + operandPattern + `(?: *(<>|<=|>=|[=<>]) *` + operandPattern + `)?$`)

	// searchFormula matches the formula for "contains this text", if the text has no wildcard.
	searchFormula = regexp.MustCompile(`^(?:NOT\(ISERROR|ISNUMBER)\(SEARCH\(("[^"*?~]+"), *` + operandPattern + `\)+$`)

	// cellIsOperators has the operators of a rule that compares each cell's own value.
	cellIsOperators = map[string]string{"equal": "=", "notEqual": "<>", "lessThan": "<", "lessThanOrEqual": "<=", "greaterThan": ">", "greaterThanOrEqual": ">="}
)

func newStrikingRule(rule *formatRule) strikingRule {
	r := strikingRule{formatRule: rule}
	if len(rule.Formulas) != 1 || len(rule.areas) == 0 {
		return r
	}
	// Programs agree on the origin only if one area starts both highest and furthest left.
	r.origin = slices.MinFunc(rule.areas, func(a, b area) int { return cmp.Or(a.top-b.top, a.left-b.left) })
	if slices.ContainsFunc(rule.areas, func(a area) bool { return a.left < r.origin.left }) {
		return r
	}
	formula := strings.TrimPrefix(rule.Formulas[0], "=")
	if rule.Type == "cellIs" {
		own, _ := excelize.CoordinatesToCellName(r.origin.left, r.origin.top) // an area that is not valid covers no cell
		formula = own + cmp.Or(cellIsOperators[rule.Operator], "?") + formula
	}
	if parts := searchFormula.FindStringSubmatch(formula); parts != nil {
		r.left, r.operator, r.right = parts[2], "contains", parts[1]
	} else if parts := comparisonFormula.FindStringSubmatch(formula); parts != nil {
		r.left, r.operator, r.right = parts[1], parts[2], parts[3]
		if r.operator == "" {
			r.operator = "is true"
		}
	}
	return r
}

// An operand is the value of one side of a condition.
type operand struct {
	kind   operandKind
	text   string  // in lower case, since a spreadsheet compares text without regard to case
	number float64 // 1 or 0 for a bool
}

type operandKind uint8

const (
	unknownOperand operandKind = iota
	emptyOperand               // equals "", 0 and FALSE
	textOperand
	numberOperand
	boolOperand
)

// meets reports whether the condition of rule holds for the cell at, and whether that is known at all.
func (w *worksheet) meets(rule strikingRule, at area) (holds, known bool) {
	if rule.operator == "" {
		return false, false
	}
	left := w.operandAt(rule.left, rule.origin, at)
	if rule.operator == "is true" {
		return left.number != 0, left.kind != unknownOperand && left.kind != textOperand
	}
	right := w.operandAt(rule.right, rule.origin, at)
	hasText := left.kind == textOperand || right.kind == textOperand
	isAlike := left.kind == right.kind || left.kind == emptyOperand || right.kind == emptyOperand
	switch {
	case left.kind == unknownOperand || right.kind == unknownOperand:
		return false, false
	case rule.operator == "contains":
		return strings.Contains(left.text, right.text), true
	case hasText: // the order of texts depends on the country
		return (isAlike && left.text == right.text) == (rule.operator == "="), rule.operator == "=" || rule.operator == "<>"
	}
	// LibreOffice takes TRUE for 1, and Excel does not, so only operands of one kind have a known order.
	return compares(left.number, rule.operator, right.number), isAlike
}

// operandAt returns the value, for the cell at, of an operand that is written for the cell origin.
func (w *worksheet) operandAt(written string, origin, at area) operand {
	switch truth := strings.TrimSuffix(written, "()"); {
	case written[0] == '"':
		return operand{kind: textOperand, text: strings.ToLower(strings.ReplaceAll(written[1:len(written)-1], `""`, `"`))}
	case truth == "TRUE" || truth == "FALSE":
		return numericOperand(boolOperand, truth)
	case written[0] != '$' && written[0] <= '9':
		return numericOperand(numberOperand, written)
	}
	target := areaOf(written)
	if written[0] != '$' {
		target.left += at.left - origin.left
	}
	if !strings.Contains(written[1:], "$") {
		target.top += at.top - origin.top
	}
	place, err := excelize.CoordinatesToCellName(target.left, target.top)
	if err != nil {
		return operand{}
	}
	return w.savedOperand(place)
}

// savedOperand returns the value that was saved for the cell at place.
func (w *worksheet) savedOperand(place string) operand {
	saved, _ := w.file.GetCellValue(w.name, place, excelize.Options{RawCellValue: true}) // the sheet and the place exist
	kind, _ := w.file.GetCellType(w.name, place)
	switch formula := w.formulaAt(place); {
	case formula != "" && w.formulaFault(place, formula, saved) != "", kind == excelize.CellTypeError, kind == excelize.CellTypeDate:
		return operand{}
	case formula != "" && saved == " ": // see savedEmpty
		return operand{kind: textOperand}
	case kind == excelize.CellTypeBool:
		return numericOperand(boolOperand, saved)
	case kind != excelize.CellTypeUnset && kind != excelize.CellTypeNumber:
		return operand{kind: textOperand, text: strings.ToLower(saved)}
	case saved == "":
		return operand{kind: emptyOperand}
	}
	return numericOperand(numberOperand, saved)
}

// numericOperand returns the operand for a number or a bool, as a formula or a cell spells it.
func numericOperand(kind operandKind, written string) operand {
	digits := canonical(written)
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return operand{}
	}
	return operand{kind: kind, text: digits, number: number}
}
