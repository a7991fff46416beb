package runner

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/probe"
)

const impureGo = `package shop

import "time"

type Order struct{ Net float64; At time.Time; Tags map[string][]string }
func (o Order) Total() int { return 0 }

type Code int
func (*Code) UnmarshalJSON([]byte) error { return nil }
type Coded struct{ Codes []Code }

type Store interface{ Count() int }
type Hooked struct{ Hook func() int }

func (Shown) String() string { return "" }
func next() int { return 0 }

var limit = 5
var anything any
`

// The name of each rule says whether it may be evaluated concurrently.
const impureRules = `import "strings"
type Parcel { tier Tier  net decimal  day date  extra any }
type Tier in ["gold", "plain"]
type Shown { n int }

rule SafeOwn(p Parcel) decimal = p.tier == "gold" and p.day <= p.day ? p.net / 3 : 1
rule SafeGo(o Order) bool = o.Net * 1.19 > limit and o.At.Year() > 2000 and strings.ToLower("A") in o.Tags
rule SafeRegex(s string) bool = s matches ` + "`a+b`" + `

rule Function(n int) int = n + next()
rule Indirect(n int) int = Function(n)
rule Method(o Order) int = o.Total()
rule Decoder(c Coded) int = 1
rule Printer(n int) Shown = {n: n}
rule Interface(s Store) int = 1
rule Field(h Hooked) int = h.Hook()
rule Variable(n int) any = anything
`

func TestOnlyRulesWithoutUserGoRunConcurrently(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"go.mod": "module shop\n\ngo 1.24\n", "shop.go": impureGo, "shop.rules": impureRules} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	subject, err := Find(t.Context(), dir, "SafeOwn", pipeline.Options{})
	must(t, err)
	for _, rule := range ir.Decls[ir.Callable](subject.Program) {
		subject.Decl = rule
		name := rule.Head().Name
		if got := newTestMain(subject, rule.Sig().Params, probe.ResultType(rule)).concurrent; got != strings.HasPrefix(name, "Safe") {
			t.Errorf("%s may run concurrently: %t", name, got)
		}
	}
}
