package regex

import (
	"strings"
	"testing"
)

func TestErrors(t *testing.T) {
	// A bullet stands before the place of each fault.
	for marked, words := range map[string]string{
		`x•(?=y)`:           "lookahead (",
		`\(?!x•(?!y)`:       "negative lookahead",
		`•(?<=x)y`:          "lookbehind",
		`x•(?<!x)y`:         "negative lookbehind",
		`\\1(x)•\1`:         "a backreference",
		`(?P<n>x)•(?P=n)`:   "a backreference",
		`(?P<n>x)•\k<n>`:    "a backreference",
		`•(?>x)`:            "an atomic group",
		`x•++`:              "a possessive repeat",
		`(x)•(y[(]`:         "never closed",
		`(x)y•)z`:           "closes nothing",
		`[x]•[yz`:           "never closed",
		`x•\`:               "ends in a backslash",
		`x*|•*`:             "missing argument",
		`z-a[•z-a]`:         "invalid character class range",
		`x•{1001}`:          "up to 1000",
		`•\p{Klingon}`:      "invalid character class range",
		"x•\xff":            "invalid UTF-8",
		"•" + deepPattern(): "nests over",
	} {
		source := strings.Replace(marked, "•", "", 1)
		_, err := Parse(source)
		if want := strings.Index(marked, "•"); err == nil || err.Offset != want || !strings.Contains(err.Message, words) {
			t.Errorf("Parse(%.40q) = %+v; want %q at %d", source, err, words, want)
		}
	}
}

func deepPattern() string { return strings.Repeat("(", 1001) + "x" + strings.Repeat(")", 1001) }
