package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/assist"
)

// kinds maps each of our kinds to the protocol's closest token type, completion kind and symbol
// kind.
var kinds = map[assist.Kind]struct {
	token      string
	completion protocol.CompletionItemKind
	symbol     protocol.SymbolKind
}{
	assist.Keyword:   {"keyword", protocol.CompletionItemKindKeyword, 0},
	assist.Comment:   {token: "comment"},
	assist.String:    {"string", protocol.CompletionItemKindValue, protocol.SymbolKindString},
	assist.Regexp:    {token: "regexp"},
	assist.Number:    {token: "number"},
	assist.Operator:  {token: "operator"},
	assist.Namespace: {"namespace", protocol.CompletionItemKindModule, 0},
	assist.Type:      {"type", protocol.CompletionItemKindStruct, protocol.SymbolKindStruct},
	assist.Function:  {"function", protocol.CompletionItemKindFunction, protocol.SymbolKindFunction},
	assist.Method:    {"method", protocol.CompletionItemKindMethod, protocol.SymbolKindMethod},
	assist.Parameter: {"parameter", protocol.CompletionItemKindVariable, 0},
	assist.Variable:  {"variable", protocol.CompletionItemKindVariable, protocol.SymbolKindVariable},
	assist.Constant:  {"variable", protocol.CompletionItemKindConstant, protocol.SymbolKindConstant},
	assist.Property:  {"property", protocol.CompletionItemKindField, protocol.SymbolKindField},
	assist.State:     {"enumMember", protocol.CompletionItemKindEnumMember, protocol.SymbolKindEnumMember},
}

var legend = func() protocol.SemanticTokensLegend {
	var tokens []string
	for _, kind := range kinds {
		tokens = append(tokens, kind.token)
	}
	slices.Sort(tokens)
	return protocol.SemanticTokensLegend{TokenTypes: slices.Compact(tokens), TokenModifiers: []string{"readonly"}}
}()

// SemanticTokensFull returns the highlighting of a file. The protocol encodes a token as five
// numbers: its line and its column, both relative to the previous token, then its length, type and
// modifiers. A token that spans lines is split at the line ends, since not every editor supports
// such tokens.
func (s *server) SemanticTokensFull(_ context.Context, params *protocol.SemanticTokensParams) (*protocol.SemanticTokens, error) {
	tokens := &protocol.SemanticTokens{Data: []uint32{}}
	file := s.file(params.TextDocument)
	if file == nil {
		return tokens, nil
	}
	previous := 0 // where the last token started
	for _, colour := range file.Colours() {
		kind, modifiers := uint32(slices.Index(legend.TokenTypes, kinds[colour.Kind].token)), uint32(0)
		if colour.Kind == assist.Constant {
			modifiers = 1
		}
		start := int(colour.At.Start)
		for line := range strings.SplitSeq(colour.At.Text(), "\n") {
			if line != "" {
				between := file.Source.Text[previous:start]
				lines, columns := strings.Count(between, "\n"), assist.UTF16Len(between[strings.LastIndex(between, "\n")+1:])
				tokens.Data, previous = append(tokens.Data, uint32(lines), uint32(columns), uint32(assist.UTF16Len(line)), kind, modifiers), start
			}
			start += len(line) + 1
		}
	}
	return tokens, nil
}
