package rulegen

import (
	"io"
	"iter"
)

// RegexSet is satisfied by every generated regex set. Patterns are numbered from 0 in written
// order, and every answer is the one that a loop over package regexp would give. The methods for
// []byte do not copy their text.
//
// A module's copy of this package has MatchesReader, AppendGroups and LongestAt, and the twins for
// []byte, only if the module calls them. So run rulegen again after writing the first call.
type RegexSet interface {
	// Len returns the number of patterns.
	Len() int
	// Name returns the label of pattern i, or "" if it has none.
	Name(i int) string
	// Regex returns pattern i as a separate regex.
	Regex(i int) Regex

	// MatchString reports whether any pattern matches in s.
	MatchString(s string) bool
	// First returns the lowest-numbered pattern that matches anywhere in s.
	First(s string) (pattern int, ok bool)
	// Which yields every pattern that matches in s, ascending.
	Which(s string) iter.Seq[int]
	// Matches yields what FindAllStringIndex finds for each pattern, ordered by start and then by pattern.
	Matches(s string) iter.Seq[Match]
	// MatchesReader yields what Matches gives on all the text of r, each match as soon as no later text
	// could change it. It holds text only while a match in progress needs it. An error ends the
	// sequence: that of r, or one that names a pattern that needs over 64 MiB at once.
	//rulegen:optional
	MatchesReader(r io.Reader) iter.Seq2[StreamMatch, error]
	// At returns the first pattern that has a match starting exactly at offset, and where that ends.
	// ^ and \b see the text before offset.
	At(s string, offset int) (pattern, end int, ok bool)
	// LongestAt is like At, but returns the pattern whose match is longest, and the first of equals.
	//rulegen:optional
	LongestAt(s string, offset int) (pattern, end int, ok bool)
	// AppendGroups returns dst with the groups of the pattern's match that starts exactly at start
	// appended, in the form of FindStringSubmatchIndex. If none starts there, it returns dst unchanged.
	//rulegen:optional
	AppendGroups(dst []int, s string, pattern, start int) []int

	Match(b []byte) bool
	FirstBytes(b []byte) (pattern int, ok bool)
	WhichBytes(b []byte) iter.Seq[int]
	MatchesBytes(b []byte) iter.Seq[Match]
	AtBytes(b []byte, offset int) (pattern, end int, ok bool)
	//rulegen:optional
	LongestAtBytes(b []byte, offset int) (pattern, end int, ok bool)
	//rulegen:optional
	AppendGroupsBytes(dst []int, b []byte, pattern, start int) []int
}

// Match says that a pattern of a set matches from byte Start of a text up to byte End.
type Match struct{ Pattern, Start, End int }

// StreamMatch is a [Match] in a stream. Start and End count bytes from the start of the stream.
type StreamMatch struct {
	Pattern    int
	Start, End int64
	Line       int64  // of Start, from 1. A line ends at each \n
	Text       string // what matched; it stays valid
}
