package main

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

const sampleSummary = `Requests: 10
Bytes sent: 20000

Top statuses
       5  200
       1  303
       1  304
       1  400
       1  404

Top paths
       3  GET /
       2  GET /search
       2  POST /basket
       1  GET /robots.txt
       1  GET /site.css

Top clients
       5  192.0.2.14
       2  2001:db8::7
       2  203.0.113.80
       1  198.51.100.3
`

// summarize returns what the program prints, or its error.
func summarize(stdin string, files ...string) string {
	var output strings.Builder
	if err := run(files, strings.NewReader(stdin), &output); err != nil {
		return err.Error()
	}
	return output.String()
}

func TestSample(t *testing.T) {
	content, err := os.ReadFile("sample.log")
	if err != nil {
		t.Fatal(err)
	}
	sample := string(content)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	if err != nil {
		t.Fatal(err)
	}
	for name, got := range map[string]string{
		"file":           summarize("", "sample.log"),
		"standard input": summarize(sample),
		"BOM and CRLF":   summarize("\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n")),
		"UTF-16":         summarize(utf16),
		"blank lines":    summarize("\n \n" + strings.TrimSpace(sample)),
	} {
		if diff := cmp.Diff(sampleSummary, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

const goodLine = `192.0.2.1 - ada [03/Mar/2026:09:14:02 +0000] "PUT /a\"b?c=d HTTP/1.1" 201 17`

func TestGroups(t *testing.T) {
	got, ok := AccessLine.Parse(goodLine)
	want := AccessLineGroups{
		Client: "192.0.2.1", User: "ada", Time: "03/Mar/2026:09:14:02 +0000",
		Method: "PUT", Path: `/a\"b`, Status: "201", Size: "17",
	}
	if !ok || got != want {
		t.Errorf("got %+v, %t, want %+v", got, ok, want)
	}
}

func TestOtherInput(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{summarize(""), "Requests: 0\n"},
		{summarize("", "sample.log", "sample.log"), "Requests: 20\n"},
		{summarize(goodLine + "\nrestarting\nready\n"), "Lines in another format: 2, the first at standard input:2\n"},
		{summarize(strings.Replace(goodLine, "/a", "/\x1b[2J", 1)), `"PUT /\x1b[2J`},
		{summarize("name,price\n"), "standard input:1: neither this line nor any other"},
		{summarize("\n" + strings.Repeat("x", longestLine+1)), "standard input:2: the line is longer"},
		{summarize("", "absent.log"), "open absent.log"},
	} {
		if !strings.Contains(c.got, c.want) {
			t.Errorf("got %q, want it to include %q", c.got, c.want)
		}
	}
}
