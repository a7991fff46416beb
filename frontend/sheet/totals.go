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
	columns []columnTotal
	rows    int
}

// A columnTotal describes the cells of one column so far.
type columnTotal struct {
	sum     float64
	addends int // how many numbers are not zero
	filled  int // how many cells are not empty
}

// minUnlabelledAddends is how many numbers a total with no label must add up. Two would take 1, 2, 3 for one.
const minUnlabelledAddends = 3

// Add adds a row's numbers to the sums, and reports whether the row holds the totals of the rows
// before it. There are three kinds of such a row:
//
//   - It starts with just a word such as "Total", and adds up some column.
//   - It has at most one text. Either a formula adds up a column, or the text includes such a word
//     and most numbers equal the sums.
//   - It has no text, all its numbers equal the sums, and it leaves empty a column that every other row fills.
func (s *ColumnSums) Add(row Row) (isTotals bool) {
	var texts, numbers, equalSums, mostAddends int
	var first, label string
	var hasHole, hasEqualAmount bool
	for len(s.columns) < len(row.Cells) {
		s.columns = append(s.columns, columnTotal{})
	}
	for i := range s.columns {
		column := &s.columns[i]
		if i >= len(row.Cells) || row.Cells[i].Text == "" {
			hasHole = hasHole || column.filled == s.rows
			continue
		}
		c := &row.Cells[i]
		column.filled++
		if first == "" {
			first = c.Text
		}
		digits, _ := c.AsNumber(false) // "" for any other cell
		if digits == "" {
			if c.Text != label { // a merged label fills several cells
				texts, label = texts+1, c.Text
			}
			continue
		}
		number := approximate(digits) // a number out of range gives infinity, which equals no sum
		if number == 0 {
			continue
		}
		difference := math.Abs(number - column.sum)
		if difference < math.Abs(number)*sumTolerance || difference < roundingOf(digits, column.addends, number) {
			equalSums, mostAddends = equalSums+1, max(mostAddends, column.addends)
			hasEqualAmount = hasEqualAmount || number != float64(s.rows+1) // 3 below 1 and 2 only counts the rows
		}
		numbers, column.addends, column.sum = numbers+1, column.addends+1, column.sum+number
	}
	s.rows++
	switch {
	case (row.HasSum || s.rows > 2 && hasEqualAmount) && IsTotalsWord(first):
		return true
	case texts == 0 && hasHole && equalSums == numbers && mostAddends >= minUnlabelledAddends:
		return true
	}
	return texts <= 1 && (row.HasSum || s.rows > 2 && 2*equalSums > numbers && HasTotalsWord(label))
}

// roundingOf returns by how much total, which is spelled digits, may differ from the sum of its addends
// because a CSV file has each as it was shown: three times 10.33 may have the total 31.00. That is half
// a cent for each number if total has two decimals, but never more than a thousandth of total.
func roundingOf(digits string, addends int, total float64) float64 {
	if len(digits) < len("0.00") || digits[len(digits)-len(".00")] != '.' {
		return 0
	}
	return min(float64(addends+1)*0.005, math.Abs(total)/1000)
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
