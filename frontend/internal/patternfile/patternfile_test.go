package patternfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/internal/patternfile"
)

func TestRead(t *testing.T) {
	for _, c := range []struct{ file, at, named, content, want string }{
		{"a.txt", "", "", "\ufeff#a\r\n \r\nb\\ \r\nc ", "1 #a; 3 b\\ ; 4 c ; a.txt:4:1: warning: the space around this line is part of its pattern"},
		{"a.txt", "", "", "\ufeffa\n\ufeff\n\ufeffb", "1 a; 3 b"},
		{"a.txt", "", "", "\n", "a.txt has no patterns"},

		{"a.json", "", "", `["a\\d", 12,` + "\n" + `"\ud83d\ude00"]`, "1 a\\d; 1 12; 2 😀"},
		{"a.ndjson", "", "", `"\\bx"` + "\n" + `"\by"`, "1 \\bx; 2 \by; a.ndjson:2:1: warning: in double quotes, \\b is a backspace"},
		{"a.JSON", "", "", `{"z": "a", "b": ["c", "d"]}`, "1 z=a; 1 b=c; 1 b=d"},
		{"a.jsonl", "re", "id", "{\"re\": \"a\", \"id\": 7}\n{\"id\": \"x\", \"re\": null}\n{\"re\": \"b\"}",
			`1 7=a; 3 b; a.jsonl:2:19: warning: the entry "x" has no pattern, and is left out`},
		{"a.json", "g.p.re", "id", `{"g": [{"id": "outer", "p": [{"re": "a"}, {"re": "b", "id": "own"}]}]}`, "1 outer=a; 1 own=b"},
		{"a.json", "", "", `[{"id": "x", "re": "a"}]`, "a.json:1:2: this is no pattern: it has the keys id, re"},
		{"a.json", "rules", "", `{"rule": []}`, `a.json has no patterns at "rules": nothing there has the key "rules"`},
		{"a.json", "re", "name", `[{"id": "x", "re": "a"}]`, `no pattern of a.json has the key "name" beside it`},
		{"a.json", "", "", "[\n\"\\d\"]", `a.json:2:3: this is not valid JSON: invalid character 'd' in string escape code`},
		{"a.json", "", "", "[\"a\",", `a.json:1:5: this is not valid JSON: unexpected EOF`},

		{"a.yaml", "r.re", "id", "r:\n  - &base\n    id: one\n    re: 'a\\d'\n  - id: two\n    <<: *base\n  - re: |\n      b+\n  - re: 010\n---\n---\nr: {re: no}",
			"4 one=a\\d; 4 two=a\\d; 7 b+; 9 010; 12 no"},
		{"a.yml", "", "", "- a\n- 'b", "a.yml:2:1: this is not valid YAML: found unexpected end of stream"},
		{"a.yml", "", "", "- id: a\n  x: b\n  re: [a-z]+ x\n- id: c\n", "a.yml:3:1: this is not valid YAML: did not find expected key"},
		{"a.yml", "", "", "- a\n- *b\n- c\n", "a.yml:2:1: this is not valid YAML: unknown anchor 'b' referenced"},
		{"a.yml", "", "", "a: [x, y]\nb: ['z']\nc: [0-9]", "1 a=x; 1 a=y; 2 b=z; 3 c=0-9; " +
			"a.yml:3:1: warning: YAML takes these brackets for a list, and the pattern is what they hold; put it in single quotes"},
		{"a.yml", "", "", "- !!str a\n- !ban .*", "1 a; 2 .*; a.yml:2:1: warning: YAML takes !ban for a tag, and no part of the pattern; put it in single quotes"},
		{"a.yml", "", "", "&loop [a, *loop]", "a.yml:1:1: *loop stands inside what it names"},
		{"a.yml", "", "", "- &a [x" + strings.Repeat(", x", 400) + "]\n- [*a" + strings.Repeat(", *a", 400) + "]", "a.yml holds more than the limit of 100000 patterns"},
		{"a.yml", "re", "", "re: a\nre: b", `1 a; a.yml:2:1: the key "re" stands twice in one table`},

		{"a.toml", "rules.regex", "id", "[[rules]]\nid = 'x'\nregex = '''a\\d'''\n[[rules.allow]]\nregex = 'no'\n[[rules]]\nid = 'path only'\n[[rules]]\nregex = \"b\\\\.\"\nid = 'y'",
			`3 x=a\d; 9 y=b\.; a.toml:6:3: warning: the entry "path only" has no pattern, and is left out`},
		{"a.toml", "a.b", "", "a.b = { z = 'one', y = [\n'two'] }", "1 z=one; 2 y=two"},
		{"a.toml", "a", "", "a = ['''\nx''', '''\ny\n''']", "1 x; 2 y\n; " +
			"a.toml:2:7: warning: the line end before the closing quotes is part of this pattern; close them on its last line"},
		{"a.toml", "a", "", "a = 'x'\na = 'y'", "a.toml:2:1: this is not valid TOML: key a is already defined"},
	} {
		entries, problems := patternfile.Read(diag.NewSource(c.file, []byte(c.content)), c.at, c.named, diag.Range{})
		var got []string
		for _, e := range entries {
			got = append(got, fmt.Sprintf("%d %s", e.At.Line(), strings.TrimPrefix(e.Label+"="+e.Pattern, "=")))
		}
		for _, problem := range problems {
			got = append(got, problem.String())
		}
		if got := strings.Join(got, "; "); got != c.want {
			t.Errorf("%s at %q:\n%s\ngives %s\nwant  %s", c.file, c.at, c.content, got, c.want)
		}
	}
}
