package regex

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/lower/matcher"
)

// passExamples holds patterns that each pass changes.
var passExamples = map[string][]string{
	"star-of-star":        {`^/([\w/]*)*x?$`},
	"factor-branches":     {`(?:` + wordList(48, 2) + `)\b`},
	"merge-charsets":      {`^(?:([x-z])|([1-3]))!`},
	"merge-loops":         {`.*.*=`, `(?:x+)+y`},
	"expand-charsets":     {`cat[ds]`, `(?i)1k`},
	"unroll-counters":     {`x{2,4}y`, `^\d{3}(?:,\d+){2,}`},
	"drop-choices":        {`(\w+)=(on|off),`},
	"run-branches":        {`'(?:[^'\\]|\\.)*'`},
	"first-byte-dispatch": {`GET|PUT|HEAD|`},
	"prefix-compare":      {`v[0-9]\.x`},
	"dot-star-find":       {`<.*/>`, `(?s)/\*.*?\*/`, `\[.*? !`},
	"set-loops":           {`^[^,]*,\S+ [^;:]*;[ -~]*`},
	"predict-length":      {`^id.{1,3}$`},
}

// techniqueExamples holds patterns that use each technique unless it is off.
var techniqueExamples = map[string][]string{
	matcher.UseDictionary:  {wordList(120, 3)},
	matcher.UseCode:        {`(x|xy)(z|yzz)?`},
	matcher.UseAutomaton:   {`k(x*y?)*z`},
	matcher.UseDFA:         {`(?:x|xy|y)+\b,`},
	matcher.UseBacktracker: {`(x*y?)*(z),`},
	matcher.UseRecognizer:  {`^\d{1,3}(?:,\d{3})*$`},
	matcher.UseLeadingSkip: {`[x-z]+\d?\b`},
	matcher.UseFromEnd:     {`\.(?:gz|zip)$`},
	matcher.UseInnerFilter: {`\w+ said`, `\w+@x|\d+:y`},
	matcher.UseBytesFilter: {`(?i)quartz`},
	matcher.UseSetsFilter:  {`[!?;]["')]`},
	matcher.UseTeddyFilter: {`north|south|east|west`},
	matcher.UseRunFilter:   {`[a-z]{14}`},
}

// wordList returns a choice among n words of at least the given length, some of which begin others.
func wordList(n, length int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = strings.Map(func(digit rune) rune { return 'r' + digit - '0' }, fmt.Sprintf("%0*o", length, i*i*37%1021))
	}
	return strings.Join(words, "|")
}

// lowered returns how each pattern runs with the named things off.
func lowered(t *testing.T, m *harness.Module, patterns []string, off ...string) (matchers []*match.Matcher) {
	t.Helper()
	var rules strings.Builder
	for i, pattern := range patterns {
		fmt.Fprintf(&rules, "regex r%d = %q\n", i, pattern)
	}
	m.Write("all.rules", rules.String())
	options := pipeline.Options{Off: map[string]bool{}, TraceHIR: func(_ string, program *hir.Program) { matchers = program.Files[0].Matchers }}
	for _, name := range off {
		options.Off[name] = true
	}
	if problems := m.TryGenerate(".", options); len(problems) > 0 {
		t.Fatal(m.Messages(problems))
	}
	return matchers
}

// TestEffects keeps a golden file for each pass and technique, with the HIR without it and with it.
func TestEffects(t *testing.T) {
	m := harness.New(t, nil)
	for dir, examples := range map[string]map[string][]string{"testdata/passes": passExamples, "testdata/techniques": techniqueExamples} {
		files := map[string]string{}
		for name, patterns := range examples {
			without, with := lowered(t, m, patterns, name), lowered(t, m, patterns)
			for i, pattern := range patterns {
				if without[i].String() == with[i].String() {
					t.Errorf("%s does nothing to %q", name, pattern)
				}
				files[name+".txt"] += fmt.Sprintf("== %.60s\n-- without: %s\n%s-- with: %s\n%s\n",
					pattern, without[i].Strategy, without[i], with[i].Strategy, with[i])
			}
		}
		harness.GoldenFolder(t, dir, files)
	}
}
