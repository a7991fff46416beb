// Package crossing_test tries each kind of value in each place where a value can stand, since
// features that are right alone often go wrong where they meet.
//
// Every place is asked the same question: which of its kind's values is this? The right answer is
// the value's position in [kinds], so the judge needs no arithmetic of its own. A new kind is an
// entry there, and a new place is a rule in testdata/places.rules.tmpl or a function in
// testdata/places.go.tmpl.
package crossing_test

import (
	"strings"
	"testing"
	"text/template"

	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower"
)

// A crossing is a kind together with the way in which a fact holds it. Each becomes one package.
type crossing struct {
	kind
	Package  string
	FactType string
	// Optional is set if the fact may be missing.
	Optional bool
}

// crossings returns each kind as a plain fact, behind a pointer, and as a loose value.
func crossings() (all []crossing) {
	for _, k := range kinds {
		// If the kind is itself a pointer, nil is one of its values, and passes from place to place.
		optional := !strings.HasPrefix(k.Type, "*")
		all = append(all, crossing{k, k.Name + "plain", k.Type, false})
		if optional {
			all = append(all, crossing{k, k.Name + "pointer", "*" + k.Type, true})
		}
		if !k.NoLoose {
			all = append(all, crossing{k, k.Name + "loose", "any", optional})
		}
	}
	return all
}

func TestEachKindInEachPlace(t *testing.T) {
	m := harness.New(t, nil)
	for _, c := range crossings() {
		for _, name := range []string{"places.rules", "places.go", "tests.csv", "ranges.csv", "results.csv", "data.csv"} {
			m.Write(c.Package+"/"+name, expand(t, name, c))
		}
	}
	m.Write("judge_test.go", expand(t, "judge_test.go", crossings()))

	// Sets this small get an index only by force. The rules beside them test the same conditions without one.
	m.GenerateWith("./...", ir.Switches{Force: harness.Names(lower.RuleIndex)})
	m.Go("test", ".")
}

// expand returns the text of the named file, from its template in testdata.
func expand[Data crossing | []crossing](t *testing.T, name string, data Data) string {
	var text strings.Builder
	if err := template.Must(template.ParseFiles("testdata/"+name+".tmpl")).Execute(&text, data); err != nil {
		t.Fatal(err)
	}
	return text.String()
}
