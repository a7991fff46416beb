package serve

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"
)

// A hunk is an edit of whole lines. Among repeated lines, an insertion or a deletion gives the same
// text at several places, and the texts do not tell which the author meant. from and to are the
// offsets between which all those places lie.
type hunk struct {
	udiff.Edit
	from, to int
}

// diffBlocks returns the hunks that turn before into after. Each text must end in a line end.
//
// A plain diff pairs equal lines wherever they stand. If a rule set is added below another, it may
// pair the old `otherwise 0` with that of the new set, and a merge would then carry an edit of that
// line into the wrong set. So lines are first paired only within the same indented block.
func diffBlocks(before, after string) (hunks []hunk) {
	a, b := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	offsets := []int{0}
	for i, line := range a {
		offsets = append(offsets, offsets[i]+len(line))
	}
	// add records a difference between x and y, which stand for the lines of a and b from aStart and bStart on.
	add := func(x, y []string, d lcs.Diff, aStart, bStart int) {
		from, to := slideRange(x, y, d)
		edit := udiff.Edit{Start: offsets[aStart+d.Start], End: offsets[aStart+d.End], New: strings.Join(b[bStart+d.ReplStart:bStart+d.ReplEnd], "")}
		hunks = append(hunks, hunk{edit, offsets[aStart+from], offsets[aStart+to]})
	}
	aKeys, bKeys := blockKeys(a), blockKeys(b)
	for _, d := range lcs.DiffLines(aKeys, bKeys) {
		x, y := a[d.Start:d.End], b[d.ReplStart:d.ReplEnd]
		if len(x) == 0 || len(y) == 0 || countBlocks(x) != countBlocks(y) {
			add(aKeys, bKeys, d, 0, 0)
			continue
		}
		// Renaming a block changes the keys of all its lines. No block has come or gone here, so their text can pair them.
		for _, inner := range lcs.DiffLines(x, y) {
			add(x, y, inner, d.Start, d.ReplStart)
		}
	}
	return hunks
}

// slideRange returns the range of lines of a over which d could move, and still turn a into b.
func slideRange(a, b []string, d lcs.Diff) (from, to int) {
	from, to = d.Start, d.End
	if d.Start < d.End && d.ReplStart < d.ReplEnd {
		return from, to
	}
	for i, j := d.End-1, d.ReplEnd-1; min(i, j, from-1) >= 0 && a[i] == b[j]; i, j = i-1, j-1 {
		from--
	}
	for i, j := d.Start, d.ReplStart; to < len(a) && j < len(b) && a[i] == b[j]; i, j = i+1, j+1 {
		to++
	}
	return from, to
}

// blockKeys returns each line with the first lines of the blocks around it put in front. A closing
// bracket belongs to the block that it closes, and a blank line to the line above.
func blockKeys(lines []string) (keys []string) {
	type block struct {
		indent int
		key    string
	}
	open := []block{{indent: -1}}
	for _, line := range lines {
		text := strings.TrimSpace(line)
		if text == "" {
			keys = append(keys, open[len(open)-1].key+line)
			continue
		}
		indent, closes := indentOf(line), strings.ContainsAny(text[:1], ")]}")
		open = slices.DeleteFunc(open, func(b block) bool { return b.indent > indent || b.indent == indent && !closes })
		key := open[len(open)-1].key + line
		keys, open = append(keys, key), append(open, block{indent, key})
	}
	return keys
}

// countBlocks returns how many times the indent of lines increases.
func countBlocks(lines []string) (count int) {
	lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.TrimSpace(line) == "" })
	for i := 1; i < len(lines); i++ {
		if indentOf(lines[i]) > indentOf(lines[i-1]) {
			count++
		}
	}
	return count
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
