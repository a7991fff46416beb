package index

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
)

func TestOutputIgnoresOtherFiles(t *testing.T) {
	var rules strings.Builder
	rules.WriteString("ruleset Shelf(title string) first int {\n")
	for i := range 20 {
		fmt.Fprintf(&rules, "    when title contains \"volume %d:\" then %d\n", i, i)
	}
	rules.WriteString("    otherwise 0\n}\n")

	m := harness.New(t, nil)
	m.Write("books/shelf.rules", rules.String())
	m.Generate("books")
	alone := m.Read("books/shelf_rules.go")
	if !strings.Contains(alone, "ruleindex.") {
		t.Fatal("the set has no index")
	}
	m.Write("books/isbn.rules", "regex ISBN = `97[89]\\d{10}`\n")
	m.Generate("books")
	if m.Read("books/shelf_rules.go") != alone {
		t.Error("a regex in another file changed the code of the rule set")
	}
}
