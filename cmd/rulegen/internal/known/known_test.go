package known_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/known"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
)

func TestPatterns(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/module.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	module := &load.Module{Dir: t.TempDir(), Path: "example.com/m"}
	if err := os.CopyFS(module.Dir, files); err != nil {
		t.Fatal(err)
	}
	unsaved := load.Overlay{
		filepath.Join(module.Dir, "deleted.go"): nil,
		filepath.Join(module.Dir, "new/new.go"): []byte(`package n; import "example.com/m/internal/rulegen/regexp"; var _ = regexp.MustCompile("unsaved")`),
	}
	got, problems := known.Patterns(module, unsaved)
	want := []known.Pattern{{Text: "listed"}, {Text: "literal", Hot: true, Constant: true}}
	for _, text := range []string{"3:04PM", `^\d+-local$`, "broken", "converted!", "dotted", "on-linux", "on-windows", "unsaved"} {
		want = append(want, known.Pattern{Text: text, Constant: true})
	}
	slices.SortFunc(want, func(a, b known.Pattern) int { return strings.Compare(a.Text, b.Text) })
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if len(problems) != 1 || problems.HasErrors() || !strings.Contains(problems.String(), "missing closing )") {
		t.Errorf("want one warning, for the pattern that regexp refuses; got\n%s", problems)
	}
}

func readList(content string) (*known.List, diag.List) {
	module := &load.Module{Dir: "m"}
	return known.ReadList(module, load.Overlay{filepath.Join("m", known.FileName): append([]byte{}, content...)})
}

func TestListHoldsAnyPattern(t *testing.T) {
	list, _ := readList("")
	patterns := []string{"", " a ", "# b", "hot", "a\nb", "a\r\n", "\t", "`", `"`, "\xff", "\x00", "\ufeff", "\u2028", "é\\d", "======="}
	for i, pattern := range patterns {
		list.Add(pattern, i%2 == 0)
	}
	text := list.String()
	if lines := strings.Count(text, "\n"); lines != len(patterns) {
		t.Errorf("%d lines for %d patterns", lines, len(patterns))
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", " \r\n"), strings.TrimSpace(text), text + text, utf16} {
		again, problems := readList(saved)
		if problems.HasErrors() || again.String() != text {
			t.Errorf("reading %q gives\n%s%s", saved, again, problems)
		}
	}
}

func TestListKeepsCommentsAndMarks(t *testing.T) {
	list, _ := readList("# heading\n\n# about c\nhot\t`c`\n\n\"a\"\n`c`\n# the end\n")
	list.Add("b", false)
	list.Add("c", false)
	want := "# heading\n\n    `a`\n    `b`\n# about c\nhot `c`\n# the end\n"
	if diff := cmp.Diff(want, list.String()); diff != "" {
		t.Error(diff)
	}
}

func TestBadLines(t *testing.T) {
	for line, want := range map[string]string{
		`\d+`:          "this line is written `\\d+`",
		"hot":          "expected a pattern in quotes",
		"hot a+":       "this line is written hot `a+`",
		"'a'":          "expected a pattern in quotes",
		"`a":           "no closing back quote",
		`"\d"`:         "not a valid Go string",
		"`a` hot":      "goes before the pattern",
		"<<<<<<< HEAD": "merge conflict",
	} {
		_, problems := readList("`fine`\n" + line + "\n")
		var printed strings.Builder
		problems.Print(&printed)
		if !problems.HasErrors() || !strings.Contains(printed.String(), want) || !strings.Contains(printed.String(), "regexp.patterns:2:") {
			t.Errorf("%s: want an error on line 2 with %q, got\n%s", line, want, &printed)
		}
	}
}

func TestNeedsStandard(t *testing.T) {
	for _, pattern := range []string{`a\x{D800}`, `\pC`, `[\pL\P{C}]`, `\p{^C}`, `\p{Cn}`, `\p{LC}`, `\p{Letter}`, `\pl`, `\p{greek}`, `\p{ASCII}`, `\\\pC`} {
		if !known.NeedsStandard(pattern) {
			t.Errorf("%s may run on generated code", pattern)
		}
	}
	for _, pattern := range []string{`\pL\PN`, `\p{Cc}`, `[\p{^Greek}\p{Lu}]`, `\p{Any}`, `C:\\programs`, `\\pC`} {
		if known.NeedsStandard(pattern) {
			t.Errorf("%s always runs on Go's regexp", pattern)
		}
	}
}
