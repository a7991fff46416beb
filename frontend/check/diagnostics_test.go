package check_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/frontend/check"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/golden/harness"
)

func loadFolder(t testing.TB, name string) *load.Package {
	t.Helper()
	dir, err := filepath.Abs(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	pkg, problems := load.Read(dir, load.Config{})
	if !problems.HasErrors() {
		problems = pkg.LoadTypes(nil)
	}
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	return pkg
}

// In a .rules file of these folders, a comment that starts with "//|" is what the checker says
// of the line above, with ^ under the place. Any other message fails the test.
func TestDiagnostics(t *testing.T) {
	for folder, wantProgram := range map[string]bool{"refused": false, "warned": true} {
		t.Run(folder, func(t *testing.T) {
			pkg := loadFolder(t, folder)
			program, problems := check.Package(pkg)
			if (program != nil) != wantProgram {
				t.Errorf("gave a program: %v, want %v", program != nil, wantProgram)
			}
			for _, d := range problems {
				if d.Range.Source == nil || !load.IsRulesFile(filepath.Base(d.Range.Source.Name)) {
					t.Errorf("%s is in no .rules file", d)
				}
			}
			for _, file := range pkg.Files {
				harness.Golden(t, file.Source.Name, annotate(file.Source, problems))
			}
		})
	}
}

const marker = "//|"

var annotation = regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(marker) + `.*\n`)

// annotate returns the source with its problems in place of the annotations that it has.
func annotate(source *diag.Source, problems diag.List) string {
	below := map[int]string{}
	for _, d := range problems {
		if d.Range.Source != source {
			continue
		}
		indent := marker + strings.Repeat(" ", max(0, d.Range.Column()-1-len(marker)))
		message := strings.TrimPrefix(d.String(), d.Range.Position()+": ")
		if d.Range.Column() <= len(marker) {
			message = fmt.Sprintf("(column %d) %s", d.Range.Column(), message)
		}
		text := indent + "^ " + message + "\n"
		if d.Hint != "" {
			text += indent + "  hint: " + d.Hint + "\n"
		}
		for _, note := range d.Notes {
			line := strings.TrimSpace(note.Range.Source.Line(note.Range.Line()).Text())
			text += fmt.Sprintf("%s  note: %s: %s: %s\n", indent, note.Message, filepath.Base(note.Range.Source.Name), strings.Join(strings.Fields(line), " "))
		}
		below[d.Range.Line()] += text
	}
	var annotated strings.Builder
	number := 0
	for line := range strings.Lines(source.Text) {
		number++
		annotated.WriteString(annotation.ReplaceAllString(line, "") + below[number])
	}
	return annotated.String()
}
