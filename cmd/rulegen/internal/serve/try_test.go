package serve

import (
	"slices"
	"testing"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/trace"
)

func TestRowsWithOneNumberKeepTheirSheets(t *testing.T) {
	dir := t.TempDir()
	w := &workspace{module: &module{Module: &load.Module{Dir: dir}}, folder: dir}
	p := &ruleProgram{rows: map[ruleKey][]ir.Row{{"Rate", "", "rates.xlsx", 2}: {{Sheet: "Home"}, {Sheet: "Near"}, {Sheet: "Far"}}}}
	steps := p.steps(w, "Rate", []*trace.Step{{File: "rates.xlsx", Sheet: "Home", Line: 2}, {File: "rates.xlsx", Sheet: "Near", Line: 2}})
	steps = append(steps, p.rules(w, []*runner.Rule{{Set: "Rate", File: "rates.xlsx", Sheet: "Near", Line: 2}})...)
	var got []string
	for _, s := range steps {
		got = append(got, s.At.Sheet)
	}
	if want := []string{"Home", "Near", "Near"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
