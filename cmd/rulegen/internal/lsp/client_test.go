package lsp_test

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"
	"golang.org/x/tools/txtar"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/lsp"
)

// The test client declares the protocol's types itself, from the specification, so that the tests
// also check the JSON that the protocol library writes.
type (
	object   = map[string]any
	position struct {
		Line      int `json:"line"`
		Character int `json:"character"`
	}
	span struct {
		Start position `json:"start"`
		End   position `json:"end"`
	}
	location struct {
		URI   string
		Range span
	}
	textEdit struct {
		Range   span
		NewText string
	}
	workspaceEdit struct{ Changes map[string][]textEdit }
	diagnostic    struct {
		Range    span
		Severity int
		Message  string
	}
	published struct {
		URI         string
		Version     int
		Diagnostics []diagnostic
	}
)

// A client is an editor that a test controls. Its methods take the names of files relative to dir.
type client struct {
	t       testing.TB
	dir     string
	conn    jsonrpc2.Conn
	served  chan error
	legend  []string
	texts   map[string]string
	version int

	mu     sync.Mutex
	latest map[string]published
	news   chan struct{}
}

func module(t testing.TB, archive string) string {
	files, err := txtar.FS(txtar.Parse([]byte("-- go.mod --\nmodule shop\ngo 1.24\n" + archive)))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	err = os.CopyFS(dir, files)
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func start(t testing.TB, dir string) *client {
	fromClient, toServer := io.Pipe()
	fromServer, toClient := io.Pipe()
	c := &client{t: t, dir: dir, served: make(chan error, 1), texts: map[string]string{}, latest: map[string]published{}, news: make(chan struct{}, 1)}
	go func() { c.served <- lsp.Serve(context.Background(), fromClient, toClient) }()
	t.Cleanup(func() {
		toServer.Close()
		toClient.Close()
	})
	c.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(struct {
		io.ReadCloser
		io.Writer
	}{fromServer, toServer}))
	c.conn.Go(context.Background(), func(_ context.Context, request *jsonrpc2.Request) (any, error) {
		var p published
		err := json.Unmarshal(request.Params(), &p)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.latest[p.URI] = p
		select {
		case c.news <- struct{}{}:
		default:
		}
		return nil, err
	})
	var result struct {
		Capabilities struct {
			SemanticTokensProvider struct{ Legend struct{ TokenTypes []string } }
		}
	}
	c.call("initialize", object{"processId": nil, "rootUri": nil, "capabilities": object{}, "workspaceFolders": []object{{"uri": c.uri("."), "name": "shop"}}}, &result)
	c.legend = result.Capabilities.SemanticTokensProvider.Legend.TokenTypes
	c.notify("initialized", object{})
	return c
}

func (c *client) uri(name string) string { return string(uri.File(filepath.Join(c.dir, name))) }

func (c *client) try(method string, params, result any) error {
	var raw jsonrpc2.RawMessage
	encoded, _ := json.Marshal(params)
	_, err := c.conn.Call(context.Background(), method, jsonrpc2.RawMessage(encoded), &raw)
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal(raw, result)
}

func (c *client) call(method string, params, result any) {
	c.t.Helper()
	err := c.try(method, params, result)
	if err != nil {
		c.t.Fatalf("%s: %v", method, err)
	}
}

func (c *client) notify(method string, params any) {
	c.t.Helper()
	encoded, _ := json.Marshal(params)
	err := c.conn.Notify(context.Background(), method, jsonrpc2.RawMessage(encoded))
	if err != nil {
		c.t.Fatalf("%s: %v", method, err)
	}
}

// typed sends the server a new text for a file, opening the file if need be. It does not write to
// disk.
func (c *client) typed(name, text string) {
	c.version++
	if _, open := c.texts[name]; open {
		c.notify("textDocument/didChange", object{"textDocument": object{"uri": c.uri(name), "version": c.version}, "contentChanges": []object{{"text": text}}})
	} else {
		c.notify("textDocument/didOpen", object{"textDocument": object{"uri": c.uri(name), "version": c.version, "languageId": "rulegen", "text": text}})
	}
	c.texts[name] = text
}

func (c *client) close(name string) {
	c.notify("textDocument/didClose", c.about(name))
	delete(c.texts, name)
}

func (c *client) save(name, text string) {
	err := os.WriteFile(filepath.Join(c.dir, name), []byte(text), 0o666)
	if err != nil {
		c.t.Fatal(err)
	}
}

// await waits until the diagnostics published for a file satisfy wanted, and returns them.
func (c *client) await(name string, wanted func(published) bool) []diagnostic {
	c.t.Helper()
	for timeout := time.After(2 * time.Minute); ; {
		c.mu.Lock()
		p, ok := c.latest[c.uri(name)]
		c.mu.Unlock()
		if ok && wanted(p) {
			return p.Diagnostics
		}
		select {
		case <-c.news:
		case <-timeout:
			c.t.Fatalf("%s still has %+v", name, p)
		}
	}
}

// checked sends a new text for a file, and returns the diagnostics for that version.
func (c *client) checked(name, text string) []diagnostic {
	c.t.Helper()
	c.typed(name, text)
	return c.await(name, func(p published) bool { return p.Version == c.version })
}

// awaitOnly waits until a file has exactly one diagnostic, which contains message. If message is
// "", it waits until the file has none.
func (c *client) awaitOnly(name, message string) []diagnostic {
	c.t.Helper()
	return c.await(name, func(p published) bool {
		return message == "" && len(p.Diagnostics) == 0 || message != "" && len(p.Diagnostics) == 1 && strings.Contains(p.Diagnostics[0].Message, message)
	})
}

func (c *client) about(name string) object { return object{"textDocument": object{"uri": c.uri(name)}} }

func endOf(text string) position {
	lines := strings.Split(text, "\n")
	return position{len(lines) - 1, len(utf16.Encode([]rune(lines[len(lines)-1])))}
}

// after returns the parameters of a request about the position just after the first occurrence of
// text in a file.
func (c *client) after(name, text string, more ...object) object {
	params := c.about(name)
	params["position"] = endOf(c.texts[name][:strings.Index(c.texts[name], text)+len(text)])
	for _, fields := range more {
		maps.Copy(params, fields)
	}
	return params
}

func offset(text string, at position) int {
	lines := strings.SplitAfter(text, "\n")
	return len(strings.Join(lines[:at.Line], "")) + len(string(utf16.Decode(utf16.Encode([]rune(lines[at.Line]))[:at.Character])))
}

func (s span) in(text string) string { return text[offset(text, s.Start):offset(text, s.End)] }

func apply(text string, edits []textEdit) string {
	edited := text
	for _, edit := range slices.Backward(edits) {
		edited = edited[:offset(text, edit.Range.Start)] + edit.NewText + edited[offset(text, edit.Range.End):]
	}
	return edited
}
