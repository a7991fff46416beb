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
		{"a.txt", "", "", "\ufeff#[a]\r\n \r\nb\\ \r\nc ", "1 #[a]; 3 b\\ ; 4 c ; a.txt:4:1: the space around this line would be part of its pattern"},
		{"a.txt", "", "", "\ufeffa\n\ufeff\n\ufeffb", "1 a; 3 b"},
		{"a.txt", "", "", "\n", "a.txt has no patterns"},
		{"a.CSV", "", "", "regex\n\"a{1,3}\"", "a.CSV is a sheet, whose heading, quotes and other columns would be read as patterns"},
		{"a.json", "re", "id", `{"id": "x", "id": "y", "re": "a"}`, `1 x=a; a.json:1:19: the key "id" stands twice in one table`},

		{"a.json", "", "", `["a\\d", 12,` + "\n" + `"\ud83d\ude00"]`, "1 a\\d; 1 12; 2 😀"},
		{"a.ndjson", "", "", `"\\bx"` + "\n" + `"\by"`, "1 \\bx; a.ndjson:2:1: in double quotes, \\b is a backspace"},
		{"a.json", "", "", `["\uFFFD", "\ud83d[\ude00-\ude4f]"]`,
			"1 \uFFFD; " + `a.json:1:12: this pattern has half of a UTF-16 pair, such as \ud83d, which no text has; write the whole character, as in \\x{1F600}`},
		{"a.JSON", "", "", `{"z": "a", "b": ["c", "d"]}`, "1 z=a; 1 b=c; 1 b=d"},
		{"a.jsonl", "re", "id", "{\"re\": \"a\", \"id\": 7}\n{\"id\": \"x\", \"re\": null}\n{\"re\": \"b\"}",
			`1 7=a; 3 b; a.jsonl:2:19: warning: the entry "x" has no pattern, and is left out`},
		{"a.json", "regex", "", `[{"regex": "a"}, {"regx": "b"}]`, `1 a; a.json:1:18: this entry has no key "regex", but it has "regx"`},
		{"a.json", "regex?", "", `[{"regex": "a"}, {"regx": "b"}]`, "1 a"},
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
		{"a.yml", "", "", "a: [x, y]\nb: ['z']\nc: [0-9]", "1 a=x; 1 a=y; 2 b=z; " +
			"a.yml:3:1: YAML takes these brackets for a list, and the pattern is what they hold; put single quotes around the brackets or, for a list, inside them"},
		{"a.yml", "", "", "- !!str a\n- !ban .*", "1 a; a.yml:2:1: YAML takes !ban for a tag, and no part of the pattern; put it in single quotes"},
		{"a.yml", "", "", "&loop [a, *loop]", "a.yml:1:1: *loop stands inside what it names"},
		{"a.yml", "", "", "- &a [x" + strings.Repeat(", x", 400) + "]\n- [*a" + strings.Repeat(", *a", 400) + "]", "a.yml holds more than the limit of 100000 patterns"},
		{"a.yml", "re", "", "re: a\nre: b", `1 a; a.yml:2:1: the key "re" stands twice in one table`},

		{"a.toml", "rules.regex", "id", "[[rules]]\nid = 'x'\nregex = '''a\\d'''\n[[rules.allow]]\nregex = 'no'\n[[rules]]\nid = 'path only'\n[[rules]]\nregex = \"b\\\\.\"\nid = 'y'",
			`3 x=a\d; 9 y=b\.; a.toml:6:3: warning: the entry "path only" has no pattern, and is left out`},
		{"a.toml", "a.b", "", "a.b = { z = 'one', y = [\n'two'] }", "1 z=one; 2 y=two"},
		{"a.toml", "a", "", "a = ['''\nx''', '''\ny\n''']", "1 x; " +
			"a.toml:2:7: the line end before the closing quotes is part of this pattern; close them on its last line"},
		{"a.toml", "a", "", "a = 'x'\na = 'y'", "a.toml:2:1: this is not valid TOML: key a is already defined"},
	} {
		if got := read(c.file, c.content, patternfile.Options{Path: c.at, Label: c.named}); got != c.want {
			t.Errorf("%s at %q:\n%s\ngives %s\nwant  %s", c.file, c.at, c.content, got, c.want)
		}
	}
}

// read lists the line, label and pattern of each entry, and then the problems.
func read(file, content string, options patternfile.Options) string {
	entries, problems := patternfile.Read(diag.NewSource(file, []byte(content)), options, diag.Range{})
	var got []string
	for _, e := range entries {
		got = append(got, fmt.Sprintf("%d %s", e.At.Line(), strings.TrimPrefix(e.Label+"="+e.Pattern, "=")))
	}
	for _, problem := range problems {
		got = append(got, problem.String())
	}
	return strings.Join(got, "; ")
}

func TestClauses(t *testing.T) {
	type options = patternfile.Options
	for _, c := range []struct {
		file, content string
		options       options
		want          string
	}{
		{"a.txt", "# bots\n  #old\ncurl", options{Comments: new("#")}, "3 curl"},
		{"a.txt", "#tag\na # b", options{Comments: new("")}, "1 #tag; 2 a # b"},
		{"a.txt", "; note\n1+1 (sic)\n#x", options{Comments: new(";"), Literal: true}, `2 1\+1 \(sic\); 3 #x`},
		{"a.txt", "#\\d+\n//cdn\\.\n/usr/bin/i", options{}, `1 #\d+; 2 //cdn\.; 3 /usr/bin/i`},
		{"a.yml", "- {re: a, f: i}\n- {re: b}\n- {re: c, f: [re.DOTALL, g]}", options{Path: "re", Flags: new("f")}, "1 (?i)a; 2 b; 3 (?s)c"},
		{"a.yml", "f: m\nr: [{re: a}, {re: b., f: i}]", options{Path: "r.re", Flags: new("f"), Literal: true}, `2 (?m)a; 2 (?i)b\.`},
		{"a.yml", "- {re: a b, f: re.X | re.I}", options{Path: "re", Flags: new("f")}, "1 (?xi)a b"},
		{"a.yml", "- {re: a+, f: re.U}\n- {re: b+, f: [I, U]}\n- {re: c+, f: iU}\n- {re: d+, f: U}", options{Path: "re", Flags: new("f")}, "1 a+; 2 (?i)b+; 3 (?iU)c+; 4 (?U)d+"},
		{"a.yml", "- {re: a, flgas: i}", options{Path: "re", Flags: new("flags")}, `1 a; a.yml:1:1: this entry has no key "flags" for its flags, but it has "flgas"`},
		{"a.yml", "- {re: a, meta: {flags: i}}", options{Path: "re", Flags: new("meta.flags")}, `1 a; a.yml:1:1: flags takes one key, not the path "meta.flags"`},
		{"a.yml", "- {match: {re: a, flags: i}}", options{Path: "match.re", Flags: new("flags")}, "1 (?i)a"},
		{"a.txt", "# colours\n#\n#[0-9]+", options{Comments: new("# ")}, "3 #[0-9]+"},
		{"a.yml", "- {re: a b#c, f: ix}", options{Path: "re", Flags: new("f"), Literal: true}, "1 (?i)a b#c"},
		{"a.txt", "a # old", options{Comments: new("# ")}, "1 a # old; a.txt:1:1: this line seems to end in a comment, which would be part of its pattern"},
		{"a.txt", "item #5\na # old", options{Comments: new("#"), Literal: true},
			"1 item #5; 2 a # old; a.txt:2:1: this line seems to end in a comment, which would be part of its text"},
		{"a.yml", "re: a\nf: i\nf: m", options{Path: "re", Flags: new("f")}, `1 (?m)a; a.yml:3:1: the key "f" stands twice in one table`},
		{"a.txt", "(?x) a b  # two letters", options{}, "1 (?x) a b  # two letters"},
		{"a.yml", "- {re: a, caseSensitive: no}\n- {re: b, caseSensitive: true}", options{Path: "re", Flags: new("caseSensitive")}, "1 (?i)a; 2 b"},
		{"a.yml", "- {re: a, dot_all: true}\n- {re: b, dot_all: false}", options{Path: "re", Flags: new("dot_all")}, "1 (?s)a; 2 b"},
		{"a.yml", "- {re: a, verbose: true, global: true, flags: 0, options: {retry: true}}", options{Path: "re"}, "1 a"},
		{"a.yml", "- {re: a, flags: i}", options{Path: "re", Flags: new("")}, "1 a"},
		{"a.yml", "- {re: a, red_flag: true, flags: urgent, ignore_case: false}", options{Path: "re"}, "1 a"},
		{"a.yml", "- {re: a}\n- {id: b}\n- {re: null}", options{Path: "re?"}, "1 a"},
		{"a.yml", "- a # a remark\n- 'b #c'", options{}, "1 a; 2 b #c"},
	} {
		if got := read(c.file, c.content, c.options); got != c.want {
			t.Errorf("%s gives %s, want %s", c.content, got, c.want)
		}
	}
}

func TestTwoReadingsAreRefused(t *testing.T) {
	for _, c := range []struct{ file, content, at, want string }{
		{"a.txt", "a\n#", "", "a.txt:2:1: this line looks like a comment"},
		{"a.txt", "#^curl", "", "looks like a comment"},
		{"a.txt", "// bots", "", "looks like a comment"},
		{"a.txt", "curl  # too old", "", "seems to end in a comment"},
		{"a.txt", "curl // too old", "", "seems to end in a comment"},
		{"a.txt", "curl # 2019", "", "seems to end in a comment"},
		{"a.txt", "curl\t#old", "", "seems to end in a comment"},
		{"a.txt", "/* bots */", "", "looks like a comment"},
		{"a.txt", "/curl/g", "", "between slashes"},
		{"a.txt", "/^curl/", "", "between slashes"},
		{"a.txt", "/curl$/m", "", "between slashes"},
		{"a.yml", "- {re: a, multiline: true}", "re", `the key "multiline" looks like the flags`},
		{"a.yml", "- {re: a, options: [nocase, wide]}", "re", "cannot be read"},
		{"a.yml", "- {re: a, options: {ignoreCase: true}}", "re", "cannot be read"},
		{"a.yml", "- {re: a, flags: 2}", "re", "cannot be read"},
		{"a.txt", "/curl | wget/ix", "", "between slashes"},
		{"a.txt", "/curl/gi", "", "between slashes"},
		{"a.txt", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> theirs", "", "merge conflict"},
		{"a.yml", "- ä\n- issué #\\d+", "", "a.yml:2:1: YAML takes this #"},
		{"a.yml", "- re: #[0-9a-f]{6}\n- re: a", "re", "a.yml:1:1: YAML takes this #"},
		{"a.json", `[{"re": "a", "ignoreCase": true}]`, "re", `the key "ignoreCase" looks like the flags`},
		{"a.toml", "[[r]]\nre = 'a'\nmodifiers = 'si'", "r.re", `the key "modifiers" looks like the flags`},
	} {
		if got := read(c.file, c.content, patternfile.Options{Path: c.at}); !strings.Contains(got, c.want) || strings.Contains(got, "warning") {
			t.Errorf("%s gives %s, want the error %s", c.content, got, c.want)
		}
	}
}
