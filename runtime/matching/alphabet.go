package matching

import (
	"slices"
	"unicode/utf8"
)

// Alphabet partitions the characters into classes whose members a program treats alike, so that a
// DFA needs one transition for each class and not for each character. Other engines call these byte
// classes; here they hold whole characters. Class 0 stands for the edge of the text.
//
// For example, [a-f]+c has three more classes: c, the rest of a to f, and all other characters.
//
//rulegen:partial
type Alphabet struct {
	// Count is the number of classes, including class 0.
	Count int
	// ASCII holds the class of each ASCII character.
	ASCII [utf8.RuneSelf]int32
	// From cuts the characters into intervals: it holds the first character of each, ascending.
	// Classes holds the class of each interval.
	From    []rune
	Classes []int32
	// pages speeds up the search in From: pages[n] is the interval that holds character 64*n.
	pages    []int32
	sample   []rune    // one member of each class
	Contexts []Context // the context of each class
}

// NewAlphabet partitions the characters so that each of sets is a union of whole classes, and so
// that each of assertions treats all members of a class alike. A set is the ends of its ranges.
func NewAlphabet(sets [][]rune, assertions []Assertion) *Alphabet {
	var inspected [ContextCount]bool
	for _, assertion := range assertions {
		inspected[assertion.Inspects()] = true
	}
	sets = slices.Clip(sets)
	if inspected[NewlineContext] {
		sets = append(sets, []rune{'\n', '\n'})
	}
	if inspected[WordContext] {
		sets = append(sets, []rune("09AZ__az"))
	}
	a := &Alphabet{sample: []rune{-1}, Contexts: []Context{EdgeContext}}
	a.divide(sets)
	for i, char := range a.From {
		if int(a.Classes[i]) < len(a.sample) {
			continue
		}
		// A context that no assertion inspects would only multiply the states of a DFA.
		context := contextAt(string(char), 0)
		if !inspected[context] {
			context = OtherContext
		}
		a.sample, a.Contexts = append(a.sample, char), append(a.Contexts, context)
	}
	a.Count = len(a.sample)
	for char := range a.ASCII {
		a.ASCII[char] = a.Classes[lastNotAbove(a.From, rune(char))]
	}
	for char := rune(0); char < a.From[len(a.From)-1]+64; char += 64 {
		a.pages = append(a.pages, int32(lastNotAbove(a.From, char)))
	}
	return a
}

// alphabetOf returns the alphabet of a program.
func alphabetOf(program []Instruction) *Alphabet {
	var sets [][]rune
	var assertions []Assertion
	var chars []rune
	known := map[*CharSet]bool{}
	for _, in := range program {
		switch {
		case in.Op == OpAssert:
			assertions = append(assertions, in.assertion())
		case in.Op == OpChar:
			chars = append(chars, in.Arg)
		case in.Op == OpCharSet && !known[in.charSet]:
			known[in.charSet], sets = true, append(sets, in.ranges())
		}
	}
	slices.Sort(chars)
	chars = slices.Compact(chars)
	ends, sets := make([]rune, 0, 2*len(chars)), slices.Grow(sets, len(chars))
	for _, char := range chars {
		ends = append(ends, char, char)
		sets = append(sets, ends[len(ends)-2:])
	}
	return NewAlphabet(sets, assertions)
}

// ClassesOf returns, ascending, the classes that make up one of the sets given to [NewAlphabet].
func (a *Alphabet) ClassesOf(set []rune) (members []int32) {
	a.eachInterval(set, func(i int) { members = append(members, a.Classes[i]) })
	slices.Sort(members)
	return slices.Compact(members)
}

// divide sets a.From and a.Classes to the coarsest partition in which each of sets is a union of
// classes. It numbers the classes from 1, in the order of their first characters.
func (a *Alphabet) divide(sets [][]rune) {
	a.From = append(make([]rune, 0, 2+4*len(sets)), 0, utf8.RuneSelf)
	for _, ends := range sets {
		for i := 0; i < len(ends); i += 2 {
			a.From = append(a.From, ends[i], (ends[i+1]+1)%(utf8.MaxRune+1))
		}
	}
	slices.Sort(a.From)
	a.From = slices.Clone(slices.Compact(a.From))
	a.Classes = make([]int32, len(a.From))
	// Partition refinement: each set moves its members from their old class c to a new class
	// splitTo[c].
	splitTo := make([]int32, 1, 1+2*len(sets))
	for _, ends := range sets {
		firstNew := int32(len(splitTo))
		a.eachInterval(ends, func(i int) {
			old := a.Classes[i]
			if splitTo[old] < firstNew {
				splitTo = append(splitTo, 0)
				splitTo[old] = int32(len(splitTo) - 1)
			}
			a.Classes[i] = splitTo[old]
		})
	}
	numbers, count := make([]int32, len(splitTo)), int32(0)
	for i, class := range a.Classes {
		if numbers[class] == 0 {
			count++
			numbers[class] = count
		}
		a.Classes[i] = numbers[class]
	}
}

// eachInterval calls visit with the index in a.From of each interval within a set, which is given
// by the ends of its ranges.
func (a *Alphabet) eachInterval(ends []rune, visit func(i int)) {
	for ; len(ends) > 0; ends = ends[2:] {
		for i, _ := slices.BinarySearch(a.From, ends[0]); i < len(a.From) && a.From[i] <= ends[1]; i++ {
			visit(i)
		}
	}
}

// classAt returns the class and the width in bytes of the character at position i. Outside s it
// returns class 0 and width 1.
func (a *Alphabet) classAt(s string, i int) (class, width int) {
	switch {
	case uint(i) >= uint(len(s)):
		return 0, 1
	case s[i] < utf8.RuneSelf:
		return int(a.ASCII[s[i]]), 1
	}
	char, width := wideChar(s, i)
	return a.classOf(char), width
}

// classOf returns the class of any character.
func (a *Alphabet) classOf(char rune) int {
	at := int(a.pages[min(int(char>>6), len(a.pages)-1)])
	for at+1 < len(a.From) && a.From[at+1] <= char {
		at++
	}
	return int(a.Classes[at])
}

// classBefore is classAt for the character that ends at i.
func (a *Alphabet) classBefore(s string, i int) (class, width int) {
	if i == 0 || s[i-1] < utf8.RuneSelf {
		return a.classAt(s, i-1)
	}
	char, width := wideCharBefore(s, i)
	return a.classOf(char), width
}
