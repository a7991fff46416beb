package data

import (
	"math/big"
	"strings"
)

type Audit struct{ ID, Version int }

type Invoice struct {
	Audit
	Fee  int
	Note *string
}

// Draft has a field whose own fields are private to another package.
type Draft struct{ strings.Reader }

type Limit struct{ Most *big.Int }

func Spoil(tags []string) int {
	tags[0] = "spoiled"
	return len(tags)
}

func (a *Audit) Bump() int {
	a.Version++
	return a.Version
}

func NewDraft(text string) Draft { return Draft{*strings.NewReader(text)} }

type Region string

// Filed has an ID that hides the ID of its Audit.
type Filed struct {
	Audit
	ID   int
	Note *Region
}

type Unaudited struct {
	*Audit
	Fee int
}
