package facts

import (
	"go/types"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/frontend/check"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// typeOfExpression returns the type that the checker finds, or its complaint.
func typeOfExpression(t *testing.T, object, expression string) string {
	file, problems := syntax.Parse(diag.NewSource("x.rules", []byte(`test "x" { let answer = `+expression+` }`)))
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	let, pkg := file.Decls[0].(*syntax.Test).Body.Stmts[0].(*syntax.Let), load.Standalone("eval", file)
	for node, problem := range driver.Records(strings.NewReader(object)) {
		if problem != nil {
			t.Fatal(problem)
		}
		var facts *Facts
		facts, let.Value = New(node, let.Value)
		facts.Declare(pkg.Types)
	}
	program, problems := check.Package(pkg)
	if problems.HasErrors() {
		return problems[0].Message
	}
	for _, decl := range program.Files[0].Decls {
		if test, ok := decl.(*ir.Test); ok {
			return types.TypeString(test.Body[0].(*ir.Define).Value.Type(), types.RelativeTo(pkg.Types))
		}
	}
	return ""
}

func TestTypesFollowTheJSONAndItsUse(t *testing.T) {
	for _, test := range []struct{ object, expression, want string }{
		{`{"a": 9223372036854775807}`, `a`, "int64"},
		{`{"a": 9223372036854775808}`, `a`, "decimal"},
		{`{"a": [1, 2.5]}`, `a`, "[]decimal"},
		{`{"a": [1, null]}`, `a`, "[]*int64"},
		{`{"a": [1, "x"]}`, `a`, "[]any"},
		{`{"a": [{"b": 1}, {}]}`, `a[0].b`, "*int64"},
		{`{"a": 1}`, `a ?? 2`, "int64"},
		{`{"a": 1}`, `a == nil`, "bool"},
		{`{}`, `a.b.c ?? "none"`, "string"},
		{`{}`, `a ?? b ?? 0.5`, "decimal"},
		{`{"a": null}`, `(a ?? "") contains "x"`, "bool"},
		{`{"a": [], "b": "x"}`, `b in a`, "bool"},
		{`{"a": []}`, `sum(x.price * 1.5 for x in a if x.taxed)`, "decimal"},
		{`{"a": {"x y": true, "z": 1}}`, `a["x y"]`, "bool"},
		{`{"a": {"x": 1, "y": 2}, "key": "x"}`, `a.y + a[key] + len(a)`, "int64"},
		{`{"a": {"x": 1, "y": "z"}}`, `"x" in a`, "bool"},
		{`{"a": {"x": 1, "y": "z"}}`, `"x" in a and a.x > 0`, "bool"},
		{`{"count": 1, "a": [2]}`, `count(x > 1 for x in a)`, "int"},
		{`{"count": 1, "a": [2]}`, `count(x > count for x in a)`, "int"},
		{`{"a": [{"b": 1}]}`, `any(a.b > 0 for a in a)`, "bool"},
	} {
		if got := typeOfExpression(t, test.object, test.expression); got != test.want {
			t.Errorf("%s on %s: got %s, want %s", test.expression, test.object, got, test.want)
		}
	}
}
