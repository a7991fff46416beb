package index

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/frontend/deadrule"
	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/ir/cond"
)

func TestDeadRulesAreFound(t *testing.T) {
	m := harness.New(t, nil)
	m.Copy("dead", "testdata/dead")
	for _, set := range ruleSets(t, m, "dead") {
		got := make([]string, len(set.Clauses))
		for _, finding := range deadrule.Find(set, cond.Timeline(set, effects())) {
			var takers []string
			for _, taker := range finding.TakenBy {
				takers = append(takers, set.Clauses[taker].Label)
			}
			if got[finding.Rule] = "never"; takers != nil {
				got[finding.Rule] = "taken by " + strings.Join(takers, ", ")
			}
		}
		for i, clause := range set.Clauses {
			want := clause.Label
			if want != "never" && !strings.HasPrefix(want, "taken by") {
				want = ""
			}
			if got[i] != want {
				t.Errorf("%s: got %q, want %q", clause.Pos, got[i], want)
			}
		}
	}
}

func TestWarnings(t *testing.T) {
	source := `ruleset Fee(cents int, country string) first int {
    "large": when cents > 1000 then 1
    when country == "DE" then 2
    "très large": when cents > 5000 then 3   when cents > 5 and cents < 3 then 4
    "either": when cents > 2000 or country == "DE" then 5
`
	for i := range 30 {
		source += fmt.Sprintf("    when cents == %d then 6\n", 2000+i)
	}
	m := harness.New(t, map[string]string{"fee.go": "package fee\n", "fee.rules": source + "    otherwise 0\n}\n"})
	harness.Golden(t, "testdata/warnings.golden", m.Messages(m.Generate(".")))
}

// TestTakenRulesAmongThousands checks that deadrule.Find reports exactly the rules that one earlier
// rule covers, as found by comparing all pairs of rules.
func TestTakenRulesAmongThousands(t *testing.T) {
	m := harness.New(t, nil)
	m.Copy("large", "testdata/large")
	r := rand.New(rand.NewPCG(*seed, 0))
	var source string
	for shape := range len(shapes) - 1 {
		text, _ := plainSet(r, fmt.Sprint("Shape", shape), "first", shape, 2000)
		source += text
	}
	m.Write("large/large.rules", source)
	for _, set := range ruleSets(t, m, "large") {
		description := cond.Timeline(set, effects())
		var earlier []cond.Box
		var got, want []int
		for rule := range set.Clauses {
			box := description.Holds(rule)[0]
			if slices.ContainsFunc(earlier, func(b cond.Box) bool { return b.Covers(box) }) {
				want = append(want, rule)
			}
			earlier = append(earlier, box)
		}
		for _, finding := range deadrule.Find(set, cond.Timeline(set, effects())) {
			got = append(got, finding.Rule)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: found %d rules, want %d", set.Name, len(got), len(want))
		}
	}
}
