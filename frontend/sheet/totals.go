package sheet

import (
	"math"
	"regexp"
	"strings"
)

// totalsWords are what spreadsheet programs and people call a row of totals, in some common languages.
const totalsWords = `(?i:(?:grand |sub-? ?)?totals?|sum|(?:gesamt|zwischen)?(?:summe|ergebnis)|gesamt|totaal|totale|somme|suma|summa|razem|итого?|合計|合计|总计)`

var (
	onlyTotalsWord = regexp.MustCompile(`^` + totalsWords + ` ?:?$`)
	withTotalsWord = regexp.MustCompile(`(?:^|\PL)` + totalsWords + `(?:$|\PL)`)
)

// IsTotalsWord reports whether text is nothing but a name for a row of totals, such as "Subtotal:".
func IsTotalsWord(text string) bool { return onlyTotalsWord.MatchString(text) }

// HasTotalsWord reports whether text includes a name for a row of totals, as "Total for May" does.
func HasTotalsWord(text string) bool { return withTotalsWord.MatchString(text) }

// ColumnSums recognizes a row of totals among rows that are read one at a time, in constant memory.
type ColumnSums struct {
	sums []float64 // of the numbers in each column so far
	rows int
}

// Add adds a row's numbers to the sums, and reports whether the row holds the totals of the rows
// before it. Such a row has at most one text beside its numbers. It either has a formula that adds
// up its column, or its text has a word such as "Total" and most of its numbers equal the sums.
func (s *ColumnSums) Add(row Row) (isTotals bool) {
	var texts, numbers, equalSums int
	var label string
	for i := range row.Cells {
		c := &row.Cells[i]
		if i == len(s.sums) {
			s.sums = append(s.sums, 0)
		}
		digits, _ := c.AsNumber(false) // "" for any other cell
		if digits == "" {
			if c.Text != "" && c.Text != label { // a merged label fills several cells
				texts, label = texts+1, c.Text
			}
			continue
		}
		number := approximate(digits) // a number out of range gives infinity, which equals no sum
		if number != 0 {
			numbers++
		}
		if math.Abs(number-s.sums[i]) < math.Abs(number)*sumTolerance {
			equalSums++
		}
		s.sums[i] += number
	}
	s.rows++
	return texts <= 1 && (row.HasSum || s.rows > 2 && 2*equalSums > numbers && HasTotalsWord(label))
}

// approximate returns the value of digits such as "-4.90", to well within [sumTolerance].
// It runs for each number of a batch, where the exact rounding of strconv.ParseFloat would only cost time.
func approximate(digits string) (number float64) {
	digits, negative := strings.CutPrefix(digits, "-")
	i := 0
	for ; i < len(digits) && digits[i] != '.'; i++ {
		number = number*10 + float64(digits[i]-'0')
	}
	for i, unit := i+1, 0.1; i < len(digits); i, unit = i+1, unit*0.1 {
		number += unit * float64(digits[i]-'0')
	}
	if negative {
		return -number
	}
	return number
}

// sumTolerance is the relative error that adding up floats may cause.
const sumTolerance = 1e-9
