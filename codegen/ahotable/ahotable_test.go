package ahotable_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"strconv"
	"strings"
	"testing"

	"github.com/dave/jennifer/jen"
	"github.com/google/go-cmp/cmp"

	"github.com/rulegen/rulegen/codegen/ahotable"
	"github.com/rulegen/rulegen/hir/aho"
)

func TestLiteralReadsBack(t *testing.T) {
	for kind, wantType := range map[aho.Kind]string{aho.Dictionary: "Dictionary", aho.WordSet: "WordSet"} {
		a := aho.Build(kind, []string{"naïve", "\"quoted\"\n", "\xff\x00"}, aho.Options{})
		source := ahotable.Literal(jen.Id, a).GoString()
		if i := strings.IndexFunc(source, func(r rune) bool { return r > '~' }); i >= 0 {
			t.Errorf("%v: not ASCII at byte %d", kind, i)
		}
		parsed, err := parser.ParseExpr(source)
		if err != nil {
			t.Fatal(err)
		}
		literal := parsed.(*ast.CompositeLit)
		got := map[string]string{"type": types.ExprString(literal.Type)}
		for _, element := range literal.Elts {
			field := element.(*ast.KeyValueExpr)
			value := field.Value.(*ast.BasicLit).Value
			if text, err := strconv.Unquote(value); err == nil {
				value = text
			}
			got[types.ExprString(field.Key)] = value
		}
		want := map[string]string{
			"type": wantType, "Classes": a.Classes, "Table": a.Table,
			"Start": fmt.Sprint(a.Start), "QuietEnd": fmt.Sprint(a.QuietEnd), "DenseEnd": fmt.Sprint(a.DenseEnd),
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%v (-want +got):\n%s", kind, diff)
		}
	}
}
