package regex

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/frontend/regex"
	"github.com/rulegen/rulegen/lower/technique"
	"github.com/rulegen/rulegen/opt"
)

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
	frames := []string{"%s", "%s", "%s", "(?:%s)z", "^(?:%s)", "(?:%s)$", "^(?:%s)$", "(?<=%s)x", "^(?=%s).", `\w+(?=%s)`}
	for len(examples) < n**scale {
		source := fmt.Sprintf(m.oneOf(frames), m.choice(1+m.IntN(3)))
		if p, err := regex.Parse(source); err == nil && len(source) < 70 && p.Root.Extended() && !p.Root.HasEmptyLoop() {
			examples = append(examples, example{pattern: source})
		}
	}
	return examples
}

// TestLookaround compares generated code and the engine with the judge in testdata/compare. It also
// turns off each pass and technique in turn, and forces each that can be forced, on patterns which
// that changes.
func TestLookaround(t *testing.T) {
	r := rand.New(rand.NewPCG(*seed, 3))
	known := slices.Concat(lookaroundTraps, longLookarounds)
	s := newSuite(t)
	s.add(append(lookaroundPatterns(r, 50), known...))
	s.add(append(lookaroundPatterns(r, 20), known...), technique.Code, technique.BitParallel)
	s.add(append(lookaroundPatterns(r, 20), known...), technique.Code, technique.BitParallel, technique.StateCache)
	s.add(longLookarounds, forced(technique.Parts))

	pool := lookaroundPatterns(r, 60)
	usual := map[string]string{}
	for _, e := range pool {
		usual[e.pattern] = lowered(t, e.pattern).String()
	}
	settings := append(opt.Optional(opt.PatternPasses), technique.ForRegexes...)
	for _, name := range technique.ForcibleForRegexes {
		settings = append(settings, forced(name))
	}
	for _, setting := range settings {
		var examples []example
		for _, i := range r.Perm(len(pool)) {
			if e := pool[i]; len(examples) < 2**scale && lowered(t, e.pattern, setting).String() != usual[e.pattern] {
				examples = append(examples, e)
			}
		}
		if len(examples) > 0 {
			s.add(examples, setting)
		}
	}
	s.run()
}
