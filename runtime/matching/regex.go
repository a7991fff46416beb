package matching

import (
	"slices"
	"unsafe"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// Compiled builds the methods of [rulegen.Regex] on a generated search. Its fields are
// for generated code to set.
//
// Each regex's type embeds a Compiled, and the Go compiler writes a wrapper
// for each method of each such type. Most methods are therefore marked
// noinline: copying their bodies into the wrappers only slows the build.
//
//rulegen:keep rulegen.Regex
type Compiled struct {
	Source string
	Names  []string // of each group, from group 0
	// Search returns the start and end of the first match at or after start, or -1 and -1. groups
	// is nil, or has two elements for each of Names. On a match Search fills groups, and otherwise
	// it may leave anything there. Pass the returned cursor to the next search of the same text.
	Search func(s string, start int, cursor Cursor, groups []int) (int, int, Cursor)
	// Own is the regex's generated type, which embeds this Compiled. That type has its own
	// MatchString and, if the pattern has groups, its own AppendGroups. Compiled calls them through
	// Own, while a user's call goes straight to the generated code.
	Own interface {
		MatchString(s string) bool
		AppendGroups(dst []int, s string) []int
	}
}

var _ rulegen.Regex = (*Compiled)(nil)

// View returns the bytes of b as a string, without copying them. This is safe for a search, which
// keeps no reference to its text.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// MatchString reports whether s holds a match.
func (re *Compiled) MatchString(s string) bool { return re.Own.MatchString(s) }

// Match reports whether b holds a match.
func (re *Compiled) Match(b []byte) bool { return re.Own.MatchString(View(b)) }

// AppendGroups returns dst with the result of FindStringSubmatchIndex appended.
//
//go:noinline
func (re *Compiled) AppendGroups(dst []int, s string) []int {
	// The type of a pattern with groups overrides this method, so here there is only group 0.
	if start, end := re.first(s); start >= 0 {
		return append(dst, start, end)
	}
	return dst
}

// AppendGroupsBytes is AppendGroups for bytes, which it does not copy.
func (re *Compiled) AppendGroupsBytes(dst []int, b []byte) []int {
	return re.AppendGroups(dst, View(b))
}

// SpareCapacity returns the n elements that follow dst within its capacity, or nil if there are
// fewer. A search can then write its groups where AppendGroups wants them.
func SpareCapacity(dst []int, n int) []int {
	if Full(dst, n) {
		return nil
	}
	return dst[len(dst):][:n]
}

// Appended returns dst with groups appended, or dst unchanged if start is -1, which means no match.
// groups may already lie in the [SpareCapacity] of dst.
func Appended(dst, groups []int, start int) []int {
	switch {
	case start < 0:
		return dst
	case Full(dst, len(groups)):
		return append(dst, groups...)
	}
	return dst[:len(dst)+len(groups)]
}

func (re *Compiled) first(s string) (start, end int) {
	start, end, _ = re.Search(s, 0, Cursor{}, nil)
	return start, end
}

// Find returns the first match, or nil.
//
//go:noinline
func (re *Compiled) Find(b []byte) []byte { return cutBytes(b)(re.first(View(b))) }

// FindString returns the first match, or "".
//
//go:noinline
func (re *Compiled) FindString(s string) string { return cutString(s)(re.first(s)) }

// FindIndex returns the start and end of the first match, or nil.
func (re *Compiled) FindIndex(b []byte) []int { return re.FindStringIndex(View(b)) }

// FindStringIndex returns the start and end of the first match, or nil.
//
//go:noinline
func (re *Compiled) FindStringIndex(s string) []int {
	if start, end := re.first(s); start >= 0 {
		return []int{start, end}
	}
	return nil
}

// FindSubmatchIndex returns the start and end of each group of the first match, or nil.
func (re *Compiled) FindSubmatchIndex(b []byte) []int {
	return re.FindStringSubmatchIndex(View(b))
}

// FindStringSubmatchIndex returns the start and end of each group of the first match, or nil.
//
//go:noinline
func (re *Compiled) FindStringSubmatchIndex(s string) []int {
	if len(re.Names) == 1 {
		return re.FindStringIndex(s)
	}
	return slices.Clip(re.Own.AppendGroups(nil, s))
}

// FindSubmatch returns the text of each group of the first match, or nil.
//
//go:noinline
func (re *Compiled) FindSubmatch(b []byte) [][]byte {
	return cutGroups(re.FindSubmatchIndex(b), cutBytes(b))
}

// FindStringSubmatch returns the text of each group of the first match, or nil.
//
//go:noinline
func (re *Compiled) FindStringSubmatch(s string) []string {
	return cutGroups(re.FindStringSubmatchIndex(s), cutString(s))
}

// FirstGroup returns the text in s of the first group, among the group numbers in candidates, that
// is not empty, or "". groups holds the start and end of each group of a match. A generated Parse
// method uses it where several groups share a name.
func FirstGroup(s string, groups []int, candidates ...int) string {
	for _, group := range candidates {
		if groups[2*group] < groups[2*group+1] {
			return s[groups[2*group]:groups[2*group+1]]
		}
	}
	return ""
}

func cutString(s string) func(start, end int) string {
	return func(start, end int) string {
		if start < 0 {
			return ""
		}
		return s[start:end]
	}
}

func cutBytes(b []byte) func(start, end int) []byte {
	return func(start, end int) []byte {
		if start < 0 {
			return nil
		}
		return b[start:end:end]
	}
}

func cutGroups[T string | []byte](groups []int, cut func(start, end int) T) []T {
	if groups == nil {
		return nil
	}
	texts := make([]T, len(groups)/2)
	for i := range texts {
		texts[i] = cut(groups[2*i], groups[2*i+1])
	}
	return texts
}

// NumSubexp returns the number of groups, not counting the whole match.
func (re *Compiled) NumSubexp() int { return len(re.Names) - 1 }

// SubexpNames returns the name of each group. The caller must not change the slice.
func (re *Compiled) SubexpNames() []string { return re.Names }

// SubexpIndex returns the number of the first group called name, or -1.
//
//go:noinline
func (re *Compiled) SubexpIndex(name string) int {
	if name == "" {
		return -1
	}
	return slices.Index(re.Names, name)
}

// String returns the pattern.
func (re *Compiled) String() string { return re.Source }

// AppendText appends the pattern to b.
//
//go:noinline
func (re *Compiled) AppendText(b []byte) ([]byte, error) { return append(b, re.Source...), nil }

// MarshalText returns the pattern.
func (re *Compiled) MarshalText() ([]byte, error) { return re.AppendText(nil) }
