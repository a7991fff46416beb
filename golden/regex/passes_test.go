package regex

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/frontend/regex"
	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/matcher"
	"github.com/rulegen/rulegen/opt"
)

// passExamples holds patterns that show what a pass does. Random ones are tried as well.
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
	"locate-runs":         {`^v(\d+)\s*(.*?),[^,]*\pL*`, `(\w+)@(\w+)\.(\w+)`},
	"vector-steps":        {`[^,]+=`},
	"list-bytes":          {`^(?:GET|PUT|HEAD)(/)`},
	"pack-states":         {`^x+(?:,x+)*$`},
	"groups-in-variables": {`(\w+)=(\d+)`},
	"room-for-rounds":     {`(?:x+,?)+;`},
	"predict-length":      {`^id.{1,3}$`},
}

// techniqueExamples holds patterns that use each technique unless it is off.
var techniqueExamples = map[string][]string{
	matcher.UseDictionary:  {wordList(120, 3)},
	matcher.UseCode:        {`(x|xy)(z|yzz)?`},
	matcher.UseWholeCode:   {`(?:(x|xy)+?(z|yz)?,)*(?P<last>x+|y)$`},
	matcher.UseParts:       {`^` + strings.Repeat(`(?:(25[0-5]|1?\d\d?)\.)+`, 5) + `\d`},
	matcher.UseAutomaton:   {`k(x*y?)*z`},
	matcher.UseDFA:         {`(?:x|xy|y)+\b,`},
	matcher.UseBacktracker: {`(x*y?)*(z),`},
	matcher.UseRecognizer:  {`^\d{1,3}(?:,\d{3})*$`},
	matcher.UseEvenRows:    {`^(0[1-9]|1[0-2]):(?:x(?:y|zz)k|ß)?(?:2(?:5[0-5]|[0-4]\d)|1\d\d|语)`},
	matcher.UseSweep:       {`^[a-z]\w{0,9}(?:\.\d+|-){3}$`, `\b\d{3}-\d{2,4}\b`},
	matcher.UseBranching:   {`^v1\b`},
	matcher.UseLeadingSkip: {`[x-z]+\d?\b`},
	matcher.UseFromEnd:     {`\.(?:gz|zip)$`},
	matcher.UseInnerFilter: {`\w+ said`, `\w+@x|\d+:y`},
	matcher.UseCharSteps:   {`[a-f][^x]{5}@`, `y(?s:.){2,9}=@`, `\d.{0,6}$`},
	matcher.UseOpeningScan: {`[(<][^()<>]{0,9}@[)>]`, `[XY]+\w*=@`},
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

// lowered returns how a pattern runs with the named things off.
func lowered(t *testing.T, source string, off ...string) *match.Matcher {
	t.Helper()
	parsed, err := regex.Parse(source)
	if err != nil {
		t.Fatalf("%q: %v", source, err)
	}
	file := &ir.File{Decls: []ir.Decl{&ir.Regex{Pattern: parsed}}}
	isOff := map[string]bool{}
	for _, name := range off {
		isOff[name] = true
	}
	opt.OptimizeIR(&ir.Program{Files: []*ir.File{file}}, isOff, nil)
	m := matcher.Lower(file.Decls[0].(*ir.Regex), isOff)
	opt.OptimizeHIR(&hir.Program{Files: []*hir.File{{Source: file, Matchers: []*match.Matcher{m}}}}, isOff, nil)
	return m
}

// TestEffects keeps a golden file for each pass and technique, with the HIR without it and with it.
func TestEffects(t *testing.T) {
	for dir, examples := range map[string]map[string][]string{"testdata/passes": passExamples, "testdata/techniques": techniqueExamples} {
		files := map[string]string{}
		for name, patterns := range examples {
			for _, pattern := range patterns {
				without, with := lowered(t, pattern, name), lowered(t, pattern)
				if without.String() == with.String() {
					t.Errorf("%s does nothing to %q", name, pattern)
				}
				files[name+".txt"] += fmt.Sprintf("== %.60s\n-- without: %s\n%s-- with: %s\n%s\n",
					pattern, without.Strategy, without, with.Strategy, with)
			}
		}
		harness.GoldenFolder(t, dir, files)
	}
}
