package driver

import (
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strconv"
	"strings"
)

// These are the underlying types of a regex set's matches. The driver cannot import the types themselves,
// which are in the user's copy of the runtime.
type (
	setMatch    = struct{ Pattern, Start, End int }
	streamMatch = struct {
		Pattern          int
		Start, End, Line int64
		Text             string
	}
)

// matchInStream is what -json prints for one match with -stream.
type matchInStream struct {
	Line    int64              `json:"line"`
	Pattern int                `json:"pattern"`
	Label   string             `json:"label,omitempty"`
	Text    string             `json:"text"`
	Start   int64              `json:"start"`
	End     int64              `json:"end"`
	Groups  map[string]*string `json:"groups,omitempty"`
}

// SetGroups describes the groups of a regex set.
type SetGroups struct {
	Exist bool // whether any pattern has a group
	// InLookaround holds, by pattern, the numbers of the groups inside a lookaround. A stream leaves
	// them out: see [streamWindow.groups].
	InLookaround map[int][]int
}

// ServeRegexSet is [Session.ServeRegex] for a regex set, of which it takes the methods Name, Regex, Matches,
// AppendGroupsBytes and MatchesReader. With [Request.Stream], it searches the input as one text.
func ServeRegexSet[Regex Matcher, Match ~setMatch, StreamMatch ~streamMatch](
	s *Session,
	label func(int) string,
	regex func(int) Regex,
	matches func(string) iter.Seq[Match],
	appendGroups func(dst []int, b []byte, pattern, start int) []int,
	matchesReader func(io.Reader) iter.Seq2[StreamMatch, error],
	setGroups SetGroups,
) {
	find := func(line string) (found []match) {
		text := []byte(line)
		for m := range matches(line) {
			m := setMatch(m)
			groups, at := groupNames(regex(m.Pattern)), []int{m.Start, m.End}
			if len(groups) > 0 {
				at = appendGroups(nil, text, m.Pattern, m.Start)
			}
			whole := newMatch(line, groups, at)
			whole.Pattern, whole.Label = &m.Pattern, label(m.Pattern)
			found = append(found, whole)
		}
		return found
	}
	describe := func(m match) string {
		return fmt.Sprintf("%s at %d-%d: %s", patternName(*m.Pattern, m.Label), m.Start, m.End, s.describeGroups(m, groupNames(regex(*m.Pattern))))
	}
	s.serve(func() *LineError {
		switch {
		case s.request.Texts != nil:
			s.send(Reply{Details: Details{Marks: markSet(label, matches, s.request.Texts)}})
			return nil
		case s.request.Stream:
			var input io.Reader = announcingReader{s}
			window := &streamWindow{source: input, size: windowSize, appendGroups: appendGroups}
			if setGroups.Exist {
				input = window
			}
			return answerStream(s, label, matchesReader(input), func(m streamMatch) (match, []string, error) {
				return window.withGroups(m, groupNames(regex(m.Pattern)), setGroups.InLookaround[m.Pattern])
			})
		}
		return s.answerLines(find, describe)
	})
}

// withGroups returns the text and groups of m, given the names of all its pattern's groups and the numbers
// of those to leave out. It also returns the names that remain.
func (w *streamWindow) withGroups(m streamMatch, names []string, leftOut []int) (_ match, shown []string, _ error) {
	found := match{Text: m.Text}
	if len(names) == 0 {
		return found, nil, nil
	}
	at, err := w.groups(m)
	if err != nil {
		return found, nil, err
	}
	start := at[0]
	for i := range at {
		if at[i] -= start; slices.Contains(leftOut, i/2) {
			at[i] = -1
		}
	}
	found = newMatch(m.Text, names, at)
	for _, number := range leftOut {
		delete(found.Groups, names[number-1])
	}
	return found, slices.DeleteFunc(names, func(name string) bool { _, has := found.Groups[name]; return !has }), nil
}

// answerStream prints matches in the way that [Session.answerLines] does, but each by itself. An error
// gets the line of the last match. withGroups is as [streamWindow.withGroups].
func answerStream[StreamMatch ~streamMatch](
	s *Session,
	label func(int) string,
	matches iter.Seq2[StreamMatch, error],
	withGroups func(streamMatch) (match, []string, error),
) *LineError {
	line, printer := 1, Printer{JSON: s.request.Result, Out: s.out, Errs: os.Stderr}
	for m, err := range matches {
		m := streamMatch(m)
		var found match
		var groups []string
		if err == nil {
			found, groups, err = withGroups(m)
		}
		switch {
		case err != nil:
			return errorAt(line, "%s", strings.TrimPrefix(err.Error(), "rulegen: "))
		case printer.JSON:
			printer.PrintJSON(matchInStream{m.Line, m.Pattern, label(m.Pattern), m.Text, m.Start, m.End, found.Groups})
		default:
			name := patternName(m.Pattern, label(m.Pattern))
			printer.Print(Answer{Text: fmt.Sprintf("%d: %s at %d-%d: %s", m.Line, name, m.Start, m.End, s.describeGroups(found, groups))})
		}
		line = int(m.Line)
	}
	return nil
}

// patternName returns the quoted label of a pattern, or its number if it has none.
func patternName(pattern int, label string) string {
	if label != "" {
		return strconv.Quote(label)
	}
	return fmt.Sprint("pattern ", pattern)
}
