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

// guardedSubject returns the subject that the tests of a Test column must find present before they
// read the column's value. It is the subject of the column itself if that has a nil cell, or else
// that of a column with a nil cell for an enclosing record. It is "" if there is no such column.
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

// startsWithNilTest reports whether a condition starts by comparing the subject with nil, with this operator.
func (c *Column) startsWithNilTest(choice condition, operator string) bool {
	rest, found := strings.CutPrefix(choice.source, c.Subject)
	rest, compares := strings.CutPrefix(strings.TrimSpace(rest), operator)
	return found && compares && wordAt(strings.TrimSpace(rest)) == "nil"
}

// guardedTests reads a whole cell of a Test column, and adds the guard that the column needs.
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
