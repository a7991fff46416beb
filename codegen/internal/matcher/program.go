package matcher

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/hir/match"
)

// engine returns the variable that holds the current regex's Engine, which it declares on first
// use.
func (t *tables) engine() *jen.Statement { return t.engineFor("Engine", t.matcher.Engine) }

// engineFor returns the variable that holds e, which it declares on first use, with a name that
// ends in topic.
func (t *tables) engineFor(topic string, e *match.Engine) *jen.Statement {
	return t.static(topic, fmt.Sprintf("%p", e), "searches in linear time with "+e.String(), func() *jen.Statement {
		var fields []jen.Code
		flag := func(name string, set bool) {
			if set {
				fields = append(fields, gen.Field(name, t.file.Universe("true")))
			}
		}
		flag("Anchored", e.Anchored)
		flag("MinimalCache", e.MinimalCache)
		kind := "Engine"
		if e.Program.Extended() {
			kind = "LookEngine"
			flag("TablesOnly", e.MinimalCache)
		} else if e.Backtrack {
			fields = append(fields, gen.Field("Shortcut", t.file.Matching("Backtrack")))
		}
		return t.file.Matching(kind).Values(append(fields, gen.Field("Program", jen.Lit(e.Program.Encode())))...)
	})
}
