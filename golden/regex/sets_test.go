package regex

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/lower/technique"
)

// setExamples are sets that together take each route, and reach the corner cases of the scan.
var setExamples = [][]string{
	{},
	{`token`, `(?i)[\w.-]{0,50}?secret\s{0,3}=\w{4}\b`, `\bSK[0-9a-f]{4}`, `(?i)жизнь`, `(?:alpha|beta|gamma)-\d+`, `\d{3}-\d{2}`, `语言.{0,9}文字`, "nul\x00\x00"},
	{`^if\b`, `^[a-z]+`, `^.*inside`, `^$`, `(?m)^line$`, `\.example\.com$`, `[a-c]+\d$`, `suffix.*$`, `a.{12}b`, `[^\x00-\x{10FFFF}]`},
	{`.*needle.*thread`, `(?s)begin.*?end`, `x*needle`, `needle(?:needle)*!`, `(?:ab|a)(?:bcdefgh)?`, `long[a-z]{70}`},
	{`open.{0,32}close`, `one[^,]{0,32}two.{0,130}three`, `left[^,]{2,40}?right!`, `(?s)zz.{0,33}$`, `^.{0,64}far`, `\bkey\w{0,35}\b`, `(?:ab[a-z]{0,32})+end`},
	{`(?:^|\PL)жук(?:\PL|$)`, `\pL+ing`, `^\p{Lu}\pL`, `\pN\p{Greek}$`, `\pL\pN`},
	{`[A-Z]{4}\d{3}\w{2}-\d`, `\w{7}:\b`, `^\S{1,40} ready$`, `ready (.+) *$`, `(fixed)/prefixes\d`, `né(?:wide|chars)+ next`, `\w+@`},
	{`(?:a{0,32}?)+b?`, `(?:x{0,33}?y?)*x`, `go.{0,32}?o`, `^.{0,40}z`, `[ab]{0,34}b`},
	{`(?i)risks`, `(?i)\bkiosks\b`, `ſk`, `risk`, `[ſé]k\d`, `\b[a-f0-9]{18}\b`, `(?i)\bs\.[a-z0-9]{9}`, `(?i)\w*(?:bot|spiders?)`, `exactly16letters`, `(?i)more than sixteen bytes`, `^curl/`, `lib$`},
	{`(?i)risks`, `\bquiz\d`, `zebra`, `(?i)\w*bot`, `aaaaa`}, // all are scanned for, as a line's own search needs
	{`(.*)/([^/]+)\.(\w+)$`, `"(.*?)"`, `(ab|c|(d))+\b`, `(ж{1,3})(\pL{0,2})ж`, `(?:(x)|(y)|z)*yz`, `(a(?:a(?:a)??)?)(a*)`, `(\w{70})(x)?`, strings.Repeat(`(.)?`, 17), `(x+x+)+y`, `(?m)(\w+)$`, `(?m)([x\n]+)$`},
	{`key(?:.{1,40}?)?;`, `tag(?:[x;]{1,40})??;`, `abc\x00\B`, `(?m)def\x00$`},
	{`for`, `[a-z]+`, `f|form`, `[a-z]+?`, `fo(?:r|rm)`, `\w+\b`}, // ties, and preferred matches that are not the longest
	{`a{0,5}b`, `[ab]{0,4}?c[ab]{0,3}d`, `(?:a{0,3}b{0,3}){2}c`, `(|a)+b`, `(?:a*)*`, `\b`, `\B`, ``},
}

// nearLiterals returns n patterns, each built around a random word of at least length characters.
// Enough of them make a set scan by its table of n-grams.
func (m patternMaker) nearLiterals(n, length int) (patterns []string) {
	for range n {
		var word string
		for range length + m.IntN(4) {
			word += m.oneOf(strings.Fields("x y z k s 1 ß"))
		}
		patterns = append(patterns, fmt.Sprintf(m.oneOf([]string{"%s", "(?i)%s", `\b%s\d`, `\w+%s`, `%s(?:,|$)`}), word))
	}
	return patterns
}

// TestSets compares sets with a loop over regexp, with each technique off and each forced on.
func TestSets(t *testing.T) {
	settings := [][]string{
		nil,
		{technique.SetCache},
		{technique.SetScan},
		{technique.SetScan, technique.SetCache, technique.SetRelax},
		{technique.SetScan, technique.SetBackward, technique.SetUnions},
		{technique.SetScan, forced(technique.SetBackward), forced(technique.SetRelax)},
		{technique.SetUnions, forced(technique.SetScan), forced(technique.SetFilter), technique.SetBothScans, technique.SetScanAnchored, forced(technique.SetRelax)},
		{forced(technique.SetScan), forced(technique.SetScanAnchored), forced(technique.SetBothScans), forced(technique.SetStride), technique.SetLongStride, forced(technique.SetSubstitute)},
		{technique.SetUnions, forced(technique.SetScan), technique.SetFilter, forced(technique.SetLongStride), forced(technique.SetLongGrams), technique.SetSubstitute},
		{technique.SetUnions, forced(technique.SetScan), technique.SetFilter, technique.SetStride, technique.SetLongGrams, technique.SetFoldToASCII, forced(technique.SetSubstitute)},
	}
	for _, name := range technique.ForSets {
		if !slices.Contains(slices.Concat(settings...), name) {
			settings = append(settings, []string{name})
		}
	}
	for _, name := range technique.ForcibleForSets {
		if !slices.Contains(slices.Concat(settings...), forced(name)) {
			settings = append(settings, []string{forced(name)})
		}
	}
	s := newSuite(t)
	maker := patternMaker{Rand: rand.New(rand.NewPCG(*seed, 3))}
	for _, setting := range settings {
		sets := append([][]string{maker.nearLiterals(40, 3+maker.IntN(12))}, setExamples...)
		for range 3 * *scale {
			var patterns []string
			for _, e := range append(maker.patterns(8), maker.widePatterns(2)...)[:1+maker.IntN(10)] {
				patterns = append(patterns, e.pattern)
			}
			sets = append(sets, patterns)
		}
		s.addSets("RunSets", sets, setting...)
	}
	var lookSets [][]string
	for some := range slices.Chunk(slices.Concat(lookaroundTraps, lookaroundPatterns(maker.Rand, 150)), 4) {
		patterns := []string{`(x)\w?`, `\b(y+)|z`}
		for _, e := range some {
			patterns = slices.Insert(patterns, maker.IntN(len(patterns)+1), e.pattern)
		}
		lookSets = append(lookSets, patterns)
	}
	s.addSets("RunLookSets", lookSets)
	s.run()
}

func TestSetSpellsALargeClassOnce(t *testing.T) {
	m := harness.New(t, nil)
	m.Write("p/p.go", "package p\n")
	m.Write("p/a.rules", "regexset S {\n"+strings.Repeat("`\\pL+word`\n", 50)+"}\n")
	m.Generate("p")
	if size := len(m.Read("p/a_rules.go")); size > 40_000 {
		t.Errorf("50 short patterns take %d bytes", size)
	}
}

// addSets adds a package that passes sets to the function run of package compare.
func (s *suite) addSets(run string, sets [][]string, setting ...string) {
	dir := fmt.Sprint("p", len(s.packages))
	s.packages = append(s.packages, dir)
	var rules, names strings.Builder
	for i, patterns := range sets {
		fmt.Fprintf(&rules, "regexset s%d {\n", i)
		for _, pattern := range patterns {
			fmt.Fprintf(&rules, "%q\n", pattern)
		}
		rules.WriteString("}\n")
		fmt.Fprintf(&names, ", s%d", i)
	}
	s.Write(dir+"/all.rules", rules.String())
	s.Write(dir+"/run.go", fmt.Sprintf("package %s\nimport %q\nfunc Run() bool { return compare.%s(%q%s) }\n",
		dir, harness.ModulePath+"/compare", run, fmt.Sprint("setting ", setting), &names))
	s.GenerateWith(dir, switchesOf(setting))
}
