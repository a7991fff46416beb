package batch

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"slices"
	"testing"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
)

func TestCSVIsReadBack(t *testing.T) {
	texts := []string{"", "plain", " indented", `say "a"`, `"`, "a,b", "a;b", "a\tb", "a¦b", "£5", "two\nlines", "a\rb"}
	for _, separator := range ",;\t¦" {
		var out bytes.Buffer
		p := csvPrinter{out: bufio.NewWriterSize(&out, 16)}
		p.printHeader(Columns{[]string{"in"}, []string{"result"}, CSVForm{Separator: separator}})
		want := [][]string{{"in", "result", "error"}}
		for _, text := range texts {
			p.print(&Answer{Input: []string{text}, Cells: []driver.Part{{Text: text}}})
			p.print(&Answer{Input: []string{text}, Answer: driver.Answer{Error: text}})
			want = append(want, []string{text, text, ""}, []string{text, "", text})
		}
		p.out.Flush()
		reader := csv.NewReader(&out)
		reader.Comma, reader.TrimLeadingSpace = separator, separator != '\t'
		if got, err := reader.ReadAll(); err != nil || !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("with %q: got %q, %v, want %q", separator, got, err, want)
		}
	}
}
