package check_test

import (
	"regexp"
	"testing"

	"github.com/rulegen/rulegen/frontend/check"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
)

var word = regexp.MustCompile("\"[^\"\n]*\"|`[^`]*`|[\\w.]+|[=<>?*]+|\\s+|.")

// Byte mutations seldom get past the parser, so the input is a list of edits: each pair of
// numbers replaces a word of a sound file by another of its words.
func FuzzCheck(f *testing.F) {
	pkg := loadFolder(f, "meaning")
	words := word.FindAllString(pkg.Files[0].Source.Text, -1)
	f.Add(uint16(120), uint16(300), uint16(500), uint16(41))
	f.Fuzz(func(t *testing.T, at1, from1, at2, from2 uint16) {
		var text []byte
		for i, w := range words {
			switch i {
			case int(at1) % len(words):
				w = words[int(from1)%len(words)]
			case int(at2) % len(words):
				w = words[int(from2)%len(words)]
			}
			text = append(text, w...)
		}
		file, problems := syntax.Parse(diag.NewSource("edited.rules", text))
		if problems.HasErrors() {
			return
		}
		edited := *pkg
		edited.Files = []*syntax.File{file}
		program, problems := check.Package(&edited)
		if (program == nil) != problems.HasErrors() {
			t.Fatalf("a program is given exactly if there is no error, but:\n%s", problems)
		}
		if program != nil {
			verify(t, program)
		}
	})
}
