package codegen

import (
	"go/constant"
	"regexp"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/ir"
)

// guardRuntime writes a reference to the runtime's constant of the given name, so that the file
// does not compile against another version of the runtime. It writes nothing if name is empty.
func (e *emitter) guardRuntime(name string) {
	if name != "" {
		e.Declare(jen.Const().Id("_").Op("=").Add(e.Runtime(name)),
			"If this line does not compile, this file and its support package come from",
			"different versions: run rulegen again.")
	}
}

// guardConstants makes the file stop compiling when a Go constant that the rules use changes its
// value, since the old value may have been folded into the output. For a constant Limit of 5 it
// writes
//
//	_ = map[bool]int{false: 0, Limit == 5: 1}
//
// which has the key false twice, a compile error, once Limit differs. test selects either the
// constants that only tests use or the others.
func (e *emitter) guardConstants(constants []ir.UsedConstant, test bool) {
	var lines []jen.Code
	for _, used := range constants {
		if used.InTest == test {
			unchanged := e.Object(used.Object).Op("==").Add(e.exactly(used.Object.Val()))
			keys := []jen.Code{e.Universe("false").Op(":").Lit(0), unchanged.Op(":").Lit(1)}
			lines = append(lines, jen.Id("_").Op("=").Map(e.Universe("bool")).Add(e.Universe("int")).Values(keys...).Comment("// run rulegen again"))
		}
	}
	if lines != nil {
		e.Out.Add(gen.Comment("This file was generated for these values. A duplicate key means that one has changed."))
		e.Out.Func().Id("_").Params().Block(lines...).Line()
	}
}

// exactly writes v as an untyped Go constant without rounding it. A third is written as 1.0/3.0.
func (e *emitter) exactly(v constant.Value) jen.Code {
	text := v.ExactString()
	switch {
	case v.Kind() == constant.Bool:
		return e.Universe(text)
	case v.Kind() != constant.Float || strings.Contains(text, "p"):
		return jen.Id(text)
	}
	return jen.Id(strings.Replace(text, "/", ".0/", 1) + ".0")
}

const unicodeNote = "// It follows the tables of Unicode "

var unicodeLine = regexp.MustCompile(`(?m)^` + unicodeNote + `([\d.]+)\.\r?$`)

// UnicodeVersion returns the version of Unicode that the header of a generated file names, or "" if
// the file does not depend on one.
func UnicodeVersion(output []byte) string {
	if match := unicodeLine.FindSubmatch(output); match != nil {
		return string(match[1])
	}
	return ""
}
