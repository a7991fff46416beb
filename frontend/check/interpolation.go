package check

import (
	"regexp"
	"strings"

	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// interpolation checks an f-string, which joins its parts as `+` and string(…) would.
func (c *checker) interpolation(e *syntax.Interpolation) operand {
	joined := c.stringConstant(e.Range, "")
	for _, part := range e.Parts {
		var x operand
		if text, ok := part.(*syntax.StringLit); ok {
			x = c.stringConstant(text.Range, text.Value)
		} else {
			x = c.builtin(part.Span(), "string", c.argumentFor(ir.Func("string").Entry(), 0, c.value(part)))
		}
		switch {
		case !x.ok() || !joined.ok():
			joined = invalid
		case joined.constant() != nil && joined.bytes() == 0:
			joined = x
		case x.constant() == nil || x.bytes() > 0:
			joined = c.concatenate(e.Range, joined, x)
		}
	}
	joined.at = e.Range
	return joined
}

var placeholder = regexp.MustCompile(`\$\{\s*([\pL_][\pL\d_]*)[^{}]*\}`)

// plainText checks a string literal. It warns about "${name}", which JavaScript would fill in but
// rules do not.
func (c *checker) plainText(e *syntax.StringLit) operand {
	found := placeholder.FindStringSubmatch(e.Value)
	// Do not warn if the file has a regex group of that name, since ${name} is then probably a
	// replacement template.
	if found != nil && c.localNamed(found[1]) != nil && !strings.Contains(e.Source.Text, "<"+found[1]+">") {
		c.diagnostics.Warnf(e.Range, "%s stays as it is written", found[0]).
			Hintf(`to put in its value, start the text with f and leave out the $: f"%s"`, found[0][1:])
	}
	return c.stringConstant(e.Range, e.Value)
}
