package driver

import (
	"fmt"
	"iter"
	"strconv"
)

type span = struct{ Pattern, Start, End int }

// RegexSet prints the label and the span of each match in each line of the input. The
// driver cannot name the support package's type for a match, so it is a parameter.
func RegexSet[Match ~span](s *Session, name func(int) string, matches func(string) iter.Seq[Match]) {
	type labelled struct {
		Pattern int    `json:"pattern"`
		Label   string `json:"label,omitempty"`
		match
	}
	scanner, line := scanLines(s.in), 1
	for ; scanner.Scan(); line++ {
		text, found := scanner.Text(), []labelled{}
		for m := range matches(text) {
			m := span(m)
			found = append(found, labelled{m.Pattern, name(m.Pattern), match{Text: text[m.Start:m.End], Start: m.Start, End: m.End}})
		}
		if s.JSON {
			s.PrintJSON(struct {
				Line    int        `json:"line"`
				Matches []labelled `json:"matches"`
			}{line, found})
			continue
		}
		if len(found) == 0 {
			fmt.Fprintf(s.Out, "%d: no match\n", line)
		}
		for _, m := range found {
			label := fmt.Sprint("pattern ", m.Pattern)
			if m.Label != "" {
				label = strconv.Quote(m.Label)
			}
			fmt.Fprintf(s.Out, "%d: %s at %d-%d: %q\n", line, label, m.Start, m.End, m.Text)
		}
	}
	if problem := scanProblem(scanner, line); problem != nil {
		s.fail(problem)
	}
}
