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

// pollInterval is how often the server checks whether the Go files, tables and other files that the
// open rules depend on have changed. It polls because not every editor can watch files for a
// server, and because a workbook is saved by another program.
const pollInterval = time.Second

// A report holds the diagnostics that were last published for a folder, and the snapshot of its
// package that they came from.
type report struct {
	checked *assist.Package
	byPath  map[string][]protocol.Diagnostic
}

func (s *server) checkSoon() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// watch publishes diagnostics after each edit and each poll, until ctx ends. All edits that arrive
// during one check are covered by a single further check.
func (s *server) watch(ctx context.Context) {
	for tick := time.Tick(pollInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-s.wake:
		case <-tick:
		}
		for _, params := range s.check() {
			_ = s.client.PublishDiagnostics(ctx, params) // A failure to write closes the connection, which ends ctx.
		}
	}
}

// check rechecks each folder that has an open .rules file, and returns the diagnostics to publish
// for every file whose diagnostics may have changed. It clears those of a folder whose last file
// was closed.
func (s *server) check() (updates []*protocol.PublishDiagnosticsParams) {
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
		panicked := catchPanic(func() {
			if p := s.locator(paths[0]); p.pkg != r.checked {
				touch(r)
				r.checked = p.pkg
				r.byPath = p.byFile(p.pkg.Diagnostics(), paths)
				touch(r)
			}
		})
		if panicked != nil {
			r.byPath = map[string][]protocol.Diagnostic{paths[0]: {diagnostic(protocol.Range{}, diag.Error, panicked.Error())}}
			touch(r)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(changed)) {
		params := &protocol.PublishDiagnosticsParams{URI: s.uriOf(path), Diagnostics: []protocol.Diagnostic{}}
		if doc, ok := s.open[path]; ok {
			params.Version.Set(doc.version)
		}
		for _, r := range s.reports { // Two packages may use the same table, so collect from all reports.
			params.Diagnostics = append(params.Diagnostics, r.byPath[path]...)
		}
		updates = append(updates, params)
	}
	return updates
}

// byFile converts problems to diagnostics, grouped by the path of their file. The user may not have
// a table or a Go file open, so the first problem of each such file is repeated in the rules: where
// they name the file, or else at the top of each open .rules file.
func (p *locator) byFile(problems diag.List, open []string) map[string][]protocol.Diagnostic {
	byPath, summarized := map[string][]protocol.Diagnostic{}, map[string]bool{}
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
			if p.pkg.File(shownIn) != nil || summarized[path] {
				continue
			}
		}
		summarized[path] = true
		summary := diagnostic(protocol.Range{}, problem.Severity, whereAndWhat(problem))
		if at.Source != nil {
			summary.RelatedInformation = []protocol.DiagnosticRelatedInformation{{Location: p.location(at), Message: "it is here"}}
		}
		paths := open
		if naming := p.pkg.WhereNamed(path); naming.Source != nil {
			summary.Range, paths = rangeOf(naming), []string{assist.Path(naming.Source)}
		}
		for _, path := range paths {
			byPath[path] = append(byPath[path], summary)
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

// shortPosition formats a position with only the base name of its file. The full name is relative
// to the server's working folder, which means nothing to the user of an editor.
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

func (p *locator) diagnostic(problem *diag.Diagnostic, at diag.Range) protocol.Diagnostic {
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
	p := s.locator(pathOf(params.TextDocument.URI))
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

// workspaceEdit converts fixes to the protocol's edits. In a file with CRLF line ends, the inserted
// text gets CRLF too.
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
