// Package other has what rules in another package cannot reach.
package other

type inner struct{ Depth int }

type hidden struct{ Size int }

type grade int

func Passes(g grade) bool { return g > 0 }

type Box struct {
	*inner
	hidden
	secret int
	Label  string
	Spare  *hidden
	Grade  grade
}

func (Box) open() bool { return true }

func Open(b Box) bool { return b.open() && b.secret > 0 }
