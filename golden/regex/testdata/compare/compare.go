// Package compare checks that generated regexes give the same answers as package regexp or,
// for a pattern with lookaround, as the judge in judge.go.
package compare

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"example.com/scratch/internal/rulegen"
)

// Case is a generated regex, and texts to try besides those made from its pattern.
type Case struct {
	Regex rulegen.Regex
	Texts []string
}

// Run prints the first difference for each case, and reports whether there was none.
func Run(name string, cases []Case) bool {
	ok := true
	for i, c := range cases {
		plain, answer := reference(c.Regex.String())
		for n, text := range append(c.Texts, texts(rand.New(rand.NewPCG(uint64(i), 7)), plain)...) {
			steps := 100_000
			if n < len(c.Texts) {
				steps = math.MaxInt // a text that was chosen for the pattern is never left out
			}
			want, answered := answer(text, steps)
			if !answered {
				continue
			}
			if difference := differ(c.Regex, want, text); difference != "" {
				fmt.Printf("%s: %.200q on %.200q: %.300s\n", name, c.Regex, text, difference)
				ok = false
				break
			}
		}
	}
	return ok
}

// reference returns a function that gives all the matches of pattern in a text, or reports false if
// that takes the judge more than steps steps. plain is a pattern like it that regexp accepts.
func reference(pattern string) (plain string, answer func(text string, steps int) ([][]int, bool)) {
	re, err := regexp.Compile(pattern)
	if err != nil {
		j := newJudge(pattern)
		return j.root.plain(), j.all
	}
	return pattern, func(text string, _ int) ([][]int, bool) { return re.FindAllStringSubmatchIndex(text, -1), true }
}

// differ describes how the results of got on text differ from all, the right matches, or returns "".
func differ(got rulegen.Regex, all [][]int, text string) (difference string) {
	defer func() {
		if fault := recover(); fault != nil {
			difference = fmt.Sprint("panic: ", fault)
		}
	}()
	var first []int
	if len(all) > 0 {
		first = all[0]
	}
	if got.MatchString(text) != (first != nil) {
		return fmt.Sprint("MatchString, want ", first != nil)
	}
	if groups := got.AppendGroups(nil, text); !reflect.DeepEqual(groups, first) {
		return fmt.Sprint("AppendGroups = ", groups, ", want ", first)
	}
	if difference := differInSpareCapacity(got, text, first); difference != "" {
		return difference
	}
	if groups := got.FindAllStringSubmatchIndex(text, -1); !reflect.DeepEqual(groups, all) {
		return fmt.Sprint("FindAllStringSubmatchIndex = ", groups, ", want ", all)
	}
	for start, end := range got.Spans(text) {
		if len(all) == 0 || start != all[0][0] || end != all[0][1] {
			return fmt.Sprint("Spans gives ", start, end, " where these remain: ", all)
		}
		all = all[1:]
	}
	if len(all) > 0 {
		return fmt.Sprint("Spans leaves out ", all)
	}
	return ""
}

var fillers = []string{"x", "y", "z", "K", "1", " ", ",", "\n", "ß", "ж", "语", "𝛑", "\u212a", "ſ", "\ufffd", "\xfe", "\xa9", "\xe8\xaf"}

// texts joins matches, pieces of matches and fillers, some long enough for a vector loop.
func texts(r *rand.Rand, pattern string) []string {
	tree, prog := compile(pattern)
	all := []string{""}
	for range 80 {
		var text strings.Builder
		for range 1 + r.IntN(1+r.IntN(6)) {
			match := wander(r, prog)
			switch r.IntN(8) {
			case 0:
				text.WriteString(match[:r.IntN(len(match)+1)])
			case 1:
				text.WriteString(match[r.IntN(len(match)+1):])
			case 2:
				text.WriteString(fillers[r.IntN(len(fillers))])
			case 3:
				text.WriteString(strings.Repeat(fillers[r.IntN(len(fillers))], r.IntN(90)))
			default:
				text.WriteString(match)
			}
		}
		all = append(all, text.String())
	}
	return append(all, edgeTexts(r, tree)...)
}

// compile returns the tree and the program that package regexp makes of pattern.
func compile(pattern string) (*syntax.Regexp, *syntax.Prog) {
	tree, _ := syntax.Parse(pattern, syntax.Perl)
	prog, _ := syntax.Compile(tree.Simplify())
	return tree, prog
}

// wander returns the text along a random path through prog.
func wander(r *rand.Rand, prog *syntax.Prog) string {
	var text []rune
	eagerness := 2 + r.IntN(2)*r.IntN(20)
	for pc, steps := uint32(prog.Start), 0; steps < 2000; steps++ {
		in := prog.Inst[pc]
		pc = in.Out
		switch {
		case in.Op == syntax.InstMatch || in.Op == syntax.InstFail:
			return string(text)
		case in.Op == syntax.InstAlt && r.IntN(eagerness) == 0:
			pc = in.Arg
		case len(in.Rune) == 1 && syntax.Flags(in.Arg)&syntax.FoldCase != 0 && r.IntN(2) == 0:
			text = append(text, unicode.SimpleFold(in.Rune[0]))
		case len(in.Rune) == 1:
			text = append(text, in.Rune[0])
		case len(in.Rune) > 1:
			char := []rune(fillers[r.IntN(len(fillers))])[0]
			if !in.MatchRune(char) {
				char = in.Rune[r.IntN(len(in.Rune))]
			}
			text = append(text, char)
		}
	}
	return string(text)
}

// differInSpareCapacity checks that AppendGroups appends first, the groups of the first match, and
// leaves the rest of the slice's capacity alone. It describes the difference, or returns "".
func differInSpareCapacity(re rulegen.Regex, text string, first []int) string {
	buffer := slices.Repeat([]int{-7}, 2*re.NumSubexp()+4)
	want := slices.Clone(buffer)
	copy(want[1:], first)
	if groups := re.AppendGroups(buffer[:1], text); len(groups) != 1+len(first) || !slices.Equal(buffer, want) {
		return fmt.Sprint("AppendGroups leaves ", buffer, ", want ", want)
	}
	return ""
}
