package diag

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// rangeOf returns the range of the first occurrence of a text.
func rangeOf(source *Source, text string) Range {
	start := strings.Index(source.Text, text)
	return source.Range(start, start+len(text))
}

func TestCaretLinesUp(t *testing.T) {
	long := strings.Repeat("é", 200)
	for _, test := range []struct{ name, content, want string }{
		{"plain", "a\nlet bad = 1\n", "x:2:5: no\n    let bad = 1\n        ^~~\n"},
		{"saved on Windows", "\uFEFFa\r\nlet bad = 1\r\n", "x:2:5: no\n    let bad = 1\n        ^~~\n"},
		{"tabs", "\tlet\tbad", "x:1:6: no\n        let    bad\n               ^~~\n"},
		{"wide characters", "字数 bad", "x:1:4: no\n    字数 bad\n         ^~~\n"},
		{"combining mark", "e\u0301 bad", "x:1:4: no\n    e\u0301 bad\n      ^~~\n"},
		{"terminal escape", "\x1b[2J bad", "x:1:6: no\n    \uFFFD[2J bad\n         ^~~\n"},
		{"long line", long + "bad" + long, "x:1:201: no\n    ..." + long[:40] + "bad" + long[:76] + "...\n" + strings.Repeat(" ", 27) + "^~~\n"},
	} {
		var list List
		list.Errorf(rangeOf(NewSource("x", []byte(test.content)), "bad"), "no")
		if diff := cmp.Diff(test.want, list.String()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.name, diff)
		}
	}
}

func TestPrintOrdersAndExplains(t *testing.T) {
	source := NewSource("x.rules", []byte("one\ntwo\n"))
	var list List
	list.Warnf(rangeOf(source, "one"), "odd")
	list.Errorf(rangeOf(source, "two"), "twice").Hintf("rename it").Notef(rangeOf(source, "one"), "first here")
	list.Errorf(rangeOf(source, "two"), "twice")
	list.Errorf(Range{}, "nowhere")
	want := `nowhere
x.rules:2:1: twice
    two
    ^~~
    hint: rename it
x.rules:1:1: note: first here
    one
    ^~~
x.rules:1:1: warning: odd
    one
    ^~~
`
	if diff := cmp.Diff(want, list.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestPrintStopsAtTheCap(t *testing.T) {
	var list List
	for i := range MaxPrinted + 3 {
		list.Errorf(Range{}, "problem %d", i)
	}
	if want := fmt.Sprintf("problem %d\nand 3 more problems\n", MaxPrinted-1); !strings.HasSuffix(list.String(), want) {
		t.Errorf("got\n%s\nwant it to end with\n%s", list, want)
	}
}

func TestNearest(t *testing.T) {
	candidates := []string{"Country", "County", "UserID", "Age", "main", "订单金额"}
	for name, want := range map[string]string{
		"country": "Country", "Contry": "Country", "user_id": "UserID", "mian": "main", "订单全额": "订单金额",
		"Aeg": "Age", "x": "", "Email": "",
	} {
		if got := Nearest(name, candidates); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", name, got, want)
		}
	}
}
