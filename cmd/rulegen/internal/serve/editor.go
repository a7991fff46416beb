package serve

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/assist"
	"github.com/rulegen/rulegen/frontend/load"
)

// An assistant keeps checked packages from one request to the next.
type assistant struct {
	mu        sync.Mutex
	workspace *assist.Workspace
	drafts    load.Overlay // of the last request
}

// open returns the package of a request, which is its own until it calls release.
func (a *assistant) open(w *workspace) (pkg *assist.Package, release func()) {
	a.mu.Lock()
	defer func() {
		if pkg == nil { // after a panic, which net/http survives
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

// A cursor is a place in a rules file. All offsets here are as JavaScript counts.
type cursor struct {
	Path   string
	Offset int
}

// inFile calls answer with a rules file, and the cursor's offset in bytes.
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
		at.Offset -= units(string(r))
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
		offsets := unitOffsets(file.Source.Text)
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
		reply := completions{From: units(file.Source.Text[:replaced.Start])}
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
		return hovered{units(text[:found.At.Start]), units(text[:found.At.End]), found.Code, doc}
	})
}
