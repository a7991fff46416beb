package driver

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestRecords(t *testing.T) {
	for _, test := range []struct{ name, input, want string }{
		{"lines", "1\n\n \"a\"\r\n{}\r[2]", `1:1 3:"a" 4:{} 5:[2]`},
		{"Windows", "{}\r\n[\r\n2]\r\n", `1:{} 2:[2]`},
		{"Windows, one to a line", "1\r\n2\r\n", `1:1 2:2`},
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

// answerAll has s answer one request with function, which has the signature of a plain rule, and prints the answers to out.
func answerAll(s *Session, function any, request Request, in io.Reader, out io.Writer) {
	plain := reflect.ValueOf(function)
	params := []reflect.Type{reflect.TypeFor[any](), reflect.TypeFor[any]()} // for the recorder and the facts
	for param := range plain.Type().Ins() {
		params = append(params, reflect.PointerTo(param))
	}
	instrumented := reflect.MakeFunc(reflect.FuncOf(params, slices.Collect(plain.Type().Outs()), false), func(pointers []reflect.Value) []reflect.Value {
		var args []reflect.Value
		for _, pointer := range pointers[2:] {
			args = append(args, pointer.Elem())
		}
		return plain.Call(args)
	})
	printer := &Printer{JSON: request.Result, Out: bufio.NewWriter(out), Errs: out}
	fromDriver, replies := io.Pipe()
	client := NewClient(s.StartRule(nil, instrumented.Interface(), replies), fromDriver, out)
	for reply, err := range client.Ask(request, func(w io.Writer) error { _, err := io.Copy(w, in); return err }) {
		if problem, ok := errors.AsType[*LineError](err); ok {
			printer.Print(unreadable(problem).Answer)
		} else {
			printer.Print(reply.Answer)
		}
		printer.Out.Flush()
	}
}

func runRule(function any, asJSON bool, input string, params ...string) string {
	var out strings.Builder
	s := New(params...)
	s.Constant("Low", level(1))
	s.Constant("High", level(2))
	s.Constant("Top", level(2))
	answerAll(s, function, Request{Result: asJSON}, strings.NewReader(input), &out)
	return strings.TrimSpace(out.String())
}

func echo[T any](value T) (T, error) { return value, nil }

// A touchy panics when it reads 1, and when it writes 2.
type touchy string

func (t *touchy) UnmarshalJSON(text []byte) error {
	if *t = touchy(text); *t == "1" {
		panic("reading")
	}
	return nil
}

func (t touchy) MarshalJSON() ([]byte, error) {
	if t == "2" {
		panic("writing")
	}
	return []byte(t), nil
}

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
		{runRule(echo[ticket], false, `{"Counts":{"1":256}}`, "t"), `line 1: t.Counts["1"] must be a whole number from 0 to 255, not 256`},
		{runRule(echo[level], false, `"Hgh"`, "l"), `line 1: l must be a whole number, or one of "Low", "High", "Top", not "Hgh"`},
		{runRule(echo[int], false, "\n1.5\n1e3", "n"), "line 2: n must be a whole number, not 1.5\n1000"},
		{runRule(echo[[]int], false, "[1,2]\n[]\n[[3],[4]]", "xs"), "[1, 2]\n[]\n[3]\n[4]"},
		{runRule(echo[[][]int], false, "[[3],[4]]", "xs"), "[[3], [4]]"},
		{runRule(echo[time.Time], false, `"2026-01-31 09:00:00.5+0530"`+"\n"+`"2026-01-31"`, "t"),
			"2026-01-31T09:00:00.5+05:30\n" + `line 2: t must be a time with its zone, such as "2026-01-31T09:00:00Z", not "2026-01-31"`},
		{runRule(func(t ticket) (time.Duration, error) { return t.wait, nil }, false, `{"wait":1500}`, "t"), "1.5µs"},
		{runRule(echo[time.Duration], false, `["-0d5h","-1d2h"]`, "d"), "-5h0m0s\n-26h0m0s"},
		{runRule(echo[[1]int], false, "[1,2]", "xs"), "line 1: xs must have a length of at most 1, not 2"},
		{runRule(func() (float64, error) { return math.NaN(), nil }, true, "unread"), `{"result":"NaN","text":"NaN"}`},
		{runRule(divide, false, "\n"+`{"a":-1,"b":1}`+"\n"+`{"a":1,"b":0}`+"\n"+`[{"b":2,"A":6}]`, "a", "b"),
			"line 2: negative\nline 3: panic in Go code: runtime error: integer divide by zero\n3"},
		{runRule(func(a, b []int) (int, error) { return 0, nil }, false, `{"a":[]}`, "a", "b"), "line 1: b is missing: the facts are a, b"},
		{runRule(echo[string], false, "[\"a,]\\\"\",\r\n{x},\r\"b\",,\n\"c\"\n\"d\", \"e\"]\n[]\n\"f\"\n", "s"), strings.Join([]string{`"a,]\""`,
			`line 2: not JSON: keys and text go in double quotes, as in {"Name": "Li"}, and true, false and null in small letters`, `"b"`,
			"line 3: not JSON: a value is missing, or there is a comma too many", "line 4: not JSON: a comma is missing after the value that starts here", `"e"`, `"f"`}, "\n")},
		{runRule(echo[int], false, "[1,\n12", "n"), "1\nline 2: not JSON: the input ends before the array does; look for a missing bracket from here on"},
		{runRule(func(raw json.RawMessage) (int, error) { return len(raw), nil }, false, "[[1],[2]]", "raw"), "9"},
		{runRule(echo[touchy], true, "1\n2\n3", "x"), strings.Join([]string{
			`{"line":1,"error":"panic in Go code: reading"}`, "line 1: panic in Go code: reading",
			`{"line":2,"error":"panic in Go code: writing"}`, "line 2: panic in Go code: writing",
			`{"line":3,"result":3,"text":"\"3\""}`}, "\n")},
		{runRule(echo[[]int], false, " [ [1],\n[2]]", "xs"), "[1]\n[2]"},
	} {
		if diff := cmp.Diff(test[1], test[0]); diff != "" {
			t.Error(diff)
		}
	}
}

type (
	Left struct {
		ID, Same, Hidden int
		Deep             int `json:"deep"`
	}
	Right struct {
		Same   int
		Tagged int `json:"ID"`
	}
	keys struct {
		Left
		*Right
		Hidden  string `json:"other"`
		Shallow int    `json:"deep"`
		//lint:ignore SA5008 people write such tags
		Dash int `json:"-,"`
		//lint:ignore SA5008 people write such tags
		Odd   int `json:"a\\b"`
		Cents int `json:"cents,string"`
		Name  int
		name  int
	}
)

func TestKeysGoWhereEncodingJSONPutsThem(t *testing.T) {
	for _, input := range []string{`{"ID":1}`, `{"id":1}`, `{"Hidden":1}`, `{"other":"a"}`, `{"deep":1}`, `{"Deep":1}`, `{"-":1}`, `{"odd":1}`, `{"cents":"1"}`, `{"name":1}`} {
		var got, want keys
		if err := json.Unmarshal([]byte(input), &want); err != nil {
			t.Fatal(err)
		}
		out := runRule(func(k keys) (int, error) { got = k; return k.name, nil }, false, input, "k")
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v: %s", input, got, want, out)
		}
	}
}

type stamp struct{ time.Time }

func TestTimes(t *testing.T) {
	host, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Skip(err)
	}
	defer func(was *time.Location) { time.Local = was }(time.Local)
	time.Local = host
	later := func(at time.Time) (int, error) { return at.Add(48 * time.Hour).Hour(), nil }
	for input, want := range map[string]string{
		"2026-03-07T12:00:00-05:00": "12", "2026-03-07 12:00:00-05": "12", "2026-03-07t12:00:00.5z": "12",
		"2026-03-07T9:00:00Z": "must be a time", "2026-03-07T09:00:00+02:60": "must be a time", "2026-03-07T09:00:00,5Z": "must be a time",
	} {
		if got := runRule(later, false, strconv.Quote(input), "t"); got != want && !strings.Contains(got, "t "+want) {
			t.Errorf("%s: got %s, want %s", input, got, want)
		}
	}
	if got := runRule(func(s stamp) (int, error) { return later(s.Time) }, false, `"2026-03-07T12:00:00-05:00"`, "s"); got != "12" {
		t.Errorf("a type that reads itself: got %s", got)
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

func TestDeclinedValueKeepsItsBytes(t *testing.T) {
	const value = `{"Payload": [1,  2]}`
	var reply Reply
	err := (&fieldReader{rest: appendReply(nil, &Reply{Details: Details{Incomplete: []byte(value)}})}).reply(&reply)
	if err != nil || string(reply.Incomplete) != value {
		t.Errorf("got %s and the error %v, want %s", reply.Incomplete, err, value)
	}
}
