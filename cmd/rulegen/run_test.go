package main

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner"
)

func TestInputIsReadAsWindowsSavesIt(t *testing.T) {
	const want = "{\"账单\": 1}\r\n"
	for name, saved := range map[string]encoding.Encoding{
		"UTF-8":             unicode.UTF8,
		"UTF-8 with a mark": unicode.UTF8BOM,
		"UTF-16LE":          unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":          unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		content, _ := saved.NewEncoder().Bytes([]byte(want))
		file := filepath.Join(t.TempDir(), "input.json")
		if err := os.WriteFile(file, content, 0o666); err != nil {
			t.Fatal(err)
		}
		var in runner.Facts
		opened, err := openFacts(&in, file)
		if err != nil {
			t.Fatal(err)
		}
		got, err := io.ReadAll(in.Text())
		opened.Close()
		if err != nil || string(got) != want {
			t.Errorf("%s: read %q, %v", name, got, err)
		}
	}
}
