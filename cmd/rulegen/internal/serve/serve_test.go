package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"
	"golang.org/x/tools/txtar"

	"github.com/rulegen/rulegen/frontend/load"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writeModule writes the module in testdata to a temporary folder, adds two workbooks and a large
// table, and returns the folder.
func writeModule(t *testing.T) string {
	archive, err := txtar.ParseFile("testdata/module.txtar")
	must(t, err)
	prices := []byte("code,grams,then\n")
	for i := range 5000 {
		prices = fmt.Appendf(prices, "%d,<= %d,%d\n", i, 100+i%7, i+1000)
	}
	archive.Files = append(archive.Files, txtar.File{Name: "large/prices.csv", Data: prices})
	files, err := txtar.FS(archive)
	must(t, err)
	dir := filepath.Join(t.TempDir(), "shop")
	must(t, os.CopyFS(dir, files))
	for name, rate := range map[string]float64{"rates.xlsx": 1.5, "later.xlsx": 2.75} {
		book := excelize.NewFile()
		must(t, book.SetSheetRow("Sheet1", "A1", &[]any{"zone", "then"}))
		must(t, book.SetSheetRow("Sheet1", "A2", &[]any{1, rate}))
		must(t, book.SaveAs(filepath.Join(dir, name)))
	}
	return dir
}

var browser = flag.Bool("browser", false, "run the tests in Chromium and Firefox, which need \"npm ci\" in the folder page")

func TestInBrowser(t *testing.T) {
	if !*browser {
		t.Skip("skipped the browser tests, which need Node.js, Chromium and Firefox: .ci/page runs them")
	}
	binary := filepath.Join(t.TempDir(), "rulegen")
	tests := exec.Command("npm", "test")
	tests.Dir, tests.Env = "page", append(os.Environ(), "RULEGEN="+binary, "MODULE="+writeModule(t))
	for _, cmd := range []*exec.Cmd{exec.Command("go", "build", "-o", binary, "../.."), tests} {
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		must(t, cmd.Run())
	}
}

func TestAccess(t *testing.T) {
	dir := writeModule(t)
	outside := filepath.Join(dir, "..", "outside.csv")
	must(t, os.WriteFile(outside, []byte("then\n1\n"), 0o666))
	must(t, os.WriteFile(filepath.Join(dir, "names.rules"), []byte(`ruleset R() all int { table "../outside.csv" table "link.csv" table "shop.go" }`), 0o666))
	// Windows may not allow links. The requests for this file are then refused too.
	_ = os.Symlink(outside, filepath.Join(dir, "link.csv"))
	s, err := Listen(dir, Config{Timeout: DefaultTimeout})
	must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- s.Run(ctx) }()
	defer func() { stop(); must(t, <-stopped) }()
	if address := s.listener.Addr().(*net.TCPAddr); !address.IP.IsLoopback() {
		t.Errorf("it listens on %v", address)
	}

	page, root, oneTimeCode := s.Address(), "http://"+s.listener.Addr().String(), s.OneTimeAddress()
	read := func(path string) string { return fmt.Sprintf(`{"args": {"path": %q}}`, path) }
	save := func(path string) string {
		content, _ := os.ReadFile(filepath.Join(dir, path))
		return fmt.Sprintf(`{"drafts": {%q: {"text": "lost", "version": %q}}}`, path, versionOf(content))
	}
	upload, _ := json.Marshal(map[string]compareArgs{"args": {Data: make([]byte, maxUpload+1)}})
	for _, c := range []struct {
		name, url, body, host, origin string
		want                          int
	}{
		{name: "the page", url: page, want: 200},
		{name: "its own origin", url: page + "api/files", body: "{}", origin: root, want: 200},
		{name: "a named file", url: page + "api/read", body: read("fees.csv"), want: 200},
		{name: "a one-time address", url: oneTimeCode, want: 200},
		{name: "the one-time address again", url: oneTimeCode, want: 403},
		{name: "no key", url: root + "/", want: 403},
		{name: "no key for the script", url: root + "/page.js", want: 403},
		{name: "no key for a request", url: root + "/api/files", body: "{}", want: 403},
		{name: "a longer key", url: strings.TrimSuffix(page, "/") + "A/", want: 403},
		{name: "a foreign host", url: page, host: "rebound.test", want: 403},
		{name: "a foreign origin", url: page + "api/files", body: "{}", origin: "http://other.test", want: 403},
		{name: "another port's origin", url: page + "api/files", body: "{}", origin: "http://127.0.0.1:1", want: 403},
		{name: "a hidden origin", url: page + "api/files", body: "{}", origin: "null", want: 403},
		{name: "a file that is not named", url: page + "api/read", body: read("secret.txt"), want: 403},
		{name: "one that only a draft names", url: page + "api/read", body: `{"drafts": {"shop.rules": {"text": "regexset S from \"secret.txt\""}}, "args": {"path": "secret.txt"}}`, want: 403},
		{name: "a named file outside", url: page + "api/read", body: read("../outside.csv"), want: 403},
		{name: "a link out", url: page + "api/read", body: read("link.csv"), want: 403},
		{name: "a folder outside", url: page + "api/check", body: `{"folder": ".."}`, want: 403},
		{name: "writing what is not named", url: page + "api/save", body: save("secret.txt"), want: 403},
		{name: "writing through a link", url: page + "api/save", body: save("link.csv"), want: 403},
		{name: "writing Go that is named", url: page + "api/save", body: save("shop.go"), want: 403},
		{name: "writing a workbook", url: page + "api/save", body: save("rates.xlsx"), want: 403},
		{name: "a large upload", url: page + "api/compare", body: string(upload), want: 422},
		{name: "a large request", url: page + "api/files", body: `{"folder": "` + strings.Repeat("x", maxRequest), want: 413},
	} {
		request, err := http.NewRequest(map[bool]string{true: "GET", false: "POST"}[c.body == ""], c.url, strings.NewReader(c.body))
		must(t, err)
		request.Host = c.host
		if c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if response.StatusCode != c.want || c.want != 200 && bytes.Contains(body, []byte(s.key)) || c.want == 422 && !bytes.Contains(body, []byte("limit of 32 MiB")) {
			t.Errorf("%s: got %d %.200s, want %d", c.name, response.StatusCode, body, c.want)
		}
	}
}

func TestSyntaxErrorsHideNoTable(t *testing.T) {
	dir := writeModule(t)
	found, err := load.ModuleOf(dir)
	must(t, err)
	m := &module{Module: found, parsed: map[string]parsedFile{}}
	for _, c := range []struct {
		text   string
		listed bool
	}{
		{`ruleset R() all int { table "fees.csv" }`, true},
		{`ruleset R() all int table "fees.csv" }`, true},
		{`ruleset R all int table "fees.csv"`, true},
		{`rule R() int = 1`, false},
	} {
		must(t, os.WriteFile(filepath.Join(dir, "shop.rules"), []byte(c.text), 0o666))
		w, err := m.open(".", nil)
		must(t, err)
		if listed := w.files["fees.csv"] != nil; listed != c.listed {
			t.Errorf("after %s, that the table is listed is %v", c.text, listed)
		}
	}
}

func TestRewriteKeepsHowAFileWasSaved(t *testing.T) {
	wide := func(text string, high int) string {
		var content []byte
		for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
			pair := [2]byte{byte(unit), byte(unit)}
			pair[high] = byte(unit >> 8)
			content = append(content, pair[:]...)
		}
		return string(content)
	}
	const draft = "a\n😀é\nnew\nc"
	for _, c := range [][2]string{
		{"a\nb\nc", draft},
		{"", draft},
		{"a\r\nb\r\nc", "a\r\n😀é\r\nnew\r\nc"},
		{"a\rb\rc", "a\r😀é\rnew\rc"},
		{"\uFEFFa\r\n😀é\nc", "\uFEFFa\r\n😀é\nnew\r\nc"},
		{"a\nb\r\nold\r\nc", "a\n😀é\r\nnew\r\nc"},
		{"a\r\nb\nnew\r\nc", "a\r\n😀é\nnew\r\nc"},
		{"a\nb\r\nb\r\nb\r\nc", "a\n😀é\r\nnew\r\nc"},
		{wide("a\r\nb\r\nc", 1), wide("a\r\n😀é\r\nnew\r\nc", 1)},
		{wide("a\nb\nc", 0), wide(draft, 0)},
	} {
		if got, err := rewrite([]byte(c[0]), draft); string(got) != c[1] {
			t.Errorf("from %q: got %q, %v; want %q", c[0], got, err, c[1])
		}
	}
	if got, err := rewrite([]byte("caf\xe9"), draft); err == nil {
		t.Errorf("a file in Latin-1 became %q", got)
	}
}

func TestMergeLines(t *testing.T) {
	const refused = "(refused)"
	set := func(name string, rules ...string) string {
		return name + " {\n  " + strings.Join(rules, "\n  ") + "\n}\n\n"
	}
	a, b, z := set("A", "1", "otherwise"), set("B", "2", "otherwise"), set("Z", "9", "otherwise")
	longerA := set("A", "1", "mine", "otherwise")
	for _, c := range []struct{ name, base, disk, mine, want string }{
		{"neighbouring lines", "a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"},
		{"the same edit", "a\nb\nc\n", "A\nb\nc\n", "A\nb\nC\n", "A\nb\nC\n"},
		{"one line", "a\n", "b\n", "c\n", refused},
		{"both append", "a\n", "a\n1\n", "a\n2\n", "a\n1\n2\n"},
		{"both append, one without a line end", "a\n", "a\n1", "a\n2\n", "a\n1\n2"},
		{"both append to a file without a line end", "a", "a\n1", "a\n2", "a\n1\n2"},
		{"an insertion among rewritten lines", "a\nb\nc\n", "a\nb\nnew\nc\n", "a\nB\nC\n", refused},
		{"an insertion among deleted lines", "a\nb\nc\nd\n", "a\nd\n", "a\nb\nnew\nc\nd\n", refused},
		{"both insert one line, and mine another", "a\n", "a\n1\n", "a\n1\n2\n", refused},
		{"both insert one line, and mine edits the next", "a\nb\n", "a\n1\nb\n", "a\n1\nB\n", refused},
		{"a new block that ends like the edited one", a + z, a + b + z, longerA + z, longerA + b + z},
		{"a new block below one that both edit", a + z, set("A", "0", "1", "otherwise") + b + z, longerA + z, set("A", "0", "1", "mine", "otherwise") + b + z},
		{"a deleted block that ends like the edited one", a + b + z, a + z, longerA + b + z, longerA + z},
		{"an edit in a deleted block", a + b + z, b + z, longerA + b + z, refused},
		{"an edit in a renamed block", a + z, set("C", "1", "otherwise") + z, longerA + z, set("C", "1", "mine", "otherwise") + z},
		{"an edit in a block that is renamed beside a new one", a + z, set("C", "1", "otherwise") + b + z, longerA + z, refused},
		{"both append a block", a, a + b, a + z, a + b + z},
		{"an edit that could belong to either of two sections", "[a]\nn=1\n[z]\n", "[a]\nn=1\n[b]\nn=1\n[z]\n", "[a]\nn=2\n[z]\n", refused},
	} {
		got, ok := mergeLines(c.base, c.disk, c.mine)
		if !ok {
			got = refused
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
