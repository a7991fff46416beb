// Package lsp gives the answers of package assist to editors, by the Language Server Protocol.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/assist"
)

type server struct {
	protocol.UnimplementedServer
	client protocol.Client
	wake   chan struct{} // something may have changed
	exit   func()

	mu        sync.Mutex // held for each message, and for each round of checking
	workspace *assist.Workspace
	roots     []string
	open      map[string]document // by path
	reports   map[string]*report  // by folder
	shutDown  bool
}

type document struct {
	uri     uri.URI // as the editor spells it
	version int32
}

// Serve answers an editor until it says to exit, or goes away.
func Serve(ctx context.Context, in io.ReadCloser, out io.Writer) error {
	// Each edit makes garbage of all that the last one built, and little else is kept.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	ctx, exit := context.WithCancel(ctx)
	defer exit()
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(struct {
		io.ReadCloser
		io.Writer
	}{in, out}), jsonrpc2.WithCodec(codec{}))
	s := &server{
		client: protocol.ClientDispatcher(conn), wake: make(chan struct{}, 1), exit: exit,
		workspace: assist.New(ctx), open: map[string]document{}, reports: map[string]*report{},
	}
	// protocol.NewServer would handle messages at once, and so apply edits in any order.
	conn.Go(context.Background(), s.inOrder(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)))
	go func() {
		<-conn.Done()
		exit()
	}()
	s.watch(ctx)

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shutDown {
		return nil
	}
	return errors.Join(conn.Err(), errors.New("the editor left without shutting the server down"))
}

// codec is the one that package protocol keeps to itself.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

func (s *server) inOrder(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		fault := survive(func() { result, err = handle(ctx, request) })
		if !request.IsCall() {
			return nil, nil // an error would end the connection
		} else if fault != nil {
			return nil, jsonrpc2.NewError(jsonrpc2.InternalError, fault.Error())
		}
		return result, err
	}
}

// survive keeps a fault of ours from ending the session.
func survive(work func()) (fault error) {
	defer func() {
		if cause := recover(); cause != nil {
			fault = fmt.Errorf("internal error in rulegen: %v", cause)
			log.Printf("%v\n%s", fault, debug.Stack())
		}
	}()
	work()
	return nil
}

func refusal(err error) error {
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	folders, _ := params.WorkspaceFolders.Get()
	for _, folder := range folders {
		s.roots = append(s.roots, pathOf(folder.URI))
	}
	yes := protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "rulegen"},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync:           &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull)},
			CompletionProvider:         &protocol.CompletionOptions{TriggerCharacters: []string{".", `"`}},
			HoverProvider:              yes,
			DefinitionProvider:         yes,
			ReferencesProvider:         yes,
			DocumentHighlightProvider:  yes,
			DocumentSymbolProvider:     yes,
			WorkspaceSymbolProvider:    yes,
			DocumentFormattingProvider: yes,
			CodeActionProvider:         &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix}},
			RenameProvider:             &protocol.RenameOptions{PrepareProvider: new(true)},
			SemanticTokensProvider:     &protocol.SemanticTokensOptions{Legend: legend, Full: yes},
		},
	}, nil
}

func (s *server) Shutdown(context.Context) error {
	s.shutDown = true
	return nil
}

func (s *server) Exit(context.Context) error {
	s.exit()
	return nil
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	s.edit(document{params.TextDocument.URI, params.TextDocument.Version}, params.TextDocument.Text)
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	for _, change := range params.ContentChanges {
		if whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument); ok { // the only kind that we ask for
			s.edit(document{params.TextDocument.URI, params.TextDocument.Version}, whole.Text)
		}
	}
	return nil
}

func (s *server) edit(doc document, text string) {
	if !doc.uri.IsFile() {
		return
	}
	path := pathOf(doc.uri)
	s.open[path] = doc
	// An editor that sends a byte order mark counts it in its columns. A source drops the first, and reads a second as space.
	if strings.HasPrefix(text, byteOrderMark) && filepath.Ext(path) == ".rules" {
		text = byteOrderMark + text
	}
	s.workspace.Edit(path, []byte(text))
	if r := s.reports[filepath.Dir(path)]; r != nil {
		r.of = nil // each version gets its answer, even with the same text
	}
	s.checkSoon()
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	if doc := params.TextDocument.URI; doc.IsFile() {
		delete(s.open, pathOf(doc))
		s.workspace.Close(pathOf(doc))
		s.checkSoon()
	}
	return nil
}

func (s *server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	s.checkSoon()
	return nil
}

// file returns the .rules file that a request is about, or nil.
func (s *server) file(id protocol.TextDocumentIdentifier) *assist.File {
	if !id.URI.IsFile() || filepath.Ext(pathOf(id.URI)) != ".rules" {
		return nil
	}
	return s.workspace.Package(filepath.Dir(pathOf(id.URI))).File(pathOf(id.URI))
}

// cursor is [server.file] with the offset of a position.
func (s *server) cursor(at protocol.TextDocumentPositionParams) (*assist.File, int) {
	file := s.file(at.TextDocument)
	if file == nil {
		return nil, 0
	}
	return file, offsetOf(file.Source, at.Position)
}
