// Package token hands out values of private types.
package token

type (
	kind int
	word string
)

const (
	A kind = iota * 7
	B
	C
	D
	Yes word = "yes"
	No  word = "no"
)

type Token struct {
	Kind  kind
	Word  word
	Kinds []kind
	Next  *kind
}

func Sample() Token { return Token{Kind: C, Word: Yes, Kinds: []kind{A, C}} }
