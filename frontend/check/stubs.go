package check

import (
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"go/types"
	"runtime"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// stubPrefix starts the names that only stubs have.
const stubPrefix = "_rulegenStub"

func isStubName(name string) bool { return strings.HasPrefix(name, stubPrefix) }

// regexMethods are those of a generated regex that need no other package.
const regexMethods = `String() string; NumSubexp() int; SubexpNames() []string; SubexpIndex(name string) int
Match(b []byte) bool; MatchString(s string) bool
Find(b []byte) []byte; FindIndex(b []byte) []int; FindSubmatch(b []byte) [][]byte; FindSubmatchIndex(b []byte) []int
FindString(s string) string; FindStringIndex(s string) []int; FindStringSubmatch(s string) []string; FindStringSubmatchIndex(s string) []int
FindAll(b []byte, n int) [][]byte; FindAllIndex(b []byte, n int) [][]int
FindAllSubmatch(b []byte, n int) [][][]byte; FindAllSubmatchIndex(b []byte, n int) [][]int
FindAllString(s string, n int) []string; FindAllStringIndex(s string, n int) [][]int
FindAllStringSubmatch(s string, n int) [][]string; FindAllStringSubmatchIndex(s string, n int) [][]int
ReplaceAll(src, repl []byte) []byte; ReplaceAllLiteral(src, repl []byte) []byte; ReplaceAllFunc(src []byte, repl func([]byte) []byte) []byte
ReplaceAllString(src, repl string) string; ReplaceAllLiteralString(src, repl string) string
ReplaceAllStringFunc(src string, repl func(string) string) string
Split(s string, n int) []string; AppendGroups(dst []int, s string) []int`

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
		files = append(files, stubs)
	}
	config := types.Config{
		IgnoreFuncBodies: true,
		FakeImportC:      true,
		Sizes:            types.SizesFor("gc", runtime.GOARCH),
		Importer:         loadedImports(c.loaded.Imports),
		Error:            func(error) {},
	}
	pkg := types.NewPackage(c.pkg.Path(), c.pkg.Name())
	_ = types.NewChecker(&config, c.loaded.Fset, pkg, nil).Files(files)
	return pkg
}

type loadedImports map[string]*types.Package

func (imports loadedImports) Import(path string) (*types.Package, error) {
	if pkg := imports[path]; pkg != nil {
		return pkg, nil
	}
	return nil, errors.New("not loaded")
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
	if f == c.files[0] {
		write("type %sRegex struct{}", stubPrefix)
		for _, method := range strings.FieldsFunc(regexMethods, func(r rune) bool { return r == ';' || r == '\n' }) {
			write("func (%sRegex) %s", stubPrefix, method)
		}
	}
	for _, decl := range f.syntax.Decls {
		d := f.declarations[decl]
		if d == nil || !token.IsIdentifier(d.name()) {
			continue
		}
		name := d.name()
		switch decl := decl.(type) {
		case *syntax.Regex:
			write("var %[1]s %[2]s_%[1]s\ntype %[2]s_%[1]s struct{ %[2]sRegex }", name, stubPrefix)
			if groups := d.regex.GroupsType; groups != "" {
				write("func (%s_%s) Parse(s string) (%s, bool)", stubPrefix, name, groups)
				write("type %s struct {", groups)
				for _, field := range d.regex.GroupFields() {
					write("%s string", field.Name)
				}
				write("}")
			}
		case *syntax.Rule:
			write("func %s(%s) (%s, error)", name, stubParams(decl.Params), stubType(decl.Result))
		case *syntax.RuleSet:
			result := stubType(decl.Result)
			if decl.Mode == syntax.All {
				result = "[]" + result
			}
			write("func %s(%s) (%s, error)", name, stubParams(decl.Params), result)
			write("func %s(%s) (%s, []%sUnknown, error)", d.callable.(*ir.RuleSet).ExplainName, stubParams(decl.Params), result, stubPrefix)
		case *syntax.Flow:
			write("type %[1]s struct{ _ int }\nfunc (*%[1]s) State() string\nfunc (*%[1]s) Done() bool", name)
			write("func %s(%s) *%s", d.flow.NewName, stubParams(decl.Params), name)
		}
	}
	return source.String()
}

func stubParams(fields []*syntax.Field) string {
	var params []string
	for _, field := range fields {
		for range field.Names {
			params = append(params, stubType(field.Type))
		}
	}
	return strings.Join(params, ", ")
}

// stubType returns t as written, if Go can read that.
func stubType(t syntax.Type) string {
	written := t.Span().Text()
	if _, err := parser.ParseExpr("[]" + written); err != nil {
		return stubPrefix + "Unknown"
	}
	return written
}
