package matching

import (
	"slices"
	"unicode/utf8"
)

// alphabet divides the characters into columns, whose members a program treats
// alike. Column 0 is the edge of the text.
type alphabet struct {
	count int
	ascii [utf8.RuneSelf]int32
	// from holds the ascending characters at which the column may change, and columns the column from each on.
	from    []rune
	columns []int32
	pages   []int32 // the index in from of every 64th character, up to the last change
	sample  []rune  // a member of each column
	sides   []side  // of each column
}

// side is what assertions need to know about a neighbouring character.
type side uint8

const (
	plainSide side = iota
	edgeSide
	newlineSide
	wordSide
	sideCount
)

// holdsBetween reports whether the instruction's assertion is true between two characters.
func (in *instruction) holdsBetween(behind, ahead side) bool {
	samples := [sideCount]string{plainSide: " ", newlineSide: "\n", wordSide: "a"}
	return in.holds(samples[behind]+samples[ahead], len(samples[behind]))
}

func newAlphabet(instructions []instruction) *alphabet {
	var sets [][]rune // each as the ends of its ranges
	var lines, words bool
	known := map[instruction]bool{}
	for _, in := range instructions {
		kind := instruction{op: in.op, arg: in.arg, class: in.class}
		if in.op == opAssert {
			lines = lines || in.arg == atLineStart || in.arg == atLineEnd
			words = words || in.arg == atWordBoundary || in.arg == notAtWordBoundary
		} else if in.consumes() && !known[kind] {
			known[kind], sets = true, append(sets, in.ranges())
		}
	}
	if lines {
		sets = append(sets, []rune{'\n', '\n'})
	}
	if words {
		sets = append(sets, []rune("09AZ__az"))
	}
	a := &alphabet{sample: []rune{-1}, sides: []side{edgeSide}}
	a.divide(sets)
	for i, char := range a.from {
		if int(a.columns[i]) < len(a.sample) {
			continue
		}
		kind := plainSide
		if lines && char == '\n' {
			kind = newlineSide
		} else if words && IsWord(string(char), 0) {
			kind = wordSide
		}
		a.sample, a.sides = append(a.sample, char), append(a.sides, kind)
	}
	a.count = len(a.sample)
	for char := range a.ascii {
		a.ascii[char] = a.columns[lastNotAbove(a.from, rune(char))]
	}
	for char := rune(0); char < a.from[len(a.from)-1]+64; char += 64 {
		a.pages = append(a.pages, int32(lastNotAbove(a.from, char)))
	}
	return a
}

// divide sets from and columns, numbering the columns in the order of their first characters.
func (a *alphabet) divide(sets [][]rune) {
	a.from = []rune{0, utf8.RuneSelf}
	for _, ends := range sets {
		for i := 0; i < len(ends); i += 2 {
			a.from = append(a.from, ends[i], (ends[i+1]+1)%(utf8.MaxRune+1))
		}
	}
	slices.Sort(a.from)
	a.from = slices.Compact(a.from)
	a.columns = make([]int32, len(a.from))
	// Each set splits its members off the columns that they were in.
	splitTo := []int32{0}
	for _, ends := range sets {
		firstNew := int32(len(splitTo))
		a.eachInterval(ends, func(i int) {
			old := a.columns[i]
			if splitTo[old] < firstNew {
				splitTo = append(splitTo, 0)
				splitTo[old] = int32(len(splitTo) - 1)
			}
			a.columns[i] = splitTo[old]
		})
	}
	numbers, count := make([]int32, len(splitTo)), int32(0)
	for i, column := range a.columns {
		if numbers[column] == 0 {
			count++
			numbers[column] = count
		}
		a.columns[i] = numbers[column]
	}
}

// eachInterval visits the indexes in from of the characters in a set.
func (a *alphabet) eachInterval(ends []rune, visit func(i int)) {
	for ; len(ends) > 0; ends = ends[2:] {
		for i, _ := slices.BinarySearch(a.from, ends[0]); i < len(a.from) && a.from[i] <= ends[1]; i++ {
			visit(i)
		}
	}
}

// columnAt returns the column and the width of the character at i. The edge of the text has width 1.
func (a *alphabet) columnAt(s string, i int) (column, width int) {
	switch {
	case uint(i) >= uint(len(s)):
		return 0, 1
	case s[i] < utf8.RuneSelf:
		return int(a.ascii[s[i]]), 1
	}
	char, width := wideChar(s, i)
	return a.columnOf(char), width
}

func (a *alphabet) columnOf(char rune) int {
	at := int(a.pages[min(int(char>>6), len(a.pages)-1)])
	for at+1 < len(a.from) && a.from[at+1] <= char {
		at++
	}
	return int(a.columns[at])
}

// columnBefore is columnAt for the character that ends at i.
func (a *alphabet) columnBefore(s string, i int) (column, width int) {
	if i == 0 || s[i-1] < utf8.RuneSelf {
		return a.columnAt(s, i-1)
	}
	char, width := wideCharBefore(s, i)
	return a.columnOf(char), width
}
