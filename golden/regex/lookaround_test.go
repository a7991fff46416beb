package regex

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/rulegen/rulegen/frontend/regex"
)

// This file holds the patterns with lookaround and atomic groups for the other tests. Package regexp
// refuses them, so the judge in testdata/compare gives their right answers.

// lookaroundTraps are patterns on which a plausible way to run a lookaround or an atomic group gives
// a wrong answer.
var lookaroundTraps = []example{
	{`(?>x*?)y`, []string{"xxy"}},
	{`(?>x|xy)z`, []string{"xyz xz"}},
	{`\w++x`, []string{"yyx"}},
	{`(?<=(x+)(x+))y`, []string{"xxxxy"}},
	{`(?<=((?:xy|y){2,3}?))z`, []string{"xyxyyz"}},
	{`(?<=(?>x*)x)y|(?<=x(?>x*))z`, []string{"xxy xxz"}},
	{`(?:(?=(x)?).)+`, []string{"xyz"}},
	{`(?!(x)y)(x)`, []string{"xy xz"}},
	{`(?:(?=(x))xy|xz)`, []string{"xz"}},
	{`(?:(?>(?:xy|x)+)z|x,?)+k`, []string{"xyxz" + strings.Repeat("x", 40) + ",xzk"}},
	{`(?<![ßж])(?<=\pL)语`, []string{"ж语é语\xc3语"}},
	{`(?<!x)`, []string{"x语\xe8\xafx"}},
	{`(?<=k=|id: )\d`, []string{"k=1", "=1 id: 2"}},
	{`(?<=^|,)x(?=,|$)`, []string{"x,x,xx,x"}},
	{`^(?!0)(?!.*,$)(?:\d{1,3}(?:,|$))+$`, []string{"1,22,333", "0,1", "1,", "1234"}},
	{`(?=x)y|(?!x)\w`, []string{"xy"}},
	{`^(?=.*x)(?!.*yz)(?=\w{2}).{2,9}(?<!z)$`, []string{"yx", "xyz,", "x,y", "xxz"}},
}

// longLookarounds come with texts on which generated code spends its budget, and hands over.
var longLookarounds = []example{
	{`(?=.*z)x`, []string{strings.Repeat("x", 700) + "z" + strings.Repeat("x", 100)}},
	{`(?<=(z).*)x`, []string{"xz" + strings.Repeat("x", 700)}},
	{`^(?!(?:x+y?)+z)(x)`, []string{strings.Repeat("x", 14) + "!", strings.Repeat("x", 14) + "!z"}},
	{`(?>(x|xx)+)y`, []string{strings.Repeat("x", 400) + " xy"}},
}

// lookaroundPatterns returns n patterns that have lookarounds or atomic groups. None has an
// unbounded loop with an empty body, which the judge cannot run.
func lookaroundPatterns(r *rand.Rand, n int) (examples []example) {
	m := patternMaker{Rand: r, extended: true}
	frames := []string{"%s", "%s", "%s", "(?:%s)z", "^(?:%s)", "(?:%s)$", "^(?:%s)$", "(?<=%s)x", "^(?=%s).", `\w+(?=%s)`, "x(?:(?!%s).)+y"}
	for len(examples) < n**scale {
		source := fmt.Sprintf(m.oneOf(frames), m.choice(1+m.IntN(3)))
		if p, err := regex.Parse(source); err == nil && len(source) < 70 && p.Root.Extended() && !p.Root.HasEmptyLoop() {
			examples = append(examples, example{pattern: source})
		}
	}
	return examples
}
