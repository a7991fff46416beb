package regex

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/lower/technique"
	"github.com/rulegen/rulegen/opt"
)

var (
	seed  = flag.Uint64("seed", 1, "seed of the random patterns")
	scale = flag.Int("scale", 1, "multiplies the number of random patterns")
)

var (
	pieces = strings.Fields(`x x x y y z xy yx xyz xxy k S ß 语 1 , \n [xy] [x-z] [yz1] [^x] [^,\n] [^xy] . . (?s:.)
		\d \w \S \s \pL [ßж] [x语] \x{FFFD} (?:)`)
	anchors = strings.Fields(`^ $ \b \b \B (?m:^) (?m:$)`)
	repeats = strings.Fields(`* * * + + + ? ? *? *? +? ?? {2} {3} {0} {0,2} {1,2} {2,5} {2,} {0,3}? {2,}? {1,30} {0,30}? {6,}`)
	openers = strings.Fields(`( ( ( (?: (?: (?i:`)
)

// The further pieces of a pattern with lookaround and atomic groups.
var (
	lookOpeners = strings.Fields(`(?= (?= (?! (?<= (?<= (?<! (?> (?>`)
	possessives = strings.Fields(`*+ ++ ?+ {1,2}+`)
)

type patternMaker struct {
	*rand.Rand
	extended bool // the patterns may have lookaround and atomic groups
}

func (m patternMaker) oneOf(choices []string) string { return choices[m.IntN(len(choices))] }

func (m patternMaker) choice(depth int) string {
	branches := []string{m.row(depth)}
	for m.IntN(3) == 0 {
		branches = append(branches, m.row(depth))
	}
	if m.IntN(12) == 0 {
		branches[m.IntN(len(branches))] = ""
	}
	return strings.Join(branches, "|")
}

func (m patternMaker) row(depth int) (row string) {
	for range 1 + m.IntN(3) {
		if m.IntN(12) == 0 {
			row += m.oneOf(anchors)
		}
		if m.extended && depth > 0 && m.IntN(3) == 0 {
			row += m.oneOf(lookOpeners) + m.oneOf([]string{m.oneOf(pieces), m.row(depth - 1), m.choice(depth - 1)}) + ")"
		}
		if depth > 0 && m.IntN(3) == 0 {
			row += m.oneOf(openers) + m.choice(depth-1) + ")"
		} else {
			row += m.oneOf(pieces)
		}
		if m.extended && m.IntN(10) == 0 {
			row += m.oneOf(possessives)
		} else if m.IntN(2) == 0 {
			row += m.oneOf(repeats)
		}
	}
	return row
}

// patterns returns n patterns; some are anchored, as those get routines of their own.
func (m patternMaker) patterns(n int) (examples []example) {
	frames := []string{"%s", "%s", "%s", "(?:%s)z", "^(?:%s)", "(?:%s)$", "^(?:%s)$"}
	for len(examples) < n**scale {
		pattern := fmt.Sprintf(m.oneOf(frames), m.choice(m.IntN(4)))
		if _, err := regexp.Compile(pattern); err == nil && len(pattern) < 70 {
			examples = append(examples, example{pattern: pattern})
		}
	}
	return examples
}

// widePatterns returns n patterns that count characters of one to four bytes.
func (m patternMaker) widePatterns(n int) (examples []example) {
	chars := strings.Fields(`. . . (?s:.) [^x] [^\x00-\x7f] \S \pL [é日😀] [xß语𝛑] [ж\x{FFFD}] (?:é|日x)`)
	counts := strings.Fields(`{0,4}? {0,5}? {0,9}? {1,6}? {2,12}? {0,30}? {3,}? *? {0,5} {3,9} {4} {2,30} {3,} +`)
	followers := strings.Fields(`x xy ,z ß é 日 日x 😀 [ß😀] \b \pL $`)
	for range n * *scale {
		pattern := m.oneOf([]string{"", "^", "^", "(?i)^", "ß"})
		for range 1 + m.IntN(2) {
			pattern += fmt.Sprintf(m.oneOf([]string{"%s", "%s", "(%s)"}), m.oneOf(chars)+m.oneOf(counts)) + m.oneOf(followers)
		}
		examples = append(examples, example{pattern: pattern + m.oneOf([]string{"", "", "$"})})
	}
	return examples
}

func TestRandomPatterns(t *testing.T) {
	s := newSuite(t)
	maker := patternMaker{Rand: rand.New(rand.NewPCG(*seed, 1))}
	s.add(slices.Concat(maker.patterns(70), maker.widePatterns(35), lookaroundPatterns(maker.Rand, 25)))
	s.add(append(maker.patterns(40), lookaroundPatterns(maker.Rand, 10)...), forced(technique.Parts), forced(technique.BitParallel))
	s.run()
	s.Vet()
}

// TestEachOptimizationIsOptional leaves out each pass and technique in turn,
// leaves out enough of them to reach each strategy and each kernel, and forces each
// technique that can be forced. Each setting is tried on patterns that it changes.
func TestEachOptimizationIsOptional(t *testing.T) {
	settings := [][]string{
		{technique.Code, technique.Dictionary, technique.Automaton},
		{technique.Code, technique.Dictionary, technique.Automaton, technique.StateCache, technique.Recognizer},
		{technique.Code, technique.Dictionary, technique.Automaton, technique.StateCache, technique.Recognizer, technique.Backtracker},
		{technique.BytesFilter, technique.SetsFilter, technique.TeddyFilter},
		{technique.BytesFilter, technique.SetsFilter, technique.TeddyFilter, technique.RunFilter},
	}
	for _, name := range append(opt.Optional(opt.PatternPasses), technique.ForRegexes...) {
		settings = append(settings, []string{name})
	}
	for _, name := range technique.ForcibleForRegexes {
		settings = append(settings, []string{forced(name)})
	}
	maker := patternMaker{Rand: rand.New(rand.NewPCG(*seed, 2))}
	pool := append(maker.patterns(250), maker.widePatterns(50)...)
	lookaroundPool := lookaroundPatterns(maker.Rand, 60)
	usual := map[string]string{}
	for _, e := range slices.Concat(pool, lookaroundPool) {
		usual[e.pattern] = lowered(t, e.pattern).String()
	}
	s := newSuite(t)
	for _, setting := range settings {
		examples := examplesOf(showcase(setting)...)
		addChanged := func(pool []example, count int) {
			wanted := len(examples) + count**scale
			for _, i := range maker.Perm(len(pool)) {
				if e := pool[i]; len(examples) < wanted && lowered(t, e.pattern, setting...).String() != usual[e.pattern] {
					examples = append(examples, e)
				}
			}
		}
		addChanged(pool, 3)
		addChanged(lookaroundPool, 1)
		if slices.Contains(setting, technique.Code) {
			examples = append(examples, lookaroundTraps...)
		}
		if len(examples) == 0 {
			t.Fatalf("%v changes no random pattern: give it an example", setting)
		}
		if !slices.Contains(setting, forced(technique.BitParallel)) {
			setting = append(setting, technique.BitParallel) // or it would answer for most texts
		}
		s.add(examples, setting...)
	}
	s.run()
}

// showcase returns the example patterns for each pass or technique that setting names, whose
// generated code that pass or technique changes.
func showcase(setting []string) (patterns []string) {
	for _, name := range setting {
		patterns = append(append(patterns, passExamples[name]...), techniqueExamples[name]...)
	}
	return patterns
}
