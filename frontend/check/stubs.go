package check

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/api"
)

func isStubName(name string) bool { return strings.HasPrefix(name, api.StubPrefix) }

// typesWithOutput checks the Go files again beside stubs of what will be generated, so that
// `var banned = Words.FindString(text)` or a field of type *Support has its type. Errors are
// ignored: loading has reported those that matter, and the rules report what is wrong with a stub.
func (c *checker) typesWithOutput() *types.Package {
	if len(c.loaded.GoFiles) == 0 && c.loaded.Types.Scope().Len() > 0 {
		return c.loaded.Types // built by hand, with no source to check again
	}
	files := slices.Clone(c.loaded.GoFiles)
	for _, f := range c.files {
		stubs, _ := parser.ParseFile(c.loaded.Fset, "", c.stubs(f), parser.SkipObjectResolution)
		c.renamePredeclared(stubs)
		files = append(files, stubs)
		defer c.loaded.Fset.RemoveFile(c.loaded.Fset.File(stubs.FileStart)) // an editor checks again and again
	}
	return c.loaded.CheckGo(files, ir.Predeclared, func(error) {})
}

// renamePredeclared gives the types that only rules have the names by which the loader knows them.
func (c *checker) renamePredeclared(stubs *ast.File) {
	astutil.Apply(stubs, func(at *astutil.Cursor) bool {
		name, ok := at.Node().(*ast.Ident)
		isType := slices.Contains([]string{"Type", "Elt", "Key", "Value", "X", "Index", "Indices"}, at.Name())
		if ok && isType && ir.Predeclared[name.Name] != nil && c.claims[name.Name].by == nil && c.pkg.Scope().Lookup(name.Name) == nil {
			name.Name = api.StubPrefix + name.Name
		}
		_, qualified := at.Node().(*ast.SelectorExpr)
		return !qualified
	}, nil)
}

// stubs returns Go source that declares, without bodies, what f becomes.
func (c *checker) stubs(f *file) string {
	var source strings.Builder
	write := func(format string, args ...any) { fmt.Fprintf(&source, format+"\n", args...) }
	write("package %s", c.pkg.Name())
	for _, spec := range f.syntax.Imports {
		name := ""
		if spec.Name != nil {
			name = spec.Name.Value
		}
		write("import %s %q", name, spec.Path.Value)
	}
	if f.imports["time"] == nil && c.claims["time"].by == nil && c.pkg.Scope().Lookup("time") == nil {
		write(`import "time"`)
	}
	for _, path := range api.Imports {
		write("import %s%s %q", api.StubPrefix, path, path)
	}
	if f == c.files[0] {
		write("%s", api.SharedStubs())
	}
	for _, decl := range f.syntax.Decls {
		if d := f.declarations[decl]; d != nil && token.IsIdentifier(d.name()) {
			write("%s", d.outline.Stubs())
		}
	}
	return source.String()
}
