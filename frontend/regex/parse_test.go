package regex

import (
	"strings"
	"testing"
)

func TestErrors(t *testing.T) {
	// A bullet stands before the place of each fault.
	for marked, words := range map[string]string{
		`\\1(x)•\1`:                       "a backreference",
		`(?P<n>x)•(?P=n)`:                 "a backreference",
		`(?P<n>x)•\k<n>`:                  "a backreference",
		`(?=x)(y)•\1`:                     `a backreference (\1)`,
		`(?<!x)•(?1)`:                     "recursion",
		`x++•(?(1)y)`:                     "a conditional group (?(…) is",
		`(?u)\w\b•\K`:                     "(?<=…)",
		`(?x) x # (` + "\n" + ` •\y`:      `"\y"`,
		`(?x)(\d) •\1 0`:                  "a backreference",
		`(?x)•\x4 1`:                      "invalid escape",
		`(?=x)•(?!y`:                      "never closed",
		`x•*+*`:                           "nested repetition",
		`(?x)( •?:x)`:                     "missing argument",
		`x•(*SKIP)y`:                      `the verb "(*SKIP)"`,
		`x•(?xn)y`:                        `the flags in "(?xn)"`,
		`x•(?R)`:                          "recursion",
		`\b[•\b]`:                         "a backspace",
		`x•\U0001F600`:                    `\x{1F600}`,
		`x•\u12`:                          "four hex digits",
		`x|•\ud83d[\ude00-\ude4f]`:        `\ud83d is half of a UTF-16 pair`,
		`[ab•\uD800-\uDBFF\uDC00-\uDFFF]`: "half of a UTF-16 pair",
		`[^•\uDC00-\uDFFF]`:               "half of a UTF-16 pair",
		`(?u)[a-•\w]`:                     "invalid escape",
		`(x)•(y[(]`:                       "never closed",
		`(x)y•)z`:                         "closes nothing",
		`[x]•[yz`:                         "never closed",
		`x•\`:                             "ends in a backslash",
		`x*|•*`:                           "missing argument",
		`z-a[•z-a]`:                       "invalid character class range",
		`x•{1001}`:                        "up to 1000",
		`•\p{Klingon}`:                    "a Unicode category or script",
		"x•\xff":                          "invalid UTF-8",
		"•" + deepPattern():               "nests over",
	} {
		source := strings.Replace(marked, "•", "", 1)
		_, err := Parse(source)
		if want := strings.Index(marked, "•"); err == nil || err.Offset != want || !strings.Contains(err.Message, words) {
			t.Errorf("Parse(%.40q) = %+v; want %q at %d", source, err, words, want)
		}
	}
}

func deepPattern() string { return strings.Repeat("(", 1001) + "x" + strings.Repeat(")", 1001) }

func TestAddedSyntax(t *testing.T) {
	for source, want := range map[string]string{
		`[\uD83D\uDE00-\uD83D\uDE02]`:     `[😀-😂]`,
		`(?<=a)(b)(?!(c))`:                `(?<=a)(b)(?!(c))`,
		`ab++(?:c|de){2,3}+`:              `a(?>b+)(?>(?:c|de){2,3})`,
		`\Qa+\E?+[+]*+`:                   `a(?>\+?)(?>\+*)`,
		`(?U)a++b+(?-U:c*+)(?>d+)e{2,3}+`: `(?>a+?)b+?(?>c*)(?>d+?)(?>e{2,3}?)`,
		`(?U:a?+)b++`:                     `(?>a??)(?>b+)`,
		`a\Z`:                             `a(?=\n?$)`,
		`\u00e9[\u0061-\u0063]`:           `é[a-c]`,
		`\uD83D\uDE00+`:                   `😀+`,
		"(?x) a + \\ [ #] # (\n b":        `a+ [ #]b`,
		`(?x: a{1, 2} \0 1) b`:            `a{1,2}\x{0}1 b`,
		`((?x) a (?-x) b) c`:              `(a b) c`,
		`(?u:[^\S\x{80}-\x{3000}])\s`:     `[\t-\r ]\s`,
	} {
		if _, err := ParseStrict(source); err == nil {
			t.Errorf("ParseStrict accepts %s", source)
		}
		if p, err := Parse(source); err != nil {
			t.Errorf("Parse(%s): %v", source, err)
		} else if got := p.Root.String(); got != want {
			t.Errorf("Parse(%s) = %s; want %s", source, got, want)
		}
	}
}
