package serve

import (
	"context"
	"fmt"
	"slices"

	"github.com/aymanbagabas/go-udiff"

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
	if kindOf(args.Path) == "csv" && columnsDiffer(mine, disk.Text) {
		return fullDraft{}, fmt.Errorf("the two versions of %s have different columns. %s", args.Path, advice)
	}
	edits, ok := udiff.Merge(udiff.Lines(args.Base, disk.Text), udiff.Lines(args.Base, mine))
	text, err := udiff.Apply(args.Base, edits)
	if !ok || err != nil {
		return fullDraft{}, fmt.Errorf("both versions of %s change the same lines. %s", args.Path, advice)
	}
	return fullDraft{Text: text, Base: disk.Text, Version: disk.Version, Format: disk.Format}, nil
}

// columnsDiffer reports whether a row of one CSV table would mean something else in the other,
// because the separators differ or a heading is in another column.
func columnsDiffer(a, b string) bool {
	first, firstErr := openCSV(a)
	second, secondErr := openCSV(b)
	if firstErr != nil || secondErr != nil {
		return false // Checking the merged text will report the missing header.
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
