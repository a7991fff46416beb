package main

import (
	"errors"
	"io"
	"math"
	"regexp/syntax"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// A source is a file from which the text around a match can be read again, to find the match's groups.
type source struct {
	file  io.ReaderAt
	whole []byte // all of the file, once a match has needed it
}

// groups returns what AppendGroups gives for m. Its offsets count from any place before the match.
//
// Without lookaround, a pattern sees just one byte on each side of its match, for \b, ^ and $. So if
// that much text gives the same match, it gives the same groups. It may give a longer match, in which
// $ takes the cut for the end of the file. Only then, or for a pattern with lookaround, is the whole file read.
func (s *source) groups(m rulegen.StreamMatch) (_ []int, err error) {
	pattern := Secrets.Regex(m.Pattern)
	if pattern.NumSubexp() == 0 {
		return []int{0, len(m.Text)}, nil
	}
	// Go's own parser refuses lookaround, and atomic groups too, which can look as far.
	if _, err := syntax.Parse(pattern.String(), syntax.Perl); err == nil {
		from := max(m.Start-1, 0)
		near, err := io.ReadAll(io.NewSectionReader(s.file, from, m.End+1-from))
		if groups := groupsIn(near, int(m.Start-from), m); groups != nil || err != nil {
			return groups, err
		}
	}
	if s.whole == nil {
		if s.whole, err = io.ReadAll(io.NewSectionReader(s.file, 0, math.MaxInt64)); err != nil {
			return nil, err
		}
	}
	if groups := groupsIn(s.whole, int(m.Start), m); groups != nil {
		return groups, nil
	}
	return nil, errors.New("the file changed while it was searched")
}

// groupsIn returns the groups of m, which begins at start in text, or nil if text has no such match there.
func groupsIn(text []byte, start int, m rulegen.StreamMatch) []int {
	groups := Secrets.AppendGroupsBytes(nil, text, m.Pattern, start)
	if groups == nil || string(text[start:groups[1]]) != m.Text {
		return nil
	}
	return groups
}
