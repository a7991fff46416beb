package ir

import (
	"os"
	"strings"
	"testing"
)

func TestEachBuiltinHasHelpAndIsInTheReference(t *testing.T) {
	reference, err := os.ReadFile("../docs/language.md")
	if err != nil {
		t.Fatal(err)
	}
	for i, entry := range Builtins {
		call := string(entry.Name) + "("
		switch {
		case entry.Name.Entry() != &Builtins[i]:
			t.Errorf("%s has two entries", entry.Name)
		case entry.Unnamed:
		case entry.Help == "" || !strings.HasPrefix(entry.Usage, call):
			t.Errorf("%s needs its Usage and Help", entry.Name)
		case !strings.Contains(string(reference), "`"+string(entry.Name)):
			t.Errorf("docs/language.md does not show %s", entry.Usage)
		}
	}
}
