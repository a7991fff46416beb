package regex

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/frontend/regex"
)

func TestExplain(t *testing.T) {
	for _, c := range []struct {
		source string
		most   int
		want   string
	}{
		{``, 9, "nothing"},
		{`^(?P<year>\d{4})-(0[1-9]|1[0-2])$`, 9, `the start of the text
group year: 4 digits
"-"
group 2: one of these:
  either: "0", then one character of [1-9]
  or: "1", then one character of [0-2]
the end of the text`},
		{`(?i)task\b.*?v?`, 9, `"task" in any case
the edge of a word
any number of characters within the line, as few as possible
an optional character of [Vv]`},
		{`(?:on|yes)(?:,[^,]{2,})*(?:\n!)?`, 9, `either "on" or "yes"
any number of times: ",", then 2 or more characters other than ","
optionally: "\n!"`},
		{`x(0[1-9]|1[0-2])`, 2, "\"x\"\ngroup 1: one of 2 choices: `0[1-9]|1[0-2]`"},
		{`(?<!\d)(?<=v|x=)\w++(?=: )(?!:  )`, 9, `a place not preceded by: one digit
a place preceded by: either "v" or "x="
never giving any back: 1 or more word characters
a place followed by: ": "
a place not followed by: ":  "`},
		{`(?u)\b\w+\B\W`, 9, `the edge of a word in any script
1 or more word characters of any script
no edge of a word in any script
one character outside the words of any script`},
		{`\da\db\dc`, 2, "one digit\n\"a\"\nand 4 more parts"},
	} {
		parsed, err := regex.Parse(c.source)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(parsed.Explain(c.most), "\n"); got != c.want {
			t.Errorf("%s is explained as:\n%s\nwant:\n%s", c.source, got, c.want)
		}
	}
}
