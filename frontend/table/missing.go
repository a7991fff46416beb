package table

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/sheet"
)

// Reading a missing fact is an error, so a row for nil could never fire if another row read the
// fact first. This file therefore guards the other tests of a column that has a nil cell:
//
//	cell       condition, for the subject x
//	nil        x == nil
//	< 5, 9     x != nil and (x < 5 or x == 9)
//	< 5, nil   x == nil or x < 5
//
// A column for a field of x, such as x.age, gets the guard `x != nil` too.

// guardedSubject returns the expression that the tests of the Test column c must check for nil
// before they read the column's value, or "". It is the longest header, among the columns that have
// a cell that tests for nil, that equals c's header or encloses it, as o.Customer encloses
// o.Customer.Tier.
func (c *Column) guardedSubject() string {
	if c.guard == nil {
		c.guard = new("")
		for _, other := range c.table.Columns {
			encloses := other.Role == Test && (c.Subject == other.Subject || strings.HasPrefix(c.Subject, other.Subject+"."))
			if encloses && len(other.Subject) > len(*c.guard) && other.hasNilCell() {
				c.guard = &other.Subject
			}
		}
	}
	return *c.guard
}

// hasNilCell reports whether some cell of a Test column asks for a missing fact.
func (c *Column) hasNilCell() bool {
	return c.Optional && slices.ContainsFunc(c.table.Rows, func(row sheet.Row) bool {
		content := row.At(c.Index)
		if !strings.Contains(strings.ToLower(content.Text), "nil") {
			return false
		}
		r, _ := c.readerOf(content) // Translate reports the errors of the cell
		if r == nil {
			return false
		}
		choices, _ := r.choices()
		return slices.ContainsFunc(choices, func(choice condition) bool { return c.startsWithNilTest(choice, "==") })
	})
}

// startsWithNilTest reports whether the source of choice starts with the column's header
// expression, then operator (== or !=), and then nil, as in `o.Coupon == nil`.
func (c *Column) startsWithNilTest(choice condition, operator string) bool {
	rest, found := strings.CutPrefix(choice.source, c.Subject)
	rest, compares := strings.CutPrefix(strings.TrimSpace(rest), operator)
	return found && compares && wordAt(strings.TrimSpace(rest)) == "nil"
}

// guardedTests translates a whole cell of a Test column to a condition. If [Column.guardedSubject]
// names an x that may be missing, it puts `x != nil and` before the tests that would otherwise read
// a missing value.
func (r *reader) guardedTests() (string, error) {
	choices, err := r.choices()
	guard := r.guardedSubject()
	if err != nil || guard == "" {
		return r.anyOf(choices), err
	}
	var safe, others []condition // a safe choice never reads the value of a missing subject
	needsGuard := true
	for _, c := range choices {
		if r.startsWithNilTest(c, "==") || r.startsWithNilTest(c, "!=") || strings.Contains(c.source, r.Subject+" ??") || !strings.Contains(c.source, r.Subject) {
			safe, needsGuard = append(safe, c), needsGuard && c.source != r.Subject+" == nil"
		} else {
			others = append(others, c)
		}
	}
	if others == nil {
		return r.anyOf(safe), nil
	}
	source := r.anyOf(others)
	if needsGuard {
		if len(others) > 1 && slices.ContainsFunc(others, func(c condition) bool { return c.value == "" }) {
			source = "(" + source + ")"
		}
		source = guard + " != nil and " + source
	}
	return r.anyOf(append(safe, condition{source: source})), nil
}
