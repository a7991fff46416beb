package lsp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/protocol"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/assist"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
)

func (s *server) Completion(_ context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	list := &protocol.CompletionList{Items: []protocol.CompletionItem{}}
	file, offset := s.cursor(params.TextDocumentPositionParams)
	if file == nil {
		return list, nil
	}
	word, completions := file.Complete(offset)
	replaced := rangeOf(word)
	for i, c := range completions {
		item := protocol.CompletionItem{
			Label: c.Label, Kind: kinds[c.Kind].completion, SortText: protocol.NewOptional(fmt.Sprintf("%06d", i)),
			TextEdit: &protocol.TextEdit{Range: replaced, NewText: c.Label},
		}
		if c.Detail != "" {
			item.Detail.Set(c.Detail)
		}
		if c.Doc != "" {
			item.Documentation = protocol.String(c.Doc)
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

func (s *server) Hover(_ context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	file, offset := s.cursor(params.TextDocumentPositionParams)
	if file == nil {
		return nil, nil
	}
	hover := file.Hover(offset)
	if hover == nil {
		return nil, nil
	}
	var parts []string
	if hover.Code != "" {
		parts = append(parts, fenced("rulegen", hover.Code))
	}
	if hover.Doc != "" {
		parts = append(parts, escaped(hover.Doc))
	}
	if hover.Explanation != nil {
		parts = append(parts, "It finds:", fenced("text", strings.Join(hover.Explanation, "\n")))
	}
	if hover.Strategy != "" {
		parts = append(parts, "Strategy: "+escaped(hover.Strategy)+".")
	}
	return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: strings.Join(parts, "\n\n")}, Range: new(rangeOf(hover.At))}, nil
}

var markup = regexp.MustCompile("[\\\\`*_<>\\[\\]#&|~]")

// escaped escapes the Markdown characters in a user's text. Otherwise a comment in the rules could
// make the editor load an image from the network.
func escaped(text string) string { return markup.ReplaceAllString(text, `\$0`) }

// fenced returns code as a Markdown code block, with a fence that is longer than any run of
// backquotes in the code.
func fenced(language, code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += fence
	}
	return fence + language + "\n" + code + "\n" + fence
}

func (s *server) Definition(_ context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	locations := protocol.LocationSlice{}
	if file, offset := s.cursor(params.TextDocumentPositionParams); file != nil {
		if at := file.Definition(offset); at.Source != nil {
			locations = append(locations, s.location(at))
		}
	}
	return locations, nil
}

func (s *server) References(_ context.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	locations := []protocol.Location{}
	file, offset := s.cursor(params.TextDocumentPositionParams)
	if file == nil {
		return locations, nil
	}
	p, seen := s.locator(pathOf(params.TextDocument.URI)), map[diag.Range]bool{{}: true}
	places, declared := file.References(offset)
	seen[declared] = seen[declared] || !params.Context.IncludeDeclaration
	for _, at := range places {
		at = p.inText(at)
		if !seen[at] {
			seen[at], locations = true, append(locations, s.location(at))
		}
	}
	return locations, nil
}

func (s *server) DocumentHighlight(_ context.Context, params *protocol.DocumentHighlightParams) ([]protocol.DocumentHighlight, error) {
	highlights := []protocol.DocumentHighlight{}
	if file, offset := s.cursor(params.TextDocumentPositionParams); file != nil {
		places, _ := file.References(offset)
		for _, at := range places {
			if at.Source == file.Source {
				highlights = append(highlights, protocol.DocumentHighlight{Range: rangeOf(at), Kind: protocol.DocumentHighlightKindText})
			}
		}
	}
	return highlights, nil
}

func (s *server) DocumentSymbol(_ context.Context, params *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	file := s.file(params.TextDocument)
	if file == nil {
		return protocol.DocumentSymbolSlice{}, nil
	}
	return outline(assist.Symbols(file.Source)), nil
}

func outline(symbols []assist.Symbol) protocol.DocumentSymbolSlice {
	converted := protocol.DocumentSymbolSlice{}
	for _, symbol := range symbols {
		converted = append(converted, protocol.DocumentSymbol{
			Name: symbol.Name, Detail: &symbol.Detail, Kind: kinds[symbol.Kind].symbol,
			Range: rangeOf(symbol.Whole), SelectionRange: rangeOf(symbol.At), Children: outline(symbol.Parts),
		})
	}
	return converted
}

// Symbols answers workspace/symbol, by searching the declarations of all .rules files under the
// editor's root folders. It only parses them, and loads no Go.
func (s *server) Symbols(ctx context.Context, params *protocol.WorkspaceSymbolParams) (protocol.WorkspaceSymbolResult, error) {
	var patterns []string
	for _, root := range s.roots {
		patterns = append(patterns, filepath.Join(root, "..."))
	}
	folders, err := pipeline.Find(ctx, ".", patterns)
	if err != nil {
		return nil, refusal(err)
	}
	found := protocol.SymbolInformationSlice{}
	for _, dir := range folders {
		for _, source := range s.workspace.Sources(dir) {
			for _, symbol := range assist.Symbols(source) {
				if strings.Contains(strings.ToLower(symbol.Name), strings.ToLower(params.Query)) {
					base := protocol.BaseSymbolInformation{Name: symbol.Name, Kind: kinds[symbol.Kind].symbol}
					found = append(found, protocol.SymbolInformation{BaseSymbolInformation: base, Location: s.location(symbol.At)})
				}
			}
		}
	}
	return found, nil
}

// Formatting formats a file as "rulegen fmt" does. It returns edits for only the lines that differ,
// so that the editor's cursor stays in place, and no edits for a file with syntax errors.
func (s *server) Formatting(_ context.Context, params *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	edits := []protocol.TextEdit{}
	file := s.file(params.TextDocument)
	if file == nil {
		return edits, nil
	}
	formatted, problems := syntax.Format(file.Source)
	if problems.HasErrors() {
		return edits, nil
	}
	if strings.HasPrefix(file.Source.Text, byteOrderMark) {
		formatted = byteOrderMark + formatted
	}
	var fixes []diag.Fix
	for _, edit := range udiff.Lines(file.Source.Text, formatted) {
		fixes = append(fixes, diag.Fix{At: file.Source.Range(edit.Start, edit.End), Text: edit.New})
	}
	return append(edits, s.workspaceEdit(fixes...).Changes[s.uriOf(assist.Path(file.Source))]...), nil
}

var errNotRules = errors.New("this is not a rules file: " + load.RulesFileNames)

func (s *server) PrepareRename(_ context.Context, params *protocol.PrepareRenameParams) (protocol.PrepareRenameResult, error) {
	file, offset := s.cursor(params.TextDocumentPositionParams)
	if file == nil {
		return nil, refusal(errNotRules)
	}
	at, err := file.Renamable(offset)
	if err != nil {
		return nil, refusal(err)
	}
	return new(rangeOf(at)), nil
}

func (s *server) Rename(_ context.Context, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	file, offset := s.cursor(params.TextDocumentPositionParams)
	if file == nil {
		return nil, refusal(errNotRules)
	}
	edits, err := file.Rename(offset, params.NewName)
	if err != nil {
		return nil, refusal(err)
	}
	return s.workspaceEdit(edits...), nil
}
