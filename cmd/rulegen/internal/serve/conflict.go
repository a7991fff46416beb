package serve

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rulegen/rulegen/frontend/sheet"
	"github.com/rulegen/rulegen/runtime/cell"
)

// A fullDraft is a draft as the page stores it: its text, and the file as it was when the edit began.
type fullDraft struct {
	Text    string `json:"text"`
	Base    string `json:"base"`
	Version string `json:"version"`
	Format  string `json:"format"`
}

// merge is a three-way merge of a file on disk with its draft, both of which were made from the
// text args.Base. It returns a draft that is based on the file as it is now, and writes nothing.
func (s *Server) merge(ctx context.Context, w *workspace, args struct{ Path, Base string }) (fullDraft, error) {
	disk, err := s.read(ctx, w, struct{ Path string }{args.Path})
	if err != nil {
		return fullDraft{}, err
	}
	const advice = "Download yours, take the one on disk, and make your edit again"
	mine := w.drafts[args.Path].Text
	if kindOf(args.Path) == "csv" && columnsDiffer(mine, disk.Text, s.dataSheet(w, args.Path, "")) {
		return fullDraft{}, fmt.Errorf("the two versions of %s have different columns. %s", args.Path, advice)
	}
	text, ok := mergeLines(args.Base, disk.Text, mine)
	if !ok {
		return fullDraft{}, fmt.Errorf("both versions of %s change the same lines. %s", args.Path, advice)
	}
	return fullDraft{Text: text, Base: disk.Text, Version: disk.Version, Format: disk.Format}, nil
}

// mergeLines returns base with the changes of both disk and mine, or false if they clash.
// Where both insert lines at one place, those of disk come first.
func mergeLines(base, disk, mine string) (string, bool) {
	// A last line without a line end would be joined to a line that the other version appends.
	// So all three texts get a line end, and the result ends as the file on disk does.
	ended := func(text string) string { return strings.TrimSuffix(text, "\n") + "\n" }
	onDisk, inMine := diffBlocks(ended(base), ended(disk)), diffBlocks(ended(base), ended(mine))
	for _, a := range onDisk {
		if slices.ContainsFunc(inMine, func(b hunk) bool { return clash(a, b) }) {
			return "", false
		}
	}
	edits, ok := udiff.Merge(editsOf(onDisk), editsOf(inMine))
	text, err := udiff.Apply(ended(base), edits)
	if !strings.HasSuffix(disk, "\n") {
		text = strings.TrimSuffix(text, "\n")
	}
	return text, ok && err == nil
}

func editsOf(hunks []hunk) (edits []udiff.Edit) {
	for _, h := range hunks {
		edits = append(edits, h.Edit)
	}
	return edits
}

// clash reports whether two edits of one text cannot both be kept. It is stricter than [udiff.Merge],
// which moves an insertion out of a block that the other edit rewrites, and writes lines twice if
// one insertion contains the other. The order and number of rows decide the result of a table.
func clash(a, b hunk) bool {
	contains := func(outer, inner string) bool {
		return strings.TrimSpace(inner) != "" && strings.Contains("\n"+outer, "\n"+inner)
	}
	overlap, touch := a.from < b.to && b.from < a.to, a.from <= b.to && b.from <= a.to
	return a.Edit != b.Edit && (overlap || touch && (contains(a.New, b.New) || contains(b.New, a.New)))
}

// columnsDiffer reports whether a row of one CSV table would mean something else in the other,
// because the separators differ or a heading is in another column. data is as for [openSheet].
func columnsDiffer(a, b string, data *sheet.Sheet) bool {
	first, firstErr := openSheet([]byte(a), "", data)
	second, secondErr := openSheet([]byte(b), "", data)
	if firstErr != nil || secondErr != nil {
		return data != nil // All headings of a data sheet have changed. For a table, checking the merged text reports the missing header.
	}
	for column, heading := range first.Header.Cells {
		other := slices.IndexFunc(second.Header.Cells, func(c cell.Cell) bool { return c.Text == heading.Text })
		if other >= 0 && (column >= len(second.Header.Cells) || second.Header.Cells[column].Text != heading.Text) {
			return true
		}
	}
	return first.Separator != second.Separator
}

type downloaded struct {
	Content []byte `json:"content"`
}

// download returns the bytes that saving a draft would have written, had its file not changed or gone.
func (s *Server) download(_ context.Context, _ *workspace, draft fullDraft) (downloaded, error) {
	content, err := inFormat(draft.Base, draft.Format)
	if err == nil {
		content, err = rewrite(content, draft.Text)
	}
	return downloaded{append([]byte{}, content...)}, err // Nil would be sent as null.
}
