package regexp

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// exported returns the exported names that the package at importPath declares. Each function and
// method comes with the types of its parameters and results.
func exported(t *testing.T, importPath string) map[string]bool {
	pkg, err := build.Import(importPath, ".", 0)
	if err != nil {
		t.Fatal(err)
	}
	typesOf := func(fields *ast.FieldList) string {
		var list []string
		if fields != nil {
			for _, field := range fields.List {
				list = append(list, slices.Repeat([]string{types.ExprString(field.Type)}, max(len(field.Names), 1))...)
			}
		}
		return "(" + strings.Join(list, ", ") + ")"
	}
	names := map[string]bool{}
	for _, name := range pkg.GoFiles {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(pkg.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.FileExports(file)
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if receiver := typesOf(node.Recv); receiver == "()" || ast.IsExported(strings.Trim(receiver, "(*)")) {
					names[receiver+node.Name.Name+typesOf(node.Type.Params)+typesOf(node.Type.Results)] = true
				}
				return false
			case *ast.Ident:
				if node.IsExported() {
					names[node.Name] = true
				}
			}
			return true
		})
	}
	return names
}

func TestHasEveryNameOfRegexp(t *testing.T) {
	if build.Default.GOROOT == "" { // as under -trimpath
		build.Default.GOROOT = goRoot(t)
	}
	ours, theirs := exported(t, "."), exported(t, "regexp")
	theirs["(*Regexp)Std()(*regexp.Regexp)"] = true
	for _, name := range slices.Sorted(maps.Keys(theirs)) {
		if !ours[name] {
			t.Errorf("Go's regexp has %s, and this package lacks it", name)
		}
		delete(ours, name)
	}
	for name := range ours {
		t.Errorf("this package has %s, and Go's regexp lacks it", name)
	}
}

func TestIsIncomparableLikeRegexp(t *testing.T) {
	if reflect.TypeFor[Regexp]().Comparable() {
		t.Error("values of Regexp can be compared, unlike those of Go's")
	}
}

func goRoot(t *testing.T) string {
	output, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(output))
}
