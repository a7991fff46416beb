package dfa

import (
	"slices"
	"unicode/utf8"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
)

// maxColumns is how many columns a byte can number.
const maxColumns = 256

// columns divides the characters into classes that no set tells apart.
type columns struct {
	from   []rune // ascending starts of intervals
	column []int  // of each interval
	count  int    // with column 0, the edge of the text
}

// divide returns the columns of sets, or nil if there are too many.
func divide(sets []pattern.Set) *columns {
	from := []rune{0, utf8.RuneSelf}
	for _, set := range sets {
		for _, r := range set {
			from = append(from, r.Lo)
			if r.Hi < utf8.MaxRune {
				from = append(from, r.Hi+1)
			}
		}
	}
	slices.Sort(from)
	c := &columns{from: slices.Compact(from)}
	c.column = make([]int, len(c.from))
	for _, set := range sets {
		var renumbered [2 * maxColumns]int
		c.count = 1
		for i, char := range c.from {
			side := 2 * c.column[i]
			if set.Has(char) {
				side++
			}
			if renumbered[side] == 0 {
				renumbered[side] = c.count
				c.count++
			}
			c.column[i] = renumbered[side]
		}
		if c.count > maxColumns {
			return nil
		}
	}
	return c
}

// of returns the columns that make up set, which was among those divided.
func (c *columns) of(set pattern.Set) (members []int) {
	for i, char := range c.from {
		if set.Has(char) {
			members = append(members, c.column[i])
		}
	}
	slices.Sort(members)
	return slices.Compact(members)
}

// describe writes the mapping from characters to columns into d.
func (c *columns) describe(d *match.DFA) {
	for i, first := range c.from {
		column := uint8(c.column[i])
		if first < utf8.RuneSelf {
			for char := first; char < c.from[i+1]; char++ {
				d.Columns[char] = column
			}
		} else if n := len(d.WideColumns); n == 0 || d.WideColumns[n-1] != column {
			d.WideFrom, d.WideColumns = append(d.WideFrom, first), append(d.WideColumns, column)
		}
	}
}
