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

// typesWithOutput type-checks the Go files again, together with stubs of the code that will be
// generated. Go declarations that use generated ones, such as `var banned =
// Words.FindString(text)`, thereby get their types. It ignores errors: the loader has reported
// those in the Go files, and a wrong stub is reported as an error in the rules.
func (c *checker) typesWithOutput() *types.Package {
	if len(c.loaded.GoFiles) == 0 && c.loaded.Types.Scope().Len() > 0 {
		return c.loaded.Types // a package made up in memory has no source to check again
	}
	files := slices.Clone(c.loaded.GoFiles)
	for _, f := range c.files {
		stubs, _ := parser.ParseFile(c.loaded.Fset, "", c.stubs(f), parser.SkipObjectResolution)
		c.renamePredeclared(stubs)
		files = append(files, stubs)
		// an editor checks after every edit, so the file set must not grow
		defer c.loaded.Fset.RemoveFile(c.loaded.Fset.File(stubs.FileStart))
	}
	return c.loaded.CheckGo(files, ir.Predeclared, func(error) {})
}

// renamePredeclared replaces the type names decimal and date in stubs by the prefixed names under
// which the loader declares them, unless the package has its own.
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

// stubs returns Go source that declares the API generated for f, without function bodies.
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
