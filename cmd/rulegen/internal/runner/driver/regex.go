package driver

import (
	"cmp"
	"fmt"
	"strconv"
)

// A Matcher is the part of a generated regex that Regex uses.
type Matcher interface {
	FindAllStringSubmatchIndex(s string, n int) [][]int
	SubexpNames() []string
}

type match struct {
	Text   string             `json:"text"`
	Start  int                `json:"start"`
	End    int                `json:"end"`
	Groups map[string]*string `json:"groups,omitempty"` // by name or number; null if it took no part
}

// Regex prints the matches and groups of each line of the input.
func (s *Session) Regex(re Matcher) {
	var groups []string
	for i, name := range re.SubexpNames()[1:] {
		groups = append(groups, cmp.Or(name, strconv.Itoa(i+1)))
	}
	scanner, line := scanLines(s.in), 1
	for ; scanner.Scan(); line++ {
		matches := findMatches(re, groups, scanner.Text())
		if s.JSON {
			s.PrintJSON(struct {
				Line    int     `json:"line"`
				Matches []match `json:"matches"`
			}{line, matches})
			continue
		}
		if len(matches) == 0 {
			fmt.Fprintf(s.Out, "%d: no match\n", line)
		}
		for _, m := range matches {
			fmt.Fprintf(s.Out, "%d: %q", line, m.Text)
			for _, name := range groups {
				fmt.Fprintf(s.Out, " %s=%s", name, s.names.Full(m.Groups[name]))
			}
			fmt.Fprintln(s.Out)
		}
	}
	if problem := scanProblem(scanner, line); problem != nil {
		s.fail(problem)
	}
}

func findMatches(re Matcher, groups []string, text string) []match {
	matches := []match{}
	for _, at := range re.FindAllStringSubmatchIndex(text, -1) {
		m := match{Text: text[at[0]:at[1]], Start: at[0], End: at[1], Groups: map[string]*string{}}
		for i, name := range groups {
			var group *string
			if start, end := at[2*i+2], at[2*i+3]; start >= 0 {
				part := text[start:end]
				group = &part
			}
			m.Groups[name] = cmp.Or(m.Groups[name], group) // groups may share a name
		}
		matches = append(matches, m)
	}
	return matches
}
