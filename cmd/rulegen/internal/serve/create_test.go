package serve

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/frontend/load"
)

func TestCreate(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod":     "module example.com/shop\n\ngo 1.24\n",
		"shop.go":    "package shop\n\ntype Order struct{}\n",
		"Kept.csv":   "mine",
		"ages.rules": `ruleset Fare(age int) all int { table "ages.csv" }`,
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	found, err := load.ModuleOf(dir)
	must(t, err)
	s := &Server{module: &module{Module: found, parsed: map[string]parsedFile{}}}
	for _, c := range []struct{ starter, name, path, declares, refusal string }{
		{starter: "rules", name: "order.rules", path: "order.rules", declares: "ruleset OrderRules("},
		{starter: "table", name: " 2027 fees ", path: "2027-fees.csv", declares: "ruleset Rules2027Fees("},
		{starter: "table", name: "ages", path: "ages.csv", declares: "ruleset Fare("},
		{starter: "flow", name: "desk", path: "desk.rules", declares: "flow Desk("},
		{starter: "regexes", name: "notes", path: "notes.rules", declares: "regexset Notes {"},
		{starter: "rules", name: "order", refusal: "already a file order.rules"},
		{starter: "table", name: "kept", refusal: "already a file Kept.csv"},
		{starter: "rules", name: "../out", refusal: "must start with a letter"},
		{starter: "rules", name: "", refusal: "must start with a letter"},
		{starter: "rules", name: "Aux", refusal: "on every system"},
		{starter: "poem", name: "ode", refusal: "no starter"},
	} {
		w, err := s.module.open(".", nil)
		must(t, err)
		before, _ := os.ReadDir(dir)
		path, err := s.create(t.Context(), w, createArgs{c.starter, c.name})
		after, _ := os.ReadDir(dir)
		rules, _ := os.ReadFile(filepath.Join(dir, strings.Replace(path, ".csv", ".rules", 1)))
		if c.refusal != "" && (err == nil || !strings.Contains(err.Error(), c.refusal) || len(after) != len(before)) {
			t.Errorf("%q: got %v and %d new files, want none and a refusal with %q", c.name, err, len(after)-len(before), c.refusal)
		} else if c.refusal == "" && (err != nil || path != c.path || !strings.Contains(string(rules), c.declares)) {
			t.Errorf("%q: got %s, %v and the rules\n%s", c.name, path, err, rules)
		}
	}
	for folder, refusal := range map[string]string{"internal/rulegen": "rulegen's own code", "mine": "because of mine/a_rules.go"} {
		must(t, os.MkdirAll(filepath.Join(dir, folder), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, folder, "a_rules.go"), []byte("package p\n"), 0o666))
		w, err := s.module.open(folder, nil)
		must(t, err)
		if _, err := s.create(t.Context(), w, createArgs{"rules", "a"}); err == nil || !strings.Contains(err.Error(), refusal) {
			t.Errorf("%s: got %v, want a refusal with %q", folder, err, refusal)
		}
	}
}
