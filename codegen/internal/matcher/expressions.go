package matcher

import (
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/ir/pattern"
)

// text returns the generated function's parameter that holds the text being searched.
func text() *jen.Statement { return jen.Id("s") }

// at returns the generated variable for the cursor.
func (w *writer) at() *jen.Statement     { return w.read(w.i) }
func (w *writer) length() *jen.Statement { return w.file.Universe("len").Call(text()) }

func (w *writer) call(name string, args ...jen.Code) *jen.Statement {
	return w.file.Matching(name).Call(args...)
}

// inText returns the comparison of position v with the length of the text by op. It compares them
// as unsigned numbers, which lets the Go compiler drop its own bounds check.
func (w *writer) inText(v *variable, op string) *jen.Statement {
	return w.file.Universe("uint").Call(w.read(v)).Op(op).Add(w.file.Universe("uint").Call(w.length()))
}

func plus(x *jen.Statement, n int) *jen.Statement {
	switch {
	case n > 0:
		return x.Op("+").Lit(n)
	case n < 0:
		return x.Op("-").Lit(-n)
	}
	return x
}

func joined(op string, terms []jen.Code) *jen.Statement {
	all := jen.Add(terms[0])
	for _, term := range terms[1:] {
		all.Op(op).Add(term)
	}
	return all
}

func quoted(text string) *jen.Statement { return jen.Lit(text) }

func quotedPattern(source string) string {
	if strconv.CanBackquote(source) {
		return "`" + source + "`"
	}
	return strconv.Quote(source)
}

func byteLiteral(b byte) *jen.Statement {
	if b < utf8.RuneSelf {
		return jen.Id(strconv.QuoteRune(rune(b)))
	}
	return jen.Id(fmt.Sprintf("0x%02X", b))
}

func (t *tables) isIn(set pattern.ByteSet, b *jen.Statement) *jen.Statement {
	return t.compare(set, b, true)
}

func (t *tables) isNotIn(set pattern.ByteSet, b *jen.Statement) *jen.Statement {
	return t.compare(set, b, false)
}

// compare returns the cheapest test of whether the byte b is in set or, if member is false, is not
// in it. The test is an equality, a range check, or a lookup in a table.
func (t *tables) compare(set pattern.ByteSet, b *jen.Statement, member bool) *jen.Statement {
	equal, atMost := "==", "<="
	if !member {
		equal, atMost = "!=", ">"
	}
	if set.Len() == 255 {
		return t.compare(set.Not(), b, !member)
	}
	if or, value, ok := set.Masked(); ok && (or == 0 || or == 'a'-'A') {
		if or != 0 {
			b = b.Op("|").Id("0x20")
		}
		return b.Op(equal).Add(byteLiteral(value))
	}
	if lo, hi, ok := set.Span(); ok && lo > 0 {
		return b.Op("-").Add(byteLiteral(lo)).Op(atMost).Add(byteLiteral(hi)).Op("-").Add(byteLiteral(lo))
	}
	return t.byteTable(set).Index(b).Op(equal).Add(byteLiteral('1'))
}

func (t *tables) ints() *jen.Statement { return jen.Index().Add(t.file.Universe("int")) }
