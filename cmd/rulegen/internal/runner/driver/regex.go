package driver

import (
	"cmp"
	"io"
	"iter"
	"os"
	"strconv"
	"strings"
)

// A Matcher has the methods of a generated regex that the driver uses.
type Matcher interface {
	FindAllStringIndex(s string, n int) [][]int
	FindAllStringSubmatchIndex(s string, n int) [][]int
	SubexpNames() []string
}

// A match is one match of a regex or regex set in a line, in the form that -json prints.
type match struct {
	Pattern *int               `json:"pattern,omitempty"` // the number of the pattern in a set
	Label   string             `json:"label,omitempty"`   // the label of that pattern
	Text    string             `json:"text"`
	Start   int                `json:"start"`
	End     int                `json:"end"`
	Groups  map[string]*string `json:"groups,omitempty"` // by name or number; nil for a group that took no part
}

// lineMatches is what -json prints for one line. Matches is never nil, so that no match prints as [].
type lineMatches struct {
	Line    int     `json:"line"`
	Matches []match `json:"matches"`
}

// ServeRegex answers requests with the matches and groups of re in each line of the input, or in [Request.Texts].
func (s *Session) ServeRegex(re Matcher) {
	groups := groupNames(re)
	describe := func(m match) string { return s.describeGroups(m, groups) }
	s.serve(func() *LineError {
		if s.request.Texts != nil {
			s.send(Reply{Details: Details{Marks: markRegex(re, s.request.Texts)}})
			return nil
		}
		return s.answerLines(func(line string) []match { return findMatches(re, groups, line) }, describe)
	})
}

// groupNames returns the name of each group of re, or its number if it has no name.
func groupNames(re Matcher) (names []string) {
	for i, name := range re.SubexpNames()[1:] {
		names = append(names, cmp.Or(name, strconv.Itoa(i+1)))
	}
	return names
}

// describeGroups returns the text of m, followed by the groups with the given names.
func (s *Session) describeGroups(m match, groups []string) string {
	text := strconv.Quote(m.Text)
	for _, name := range groups {
		text += " " + name + "=" + s.names.Full(m.Groups[name])
	}
	return text
}

func findMatches(re Matcher, groups []string, text string) (matches []match) {
	for _, at := range re.FindAllStringSubmatchIndex(text, -1) {
		matches = append(matches, newMatch(text, groups, at))
	}
	return matches
}

// newMatch returns the match in text that has the offsets at, as from FindStringSubmatchIndex. groups names its groups.
func newMatch(text string, groups []string, at []int) match {
	m := match{Text: text[at[0]:at[1]], Start: at[0], End: at[1], Groups: map[string]*string{}}
	for i, name := range groups {
		var group *string
		if start, end := at[2*i+2], at[2*i+3]; start >= 0 {
			part := text[start:end]
			group = &part
		}
		m.Groups[name] = cmp.Or(m.Groups[name], group) // groups may share a name
	}
	return m
}

// answerLines prints the matches that find returns for each line of the input: as JSON if the request asks
// for that, and otherwise as one line of text for each match. Encoding and decoding a reply for each
// line would cost more than the matching. So the lines are plain output, which the runner passes on, and an
// empty reply before each read of the input tells the runner to show what it has.
func (s *Session) answerLines(find func(line string) []match, describe func(match) string) *LineError {
	number, printer := 0, Printer{JSON: s.request.Result, Out: s.out, Errs: os.Stderr}
	for line, problem := range Lines(announcingReader{s}) {
		if problem != nil {
			return problem
		}
		number++
		matches := find(line)
		if printer.JSON {
			printer.PrintJSON(lineMatches{number, append([]match{}, matches...)})
			continue
		}
		var described []string
		for _, m := range matches {
			described = append(described, describe(m))
		}
		prefix := strconv.Itoa(number) + ": "
		printer.Print(Answer{Text: prefix + cmp.Or(strings.Join(described, "\n"+prefix), "no match")})
	}
	return nil
}

// An announcingReader reads the input of the session's current request, and sends an empty reply before each read.
type announcingReader struct{ session *Session }

func (r announcingReader) Read(p []byte) (int, error) {
	r.session.send(Reply{})
	return r.session.in.Read(p)
}

// Lines yields each line of in. If a line cannot be read, it yields the problem and stops.
func Lines(in io.Reader) iter.Seq2[string, *LineError] {
	return func(yield func(string, *LineError) bool) {
		scanner, number := scanLines(in), 1
		for ; scanner.Scan(); number++ {
			if !yield(scanner.Text(), nil) {
				return
			}
		}
		if problem := scanProblem(scanner, number); problem != nil {
			yield("", problem)
		}
	}
}
