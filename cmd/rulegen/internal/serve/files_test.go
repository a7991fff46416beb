package serve

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/rulegen/rulegen/frontend/load"
)

func TestDataWorkbookIsShownFromItsHeader(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/tax\n\ngo 1.24\n"), 0o666))
	must(t, os.WriteFile(filepath.Join(dir, "tax.rules"), []byte("type Rate { country string  rate decimal }\nconst Rates []Rate from \"tax.xlsx\"\n"), 0o666))
	book := excelize.NewFile()
	must(t, book.SetSheetRow("Sheet1", "A1", &[]any{"Sales tax", "as of May"}))
	must(t, book.SetSheetRow("Sheet1", "A3", &[]any{"country", "rate"}))
	must(t, book.SetSheetRow("Sheet1", "A4", &[]any{"DE", "not a number"}))
	must(t, book.SaveAs(filepath.Join(dir, "tax.xlsx")))
	found, err := load.ModuleOf(dir)
	must(t, err)
	s := &Server{module: &module{Module: found, parsed: map[string]parsedFile{}}}
	w, err := s.module.open(".", nil)
	must(t, err)

	doc, err := s.read(t.Context(), w, struct{ Path string }{"tax.xlsx"})
	must(t, err)
	if len(doc.Sheets) != 1 || doc.Sheets[0].Header != 3 || !slices.Equal(doc.Sheets[0].Rows[3], []string{"DE", "not a number"}) {
		t.Errorf("got the sheets %v, want one with its header in row 3", doc.Sheets)
	}
}
