// Package matcher writes the Go for regexes.
package matcher

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/gen"
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir"
)

// Declare writes all the matchers of one file, which share their tables.
func Declare(file *gen.File, matchers []*match.Matcher) {}

// Matches returns a bool expression: whether regex matches in the string text.
func Matches(file *gen.File, regex *ir.Regex, text jen.Code) *jen.Statement {
	return jen.Id(helperName(file, regex, "Match")).Call(text)
}

// Captures is Matches for a Captured regex. On a match it fills groups, an
// []int of length 2*len(regex.Pattern.Names), as FindStringSubmatchIndex would.
// The slice does not escape.
func Captures(file *gen.File, regex *ir.Regex, text, groups jen.Code) *jen.Statement {
	return jen.Id(helperName(file, regex, "Capture")).Call(text, groups)
}

func helperName(file *gen.File, regex *ir.Regex, role string) string {
	name := []rune(regex.Name)
	return file.Helper(regex, "regex"+strings.ToUpper(string(name[:1]))+string(name[1:])+role)
}
