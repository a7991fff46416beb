// Package other has what rules in another package cannot reach.
package other

type inner struct{ Depth int }

type hidden struct{ Size int }

type Box struct {
	*inner
	hidden
	secret int
	Label  string
}

func (Box) open() bool { return true }

func Open(b Box) bool { return b.open() && b.secret > 0 }
