package driver

import (
	"fmt"
	"io"
	"iter"
	"os"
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
	Line    int64  `json:"line"`
	Pattern int    `json:"pattern"`
	Label   string `json:"label,omitempty"`
	Text    string `json:"text"`
	Start   int64  `json:"start"`
	End     int64  `json:"end"`
}

// ServeRegexSet is [Session.ServeRegex] for a regex set, of which it takes the methods Name, Regex, Matches,
// AppendGroups and MatchesReader. With [Request.Stream], it searches the input as one text.
func ServeRegexSet[Regex Matcher, Match ~setMatch, StreamMatch ~streamMatch](
	s *Session,
	label func(int) string,
	regex func(int) Regex,
	matches func(string) iter.Seq[Match],
	appendGroups func(dst []int, s string, pattern, start int) []int,
	matchesReader func(io.Reader) iter.Seq2[StreamMatch, error],
) {
	find := func(line string) (found []match) {
		for m := range matches(line) {
			m := setMatch(m)
			groups, at := groupNames(regex(m.Pattern)), []int{m.Start, m.End}
			if len(groups) > 0 {
				at = appendGroups(nil, line, m.Pattern, m.Start)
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
			return answerStream(s, label, matchesReader(announcingReader{s}))
		}
		return s.answerLines(find, describe)
	})
}

// answerStream prints matches in the way that [Session.answerLines] does, but each by itself. An error
// gets the line of the last match.
func answerStream[StreamMatch ~streamMatch](s *Session, label func(int) string, matches iter.Seq2[StreamMatch, error]) *LineError {
	line, printer := 1, Printer{JSON: s.request.Result, Out: s.out, Errs: os.Stderr}
	for m, err := range matches {
		m := streamMatch(m)
		switch {
		case err != nil:
			return errorAt(line, "%s", strings.TrimPrefix(err.Error(), "rulegen: "))
		case printer.JSON:
			printer.PrintJSON(matchInStream{m.Line, m.Pattern, label(m.Pattern), m.Text, m.Start, m.End})
		default:
			printer.Print(Answer{Text: fmt.Sprintf("%d: %s at %d-%d: %q", m.Line, patternName(m.Pattern, label(m.Pattern)), m.Start, m.End, m.Text)})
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
