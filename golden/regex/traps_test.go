package regex

import (
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/lower/technique"
)

// traps are patterns on which a plausible optimization gives a wrong answer.
var traps = []example{
	{`x+y`, []string{"y", "xxy"}},
	{`(x){2,3}(x?)y`, []string{"xxxy", "xxxxxy"}},
	{`\w*\b1`, []string{"x 1", "x1"}},
	{`x\w*\B1`, []string{"x111"}},
	{`^(?:\d{2,3}){2}$`, []string{"1234", "12345"}},
	{`(?:|x)y`, []string{"xy"}},
	{`(?:x??|z|k)y`, []string{"xy", "zy"}},
	{`(?:(x)|(y)|z)+`, []string{"xyz", "zyx"}},
	{`(?:(x)1|(x)2|x)*3`, []string{"x1x2x3", "x2x13"}},
	{`(?:(?:(x)|y)+?(z)?){2}k`, []string{"xyzyk", "yxyk"}},
	{`(x*?)(y)?x{2}$`, []string{"xxxyx", "xxxx"}},
	{`(?:(x*)*(x?)y)+(x*)+x`, []string{"xxyxyxx", "yx"}},
	{`((x*)(y)?)*z`, []string{"xyxz", "z", "yxyyz"}},
	{`^(?:x|(y*))*$`, []string{"", "x", "yx"}},
	{`^(x+y?)*x$`, []string{"xx", "xyxx"}},
	{`^(x|xx)+?y`, []string{"xxxy"}},
	{`^(x|xy){2}$`, []string{"xyx", "xxy"}},
	{`(x{0,2}){3}xx`, []string{"xx", "xxxxx", "xxxxxxxxx"}},
	{`^(?:GET|GETS|PUT) `, []string{"GETS ", "GET"}},
	{`^x*(?:yz|k\x00|k1)`, []string{"k", "xxxxxxxxk", "xxxxxxxxk\x00"}},
	{`[a-m](?:x*?,?)*y|[n-z],|1`, []string{strings.Repeat("abcn,ay1 bxxy,aaßay nn", 12), strings.Repeat("abcn,ay1 bxxy,aaay nn", 12)}},
	{`(|x)+`, []string{"xx"}},
	{`(?:x*|y)*?z`, []string{"xyxz"}},
	{`(x){0}(y)`, []string{"xy"}},
	{`(?:\w+ )?\w{1,2} !`, []string{"xyz xy !", "xyz !"}},
	{`.*kk`, []string{"kk\nkkk"}},
	{`(?i)mask`, []string{"MAſ\u212a"}},
	{`[^ß]{2,}ß`, []string{"语ß", "\xc3\xc3ß"}},
	{`\x{FFFD}`, []string{"语\xaf", "\xe8\xaf"}},
	{`\B`, []string{"语语", "x\x80"}},
	{`(?m)^x|y$`, []string{"x\nxy\ny"}},
	{`\bx`, []string{"xx x"}},
	{`[^\x00-\x{10FFFF}]|x`, []string{"x"}},
	{`,[^,]{1,40}? !`, []string{", ! !", "," + strings.Repeat("语", 40) + " !", "," + strings.Repeat("语", 41) + " !"}},
	{"`*/\n// %d\"\\x00\u2028\ufeff", nil},
	{strings.Repeat(`(x)?(y|z)`, 12), nil},
	{`^` + strings.Repeat(`(?:(\d+)\.|x+?,)*-`, 24) + `$`, nil},
	{wordList(150, 16), nil},
	{`(` + wordList(900, 3) + `)\b`, nil},
	{`(?i)(x*?)\b(?:ks|s|` + wordList(60, 3) + `){1,2}(y)+`, nil},
	{`(?:xy|[xz]|x1|zz|y|(?i:x)k|xk,||x2|` + wordList(40, 2) + `),?`, []string{"x1,", "zz,", "xk,", "x2,"}},
	{`<(.{1,409}?)>`, []string{"<" + strings.Repeat("ж", 52) + "><" + strings.Repeat("ж", 53) + "><" + strings.Repeat("ж", 409) + "><" + strings.Repeat("ж", 410) + ">"}},
	{`^.{0,5}?日`, []string{"😀😀😀😀語日", "😀😀😀😀😀日", "😀😀😀😀😀x日"}},
	{`[^\x00-\x7f]{0,9}?ß`, []string{strings.Repeat("😀", 9) + "ß", strings.Repeat("😀", 10) + "ß"}},
	{`(?:x+y?|\w*z)*?`, nil},
	{`^^x$$`, nil},
	{`(1{2,})1,y+(1*)y{2,}`, []string{"111,y 111"}},
	{`k` + strings.Repeat("z", 20) + `k`, []string{strings.Repeat("z", 300) + "k" + strings.Repeat("z", 20) + "k"}},
}

// hostile patterns come with long texts that would take for ever without the handover to the
// engine, or that outgrow the backtracking stack.
var hostile = []example{
	{`^(x+y?)+x$`, []string{strings.Repeat("x", 50_000) + "!"}},
	{`(.*)x(.*)y(.*)z`, []string{"z" + strings.Repeat("xy", 20_000) + "\nxyz\nxyz"}},
	{`\d[a-z]*xy|q`, []string{strings.Repeat("xy", 30_000)}},
	{`(?:x?){30}x{30}y`, []string{strings.Repeat("x", 5000) + "y"}},
	{`^(?:(x)|(y)|xy)*z$`, []string{strings.Repeat("xy", 300) + "z", strings.Repeat("xy", 30_000) + "z"}},
	{`^(xy|x|y)*yx(y*)$`, []string{strings.Repeat("xy", 30_000), strings.Repeat("xy", 5000) + strings.Repeat("y", 30_000)}},
	{`(?:\pL+ ?)+,[xy]{12}1`, []string{strings.Repeat("жж ", 10_000) + "\nж,xxxxxxyyyyyy1"}},
}

func TestTraps(t *testing.T) {
	examples := slices.Concat(traps, hostile, lookaroundTraps, longLookarounds)
	for _, examplesByName := range []map[string][]string{passExamples, techniqueExamples} {
		for _, patterns := range examplesByName {
			examples = append(examples, examplesOf(patterns...)...)
		}
	}
	s := newSuite(t)
	s.add(append(examples, nearMisses()...))
	s.add(nearMisses(), forced(technique.Parts), forced(technique.EarlyDFA))
	// Parts give up through their callers. The two passes would spare some of the patterns their backtracking.
	s.add(slices.Concat(hostile, longLookarounds), forced(technique.Parts), "drop-covered-choices", "merge-loops")
	s.run()
	s.run("-tags=purego")
	s.Vet()
}

// TestSurrogatesNeverMatch cannot use regexp as its judge, which lets ^\x{D800} match U+FFFD but not ^(\x{D800}).
func TestSurrogatesNeverMatch(t *testing.T) {
	m := harness.New(t, map[string]string{"all.rules": "regexset S { `^\\x{D800}` }\n" + `
rule Any(s string) bool = s matches "^\\x{D800}" or s matches "^\\x{D800}$" or s matches "^(\\x{D800})" or s matches S
test "no text holds a surrogate" {
	expect not Any("\uFFFD")
	expect not Any("\xed\xa0\x80")
}
`})
	m.Generate(".")
	m.Go("test", ".")
}
