package language

import (
	"fmt"
	"go/types"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/packages"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/api"
)

// One of each kind of declaration.
const everyKind = "regex Pair = `(?P<key>\\w+)=(?P<user_id>\\d+)`" + `
type Tier in ["gold", "top tier"]
type Quote { tier Tier, until *time.Time }
rule Twice(n int) int { let m = n  m + m }
regex Plain = "a+"
regexset Both { Pair  "b": "b+" }
rule Late(a, b time.Time) bool = a > b
ruleset Tags(n int) all string { when n > 1 then "many" }
flow Chat(name string) { state main { say name } }
`

// The output has a set's optional methods only if the module mentions them.
const usesOptionalMethods = `package p
var _ = []any{Both.AppendGroups, Both.AppendGroupsBytes, Both.MatchesReader, Both.LongestAt, Both.LongestAtBytes}
`

// Rules and Go declarations are checked against stubs, which must declare what is then generated.
func TestStubsMatchTheOutput(t *testing.T) {
	module := harness.New(t, map[string]string{"p/p.rules": everyKind, "p/p.go": usesOptionalMethods})
	var stubs *types.Package
	problems := module.TryGenerate("p", pipeline.Options{TraceIR: func(_ string, program *ir.Program) { stubs = program.Package }})
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedTypes, Dir: filepath.Join(module.Dir, "p")})
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal(err)
	}
	if diff := cmp.Diff(exportedAPI(loaded[0].Types), exportedAPI(stubs)); diff != "" {
		t.Errorf("package api differs from the output (-output +stubs):\n%s", diff)
	}
}

// exportedAPI lists the exported names of pkg, with their methods and fields.
func exportedAPI(pkg *types.Package) (lines []string) {
	add := func(name string, t types.Type) {
		if signature, ok := t.(*types.Signature); ok {
			for _, tuple := range []*types.Tuple{signature.Params(), signature.Results()} {
				name += " :"
				for v := range tuple.Variables() {
					name += " " + types.TypeString(v.Type(), (*types.Package).Name)
				}
			}
		}
		// Stubs cannot name the runtime's types.
		lines = append(lines, strings.NewReplacer("rulegen.Fired", "invalid type", "p."+api.StubPrefix, "rulegen.").Replace(name))
	}
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		add(name, object.Type())
		receivers := []types.Type{object.Type()}
		if _, isType := object.(*types.TypeName); isType {
			receivers = append(receivers, types.NewPointer(object.Type()))
		}
		for i, receiver := range receivers {
			for method := range types.NewMethodSet(receiver).Methods() {
				if method.Obj().Exported() {
					add(fmt.Sprintf("(%s%s) %s", strings.Repeat("*", i), name, method.Obj().Name()), method.Type())
				}
			}
		}
		if record, ok := object.Type().Underlying().(*types.Struct); ok {
			for field := range record.Fields() {
				if field.Exported() {
					add(name+"."+field.Name()+" "+field.Type().String(), nil)
				}
			}
		}
	}
	return lines
}
