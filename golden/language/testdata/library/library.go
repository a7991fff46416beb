// Package library gives values whose types other packages cannot name.
package library

import "example.com/scratch/library/internal/units"

type level int

const (
	Low level = iota + 1
	High
)

type shelf struct {
	Row   int
	Level level
}

func (s shelf) Twice() int { return 2 * s.Row }

type audit struct{ Author string }

func (a *audit) Signed() bool { return a.Author != "" }

type Book struct {
	audit
	Level   level
	Weight  units.Grams
	Shelf   *shelf
	Shelves []shelf
	ByLevel map[level]string
}

type Scale = units.Scale

func NewBook(author string) *Book {
	return &Book{audit{author}, High, 300, &shelf{4, Low}, []shelf{{1, Low}, {2, High}}, map[level]string{High: "top"}}
}

var Levels = []level{Low, High}

type doubler interface{ Twice() int }

func Marked(d doubler) bool { return d.Twice() > 0 }

func Raise(l level) level              { return l + 1 }
func Find(row int) (*shelf, error)     { return &shelf{Row: row}, nil }
func Fits(g units.Grams, s Scale) bool { return g <= s.Most }
