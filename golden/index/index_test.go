// Package index tests the rule index and the search for dead rules through the whole pipeline.
package index

import (
	"flag"
	"fmt"
	"go/types"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/deadrule"
	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/cond"
	"github.com/rulegen/rulegen/lower"
)

var seed = flag.Uint64("seed", 1, "of the random rule sets")

// effects returns a new analysis of which expressions can fail or change facts. It is made for an
// empty package, because no test depends on the private types of the rules' own package.
func effects() *ir.Effects { return ir.NewEffects(types.NewPackage("", "")) }

// TestCompiled builds all cases in one module, and runs the tests under testdata on them.
func TestCompiled(t *testing.T) {
	m := harness.New(t, nil)
	for _, dir := range []string{"facts", "compare", "large", "shop"} {
		m.Copy(dir, "testdata/"+dir)
	}
	m.Generate("shop")
	harness.Golden(t, "testdata/shop_rules.go.golden", m.Read("shop/shop_rules.go"))
	m.Copy("unscanned", "testdata/shop")
	if m.Generate("unscanned", lower.LiteralScan); strings.Contains(m.Read("unscanned/shop_rules.go"), "NoteLiterals") {
		t.Error("a text is scanned for literals although that is switched off")
	}
	a := &author{Rand: rand.New(rand.NewPCG(*seed, 0))}
	writeTwins(t, m, a)
	writeSmallSets(t, m, a)
	writeLargeSets(m, a.Rand)
	writeGuardedSets(t, m)
	writeTracedSets(t, m, a)

	t.Log(m.Go("test", "-v", "./compare", "./large", "./shop", "./unscanned", "./guarded", "./indexed"))
}

// writeTwins generates the same random sets with an index and without.
func writeTwins(t *testing.T, m *harness.Module, a *author) {
	texts := slices.Concat(searches, searches, patterns, quiet[:5])
	var styles []style
	for _, mode := range []string{"first", "all", "sum"} {
		terms := 2
		if mode == "first" {
			terms = 4
		}
		styles = append(styles,
			style{mode: mode, usual: quiet, rare: failing, rarity: 40, rules: 80, terms: terms, ladder: true},
			style{mode: mode, usual: slices.Concat(quiet, searches, searches), rare: slices.Concat(calling, calling, failing), rarity: 12, rules: 80, terms: terms, ladder: true},
		)
	}
	styles = append(styles,
		style{mode: "all", usual: texts, rare: calling, rarity: 30, rules: 40, terms: 1},
		style{mode: "all", usual: texts, rare: foldedPatterns, rarity: 4, rules: 40, terms: 1},
		style{mode: "all", usual: members, rare: calling, rarity: 40, rules: 80, terms: 1},
		style{mode: "sum", usual: slices.Concat(quiet[:8], inside), rules: 100, terms: 2},
		style{mode: "all", usual: quiet[:2], rare: unused, rarity: 8, rules: 80, terms: 1},
		style{mode: "first", usual: slices.Concat(quiet, failing, failing, calling[2:]), rules: 100, terms: 4},
	)
	rules, list := a.file(styles)
	for _, name := range []string{"indexed", "inturn"} {
		m.Write(name+"/sets.rules", rules)
		m.Write(name+"/sets.go", "package "+name+"\n"+list)
	}
	m.Generate("indexed")
	m.Generate("inturn", lower.RuleIndex)
	indexes := func(dir string) int { return strings.Count(m.Read(dir+"/sets_rules.go"), "= ruleindex.Index{") }
	// With some seeds, one set has too little to index.
	if indexes("indexed") < len(styles)-1 || indexes("inturn") > 0 {
		t.Errorf("of %d sets, %d have an index, and %d with indexing off", len(styles), indexes("indexed"), indexes("inturn"))
	}
}

// writeTracedSets generates random sets whose Trace functions use an index. The package's variable
// Traced has the same sets as Sets, with those functions in place of the plain ones.
func writeTracedSets(t *testing.T, m *harness.Module, a *author) {
	styles := []style{
		{mode: "first", usual: slices.Concat(quiet, searches), rare: slices.Concat(calling, failing), rarity: 6, rules: 30, terms: 4, ladder: true},
		{mode: "all", usual: slices.Concat(quiet, members), rare: slices.Concat(calling, failing), rarity: 12, rules: 30, terms: 2},
		{mode: "sum", usual: slices.Concat(quiet[:8], inside), rules: 30, terms: 2},
	}
	rules, list := a.file(styles)
	list += `
func untraced[T any](traced func(*facts.Event, int) (T, rulegen.Trace, error)) func(*facts.Event, int) (T, error) {
	return func(e *facts.Event, limit int) (T, error) {
		result, _, err := traced(e, limit)
		return result, err
	}
}

var Traced = []facts.Set{adapt(untraced(TraceSet0), ExplainSet0), adapt(untraced(TraceSet1), ExplainSet1), adapt(untraced(TraceSet2), ExplainSet2)}
`
	m.Write("traced/sets.rules", strings.ReplaceAll(rules, "ruleset Set", "traced ruleset Set"))
	m.Write("traced/sets.go", "package traced\n"+list)
	m.GenerateWith("traced", ir.Switches{Force: harness.Names(lower.RuleIndex)})
	if indexes := strings.Count(m.Read("traced/sets_rules.go"), "= ruleindex.Index{"); indexes < 2*len(styles) {
		t.Errorf("%d sets and their traced copies have %d indexes", len(styles), indexes)
	}
}

// writeSmallSets generates the package small, whose random rule sets have many rules that can never
// fire. It writes the lines of those that deadrule.Find reports to the package's variable
// DeadLines.
func writeSmallSets(t *testing.T, m *harness.Module, a *author) {
	var styles []style
	for i := range 30 {
		// Rules that draw on few forms overlap often.
		forms := grammar{few[i%len(few)], few[a.IntN(len(few))], few[a.IntN(len(few))]}
		s := style{mode: "first", usual: forms, rules: 12, terms: 1 + i%2}
		if i%3 == 0 {
			s.usual, s.rare, s.rarity = append(forms, changedByNudge...), nudging, 5
			s.terms++
		}
		if i%7 == 6 {
			s.mode, s.terms = "all", 3
		}
		styles = append(styles, s)
	}
	rules, list := a.file(styles)
	m.Write("small/sets.rules", rules)
	m.Write("small/sets.go", "package small\n"+list)

	var lines []string
	never := 0
	for _, set := range ruleSets(t, m, "small") {
		for _, finding := range deadrule.Find(set, cond.Timeline(set, effects())) {
			lines = append(lines, fmt.Sprint(set.Clauses[finding.Rule].Pos.Line))
			if len(finding.TakenBy) == 0 {
				never++
			}
		}
	}
	t.Logf("%d rules are reported dead, %d of them as never true", len(lines), never)
	if never < 10 || len(lines)-never < 10 {
		t.Error("too few rules of one kind are reported for the test to show much")
	}
	m.Write("small/dead.go", "package small\n\nvar DeadLines = []int{"+strings.Join(lines, ", ")+"}\n")
	m.Generate("small", lower.RuleIndex)
}

// ruleSets returns the checked rule sets of a package.
func ruleSets(t *testing.T, m *harness.Module, dir string) []*ir.RuleSet {
	t.Helper()
	return ir.Decls[*ir.RuleSet](checked(t, m, dir))
}

// checked returns the checked program of the package in dir.
func checked(t *testing.T, m *harness.Module, dir string) *ir.Program {
	t.Helper()
	pkg, _, _, problems := pipeline.Load(t.Context(), filepath.Join(m.Dir, dir), pipeline.Options{})
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	program, problems := pipeline.Check(pkg, pipeline.Options{})
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	return program
}
