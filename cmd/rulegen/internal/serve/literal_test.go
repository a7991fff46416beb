package serve

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"testing"

	"github.com/rulegen/rulegen/ir"
)

const orderSource = `package shop

type Base struct {
	ID   int ` + "`json:\"id\"`" + `
	City string
}

type Order struct {
	Base
	Number int ` + "`json:\"id\"`" + `
	Tags   []string
	extra  map[string]any
}
`

// The key "id" belongs to Number, which is shallower than Base.ID, in the form and in a kept test alike.
func TestFieldsHaveTheDecodersNames(t *testing.T) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "shop.go", orderSource, 0)
	if err != nil {
		t.Fatal(err)
	}
	home, err := new(types.Config).Check("shop", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	params := []*ir.Var{{Name: "o", Type: home.Scope().Lookup("Order").Type()}, {Name: "limit", Type: types.NewPointer(ir.Int)}}

	var keys []string
	for _, f := range fieldsFor(home, params)[0].Fields {
		keys = append(keys, f.Name+"="+f.Key)
	}
	if want := []string{"City=City", "Number=id", "Tags=Tags", "extra=extra"}; !slices.Equal(keys, want) {
		t.Errorf("the form has %v, want %v", keys, want)
	}

	got, err := argumentLiterals(home, params, ` {"O": {"id": 7.0, "city": "Bonn", "tags": ["a"], "extra": {"n": 9007199254740993, "x": null}}}`, true)
	want := []string{`{City: "Bonn", Number: 7, Tags: ["a"], extra: {"n": 9007199254740993, "x": nil}}`, "nil"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
