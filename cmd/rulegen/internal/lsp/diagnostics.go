package lsp

import (
	"bytes"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/assist"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
)

// lookEvery is how often the files behind the open rules are looked at. Not every editor can
// watch files for a server, and a workbook is saved by another program.
const lookEvery = time.Second

// A report is what was last published for a folder.
type report struct {
	of     *assist.Package
	byPath map[string][]protocol.Diagnostic
}

func (s *server) checkSoon() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// watch publishes diagnostics until ctx ends. Edits that come during one round share the next.
func (s *server) watch(ctx context.Context) {
	for tick := time.Tick(lookEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-s.wake:
		case <-tick:
		}
		for _, params := range s.check() {
			_ = s.client.PublishDiagnostics(ctx, params) // a failure ends the connection
		}
	}
}

// check returns what has changed for the folders that have open rules, or no longer have.
func (s *server) check() (news []*protocol.PublishDiagnosticsParams) {
	s.mu.Lock()
	defer s.mu.Unlock()
	open, changed := map[string][]string{}, map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(s.open)) {
		if load.IsRulesFile(filepath.Base(path)) {
			open[filepath.Dir(path)] = append(open[filepath.Dir(path)], path)
		}
	}
	touch := func(r *report) {
		for path := range r.byPath {
			changed[path] = true
		}
	}
	for dir, r := range s.reports {
		if open[dir] == nil {
			touch(r)
			delete(s.reports, dir)
			s.workspace.Forget(dir)
		}
	}
	for dir, paths := range open {
		if s.reports[dir] == nil {
			s.reports[dir] = &report{}
		}
		r := s.reports[dir]
		fault := survive(func() {
			if p := s.placer(paths[0]); p.pkg != r.of {
				touch(r)
				r.of = p.pkg
				r.byPath = p.place(p.pkg.Diagnostics(), paths)
				touch(r)
			}
		})
		if fault != nil {
			r.byPath = map[string][]protocol.Diagnostic{paths[0]: {diagnostic(protocol.Range{}, diag.Error, fault.Error())}}
			touch(r)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(changed)) {
		params := &protocol.PublishDiagnosticsParams{URI: s.uriOf(path), Diagnostics: []protocol.Diagnostic{}}
		if doc, ok := s.open[path]; ok {
			params.Version.Set(doc.version)
		}
		for _, r := range s.reports { // two packages may share a table
			params.Diagnostics = append(params.Diagnostics, r.byPath[path]...)
		}
		news = append(news, params)
	}
	return news
}

// place sorts problems by file. What is wrong in other files is also shown, once for each, in
// the rules: where they name that file, or else at the top of the open ones.
func (p *placer) place(problems diag.List, open []string) map[string][]protocol.Diagnostic {
	byPath, echoed := map[string][]protocol.Diagnostic{}, map[string]bool{}
	for _, path := range open {
		byPath[path] = nil
	}
	for _, problem := range problems {
		path, at := "", p.inText(problem.Range)
		if problem.Range.Source != nil {
			path = assist.Path(problem.Range.Source)
		}
		if at.Source != nil {
			shownIn := assist.Path(at.Source)
			byPath[shownIn] = append(byPath[shownIn], p.diagnostic(problem, at))
			if p.pkg.File(shownIn) != nil || echoed[path] {
				continue
			}
		}
		echoed[path] = true
		echo := diagnostic(protocol.Range{}, problem.Severity, whereAndWhat(problem))
		if at.Source != nil {
			echo.RelatedInformation = []protocol.DiagnosticRelatedInformation{{Location: p.location(at), Message: "it is here"}}
		}
		paths := open
		if naming := p.pkg.Naming(path); naming.Source != nil {
			echo.Range, paths = rangeOf(naming), []string{assist.Path(naming.Source)}
		}
		for _, path := range paths {
			byPath[path] = append(byPath[path], echo)
		}
	}
	return byPath
}

func whereAndWhat(problem *diag.Diagnostic) string {
	if problem.Range.Source == nil {
		return problem.Message
	}
	return shortPosition(problem.Range) + ": " + problem.Message
}

// shortPosition leaves out the folder, which is relative to wherever the editor started us.
func shortPosition(at diag.Range) string {
	return filepath.Base(at.Source.Name) + at.Position()[len(at.Source.Name):]
}

func diagnostic(at protocol.Range, severity diag.Severity, message string) protocol.Diagnostic {
	d := protocol.Diagnostic{Range: at, Severity: protocol.DiagnosticSeverityError, Source: protocol.NewOptional("rulegen"), Message: protocol.String(message)}
	if severity == diag.Warning {
		d.Severity = protocol.DiagnosticSeverityWarning
	}
	return d
}

func (p *placer) diagnostic(problem *diag.Diagnostic, at diag.Range) protocol.Diagnostic {
	message := problem.Message
	if problem.Range.Source.Cell != nil {
		message = whereAndWhat(problem)
	}
	if problem.Hint != "" {
		message += "\n" + problem.Hint
	}
	var related []protocol.DiagnosticRelatedInformation
	for _, note := range problem.Notes {
		switch place := p.inText(note.Range); {
		case place.Source == nil:
			message += "\n" + note.Message
		case isWorkbook(note.Range):
			message += "\n" + shortPosition(note.Range) + ": " + note.Message
		default:
			related = append(related, protocol.DiagnosticRelatedInformation{Location: p.location(place), Message: note.Message})
		}
	}
	d := diagnostic(rangeOf(at), problem.Severity, message)
	d.RelatedInformation = related
	return d
}

func (s *server) CodeAction(_ context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	file, actions := s.file(params.TextDocument), []protocol.CommandOrCodeAction{}
	if only := params.Context.Only; file == nil || len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return actions, nil
	}
	p := s.placer(pathOf(params.TextDocument.URI))
	start, end := offsetOf(file.Source, params.Range.Start), offsetOf(file.Source, params.Range.End)
	for _, problem := range p.pkg.Diagnostics() {
		at, fix := problem.Range, problem.Fix
		if fix == nil || at.Source != file.Source || int(at.End) < start || end < int(at.Start) {
			continue
		}
		title := "Change to " + fix.Text
		if fix.Text == "" {
			title = "Delete it"
		} else if fix.At.Text() == "" {
			title = "Add " + strings.TrimSpace(fix.Text)
		}
		actions = append(actions, &protocol.CodeAction{
			Title: title, Kind: new(protocol.CodeActionKindQuickFix), IsPreferred: new(true),
			Diagnostics: []protocol.Diagnostic{p.diagnostic(problem, at)}, Edit: s.workspaceEdit(*fix),
		})
	}
	return actions, nil
}

// workspaceEdit keeps each file's line ends.
func (s *server) workspaceEdit(fixes ...diag.Fix) *protocol.WorkspaceEdit {
	changes, crlf := map[uri.URI][]protocol.TextEdit{}, map[uri.URI]bool{}
	for _, fix := range fixes {
		at := s.location(fix.At)
		if changes[at.URI] == nil {
			content, _ := s.workspace.ReadFile(assist.Path(fix.At.Source))
			crlf[at.URI] = bytes.Contains(content, []byte("\r\n"))
		}
		if crlf[at.URI] {
			fix.Text = strings.ReplaceAll(fix.Text, "\n", "\r\n")
		}
		changes[at.URI] = append(changes[at.URI], protocol.TextEdit{Range: at.Range, NewText: fix.Text})
	}
	return &protocol.WorkspaceEdit{Changes: changes}
}
