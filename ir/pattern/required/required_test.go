package required

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/frontend/regex"
)

func literalsOf(t *testing.T, source string) ([][]Literal, bool) {
	t.Helper()
	p, err := regex.Parse(source)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return Literals(p)
}

func TestRequiredLiterals(t *testing.T) {
	for source, want := range map[string]string{
		`cat|dog`:                 "[[{cat false} {dog false}]] true",
		`^cat`:                    "[[{cat false}]] false",
		`(Firefox)/(\d+) Mobile`:  "[[{Firefox/ false}] [{ Mobile false}]] false",
		`Ch(?:rome/\d+|at.*)`:     "[[{Chrome/ false} {Chat false}]] false",
		`(?i)ok`:                  "[[{ok true} {o\u212A true}]] false",
		`abc\x{FFFD}de`:           "[[{abc false}] [{de false}]] false",
		`\d+|word`:                "[] false",
		`(?:word)?`:               "[] false",
		`\d+(?:one\d|\wtwo)\d+zz`: "[[{one false} {two false}] [{zz false}]] false",
	} {
		if got := fmt.Sprintln(literalsOf(t, source)); got != want+"\n" {
			t.Errorf("%s gives %swant %s", source, got, want)
		}
	}
}

func TestLiteralsAgainstRegexp(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	var expression func(depth int) string
	expression = func(depth int) string {
		if depth == 0 {
			return pick("a", "ab", "B", "k", "s", "я", "[ab]", "[aA]", "[a-c]", "[k\u212A]", `\x{FFFD}`, `[a\x{FFFD}]`, ".", `\b`, "^", "$", "")
		}
		x, y := expression(depth-1), expression(r.IntN(depth))
		return pick(x+y, x+y, y+x, "(?:"+x+"|"+y+")", "(?i:"+x+")"+y, "("+x+")"+pick("?", "*", "+", "{2}", "{1,2}", "{5}", "{2,}"))
	}
	checked := 0
	for range 2000 {
		source := expression(1 + r.IntN(4))
		lists, equivalent := literalsOf(t, source)
		re := regexp.MustCompile(source)
		for range 100 {
			text := ""
			for range r.IntN(9) {
				text += pick("a", "a", "ab", "A", "b", "B", "c", "k", "K", "\u212A", "s", "\u017F", "я", "Я", "\xff", "\xd1", "\uFFFD", " ")
			}
			lacks := func(list []Literal) bool {
				return !slices.ContainsFunc(list, func(l Literal) bool {
					return strings.Contains(text, l.Text) || l.Fold && strings.Contains(lowerASCII(text), l.Text)
				})
			}
			matches, passes := re.MatchString(text), !slices.ContainsFunc(lists, lacks)
			if matches && !passes || equivalent && matches != passes {
				t.Fatalf("%s on %q: matches is %v, with literals %v (equivalent: %v)", source, text, matches, lists, equivalent)
			}
			if matches && len(lists) > 0 {
				checked++
			}
		}
	}
	if checked < 10_000 {
		t.Errorf("only %d matches were of patterns with literals", checked)
	}
}
