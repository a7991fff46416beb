// Package ahotable writes an Aho-Corasick automaton as Go.
package ahotable

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/hir/aho"
)

// Literal returns a as a composite literal of the runtime's Dictionary or
// WordSet. It holds only constants, so a package-level variable that is set to
// it costs nothing at start-up.
func Literal(matching func(name string) *jen.Statement, a *aho.Automaton) *jen.Statement {
	return matching(a.Kind.String()).Values(jen.Dict{
		jen.Id("Classes"):  binary(a.Classes),
		jen.Id("Table"):    binary(a.Table),
		jen.Id("Start"):    jen.Lit(int(a.Start)),
		jen.Id("QuietEnd"): jen.Lit(int(a.QuietEnd)),
		jen.Id("DenseEnd"): jen.Lit(int(a.DenseEnd)),
	})
}

// binary quotes in ASCII. What jen.Lit leaves unescaped depends on the Unicode
// tables of the Go release that built the generator.
func binary(table string) *jen.Statement { return jen.Id(strconv.QuoteToASCII(table)) }
