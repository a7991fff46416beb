package codegen

import (
	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/codegen/internal/indextable"
	"github.com/rulegen/rulegen/codegen/internal/matcher"
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/hir/index"
)

// ruleIndex declares the package-level tables of x, the index by which a rule set skips rules that
// cannot hold. It does nothing if x.Plan is nil, which means that the set has no index.
func (e *emitter) ruleIndex(x *hir.RuleIndex) {
	if x.Plan == nil {
		return
	}
	w := indextable.Writer{File: e.File}
	table := func(symbol *hir.Symbol, value jen.Code, doc ...string) {
		name := e.symbol(symbol)
		e.declare(name, doc, jen.Var().Id(name).Op("=").Add(value))
	}

	if x.Results != nil {
		rows := make([]jen.Code, len(x.Rows))
		for i, row := range x.Rows {
			if row.Value == nil {
				rows[i] = jen.Id("{Code: ").Add(e.Universe("true")).Id("}")
			} else {
				rows[i] = comment(row.Source).Line().Values(jen.Id("Value:").Add(e.expr(row.Value)))
			}
		}
		table(x.Results, jen.Index().Add(w.Name("Result")).Types(e.typeName(x.ResultType)).Add(gen.Lines(rows...)),
			"$name has a row for each rule. A rule that the index decides, and whose",
			"result is a constant, has no code but its row.")
	}
	table(x.Table, w.Index(x.Plan), append([]string{"$name selects the rules to try, by these facts:"}, x.Plan.Summary()...)...)
	for i, key := range x.Plan.Keys {
		doc := "$name gives the class of " + index.Describe(key.Source) + "."
		switch key.Method {
		case index.Rank:
			table(x.Keys[i], w.Wide(key.Ordinals), doc)
		case index.Words:
			table(x.Keys[i], w.Words(key.Strings), doc)
		case index.Bounds:
			table(x.Keys[i], w.Bounds(key.Strings), doc)
		}
	}
	for i, scan := range x.Plan.Scans {
		doc := "$name finds what rules look for in " + index.Describe(scan.Source) + "."
		switch {
		case scan.Set != nil:
			table(x.Scans[i], matcher.SetLiteral(e.File, scan.Set), doc)
		case scan.Phrases != nil:
			table(x.Scans[i], w.Name("Phrases").Add(gen.Lines(gen.Field("Words", w.Words(scan.Literals)),
				gen.Field("Finder", matcher.DictionaryLiteral(e.File, scan.Phrases)), gen.Field("Reach", jen.Lit(scan.Reach)))), doc)
		default:
			table(x.Scans[i], w.Words(scan.Literals), doc)
		}
	}
}
