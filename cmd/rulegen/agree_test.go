package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// failed stands in the tables for any error.
const failed = "(error)"

// expressionCases give the printed value of an expression, when e holds the JSON object in facts
// and has no declared fields.
var expressionCases = []struct{ expr, facts, want string }{
	{`e.a + e.b`, `{"a": 0.1, "b": 0.2}`, "0.3"},
	{`e.a + e.b`, `{"a": "x", "b": "y"}`, "xy"},
	{`e.a + e.b`, `{"a": 1, "b": "y"}`, failed},
	{`e.end - e.start`, `{"start": "2026-03-01T08:00:00Z", "end": "2026-03-01 11:30:00+01"}`, "2h30m0s"},
	{`e.start < e.end`, `{"start": "2026-03-01T10:00:00+02:00", "end": "2026-03-01T09:00:00Z"}`, "true"},
	{`e.wait > 1h`, `{"wait": "2d"}`, "true"},
	{`e.id + 1`, `{"id": 9007199254740993}`, "9007199254740994"},
	{`e.id == 9007199254740992`, `{"id": 9007199254740993}`, "false"},
	{`e.ids[0] + e.ids[1]`, `{"ids": [9007199254740993, 12345678901234567890.5]}`, "12354686100489308883.5"},
	{`e.n div 2`, `{"n": 7.0}`, "3"},
	{`e.n / 8`, `{"n": 1}`, "0.125"},
	{`max(e.names)`, `{"names": ["Ann", "Li", "Bo"]}`, "Li"},
	{`e.xs[e.i]`, `{"xs": [10, 20], "i": 1}`, "20"},
	{`e.note.text ?? "none"`, `{"note": null}`, "none"},
	{`e.n > 0`, `{"n": null}`, failed},
	{`e.a == e.b`, `{"a": {"k": [1, null]}, "b": {"k": [1.0, null]}}`, "true"},
	{`e.days == [date("2026-03-01")]`, `{"days": ["2026-03-01"]}`, "true"},
	{`e.sizes == [1]`, `{"sizes": ["1"]}`, failed},
}

const (
	loanGo = `package agree

type Risk int

const (
	Low Risk = iota
	High
)

type Branch struct {
	City   string
	secret int
}
`
	loanRules = `
type Loan { period time.Duration  count int  risk *Risk  at *time.Time  fees map[string]int  branch *Branch  tag *Tag  note any }
type Tag { name string  ... }
rule Describe(l Loan) string = f"{l.period div 1h * l.count} {l.risk ?? Low} {l.at.Hour() ?? 0} {l.note ?? 0}"
`
)

// loanCases give the result of the rule Describe for JSON that is read into a type that the .rules
// file declares.
var loanCases = []struct{ facts, want string }{
	{`{"period": "1d", "count": 2.0}`, "48 0 0 0"},
	{`{"PERIOD": "2h", "count": 1e1, "risk": "High", "at": "2026-03-01 09:00:00+0100"}`, "20 1 9 0"},
	{`{"period": 0, "count": 0, "note": 9007199254740993, "tag": {"name": "a", "colour": [1]}}`, "0 0 0 9007199254740993"},
	{`{"period": "1h"}`, failed},
	{`{"period": "1h", "count": 1, "cuont": 1}`, failed},
	{`{"period": "1h", "count": 1, "count": 2}`, failed},
	{`{"period": "1h", "count": 9.007199254740993e15}`, failed},
	{`{"period": "1h", "count": 1, "fees": {"late": null}}`, failed},
	{`{"period": "1h", "count": 1, "branch": {"Ctiy": "Bonn"}}`, failed},
	{`{"period": "1h", "count": 1, "branch": {"secret": 1}}`, failed},
}

// agreeTest is the Go test of the scratch module. Its verbs take the checks of the two tables.
const agreeTest = `package agree

import (
	"encoding/json"
	"strings"
	"testing"
)

func check(t *testing.T, facts, want, got string, err error) {
	if err != nil {
		got = "` + failed + `"
	}
	if got != want {
		t.Errorf("Go on %%s: got %%s, want %%s (%%v)", facts, got, want, err)
	}
}

func expression(t *testing.T, number int, facts, want string) {
	var e any
	decoder := json.NewDecoder(strings.NewReader(facts))
	decoder.UseNumber()
	if err := decoder.Decode(&e); err != nil {
		t.Fatal(err)
	}
	got, err := Case(number, e)
	check(t, facts, want, got, err)
}

func loan(t *testing.T, facts, want string) {
	var l Loan
	got, err := "", json.Unmarshal([]byte(facts), &l)
	if err == nil {
		got, err = Describe(l)
	}
	check(t, facts, want, got, err)
}

func TestPlainGo(t *testing.T) {
%s}
`

// One input must have one answer from eval, run, a test block and plain Go.
func TestEveryRouteAgrees(t *testing.T) {
	t.Parallel()
	var clauses, expects, checks, inputs, wants []string
	for i, c := range expressionCases {
		clauses = append(clauses, fmt.Sprintf("when number == %d then string(%s)", i, c.expr))
		call := fmt.Sprintf("Case(%d, %s)", i, strings.ReplaceAll(c.facts, "null", "nil"))
		if c.want == failed {
			expects = append(expects, "expect fails "+call)
		} else {
			expects = append(expects, fmt.Sprintf("expect %s == %q", call, c.want))
		}
		checks = append(checks, fmt.Sprintf("expression(t, %d, %q, %q)\n", i, c.facts, c.want))
		inputs, wants = append(inputs, fmt.Sprintf(`{"number": %d, "e": %s}`, i, c.facts)), append(wants, c.want)
	}
	var loans, loanWants []string
	for _, c := range loanCases {
		checks = append(checks, fmt.Sprintf("loan(t, %q, %q)\n", c.facts, c.want))
		loans, loanWants = append(loans, c.facts), append(loanWants, c.want)
	}
	dir := t.TempDir()
	for name, content := range map[string]string{
		"go.mod":        "module agree\n\ngo 1.24\n",
		"agree.go":      loanGo,
		"agree_test.go": fmt.Sprintf(agreeTest, strings.Join(checks, "")),
		"agree.rules": fmt.Sprintf("ruleset Case(number int, e any) first string {\n%s\notherwise \"\"\n}\ntest \"block\" {\n%s\n}\n%s",
			strings.Join(clauses, "\n"), strings.Join(expects, "\n"), loanRules),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, command := range [][]string{{"rulegen"}, {"go", "test"}} {
		if output, err := commandIn(dir, "", command...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command, err, output)
		}
	}
	checkRun(t, dir, "Case", inputs, wants)
	checkRun(t, dir, "Describe", loans, loanWants)
	checkEval(t, dir)
}

func commandIn(dir, input string, args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
	return cmd
}

func checkRun(t *testing.T, dir, rule string, inputs, wants []string) {
	output, _ := commandIn(dir, strings.Join(inputs, "\n"), "rulegen", "run", "-json", rule).Output() // some inputs fail
	answers := json.NewDecoder(strings.NewReader(string(output)))
	for i, want := range wants {
		answer := struct{ Result, Error string }{Result: failed}
		if err := answers.Decode(&answer); err != nil || answer.Result != want {
			t.Errorf("run on %s: got %+v, want %s (%v)", inputs[i], answer, want, err)
		}
	}
}

// checkEval puts all the cases that succeed into one expression, since each eval builds a program.
func checkEval(t *testing.T, dir string) {
	var exprs, facts, wants []string
	for i, c := range expressionCases {
		if c.want != failed {
			exprs = append(exprs, fmt.Sprintf("[string(%s) for e in [case%d]][0]", c.expr, i))
			facts, wants = append(facts, fmt.Sprintf(`"case%d": %s`, i, c.facts)), append(wants, strconv.Quote(c.want))
			continue
		}
		// An error from the evaluation starts with the line alone, and one from the checker has a column too.
		output, err := commandIn(dir, `{"e": `+c.facts+"}", "rulegen", "eval", c.expr, "-").CombinedOutput()
		if err == nil || !strings.Contains(string(output), "expression:1: ") {
			t.Errorf("eval of %s on %s: got %s, want a failed evaluation", c.expr, c.facts, output)
		}
	}
	output, err := commandIn(dir, "{"+strings.Join(facts, ",")+"}", "rulegen", "eval", "["+strings.Join(exprs, ", ")+"]", "-").CombinedOutput()
	if want := "[" + strings.Join(wants, ", ") + "]\n"; string(output) != want {
		t.Errorf("eval: got %swant %s(%v)", output, want, err)
	}
}
