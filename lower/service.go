package lower

import (
	"go/token"
	"strings"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/internal/openapi"
	"github.com/rulegen/rulegen/lower/probe"
)

const servicePath = hir.Runtime + "/service"

// service lowers a service to a variable of the runtime's type service.Handler, which does all the
// work from a description of each rule.
func (l *lowerer) service(source *ir.Service) *hir.Code {
	code := &hir.Code{Source: source}
	handler := &hir.Table{Name: hir.Declared(source.Name), Doc: source.DocOr("$name is the http.Handler of a service of " + source.Pos.File + ".")}
	document := &hir.Table{
		Name:  &hir.Symbol{Name: ir.Uncapitalized(source.Name) + "OpenAPI"},
		Doc:   []string{"$name describes the requests and answers of " + source.Name + "."},
		Value: rawJSON(openapi.Document(l.source, source)),
	}
	code.Tables = []*hir.Table{handler, document}

	ruleType := &hir.Name{Path: servicePath, Name: "Rule"}
	var rules []*hir.Composite
	for _, rule := range source.Rules {
		rules = append(rules, &hir.Composite{Type: ruleType, Elems: l.describeServed(rule)})
	}
	handler.Value = &hir.Unary{Op: token.AND, X: &hir.Composite{Type: &hir.Name{Path: servicePath, Name: "Handler"}, Elems: []hir.Elem{
		{Field: "Version", Value: l.versionOfRules(code)},
		{Field: "OpenAPI", Value: document.Name},
		{Field: "Rules", Value: hir.ListOf(ruleType, rules)},
	}}}
	return code
}

// describeServed returns the fields of the runtime's service.Rule for rule.
func (l *lowerer) describeServed(rule ir.Callable) []hir.Elem {
	var params []string
	for _, param := range rule.Sig().Params {
		params = append(params, param.Name)
	}
	fields := []hir.Elem{
		{Field: "Name", Value: hir.String(rule.Head().Name)},
		{Field: "Params", Value: textList(params)},
		{Field: "Plain", Value: l.functionOf(rule)},
		{Field: "Traced", Value: l.tracedVariant(rule)},
	}
	if checked := l.privateVariant(rule, func(v *probe.Variant) bool { return v.IsMain }); checked != nil {
		var reached []ir.Decl
		for _, decl := range probe.Reached(rule) {
			reached = append(reached, decl)
		}
		needs := probe.NeededFields(l.source.Module, probe.ResultType(rule), reached, l.source.ImportedRule)
		fields = append(fields, hir.Elem{Field: "Checked", Value: checked}, hir.Elem{Field: "Needs", Value: textList(needs)})
	}
	if constants := l.namedConstants(rule); len(constants) > 0 {
		fields = append(fields, hir.Elem{Field: "Constants", Value: constantList(constants)})
	}
	return fields
}

func textList(texts []string) *hir.Composite {
	var list []*hir.Const
	for _, text := range texts {
		list = append(list, hir.String(text))
	}
	return hir.ListOf(ir.String, list)
}

// rawJSON returns a constant for the JSON text that Go writes in backquotes, so that a reviewer can
// read it. The two characters that such a literal cannot hold become JSON escapes.
func rawJSON(text string) *hir.Const {
	text = strings.NewReplacer("`", `\u0060`, "\ufeff", `\ufeff`).Replace(text)
	raw := hir.String(text)
	raw.Literal = "`" + text + "`"
	return raw
}
