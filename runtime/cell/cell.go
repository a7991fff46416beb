// Package cell reads what a cell of a spreadsheet holds as a number, a date, a bool or text.
// Decision tables and facts both use this package, so a cell means the same in either.
//
// A cell has one reading or is refused, with an error that gives the readings. For example, 1.000
// is one in English and a thousand in German, so it is refused unless the file shows which it uses.
package cell

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// A Cell is the content of one cell of a CSV file or a workbook.
type Cell struct {
	Kind     Kind     `json:",omitempty"`
	Notation Notation `json:",omitempty"` // how numbers are written in Text
	Text     string   `json:",omitempty"` // without white space at its ends

	// Shown is what a workbook displays for a Duration or a formatted Number: "9:30", "15%", "01234".
	Shown string `json:",omitempty"`

	// Fault, if set, says why the cell must not be read at all, as when it shows #REF!.
	Fault string `json:",omitempty"`

	// TextFault, if set, says why the cell must not be read as text, as when a code was turned into a date.
	TextFault string `json:",omitempty"`
}

// Kind is the type that a workbook stores with a cell, and decides the form of [Cell.Text].
// Every cell of a CSV file has the kind Text.
type Kind uint8

const (
	Text     Kind = iota // as it was typed
	Number               // digits, with at most a minus and a dot
	Bool                 // TRUE or FALSE
	Date                 // 2026-01-31
	DateTime             // 2026-01-31T09:30:00, with no zone
	Duration             // 1h30m0s; also a time of day
)

// Err returns the cell's Fault as an error, or nil if the cell can be read.
func (c Cell) Err() error {
	if c.Fault != "" {
		return errors.New(c.Fault)
	}
	return nil
}

// AsText returns the cell's text: what the sheet displays (Shown) if that is set, and otherwise
// Text. It fails if the cell has a TextFault, or if [Cell.CheckShortened] refuses Text.
func (c *Cell) AsText() (string, error) {
	switch {
	case c.TextFault != "":
		return "", errors.New(c.TextFault)
	case c.Shown != "":
		return c.Shown, nil
	}
	return c.Text, c.CheckShortened()
}

// ErrPercentage refuses a percentage in a column of integers, where 100% could mean 1 or 100.
var ErrPercentage = errors.New("this column holds whole numbers, and 5% is 0.05; if it counts in percent, leave out the %")

// AsNumber returns the number in the cell as plain digits, such as "-4.90", read as by
// [ReadNumber]. whole says that the cell's column holds integers. A percentage, or an ID that was
// shortened to text such as 1.23457E+15, is then an error.
func (c *Cell) AsNumber(whole bool) (string, error) {
	if whole && strings.HasSuffix(cmp.Or(c.Shown, c.Text), "%") && countDigits(strings.TrimLeft(c.Text, "+-")) > 0 {
		return "", ErrPercentage
	}
	if c.Kind == Number {
		return c.Text, nil
	}
	if whole {
		if err := c.CheckShortened(); err != nil {
			return "", err
		}
		return ReadNumber(c.Text, c.Notation.ForIntegers())
	}
	return ReadNumber(c.Text, c.Notation)
}

// CheckShortened refuses text such as 1.23457E+15, which is all that a spreadsheet program writes
// to a CSV file of an ID with twelve digits or more.
func (c *Cell) CheckShortened() error {
	const firstShortened = "11" // the exponent of a number of twelve digits
	if end := len(c.Text); end < len("E+11") || c.Text[end-3] != '+' {
		return nil
	}
	mantissa, exponent, _ := strings.Cut(c.Text, "E+")
	if len(exponent) != 2 || countDigits(exponent) != 2 || exponent < firstShortened || len(mantissa) < 3 ||
		countDigits(mantissa) != 1 || !isMark(mantissa[1]) || countDigits(mantissa[2:]) != len(mantissa)-2 {
		return nil
	}
	return fmt.Errorf("%s looks like a long number that a spreadsheet shortened; format the column as text, and type all the digits", c.Text)
}

// AsBool reads true, yes or 1, and false, no or 0, in any letter case. ok is false for any other cell.
func (c *Cell) AsBool() (value, ok bool) {
	is := func(word string) bool { return len(c.Text) == len(word) && strings.EqualFold(c.Text, word) }
	value = is("true") || is("yes") || is("1")
	return value, value || is("false") || is("no") || is("0")
}

// IsCode reports whether the cell has digits in a form that no plain number has: 01234, or 1.2.3.
// Such a cell is text in a column that has no type.
func (c *Cell) IsCode() bool {
	return c.HasLeadingZero() || strings.Count(c.Text, ".") > 1
}

// MayBeMisreadCode reports whether the cell holds a date that the spreadsheet may have made of a code such as 3-4.
func (c *Cell) MayBeMisreadCode() bool {
	return (c.Kind == Date || c.Kind == DateTime) && c.TextFault != ""
}

// HasLeadingZero reports whether the sheet displays the cell with a zero before another digit, as in 01234.
func (c *Cell) HasLeadingZero() bool {
	shown := cmp.Or(c.Shown, c.Text)
	return c.Kind <= Number && strings.HasPrefix(shown, "0") && countDigits(shown) > 1
}
