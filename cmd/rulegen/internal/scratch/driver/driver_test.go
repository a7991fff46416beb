package driver

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestRecords(t *testing.T) {
	for _, test := range []struct{ name, input, want string }{
		{"lines", "1\n\n \"a\"\r\n{}\r[2]", `1:1 3:"a" 4:{} 5:[2]`},
		{"joined files", "\uFEFF{}\n\uFEFF{}{},\n\x1a", `1:{} 2:{} 2:{}`},
		{"pretty", "{\n  \"a\": 1\n}\n{\n}", `1:{"a":1} 4:{}`},
		{"cut short", "{\"a\":\n{\"a\":2}\n{\"a\":3}\n{\"a\"", `1!closed 2:{"a":2} 3:{"a":3} 4!closed`},
		{"open string", "{\"a\n2", `1!middle 2:2`},
		{"bad pretty", "{\n  \"a\": 1,\n  'b': 2\n}\n{}", `3!straight 5:{}`},
		{"bad unindented", "{\n\"a\": 1,\n}\n{}", `3!comma 4:{}`},
		{"bad array", "[\n  {},\n  {x}\n]\n", `3!quotes`},
		{"bare words", "{Country: \"KP\"}\nnothing\nTrue\n[1 2]", `1!quotes 2!quotes 3!small 4!'2'`},
		{"two values", "1,234\n1 2\n{} x\n3", `1!",234" 2!"2" 3!"x" 4:3`},
		{"comment", "// note\n1", `1!comments 2:1`},
		{"windows path", `"C:\Users"`, `1!backslash`},
		{"latin-1", "[\n\"caf\xe9\"]\n1", `2!UTF-8 3:1`},
	} {
		t.Run(test.name, func(t *testing.T) {
			want := strings.Fields(test.want)
			var got []string
			for n, problem := range Records(iotest.OneByteReader(strings.NewReader(test.input))) {
				if problem == nil {
					got = append(got, fmt.Sprintf("%d:%s", n.Line, strings.Join(strings.Fields(string(n.Raw)), "")))
					continue
				}
				message := problem.Message
				if len(got) < len(want) {
					if _, word, _ := strings.Cut(want[len(got)], "!"); word != "" && strings.Contains(message, word) {
						message = word
					}
				}
				got = append(got, fmt.Sprintf("%d!%s", problem.Line, message))
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

type level int

type audit struct{ By string }

type ticket struct {
	*audit
	ID     int64 `json:"id,string"`
	Level  level `json:"priority"`
	wait   time.Duration
	Counts map[level]uint8
}

func runRule(function any, asJSON bool, input string, params ...string) string {
	var out strings.Builder
	s := New("", params...)
	s.JSON = asJSON
	s.Constant("Low", level(1))
	s.Constant("High", level(2))
	s.Constant("Top", level(2))
	s.open(strings.NewReader(input), &out, &out)
	s.Rule(function)
	s.out.Flush()
	return strings.TrimSpace(out.String())
}

func echo[T any](value T) (T, error) { return value, nil }

func TestRule(t *testing.T) {
	divide := func(a, b int) (int, error) {
		if a < 0 {
			return 0, errors.New("negative")
		}
		return a / b, nil
	}
	for _, test := range [][2]string{
		{runRule(echo[ticket], false, `{"by":"me","id":"9007199254740993","Level":"Top","wait":"1d2h","Counts":{"Low":3.0,"7":1}}`, "t"),
			`{audit: {By: "me"}, ID: 9007199254740993, Level: High, wait: 26h0m0s, Counts: {7: 1, Low: 3}}`},
		{runRule(echo[ticket], true, `{"priority":1}`, "t"),
			`{"line":1,"result":{"Counts":{},"id":"0","priority":1,"wait":0},"text":"{audit: nil, ID: 0, Level: Low, wait: 0s, Counts: {}}"}`},
		{runRule(echo[*ticket], false, "[\n{\n\"prio\": 1},\nnull]", "t"),
			"line 3: unknown field \"prio\": t has By, id, priority, wait, Counts\nnil"},
		{runRule(echo[ticket], false, `{"priority":1,"level":2}`, "t"), `line 1: t.Level is given twice`},
		{runRule(echo[ticket], false, `{"Counts":{"1":256}}`, "t"), `line 1: t.Counts["1"]: got 256, want a whole number that fits in uint8`},
		{runRule(echo[level], false, `"Hgh"`, "l"), `line 1: l: got "Hgh", want a whole number that fits in int, or one of "Low", "High", "Top"`},
		{runRule(echo[int], false, "null\n1.5\n1e3", "n"), "line 1: n: got null, want a whole number that fits in int\nline 2: n: got 1.5, want a whole number that fits in int\n1000"},
		{runRule(echo[[]int], false, "[1,2]\n[]\n[[3],[4]]", "xs"), "[1, 2]\n[]\n[3]\n[4]"},
		{runRule(echo[[][]int], false, "[[3],[4]]", "xs"), "[[3], [4]]"},
		{runRule(echo[time.Time], false, `"2026-01-31 09:00:00.5+0530"`+"\n"+`"2026-01-31"`, "t"),
			"2026-01-31T09:00:00.5+05:30\n" + `line 2: t: got "2026-01-31", want a time with its zone, such as "2026-01-31T09:00:00Z"`},
		{runRule(func(t ticket) (time.Duration, error) { return t.wait, nil }, false, `{"wait":1500}`, "t"), "1.5µs"},
		{runRule(echo[time.Duration], false, `["-0d5h","-1d2h"]`, "d"), "-5h0m0s\n-26h0m0s"},
		{runRule(echo[int], false, "\n", "n"), "note: the input is empty, so nothing ran"},
		{runRule(echo[[1]int], false, "[1,2]", "xs"), "line 1: xs: got 2 elements, want at most 1"},
		{runRule(func() (float64, error) { return math.NaN(), nil }, true, "unread"), `{"result":"NaN","text":"NaN"}`},
		{runRule(divide, false, `{"a":6}`+"\n"+`{"a":-1,"b":1}`+"\n"+`{"a":1,"b":0}`+"\n"+`[{"b":2,"A":6}]`, "a", "b"),
			"line 1: b is missing: the parameters are a, b\nline 2: negative\nline 3: panic in Go code: runtime error: integer divide by zero\n3"},
	} {
		if diff := cmp.Diff(test[1], test[0]); diff != "" {
			t.Error(diff)
		}
	}
}

func FuzzRule(f *testing.F) {
	f.Add("{\"priority\":1}\n[\n {\"id\":\"2\"},\n]\n")
	f.Fuzz(func(t *testing.T, input string) {
		// Whatever follows, a good line must run and nothing may panic.
		if out := runRule(echo[ticket], false, "{\"id\":7}\n"+input, "t"); !strings.Contains(out, "ID: 7") {
			t.Errorf("got %s", out)
		}
	})
}
