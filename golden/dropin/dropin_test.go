// Package dropin_test checks the generated package that stands in for Go's regexp.
package dropin_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/golden/harness"
)

// hot holds the patterns that get generated code.
var hot = []string{`(?P<user>\w+)@(?P<host>\w+)\.com`, `x*`, `(?i)straße|(k)ey`, `^(a|ab)(c|bcd)?`}

// onTables holds patterns that get tables. They cover each kind of prefilter.
var onTables = []string{
	``, `a|ab`, `^`, `$`, `\b`, `\B`, `(?m)^key`, `(?m)^\w+$`, `\b\w\w\b`, `\d+$`, `(\w+)\.com$`, `^.*key`, `^ab`, `^(é)\x{FFFD}?`, `[^\x00-\x{10FFFF}]`,
	`(?i)[\w.-]{0,5}?(?:key)\s*=(\w+)`, `\w+@\w+|\d+:\d+`, `key.*end`, `(?s)key.*?(end)`, `[a-c]{4,}`, `.{2,3}@`, `é+(ß)?`, `\pL+\d`,
	`\x{FFFD}+`, `(a*)*b`, `(|a)+`, `(?P<n>a)|(?P<n>b)`, `(?U)a+b?`, `GET|PUT|POST`, "a\nb`", `(a|b)*a(a|b){6}c`, `(\w+\s?)+:`,
}

// randomPattern returns a pattern over the same few words as the texts of testdata/compare.
func randomPattern(random *rand.Rand, depth int) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var b strings.Builder
	for range 1 + random.IntN(4) {
		atom := pick(`a`, `b`, `key`, `end`, `\.com`, `@`, `é`, `(?i:KEY)`, `GET`, `\w`, `\d`, `\s`, `.`, `[^a]`, `\b`, `\B`, `^`, `$`, `(?m:^)`, `(?m:$)`)
		if depth > 0 && random.IntN(4) == 0 {
			atom = "(" + randomPattern(random, depth-1) + pick("", "|"+randomPattern(random, depth-1)) + ")"
		}
		b.WriteString("(?:" + atom + ")" + pick("", "", "", "", "", "*", "+", "?", "*?", "{2}", "{1,7}"))
	}
	return b.String()
}

// TestAgainstRegexp runs testdata/compare, which calls every function and method beside Go's. Under
// "go test -race", so does that program.
func TestAgainstRegexp(t *testing.T) {
	patterns, random := slices.Clone(onTables), rand.New(rand.NewPCG(1, 2))
	for range 150 {
		patterns = append(patterns, regexp.MustCompile(randomPattern(random, 2)).String())
	}
	var list strings.Builder
	for i, pattern := range slices.Concat(hot, patterns) {
		if i < len(hot) {
			list.WriteString("hot ")
		}
		fmt.Fprintf(&list, "%q\n", pattern)
	}
	m := harness.New(t, map[string]string{"regexp.patterns": list.String()})
	m.Copy("compare", "testdata/compare")
	m.Generate("./...")
	known := m.Read(pipeline.DropInFolder + "/known/known.go")
	if got := strings.Count(known, "Code: &"); got < len(hot) || got > len(hot)+5 || !strings.Contains(known, "SharedScan") {
		t.Errorf("%d patterns have code; want the %d hot ones and a few constants, and a shared scan", got, len(hot))
	}
	args := []string{"test", "./compare"}
	if harness.DetectsRaces() {
		args = append(args, "-race")
	}
	m.Go(args...)
	m.Vet()
}

const user = `package user

import "` + harness.ModulePath + `/internal/rulegen/regexp"

var Word = regexp.MustCompile("[a-z]+ing")
`

func TestFollowsItsImporters(t *testing.T) {
	m := harness.New(t, map[string]string{
		"go.mod":       "module " + harness.ModulePath + "\n\ngo 1.13\n",
		"user/user.go": user,
		"other/x.go":   "package other\n",
	})
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(m.Dir, pipeline.RuntimeFolder, name))
		return err == nil
	}
	generate := func(pattern string, options pipeline.Options) {
		t.Helper()
		if problems := m.TryGenerate(pattern, options); len(problems) > 0 {
			t.Fatal(m.Messages(problems))
		}
	}
	const assembly = "matching/matching_amd64.s"

	generate("./user", pipeline.Options{Portable: true})
	m.Go("build", "./...")
	generate("./other", pipeline.Options{})
	if has(assembly) {
		t.Error("-portable was lost in a run over a package that does not import the drop-in")
	}
	generate("./...", pipeline.Options{})
	if !has(assembly) {
		t.Error("there is no assembly without -portable")
	}

	m.Write("user/generate.go", "package user\n\n//go:generate rulegen -runtime example.com/support\n")
	generate("./...", pipeline.Options{})
	generate("./other", pipeline.Options{})
	if has("matching") || !strings.Contains(m.Read(pipeline.DropInFolder+"/regexp.go"), `"example.com/support/matching"`) {
		t.Error("with -runtime, the drop-in must import that support package, and the module must have no copy")
	}

	m.Write("user/user.go", "package user\n")
	generate("./...", pipeline.Options{})
	if has("") {
		t.Error("the drop-in outlives its last importer")
	}
}

// A package with rules is type-checked before the drop-in of a module that it imports is on disk.
func TestInAWorkspace(t *testing.T) {
	t.Setenv("GOFLAGS", "-buildvcs=false -modcacherw")
	m := harness.New(t, map[string]string{
		"go.work":         "go 1.24\n\nuse .\nuse ./app\n",
		"user/user.go":    user + "\nfunc IsWord(s string) bool { return Word.MatchString(s) }\n",
		"app/go.mod":      "module example.com/app\n\ngo 1.24\n",
		"app/app.go":      "package app\n",
		"app/words.rules": "import \"" + harness.ModulePath + "/user\"\n\nrule Check(s string) bool = user.IsWord(s)\n",
	})
	m.Env = append(m.Env, "GOWORK="+filepath.Join(m.Dir, "go.work"))
	m.Generate("work")
	m.Go("build", "./...", "./app")
}
