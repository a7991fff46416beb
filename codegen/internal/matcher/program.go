package matcher

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/ir/pattern"
)

// engine returns the variable that holds the current regex's Engine, which it declares on first
// use.
func (t *tables) engine() *jen.Statement {
	e := t.matcher.Engine
	return t.static("Engine", fmt.Sprintf("%p", e), "searches in linear time with "+e.String(), func() *jen.Statement {
		var fields []jen.Code
		flag := func(name string, set bool) {
			if set {
				fields = append(fields, gen.Field(name, t.file.Universe("true")))
			}
		}
		flag("Anchored", e.Anchored)
		flag("MinimalCache", e.MinimalCache)
		if e.Backtrack {
			fields = append(fields, gen.Field("Shortcut", t.file.Matching("Backtrack")))
		}
		return t.file.Matching("Engine").Values(append(fields, gen.Field("Program", jen.Lit(encodeProgram(e.Program))))...)
	})
}

// encodeProgram returns program in the text form that the runtime's decodeProgram describes.
func encodeProgram(program pattern.Program) string {
	var charSets, words []string
	sets, numbers := program.Sets()
	setWords := make([]string, len(sets))
	for number, set := range sets {
		if set.Len() <= 1 {
			continue
		}
		var ends []string
		for _, r := range set {
			ends = append(ends, strconv.Itoa(int(r.Lo)), strconv.Itoa(int(r.Hi)))
		}
		setWords[number], charSets = fmt.Sprint("k", len(charSets)), append(charSets, "["+strings.Join(ends, ","))
	}
	for pc, in := range program {
		var word string
		next := in.Next
		switch {
		case in.Op == pattern.Match:
			word, next = "m", pc+1
		case in.Op == pattern.Fail || in.Op == pattern.Consume && len(in.Set) == 0:
			word, next = "f", pc+1
		case in.Op == pattern.Split && in.Other == pc+1:
			word, next = fmt.Sprint("z", in.Next), in.Other
		case in.Op == pattern.Split:
			word = fmt.Sprint("s", in.Other)
		case in.Op == pattern.Save:
			word = fmt.Sprint("g", in.Slot)
		case in.Op == pattern.Require:
			word = fmt.Sprint("a", int(in.Assertion))
		case setWords[numbers[pc]] == "":
			word = fmt.Sprint("c", in.Set[0].Lo)
		default:
			word = setWords[numbers[pc]]
		}
		if next != pc+1 {
			word += fmt.Sprint(">", next)
		}
		words = append(words, word)
	}
	return strings.Join(append(charSets, withRepeats(words)...), " ")
}

// withRepeats compresses the words of an encoded regex program. Where the last one or two words
// recur three or more times, as in a counted loop, it replaces the copies by *period,copies. For
// example, `a b a b a b a b` becomes `a b *2,3`.
func withRepeats(words []string) (short []string) {
	const worthwhile = 3
	for i := 0; i < len(words); {
		period, copies := 0, 0
		for period < min(2, i) && copies < worthwhile {
			period++
			for copies = 0; i+(copies+1)*period <= len(words) && slices.Equal(words[i+copies*period:][:period], words[i-period:i]); {
				copies++
			}
		}
		if copies >= worthwhile {
			short, i = append(short, fmt.Sprintf("*%d,%d", period, copies)), i+period*copies
		} else {
			short, i = append(short, words[i]), i+1
		}
	}
	return short
}
