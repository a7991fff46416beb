// Package lsp is the language server of "rulegen lsp". It translates between the Language Server
// Protocol and package assist, which works out the answers.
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
	wake   chan struct{} // signals that the diagnostics may be out of date
	exit   func()

	// mu guards the fields below. It is held while a message is handled or diagnostics are computed.
	mu        sync.Mutex
	workspace *assist.Workspace
	roots     []string
	open      map[string]document // by path
	reports   map[string]*report  // by folder
	shutDown  bool
}

// A document is a file that is open in the editor.
type document struct {
	uri     uri.URI // as the editor spells it
	version int32
}

// Serve answers an editor's requests until it sends "exit" or closes the connection.
func Serve(ctx context.Context, in io.ReadCloser, out io.Writer) error {
	// Each edit rechecks the package and discards the previous result, while the live heap stays
	// small. So collecting less often saves much time for little memory.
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
	// protocol.NewServer is not used because it handles messages concurrently, and so could apply
	// edits out of order.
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

// codec encodes messages with package protocol's JSON functions. That package has such a codec, but
// does not export it.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

// inOrder wraps a handler so that it runs under the server's lock, and so that a panic becomes an
// error reply.
func (s *server) inOrder(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		panicked := catchPanic(func() { result, err = handle(ctx, request) })
		if !request.IsCall() {
			// A notification has no reply, and returning an error for one would close the
			// connection.
			return nil, nil
		} else if panicked != nil {
			return nil, jsonrpc2.NewError(jsonrpc2.InternalError, panicked.Error())
		}
		return result, err
	}
}

// catchPanic runs work, and logs and returns any panic as an error, so that a bug in rulegen does
// not end the editor's session.
func catchPanic(work func()) (panicked error) {
	defer func() {
		if cause := recover(); cause != nil {
			panicked = fmt.Errorf("internal error in rulegen: %v", cause)
			log.Printf("%v\n%s", panicked, debug.Stack())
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
		// Initialize asks for whole documents, not for incremental changes.
		if whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument); ok {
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
	// An editor that sends a byte order mark counts it as a column. diag.NewSource removes one
	// leading mark, and the scanner reads a second as white space, so doubling the mark keeps the
	// columns right.
	if strings.HasPrefix(text, byteOrderMark) && filepath.Ext(path) == ".rules" {
		text = byteOrderMark + text
	}
	s.workspace.Edit(path, []byte(text))
	if r := s.reports[filepath.Dir(path)]; r != nil {
		r.checked = nil // Publish diagnostics for every version of the document, even if its text is unchanged.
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

// file returns the .rules file that a request is about, or nil if the document is not one.
func (s *server) file(id protocol.TextDocumentIdentifier) *assist.File {
	if !id.URI.IsFile() || filepath.Ext(pathOf(id.URI)) != ".rules" {
		return nil
	}
	return s.workspace.Package(filepath.Dir(pathOf(id.URI))).File(pathOf(id.URI))
}

// cursor returns the .rules file that a request is about, or nil, and the byte offset of the
// request's position in it.
func (s *server) cursor(at protocol.TextDocumentPositionParams) (*assist.File, int) {
	file := s.file(at.TextDocument)
	if file == nil {
		return nil, 0
	}
	return file, offsetOf(file.Source, at.Position)
}
