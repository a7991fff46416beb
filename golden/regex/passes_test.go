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
	"github.com/rulegen/rulegen/lower"
	"github.com/rulegen/rulegen/lower/technique"
	"github.com/rulegen/rulegen/opt"
)

// passExamples holds patterns that show what a pass does. Random ones are tried as well.
var passExamples = map[string][]string{
	"drop-empty-iterations": {`^/([\w/]*)*x?$`, `(x*y?)*z`, `^(?:(x)?(y|z*))+,`},
	"drop-covered-choices":  {`^(\w+\s?)*,$`, `(x|xx)+$`, `^\d+,?\d*$`},
	"pair-bytes":            {`^(?:x{1,7},|y{2,9}z)*$`},
	"fixed-format":          {`^\d\d-(?:0[1-9]|1[0-2])$`, `^[xy]z[^\x00-y\x80-\x{10FFFF}]$`},
	"scan-last-run":         {`^(\d+)(?:,([a-z]+))?$`},
	"spell-chars":           {`(?i)ßжk`},
	"drop-atomic-groups":    {`^\d++(?:,\d++)*$`, `(?>x+y)+z`},
	"shorten-lookaround":    {`^(?=.*\d)(?!.*end\w*)`, `(?<=^|,)x(?<=\w+)`},
	"factor-branches":       {`(?:` + wordList(48, 2) + `)\b`},
	"merge-charsets":        {`^(?:([x-z])|([1-3]))!`},
	"merge-loops":           {`.*.*=`, `(?:x+)+y`, `(x?){3}xx`},
	"expand-charsets":       {`cat[ds]`, `(?i)1k`},
	"unroll-counters":       {`x{2,4}y`, `^\d{3}(?:,\d+){2,}`},
	"drop-choices":          {`(\w+)=(on|off),`},
	"run-branches":          {`'(?:[^'\\]|\\.)*'`},
	"first-byte-dispatch":   {`GET|PUT|HEAD|`},
	"prefix-compare":        {`v[0-9]\.x`},
	"dot-star-find":         {`<.*/>`, `(?s)/\*.*?\*/`, `\[.*? !`},
	"set-loops":             {`^[^,]*,\S+ [^;:]*;[ -~]*`},
	"locate-runs":           {`^v(\d+)\s*(.*?),[^,]*\pL*`, `(\w+)@(\w+)\.(\w+)`, `^(\S+) x{30}([^,]*),(.+)`},
	"inline-chars":          {`(?<!x)[xß语]?[ж-я语\x{FFFD}][y-zé𝛑]+`},
	"vector-steps":          {`[^,]+=`},
	"list-bytes":            {`\b(?:GET|PUT|HEAD)(/)`},
	"pack-states":           {`^x+(?:,x+)*$`},
	"groups-in-variables":   {`(\w+)=(\d+)`},
	"stack-in-frame":        {`(?:x+,?)+x;`},
	"predict-length":        {`^id.{1,3}$`},
}

// techniqueExamples holds patterns that use each technique unless it is off, or only when it is forced.
var techniqueExamples = map[string][]string{
	technique.Dictionary:           {wordList(120, 3)},
	technique.Code:                 {`(x|xy)(z|yzz)?`},
	forced(technique.Parts):        {`(?:(x|xy)+?(z|yz)?,)*(?P<last>x+|y)$`},
	technique.Parts:                {`^` + strings.Repeat(`(?:(25[0-5]|1?\d\d?)\.)+`, 5) + `\d`},
	technique.Automaton:            {`k(x*?y?)*z`},
	technique.StateCache:           {`(?:x|xy|y)+\b,`},
	technique.Backtracker:          {`(x*?y?)*(z),`},
	technique.Recognizer:           {`^\d{1,3}(?:,\d{3})*$`},
	technique.EqualLengthChoice:    {`^(0[1-9]|1[0-2]):(?:x(?:y|zz)k|ß)?(?:2(?:5[0-5]|[0-4]\d)|1\d\d|语)`},
	technique.TaggedDFA:            {`^(0|[1-9]\d*)\.(0|[1-9]\d*)(?:-(0|[1-9]\d*))?(?:,(x+|y)(z?))*$`},
	forced(technique.TaggedDFA):    {`^(x+)(y*)$`, `^(?:(x)|(y)z|(k){0})*$`},
	technique.FirstCharScan:        {`(?<!\pL)\p{Lu}\p{Ll}+`, `\p{Lu}{2,}`},
	technique.SlidingStack:         {`^(xy|x|y)*y$`},
	forced(technique.SlidingStack): {`(?:(xy|x|y)+,?)*yx`},
	technique.WordChoice:           {`^(?:GET|PUT|POST|x语) (\w*)`},
	technique.NarrowByDFA:          {`[a-m](?:x*?,?)*|[nx-z]`},
	forced(technique.NarrowByDFA):  {`k(?:x*?y?)*(?:z|\b)`},
	technique.BitParallel:          {`^[a-z]\w{0,9}(?:\.\d+|-){3}$`, `\b\d{3}-\d{2,4}\b`},
	forced(technique.BitParallel):  {`^v1\b`},
	technique.LeadingSkip:          {`[x-z]+\d?\b`},
	technique.WordSkip:             {`(?<!\pL)\pL{2}(?!\pL)`, `(?<![xß语])\pL*,?`, `(?<![xж])(?:[^y]{2}|y)`},
	technique.FromEnd:              {`\.(?:gz|zip)$`},
	technique.InnerFilter:          {`\w+ said`, `\w+@x|\d+:y`},
	technique.LookFilter:           {`(?<=id=|key=)\w+`, `\w+(?=: )`, `\b\w{3}(?=[^.]*\?)`},
	technique.GuardedLoop:          {`x(?:(?!yz|k).)*z`, `(?:(?<!x)(?!ß)[^,]){1,5}语`, `(?:(?!x+y)\w)+,`},
	technique.NeighbourByte:        {`(?<![\d.])\d+(?!%)`},
	technique.CharSteps:            {`[a-f][^x]{5}@`, `y(?s:.){2,9}=@`, `\d.{0,6}$`},
	technique.FirstByteScan:        {`[(<][^()<>]{0,9}@[)>]`, `[XY]+\w*=@`},
	technique.BytesFilter:          {`(?i)quartz`},
	technique.SetsFilter:           {`[!?;]["')]`},
	technique.TeddyFilter:          {`north|south|east|west`},
	technique.RunFilter:            {`[a-z]{14}`},

	technique.RequiredLiterals:         {`(?:\d+\.){2}(.*?)(?:ms|s)!`},
	forced(technique.RequiredLiterals): {`x(.*)xy(.*?)yx`, `^(?:.*?,){9}ß`},
	technique.EarlyDFA:                 {`\w.*?\d+\s`},
	forced(technique.EarlyDFA):         {`\b(.+?)[xy](.*?)\b1`, `^(.*?)x(.*?)y$`},
}

// wordList returns a choice among n words of at least the given length, some of which begin others.
func wordList(n, length int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = strings.Map(func(digit rune) rune { return 'r' + digit - '0' }, fmt.Sprintf("%0*o", length, i*i*37%1021))
	}
	return strings.Join(words, "|")
}

// lowered compiles the pattern source to optimized HIR. setting names the passes and techniques to
// turn off or, after forcePrefix, to force.
func lowered(t *testing.T, source string, setting ...string) *match.Matcher {
	t.Helper()
	parsed, err := regex.Parse(source)
	if err != nil {
		t.Fatalf("%q: %v", source, err)
	}
	file := &ir.File{Decls: []ir.Decl{&ir.Regex{Pattern: parsed}}}
	switches := switchesOf(setting)
	opt.OptimizeIR(&ir.Program{Files: []*ir.File{file}}, switches.Off, nil)
	m := lower.Regex(file.Decls[0].(*ir.Regex), switches)
	opt.OptimizeHIR(&hir.Program{Files: []*hir.File{{Source: file, Matchers: []*match.Matcher{m}}}}, switches.Off, nil)
	return m
}

// TestEffects keeps a golden file for each pass and technique, with the HIR without it and with it.
func TestEffects(t *testing.T) {
	for dir, examples := range map[string]map[string][]string{"testdata/passes": passExamples, "testdata/techniques": techniqueExamples} {
		files := map[string]string{}
		for name, patterns := range examples {
			for _, pattern := range patterns {
				without, with := lowered(t, pattern, name), lowered(t, pattern)
				if strings.HasPrefix(name, forcePrefix) {
					without, with = with, without
				}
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
