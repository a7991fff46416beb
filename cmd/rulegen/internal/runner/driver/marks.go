package driver

import (
	"cmp"
	"iter"
	"strconv"
)

// MaxMarks is how many matches the page lists. After that many, a match is only counted, unless
// its pattern has fewer than minMarks listed. So a frequent pattern of a set cannot hide a rare one.
const (
	MaxMarks = 1000
	minMarks = 20
)

// A Marked is the span of a match, or of one of its groups, as byte offsets.
// For a group that took no part in the match, Start is -1.
type Marked struct {
	Text       int    // the index in [Request.Texts] of the text that matched
	Name       string // the name or number of a group, or the label of a pattern in a set
	Pattern    int    // the number of the pattern in a set
	Omitted    int    // how many later matches of the pattern are not listed; set only in its last listed match
	Start, End int
	Groups     []Marked
}

// markRegex returns the first [MaxMarks] matches of re in texts, in order and with their groups.
func markRegex(re Matcher, texts []string) (marks []Marked) {
	groups, total := groupNames(re), 0
	for i, text := range texts {
		total += len(re.FindAllStringIndex(text, -1))
		for _, at := range re.FindAllStringSubmatchIndex(text, MaxMarks-len(marks)) {
			mark := Marked{Text: i, Start: at[0], End: at[1]}
			for g, name := range groups {
				mark.Groups = append(mark.Groups, Marked{Name: name, Start: at[2*g+2], End: at[2*g+3]})
			}
			marks = append(marks, mark)
		}
	}
	if total > len(marks) {
		marks[len(marks)-1].Omitted = total - len(marks)
	}
	return marks
}

// markSet returns the matches of a regex set in texts, in order, within the limits of [MaxMarks].
// matches finds them in one text, and label gives the name of a pattern from its number.
func markSet[Match ~setMatch](label func(int) string, matches func(string) iter.Seq[Match], texts []string) (marks []Marked) {
	listed := map[int][]int{} // for each pattern, the indexes of its matches in marks
	for i, text := range texts {
		for m := range matches(text) {
			m := setMatch(m)
			own := listed[m.Pattern]
			if len(marks) >= MaxMarks && len(own) >= minMarks {
				marks[own[len(own)-1]].Omitted++
				continue
			}
			listed[m.Pattern] = append(own, len(marks))
			name := cmp.Or(label(m.Pattern), "pattern "+strconv.Itoa(m.Pattern))
			marks = append(marks, Marked{Text: i, Name: name, Pattern: m.Pattern, Start: m.Start, End: m.End})
		}
	}
	return marks
}
