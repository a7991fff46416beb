package driver

import (
	"cmp"
	"iter"
	"strconv"
)

// MaxMarks is how many matches are given for one request.
const MaxMarks = 1000

// A Marked is a match or one of its groups, in bytes of a text. A group that took no part starts at -1.
type Marked struct {
	Text       int    // which of the request's
	Name       string // of a group, or of the pattern in a set
	Start, End int
	Groups     []Marked
}

// MarkRegex answers each list of texts with its first matches, and one more if there are over [MaxMarks].
func (s *Session) MarkRegex(re Matcher) {
	answerEach(s, func(texts []string) (marks []Marked) {
		for i, text := range texts {
			for _, at := range re.FindAllStringSubmatchIndex(text, MaxMarks+1-len(marks)) {
				mark := Marked{Text: i, Start: at[0], End: at[1]}
				for g, name := range re.SubexpNames()[1:] {
					mark.Groups = append(mark.Groups, Marked{Name: cmp.Or(name, strconv.Itoa(g+1)), Start: at[2*g+2], End: at[2*g+3]})
				}
				marks = append(marks, mark)
			}
		}
		return marks
	})
}

// MarkSet is [Session.MarkRegex] for a set.
func MarkSet[Match ~span](s *Session, name func(int) string, matches func(string) iter.Seq[Match]) {
	answerEach(s, func(texts []string) (marks []Marked) {
		for i, text := range texts {
			for m := range matches(text) {
				if len(marks) > MaxMarks {
					return marks
				}
				m := span(m)
				marks = append(marks, Marked{Text: i, Name: cmp.Or(name(m.Pattern), "pattern "+strconv.Itoa(m.Pattern)), Start: m.Start, End: m.End})
			}
		}
		return marks
	})
}
