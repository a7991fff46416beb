package serve

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/assist"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/sheet"
)

// An assistant answers the editor's questions with package assist, whose cache of loaded packages
// it keeps from one request to the next.
type assistant struct {
	mu        sync.Mutex
	workspace *assist.Workspace
	drafts    load.Overlay // the drafts of the previous request, which workspace still holds
}

// open applies a request's drafts, and returns the package that the request is about. The caller
// has exclusive use of the package until it calls release.
func (a *assistant) open(w *workspace) (pkg *assist.Package, release func()) {
	a.mu.Lock()
	defer func() {
		// Loading has panicked. net/http recovers from that, so later requests must not find the
		// lock held.
		if pkg == nil {
			a.mu.Unlock()
		}
	}()
	if a.workspace == nil {
		a.workspace = assist.New(context.Background())
	}
	for name := range a.drafts {
		if w.overlay[name] == nil {
			a.workspace.Close(name)
		}
	}
	for name, content := range w.overlay {
		a.workspace.Edit(name, content)
	}
	a.drafts = w.overlay
	return a.workspace.Package(w.folder), a.mu.Unlock
}

// dataSheet returns the result of [assist.Package.DataSheet] for the package that a request is about.
func (a *assistant) dataSheet(w *workspace, path, name string) *sheet.Sheet {
	pkg, release := a.open(w)
	defer release()
	return pkg.DataSheet(path, name)
}

// A cursor is a position in a .rules file. Its offset, like all offsets sent to or from the page,
// counts UTF-16 code units.
type cursor struct {
	Path   string
	Offset int
}

// inFile calls answer with the .rules file that a cursor is in, and with the cursor's offset
// converted to bytes.
func inFile[Reply any](s *Server, w *workspace, at cursor, answer func(*assist.File, int) Reply) (reply Reply, _ error) {
	pkg, release := s.assistant.open(w)
	defer release()
	file := pkg.File(w.absolute(at.Path))
	if file == nil || w.files[at.Path] == nil {
		return reply, fmt.Errorf("%s %w", at.Path, errNotOurs)
	}
	for offset, r := range file.Source.Text {
		if at.Offset <= 0 {
			return answer(file, offset), nil
		}
		at.Offset -= assist.UTF16Len(string(r))
	}
	return answer(file, len(file.Source.Text)), nil
}

type colour struct {
	From int         `json:"from"`
	To   int         `json:"to"`
	Kind assist.Kind `json:"kind"`
}

func (s *Server) colours(_ context.Context, w *workspace, at cursor) ([]colour, error) {
	return inFile(s, w, at, func(file *assist.File, _ int) (colours []colour) {
		offsets := utf16Offsets(file.Source.Text)
		for _, c := range file.Colours() {
			colours = append(colours, colour{offsets[c.At.Start], offsets[c.At.End], c.Kind})
		}
		return colours
	})
}

type completions struct {
	From    int          `json:"from"`
	Options []completion `json:"options"`
}

type completion struct {
	Label  string `json:"label"`
	Detail string `json:"detail"`
	Doc    string `json:"doc"`
}

func (s *Server) complete(_ context.Context, w *workspace, at cursor) (completions, error) {
	return inFile(s, w, at, func(file *assist.File, offset int) completions {
		replaced, options := file.Complete(offset)
		reply := completions{From: assist.UTF16Len(file.Source.Text[:replaced.Start])}
		for _, option := range options {
			reply.Options = append(reply.Options, completion{option.Label, option.Detail, option.Doc})
		}
		return reply
	})
}

type hovered struct {
	From int    `json:"from"`
	To   int    `json:"to"`
	Code string `json:"code"`
	Doc  string `json:"doc"`
}

func (s *Server) hover(_ context.Context, w *workspace, at cursor) (hovered, error) {
	return inFile(s, w, at, func(file *assist.File, offset int) hovered {
		found, text := file.Hover(offset), file.Source.Text
		if found == nil {
			return hovered{}
		}
		doc := strings.TrimSpace(found.Doc + "\n" + strings.Join(found.Explanation, "\n"))
		return hovered{assist.UTF16Len(text[:found.At.Start]), assist.UTF16Len(text[:found.At.End]), found.Code, doc}
	})
}
