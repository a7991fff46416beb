package driver

import (
	"cmp"
	"iter"
	"strconv"
)

// MaxMarks is the most matches that the page shows. A reply has one more if there are more, so that the page can say so.
const MaxMarks = 1000

// A Marked is the span of a match, or of one of its groups, as byte offsets.
// For a group that took no part in the match, Start is -1.
type Marked struct {
	Text       int    // the index in [Request.Texts] of the text that matched
	Name       string // the name or number of a group, or the label of a pattern in a set
	Start, End int
	Groups     []Marked
}

// markRegex returns the matches of re in texts, in order and with their groups. It stops after
// [MaxMarks]+1 in all.
func markRegex(re Matcher, texts []string) (marks []Marked) {
	groups := groupNames(re)
	for i, text := range texts {
		for _, at := range re.FindAllStringSubmatchIndex(text, MaxMarks+1-len(marks)) {
			mark := Marked{Text: i, Start: at[0], End: at[1]}
			for g, name := range groups {
				mark.Groups = append(mark.Groups, Marked{Name: name, Start: at[2*g+2], End: at[2*g+3]})
			}
			marks = append(marks, mark)
		}
	}
	return marks
}

// markSet returns the matches of a regex set in texts, in order, and stops after [MaxMarks]+1 in
// all. matches finds them in one text, and label gives the name of a pattern from its number.
func markSet[Match ~setMatch](label func(int) string, matches func(string) iter.Seq[Match], texts []string) (marks []Marked) {
	for i, text := range texts {
		for m := range matches(text) {
			if len(marks) > MaxMarks {
				return marks
			}
			m := setMatch(m)
			marks = append(marks, Marked{Text: i, Name: cmp.Or(label(m.Pattern), "pattern "+strconv.Itoa(m.Pattern)), Start: m.Start, End: m.End})
		}
	}
	return marks
}
