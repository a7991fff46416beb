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
	"github.com/rulegen/rulegen/runtime/cell"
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
			view, err := readSheet(content, name, s.dataSheet(w, args.Path, name))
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
	if kind != "csv" {
		return doc, nil
	}
	opened := s.dataSheet(w, args.Path, "")
	if opened == nil {
		opened, err = table.Open([]byte(text), "")
	}
	if err == nil { // A file whose header row is not known is edited as text.
		doc.Sheets = []sheetView{{Separator: string(opened.Separator), Header: opened.Header.Number}}
	}
	return doc, nil
}

// dataSheet returns a sheet of a file as the checker has opened it for a const, or nil if it has
// not. Only the checker can tell the header of such a sheet from a title, by the const's type.
func (s *Server) dataSheet(w *workspace, path, sheetName string) *sheet.Sheet {
	if !w.files[path].isData {
		return nil
	}
	for _, folder := range w.files[path].Folders {
		user := *w
		user.folder = w.absolute(folder)
		if opened := s.assistant.dataSheet(&user, w.absolute(path), sheetName); opened != nil {
			return opened
		}
	}
	return nil
}

// openSheet opens a sheet at its header. data is the result of [Server.dataSheet] for some version
// of the file, and the header is then the first row with one of data's headings. In a sheet that is
// neither data nor a table, it is the first row.
func openSheet(content []byte, name string, data *sheet.Sheet) (*sheet.Sheet, error) {
	isHeader := func(sheet.Row) bool { return true }
	if data != nil {
		isHeading := func(c cell.Cell) bool {
			return c.Text != "" && slices.ContainsFunc(data.Header.Cells, func(heading cell.Cell) bool { return heading.Text == c.Text })
		}
		name, isHeader = data.Name, func(row sheet.Row) bool { return slices.ContainsFunc(row.Cells, isHeading) }
	} else if opened, err := table.Open(content, name); err == nil {
		return opened, nil
	}
	return sheet.Open(bytes.NewReader(content), sheet.Options{Sheet: name, IsHeader: isHeader})
}

func readSheet(content []byte, name string, data *sheet.Sheet) (sheetView, error) {
	opened, err := openSheet(content, name, data)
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
