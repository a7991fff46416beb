package syntax

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func inRuleSet(text string) string { return "ruleset R(o O) all int {\n" + text + "\n}" }
func inState(text string) string   { return "flow F() { state main {\n" + text + "\n} }" }

// syntaxErrors gives every error of each text, a line each, as "line:column: message [hint]".
var syntaxErrors = []struct{ text, want string }{
	// Services and traces.
	{"traced flow F() {}", `1:8: expected "rule" or "ruleset" after "traced", found "flow"`},
	{"service S { Fee(p) }", `1:16: a service lists only the names of rules [leave out the parameters]`},
	{"service S { tax.Fee }", `1:16: a service lists the rules of its own package [write a rule here that calls the other package's, and list that]`},

	// Operators.
	{"const A = x = 1", `1:13: = does not compare [write == to test whether two values are equal]`},
	{"const A = 1 < x < 5", `1:17: comparisons do not chain [write 1 < x and x < 5]`},
	{"const A = x ^ 2", `1:13: ^ is not an operator [write ** for a power, or xor for the exclusive or of bits]`},
	{"const A = x <> 1", `1:13: <> is not an operator [write !=]`},
	{"const A = x => 1", `1:13: => is not an operator [write >=]`},
	{"const A = x ?? 0 + 1", `1:13: arithmetic beside ?? needs parentheses [write (a ?? b) + c or a ?? (b + c), whichever is meant]`},
	{"const A = x in [1..5]", `1:18: a range can only stand directly after "in" [write it with no brackets, as in: age in 13..19]`},
	{"const A = x contains y as m", `1:24: "as" can only follow "matches" and its pattern`},
	{"const A = x == not y", `1:16: "not" needs parentheses here [write (not value)]`},
	{"const A = [0, x for x in xs]", `1:15: a value with "for" must be alone in its list [join lists with +, as in [0] + [x for x in xs]]`},
	{"const A = [k for k, v in m]", `1:19: "for" names one element [go through a map with for k in keys(m), and read m[k]; through positions with for i in 0..<len(xs)]`},
	{"const A = filter(xs, # > 1 and f(#))", "1:22: # does not stand for an element [" + loopHint + "]"},
	{"const A = all(xs, {#.Paid})", "1:20: # does not stand for an element [" + loopHint + "]"},
	{"const A = any(xs, .Paid)", `1:19: expected a value after ",", found "." [` + loopHint + "]"},
	{"const A = xs.map(x => f(x) * 2)", "1:20: rules have no functions with => [" + loopHint + "]"},
	{"const A = xs.some((x) => x.Paid)", "1:23: rules have no functions with => [" + loopHint + "]"},
	{"const A = filter(xs, x -> x > 1)", "1:24: rules have no functions with -> [" + loopHint + "]"},
	{"const A = xs[1:3]", "1:15: a part of a list or text is written with a range [" + sliceHint + "]"},
	{"const A = xs[1..]", "1:15: a part of a list or text needs both its ends [" + sliceHint + "]"},
	{"const A = [x for x in xs where x]", `1:26: "where" cannot stand here [write if, as in [x for x in xs if x > 1]]`},
	{"const A = {a: 1, x: 2 for x in xs}", `1:21: an entry with "for" must be alone in its map [go through one list that has all the keys]`},
	{"const A = groupBy(xs, #.kind)", "1:23: # does not stand for an element [write {x for x in xs group by x.Kind}]"},
	{"const A = (age => 18)", `1:16: => is not an operator [write >=]`},
	{"const A = max(0, x for x in xs)", `1:18: a value with "for" must be the only argument [to pass a list, put it in square brackets]`},
	{inRuleSet("when a AND b then 1"), `2:8: expected "then" after the condition, found "AND" [write and, in lower case]`},
	{inRuleSet("when a is b then 1"), `2:8: expected "then" after the condition, found "is" [write == to compare, or != for "is not"]`},
	{inRuleSet("when a startswith b then 1"), `2:8: expected "then" after the condition, found "startswith" [did you mean startsWith?]`},
	{"const A = x in (1, 2)", `1:18: expected ")", found "," [a list goes in square brackets, as in [1, 2]]`},
	{"const A = x?.y", `1:13: expected a value after "?", found "." [write a plain dot, and after the path ?? and the value to use where it is missing]`},
	{"const A = x > 1 and < 5", `1:21: expected a value after "and", found "<" [each comparison needs its own left side, as in x > 1 and x < 5]`},

	// Values in text.
	{`const A = f"{x:.2f}"`, `1:15: braces take only a value, with no format [for two places, write {fixed(x, 2)}]`},
	{`const A = f"a {} b"`, `1:15: these braces have no value in them [write {{ and }} for plain braces]`},
	{`const A = f"a } b"`, `1:15: this } closes nothing [write }} for a plain brace]`},
	{"const A = f\"a {x\"\nconst B = 1", `1:15: this { is not closed [end it with }, or write {{ for a plain brace]`},
	{"const A = f\"a {x\nconst B = 1", `1:15: this { is not closed [end it with }, or write {{ for a plain brace]`},
	{"const A = f\"a {x}\nconst B = 1", `1:17: this text is not closed on its line [end it with "]`},

	// Numbers.
	{"const A = t > 2026-01-31", `1:15: a date cannot be written bare [write date("2026-01-31"), or time("2026-01-31T00:00:00Z")]`},
	{"const A = 010", `1:11: a number cannot start with 0 [write 10, or "010" if it is a code]`},
	{"const A = .5", `1:11: expected a value after "=", found "." [a dot in a number needs digits on both sides, as in 0.5]`},
	{"const A = 5.", `1:12: a dot in a number needs digits on both sides [write 5.0, or leave the dot out]`},
	{"const A = 1e6", `1:11: a number cannot have an exponent [write all its digits, as in 1_000_000 or 0.001]`},
	{"const A = 1.2.3", `1:11: 1.2.3 is not a valid number`},
	{"const A = 2w", `1:11: 2w is neither a number nor a duration [the units of a duration are d, h, m, s, ms, us and ns, as in 1h30m]`},
	{"const A = 0.5ns", `1:11: a duration cannot be finer than a nanosecond`},
	{"const A = 106752d", `1:11: this duration is too long [the longest is about 292 years, 106_751d]`},
	{"const A = $5", `1:11: unexpected currency sign $ [write the number alone]`},
	{inRuleSet("when a > 1,000 then 1"), `2:11: expected "then" after the condition, found "," [write a number with a dot and no commas, as in 1_000.5]`},
	{inRuleSet("when a > 15% then 1"), `2:14: expected a value after "%", found "then" [% gives a remainder; for a percentage write a fraction, as in 0.15]`},
	{inRuleSet("when a > 7 days then 1"), `2:12: expected "then" after the condition, found "days" [write a duration with no space, as in 10s, 5m, 2h or 7d]`},

	// What word processors and Chinese keyboards produce.
	{"const A = “KP”", `1:11: the curly quote “ does not start a text [write straight quotes: "KP"]`},
	{"const A = ‘KP’", `1:11: the curly quote ‘ does not start a text [write straight quotes: "KP"]`},
	{`const A = "KP”`, `1:14: the curly quote ” does not end a text [write the straight quote "]`},
	{"const 甲 = f（1，2）", `1:12: （ only looks like ( [write "(", as an English keyboard types it]
1:14: ， only looks like , [write ",", as an English keyboard types it]
1:16: ） only looks like ) [write ")", as an English keyboard types it]`},
	{"const A = x ＞＝ 1", `1:13: ＞＝ only looks like >= [write ">=", as an English keyboard types it]`},
	{"const A = o。Age", `1:12: 。 only looks like . [write ".", as an English keyboard types it]`},
	{"const A = –1", `1:11: – only looks like - [write "-", as an English keyboard types it]`},
	{"const A = １２", `1:11: １２ is written in full-width digits [write 12]`},
	{"const A = 1\u202E", `1:12: unexpected invisible character U+202E [delete it]`},
	{"const A = 1\n// caf\xe9", `2:7: this file is not UTF-8 text [save it again, choosing the encoding UTF-8]`},
	{"\xff\xfec\x00o\x00", `1:1: this file is not UTF-8 text [save it again, choosing the encoding UTF-8]`},
	{"c\x00o\x00", `1:2: this file is not UTF-8 text [save it again, choosing the encoding UTF-8]`},

	// Texts and comments.
	{`regex A = "\d+\.\w"`, "1:12: \\d is not a valid escape [write \\\\ for a backslash, or put the text between backquotes (`), where a backslash is plain]"},
	{"const A = \"open\nconst B = 1", `1:11: this text is not closed on its line [end it with "]`},
	{"const A = `open", "1:11: this text is never closed [end it with `]"},
	{"/* open", `1:1: this comment is never closed [end it with */]`},
	{"# note", `1:1: # does not start a comment [write //]`},

	// Declarations.
	{"type A { ... fee int }", "1:14: `...` must come last in a type [move it below the last field]"},
	{"type A { fee decimal? }", "1:21: a field that may be left out is a pointer [write *decimal]"},
	{"type A { fee: int }", "1:10: a field is its name and then its type [write: fee string]"},
	{"rule A() int { let a = 1 }", "1:26: a rule ends in its value [write it after the last let; if it starts with a minus, put it in parentheses]"},
	{"rule A() int { return 1 }", "1:16: a rule ends in its value alone [leave out return]"},
	{"regexp A = `a`", `1:1: expected a declaration (rule, ruleset, regex, regexset, const, type, flow, service, test or import), found "regexp" [did you mean regex?]`},
	{"const in = 1", `1:7: "in" is a reserved word and cannot be the name of a constant [choose another name]`},
	{"rule R(a int) = 1", `1:15: expected the type of the result, such as bool, found "="`},
	{"rule R(a, b) int = 1", `1:12: expected the type of b, as in "count int", found ")"`},
	{"rule R(a int[]) int = 1", `1:10: the brackets of a list come before its type [write []int]`},
	{"ruleset R() frist int {}", `1:13: expected "first", "all", "sum", "unique" or "any", found "frist" [did you mean first?]`},
	{"const A = f\n(1)", `2:1: expected a declaration (rule, ruleset, regex, regexset, const, type, flow, service, test or import), found "("`},
	{inRuleSet("otherwise 1\nwhen a then 2"), `3:1: nothing can follow "otherwise" [a rule set has one "otherwise", as its last line]`},
	{inRuleSet("if a then 1"), `2:1: expected "when", "let", "table" or "otherwise", found "if" [write: when condition then value]`},
	{inRuleSet("big: when a then 1"), `2:1: expected "when", "let", "table" or "otherwise", found "big" [put a label in quotes: "big"]`},
	{inRuleSet("when a then 1;"), `2:14: expected "when", "let", "table" or "otherwise", found ";" [leave it out: nothing is needed between statements]`},
	{`test "t" { start F }`, `1:18: "start" needs a flow and its arguments [write: start Support(arguments)]`},
	{`test "t" { say 1 }`, `1:12: expected "expect", "let", "start", "hear" or "wait", found "say"`},

	// Flows.
	{inState(`sya "hi"`), `2:1: expected a statement, such as say, goto or listen, found "sya" [did you mean say?]`},
	{inState("n += 1"), `2:3: += is not an operator [write it out, as in n = n + 1]`},
	{inState("o.N = 1"), `2:1: only a variable of the flow can be given a new value`},
	{inState("var n = 1"), `2:1: "var" cannot stand inside a state [move it above the states, or write "let" for a value that does not change]`},
	{inState("listen after 2s {}"), `2:8: "after" needs "within" before it [write: listen within 10s after 2s]`},
	{inState("listen { silence {} silence {} }"), `2:21: "silence" is written twice`},
	{inState("match n { otherwise {} case 1 {} }"), `2:24: a case cannot follow "otherwise" [move "otherwise" below the last case]`},
	{inState("match n { silence {} }"), `2:11: expected "case" or "otherwise", found "silence"`},
	{inState("match n { case 1 or 2 {} }"), `2:18: "or" cannot stand here in a case [a case lists tests without their left side, and holds if any does: case contains "a", contains "b"]`},

	// Recovery: each mistake once, and none hides the next.
	{inRuleSet("when (a then 1\n\"b\": when b then\n\"c\": when c then {X 1}\nwhen d then 4") + "\nconst A =\nconst B = 2 +", `2:9: expected ")", found "then"
3:13: expected a value after "then", found the text "c"
4:21: expected ":" and a value, as in {Field: value}, found "1"
7:9: expected a value after "=", found "const"
8:14: expected a value after "+", found the end of the file`},
	{"ruleset R() all int {\nwhen a then 1\nrule S() int = ]", `3:1: expected "}", found "rule"
3:16: expected a value after "=", found "]"`},
	{"flow F() {\nstate a {\nif x { end\nstate b { goto }\n}", `4:1: expected "}", found "state"
4:16: expected the name of a state, found "}"`},
	{"flow F() { state a { if x {", `1:28: expected "}", found the end of the file`},
}

func describe(text string) string {
	_, problems := Parse(sourceOf(text))
	var lines []string
	for _, problem := range problems.Sorted() {
		line := strings.TrimPrefix(problem.String(), "x.rules:")
		if problem.Hint != "" {
			line += " [" + problem.Hint + "]"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestSyntaxErrors(t *testing.T) {
	for _, test := range syntaxErrors {
		if got := describe(test.text); got != test.want {
			t.Errorf("%s\n(-want +got):\n%s", test.text, cmp.Diff(test.want, got))
		}
	}
}

func TestLimits(t *testing.T) {
	const huge = 100_000
	for text, want := range map[string]string{
		"const A = " + strings.Repeat("(", huge):                "1:511: this is nested more than 500 deep",
		"const A = " + strings.Repeat("not ", huge):             "1:2007: this is nested more than 500 deep",
		"const A = 1" + strings.Repeat("**1", huge):             "1:1509: this is nested more than 500 deep",
		"rule R() " + strings.Repeat("[]", huge):                "1:1010: this is nested more than 500 deep",
		inState(strings.Repeat("if a {} else ", huge)):          "this is nested more than 500 deep",
		"const A = 1" + strings.Repeat("+1", huge):              "1:20012: this expression has more than 10000 operators in a row",
		"const A = a" + strings.Repeat(".a", huge):              "this expression has more than 10000 operators in a row",
		"const A = " + strings.Repeat("9", huge):                "1:11: this number has more than 1000 digits",
		"const A = 1" + strings.Repeat(" ", MaxFileSize) + "\n": "1:1: this file is larger than the limit of 64 MiB",
	} {
		if got := describe(text); !strings.Contains(got, want) || strings.Contains(got, "\n") {
			t.Errorf("%.30s...: got %.300s, want only %s", text, got, want)
		}
	}
	for _, text := range []string{strings.Repeat("@", huge), strings.Repeat("#\n", huge), "const A = " + strings.Repeat(`"\q" + `, huge)} {
		if _, problems := Parse(sourceOf(text)); len(problems) > maxErrors+5 {
			t.Errorf("%.30q...: went on for %d errors", text, len(problems))
		}
	}
}
