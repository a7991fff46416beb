package serve

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/sheet"
	"github.com/rulegen/rulegen/frontend/table"
)

// A listing is the reply to the page's poll. Stamp changes when anything in the module does, and
// Start is the folder that the command was given.
type listing struct {
	Module    string  `json:"module"`
	Dir       string  `json:"dir"`
	Start     string  `json:"start"`
	Stamp     string  `json:"stamp"`
	Files     []*file `json:"files"`
	MaxUpload int     `json:"maxUpload"`

	// TemporaryPort says that the next start will use another port, where the browser
	// will not find the drafts that it stores now.
	TemporaryPort bool `json:"temporaryPort"`
}

func (s *Server) list(_ context.Context, w *workspace, _ struct{}) (listing, error) {
	files := slices.SortedFunc(maps.Values(w.files), func(a, b *file) int { return strings.Compare(a.Path, b.Path) })
	return listing{w.Path, w.Dir, w.relative(w.start), w.stamp, files, maxUpload, s.temporaryPort}, nil
}

// A diskFile is the text of a file on disk, with what the page needs to base a draft on it.
type diskFile struct {
	Text    string `json:"text"`    // with "\n" for every line end
	Version string `json:"version"` // a hash of the file's bytes
	Format  string `json:"format"`  // see [formatOf]
}

func newDiskFile(content []byte) (diskFile, error) {
	text, err := decode(content)
	return diskFile{lineEnd.ReplaceAllString(text, "\n"), versionOf(content), formatOf(content, text)}, err
}

// A document is a file as the page shows it. A workbook has sheets and no text, and a CSV file has both.
type document struct {
	diskFile
	ReadOnly bool        `json:"readOnly"`
	Sheets   []sheetView `json:"sheets"`
}

// A sheetView tells the page how to show a table as a grid. It has rows only for a workbook: the
// page splits the text of a CSV file itself, so that it can keep the cells that are not edited
// exactly as they were written.
type sheetView struct {
	Name      string     `json:"name"`
	Separator string     `json:"separator"`
	Header    int        `json:"header"` // the number of the header row, from 1
	Rows      [][]string `json:"rows"`   // of a workbook, from row 1; those above the header are left empty
}

func versionOf(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// read returns a file as it is on disk. For a CSV file with a draft, the separator and the header
// row are those of the draft, since the draft is what the grid shows.
func (s *Server) read(_ context.Context, w *workspace, args struct{ Path string }) (document, error) {
	content, err := w.content(args.Path)
	if err != nil {
		return document{}, err
	}
	doc, kind := document{}, kindOf(args.Path)
	doc.ReadOnly = kind == "" || kind == "workbook"
	if kind == "workbook" {
		for _, name := range w.files[args.Path].sheets {
			view, err := readSheet(content, name)
			if err != nil {
				return doc, fmt.Errorf("%s %w", args.Path, err)
			}
			doc.Sheets = append(doc.Sheets, view)
		}
		return doc, nil
	}
	doc.diskFile, err = newDiskFile(content)
	if err != nil {
		return doc, fmt.Errorf("%s %w", args.Path, err)
	}
	text := doc.Text
	if draft, edited := w.drafts[args.Path]; edited {
		text = draft.Text
	}
	if kind == "csv" {
		// A file whose header row is not known is edited as text.
		isData := w.files[args.Path].isData
		if opened, err := openSheet([]byte(text), "", isData); err == nil && (!isData || rowsFitHeader(opened)) {
			doc.Sheets = []sheetView{{Separator: string(opened.Separator), Header: opened.Header.Number}}
		}
	}
	return doc, nil
}

// openSheet opens a table or, if mayBeData, the list of a const. Such a list has neither `then`
// nor a corner to mark its header, so its first row is shown as the header.
func openSheet(content []byte, name string, mayBeData bool) (*sheet.Sheet, error) {
	opened, err := table.Open(content, name)
	if err != nil && mayBeData {
		return sheet.Open(bytes.NewReader(content), sheet.Options{Sheet: name, IsHeader: func(sheet.Row) bool { return true }})
	}
	return opened, err
}

// rowsFitHeader reports whether no row of s is wider than its header. If one is, the header may be
// a title, which does not show the file's separator.
func rowsFitHeader(s *sheet.Sheet) bool {
	for row, err := range s.Rows {
		if err != nil || len(row.Cells) > len(s.Header.Cells) {
			return false
		}
	}
	return true
}

func readSheet(content []byte, name string) (sheetView, error) {
	opened, err := openSheet(content, name, true)
	if err != nil {
		return sheetView{}, err
	}
	view := sheetView{Name: opened.Name, Header: opened.Header.Number}
	add := func(row sheet.Row) {
		for len(view.Rows) < row.Number {
			view.Rows = append(view.Rows, []string{})
		}
		for _, cell := range row.Cells {
			if cell.Shown != "" {
				cell.Text = cell.Shown
			}
			view.Rows[row.Number-1] = append(view.Rows[row.Number-1], cell.Text)
		}
	}
	add(opened.Header)
	for row, err := range opened.Rows {
		if err != nil {
			return view, err
		}
		add(row)
	}
	return view, nil
}
