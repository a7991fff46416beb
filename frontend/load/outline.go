package load

import (
	"go/parser"
	"strings"

	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/api"
)

// Outline describes the Go API of a declaration from its syntax alone, before its types are
// checked.
func Outline(decl syntax.NamedDecl) api.Outline {
	outline := api.Outline{Name: decl.Head().Name.Value, Traced: decl.Head().Traced, Unchecked: true}
	switch decl := decl.(type) {
	case *syntax.Regex:
		outline.Kind = api.Regex
	case *syntax.RegexSet:
		outline.Kind = api.RegexSet
	case *syntax.Rule:
		outline.Kind = api.Rule
		outline.Params, outline.Result = goParams(decl.Params), goType(decl.Result)
	case *syntax.RuleSet:
		outline.Kind = api.RuleSet
		outline.Params, outline.Result = goParams(decl.Params), goType(decl.Result)
		if decl.Mode == ir.ModeAll {
			outline.Result = "[]" + outline.Result
		}
	case *syntax.TypeDecl:
		outline.Kind = api.Record
		for _, value := range decl.Values {
			outline.Kind, outline.Values = api.Enum, append(outline.Values, value.Value)
		}
		for i, field := range decl.Fields {
			for j, name := range field.Names {
				endsOpen := decl.Open && i == len(decl.Fields)-1 && j == len(field.Names)-1
				outline.Fields = append(outline.Fields, api.Field{Name: ir.Exported(name.Value), Type: goType(field.Type), Tag: ir.RecordTag(name.Value, endsOpen)})
			}
		}
	case *syntax.Service:
		outline.Kind = api.Service
	case *syntax.Flow:
		outline.Kind = api.Flow
		outline.Params = goParams(decl.Params)
	}
	return outline
}

func goParams(fields []*syntax.Field) (params string) {
	for _, field := range fields {
		params += strings.Repeat(goType(field.Type)+",", len(field.Names))
	}
	return params
}

// goType returns the source of t if it is valid Go syntax, and otherwise the name of a placeholder
// type.
func goType(t syntax.Type) string {
	written := t.Span().Text()
	if _, err := parser.ParseExpr("[]" + written); err != nil {
		return api.StubPrefix + "Unknown"
	}
	return written
}
