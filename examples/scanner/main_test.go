package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func TestWalk(t *testing.T) {
	t.Chdir(t.TempDir())
	token := "shop_test_" + strings.Repeat("0a", 12)
	if err := os.CopyFS(".", fstest.MapFS{
		"app/settings.py": {Data: []byte("debug = True\r\nDB_PASSWORD = 'made-up-word'\r\n\r\nurl = 'pg://ann:invented@db.example' # " + token)},
		"clean.txt":       {Data: []byte("password = os.environ['P']\n" + token + "0\n")},
		"large.log":       {Data: []byte(strings.Repeat("\n", 64<<10-9) + token)}, // it lies across two reads
		"request.txt":     {Data: []byte("Authorization:" + strings.Repeat(" ", 100_000) + "Basic bWFkZTp1cC13b3Jk")},
		".git/config":     {Data: []byte(token)},
	}); err != nil {
		t.Fatal(err)
	}
	var out, problems strings.Builder
	s := scanner{out: &out, problems: &problems}
	s.walk(".")
	want := `app/settings.py:2: password: "DB_PASSWORD = '********'"
app/settings.py:4: url-credentials: "pg://ann:********@db.example"
app/settings.py:4: shop-token: "********"
large.log:65528: shop-token: "********"
request.txt:1: authorization: "Basic ********"
`
	if diff := cmp.Diff(want, filepath.ToSlash(out.String())); diff != "" || s.status != 1 {
		t.Errorf("status %d, want 1; report (-want +got):\n%s", s.status, diff)
	}
	if s.walk("absent"); s.status != 2 || !strings.Contains(problems.String(), "absent") {
		t.Errorf("status %d and %q for a folder that does not exist", s.status, &problems)
	}
}
