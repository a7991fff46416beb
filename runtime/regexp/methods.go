package regexp

import (
	"strings"

	"github.com/rulegen/rulegen/runtime/matching"
)

// Match reports whether b holds a match.
func (re *Regexp) Match(b []byte) bool {
	if recording {
		defer startTimer(re, len(b)).stop()
	}
	if re.isKnown() {
		return re.searcher(matching.View(b)).Match(b)
	}
	return re.fallback().Match(b)
}

// MatchString reports whether s holds a match.
func (re *Regexp) MatchString(s string) bool {
	if recording {
		defer startTimer(re, len(s)).stop()
	}
	if re.isKnown() {
		return re.searcher(s).MatchString(s)
	}
	return re.fallback().MatchString(s)
}

// Find returns the first match in b, or nil.
func (re *Regexp) Find(b []byte) []byte {
	if recording {
		defer startTimer(re, len(b)).stop()
	}
	if re.isKnown() {
		return re.searcher(matching.View(b)).Find(b)
	}
	return re.fallback().Find(b)
}

// FindIndex returns the start and end of the first match in b, or nil.
func (re *Regexp) FindIndex(b []byte) []int {
	if recording {
		defer startTimer(re, len(b)).stop()
	}
	if re.isKnown() {
		return re.searcher(matching.View(b)).FindIndex(b)
	}
	return re.fallback().FindIndex(b)
}

// FindSubmatch returns the text of each group of the first match in b, or nil.
func (re *Regexp) FindSubmatch(b []byte) [][]byte {
	if recording {
		defer startTimer(re, len(b)).stop()
	}
	if re.isKnown() {
		return re.searcher(matching.View(b)).FindSubmatch(b)
	}
	return re.fallback().FindSubmatch(b)
}

// FindSubmatchIndex returns the start and end of each group of the first match in b, or nil.
func (re *Regexp) FindSubmatchIndex(b []byte) []int {
	if recording {
		defer startTimer(re, len(b)).stop()
	}
	if re.isKnown() {
		return re.searcher(matching.View(b)).FindSubmatchIndex(b)
	}
	return re.fallback().FindSubmatchIndex(b)
}

// FindAll returns up to n matches in b, or all if n < 0.
func (re *Regexp) FindAll(b []byte, n int) [][]byte {
	if recording {
		defer startTimer(re, len(b)).stop()
	}
	if re.isKnown() {
		return re.searcher(matching.View(b)).FindAll(b, n)
	}
	return re.fallback().FindAll(b, n)
}

// FindAllIndex is like FindAll, but gives the start and end of each match.
func (re *Regexp) FindAllIndex(b []byte, n int) [][]int {
	if recording {
		defer startTimer(re, len(b)).stop()
	}
	if re.isKnown() {
		return re.searcher(matching.View(b)).FindAllIndex(b, n)
	}
	return re.fallback().FindAllIndex(b, n)
}

// FindAllSubmatch is like FindAll, but gives the text of each match's groups.
func (re *Regexp) FindAllSubmatch(b []byte, n int) [][][]byte {
	if recording {
		defer startTimer(re, len(b)).stop()
	}
	if re.isKnown() {
		return re.searcher(matching.View(b)).FindAllSubmatch(b, n)
	}
	return re.fallback().FindAllSubmatch(b, n)
}

// FindAllSubmatchIndex is like FindAll, but gives the start and end of each group.
func (re *Regexp) FindAllSubmatchIndex(b []byte, n int) [][]int {
	if recording {
		defer startTimer(re, len(b)).stop()
	}
	if re.isKnown() {
		return re.searcher(matching.View(b)).FindAllSubmatchIndex(b, n)
	}
	return re.fallback().FindAllSubmatchIndex(b, n)
}

// FindString returns the first match in s, or "".
func (re *Regexp) FindString(s string) string {
	if recording {
		defer startTimer(re, len(s)).stop()
	}
	if re.isKnown() {
		return re.searcher(s).FindString(s)
	}
	return re.fallback().FindString(s)
}

// FindStringIndex returns the start and end of the first match in s, or nil.
func (re *Regexp) FindStringIndex(s string) []int {
	if recording {
		defer startTimer(re, len(s)).stop()
	}
	if re.isKnown() {
		return re.searcher(s).FindStringIndex(s)
	}
	return re.fallback().FindStringIndex(s)
}

// FindStringSubmatch returns the text of each group of the first match in s, or nil.
func (re *Regexp) FindStringSubmatch(s string) []string {
	if recording {
		defer startTimer(re, len(s)).stop()
	}
	if re.isKnown() {
		return re.searcher(s).FindStringSubmatch(s)
	}
	return re.fallback().FindStringSubmatch(s)
}

// FindStringSubmatchIndex returns the start and end of each group of the first match in s, or nil.
func (re *Regexp) FindStringSubmatchIndex(s string) []int {
	if recording {
		defer startTimer(re, len(s)).stop()
	}
	if re.isKnown() {
		return re.searcher(s).FindStringSubmatchIndex(s)
	}
	return re.fallback().FindStringSubmatchIndex(s)
}

// FindAllString returns up to n matches in s, or all if n < 0.
func (re *Regexp) FindAllString(s string, n int) []string {
	if recording {
		defer startTimer(re, len(s)).stop()
	}
	if re.isKnown() {
		return re.searcher(s).FindAllString(s, n)
	}
	return re.fallback().FindAllString(s, n)
}

// FindAllStringIndex is like FindAllString, but gives the start and end of each match.
func (re *Regexp) FindAllStringIndex(s string, n int) [][]int {
	if recording {
		defer startTimer(re, len(s)).stop()
	}
	if re.isKnown() {
		return re.searcher(s).FindAllStringIndex(s, n)
	}
	return re.fallback().FindAllStringIndex(s, n)
}

// FindAllStringSubmatch is like FindAllString, but gives the text of each match's groups.
func (re *Regexp) FindAllStringSubmatch(s string, n int) [][]string {
	if recording {
		defer startTimer(re, len(s)).stop()
	}
	if re.isKnown() {
		return re.searcher(s).FindAllStringSubmatch(s, n)
	}
	return re.fallback().FindAllStringSubmatch(s, n)
}

// FindAllStringSubmatchIndex is like FindAllString, but gives the start and end of each group.
func (re *Regexp) FindAllStringSubmatchIndex(s string, n int) [][]int {
	if recording {
		defer startTimer(re, len(s)).stop()
	}
	if re.isKnown() {
		return re.searcher(s).FindAllStringSubmatchIndex(s, n)
	}
	return re.fallback().FindAllStringSubmatchIndex(s, n)
}

// ReplaceAll replaces each match in src by repl, in which $1 and ${name} stand for groups.
func (re *Regexp) ReplaceAll(src, repl []byte) []byte {
	if recording {
		defer startTimer(re, len(src)).stop()
	}
	if re.isKnown() {
		return re.searcher(matching.View(src)).ReplaceAll(src, repl)
	}
	return re.fallback().ReplaceAll(src, repl)
}

// ReplaceAllLiteral replaces each match in src by repl as it stands.
func (re *Regexp) ReplaceAllLiteral(src, repl []byte) []byte {
	if recording {
		defer startTimer(re, len(src)).stop()
	}
	if re.isKnown() {
		return re.searcher(matching.View(src)).ReplaceAllLiteral(src, repl)
	}
	return re.fallback().ReplaceAllLiteral(src, repl)
}

// ReplaceAllFunc replaces each match in src by what repl returns for it.
func (re *Regexp) ReplaceAllFunc(src []byte, repl func([]byte) []byte) []byte {
	if recording {
		defer startTimer(re, len(src)).stop()
	}
	if re.isKnown() {
		return re.searcher(matching.View(src)).ReplaceAllFunc(src, repl)
	}
	return re.fallback().ReplaceAllFunc(src, repl)
}

// ReplaceAllString replaces each match in src by repl, in which $1 and ${name} stand for groups.
func (re *Regexp) ReplaceAllString(src, repl string) string {
	if recording {
		defer startTimer(re, len(src)).stop()
	}
	if re.isKnown() {
		return detached(re.searcher(src).ReplaceAllString(src, repl), src)
	}
	return re.fallback().ReplaceAllString(src, repl)
}

// ReplaceAllLiteralString replaces each match in src by repl as it stands.
func (re *Regexp) ReplaceAllLiteralString(src, repl string) string {
	if recording {
		defer startTimer(re, len(src)).stop()
	}
	if re.isKnown() {
		return detached(re.searcher(src).ReplaceAllLiteralString(src, repl), src)
	}
	return re.fallback().ReplaceAllLiteralString(src, repl)
}

// ReplaceAllStringFunc replaces each match in src by what repl returns for it.
func (re *Regexp) ReplaceAllStringFunc(src string, repl func(string) string) string {
	if recording {
		defer startTimer(re, len(src)).stop()
	}
	if re.isKnown() {
		return detached(re.searcher(src).ReplaceAllStringFunc(src, repl), src)
	}
	return re.fallback().ReplaceAllStringFunc(src, repl)
}

// detached returns the result of a replacement in src, in memory that src does not share. Generated
// code returns src itself if nothing matches. Go's regexp always makes a copy, which a program relies
// on if src is a view of a buffer that it reuses, or a small part of a large text.
func detached(result, src string) string {
	if result == src {
		return strings.Clone(src)
	}
	return result
}

// Split returns the text between the matches in s, in at most n pieces, or in all if n < 0.
func (re *Regexp) Split(s string, n int) []string {
	if recording {
		defer startTimer(re, len(s)).stop()
	}
	if re.isKnown() {
		return re.searcher(s).Split(s, n)
	}
	return re.fallback().Split(s, n)
}

// Expand appends template to dst, with $1 and ${name} replaced by those groups of a match in src.
func (re *Regexp) Expand(dst []byte, template []byte, src []byte, match []int) []byte {
	if re.isKnown() {
		return re.generated().Expand(dst, template, src, match)
	}
	return re.fallback().Expand(dst, template, src, match)
}

// ExpandString is like [Regexp.Expand], but for strings.
func (re *Regexp) ExpandString(dst []byte, template string, src string, match []int) []byte {
	if re.isKnown() {
		return re.generated().ExpandString(dst, template, src, match)
	}
	return re.fallback().ExpandString(dst, template, src, match)
}

// NumSubexp returns the number of groups, not counting the whole match.
func (re *Regexp) NumSubexp() int {
	if re.isKnown() {
		return re.generated().NumSubexp()
	}
	return re.fallback().NumSubexp()
}

// SubexpNames returns the name of each group, from group 0. The caller must not change the slice.
func (re *Regexp) SubexpNames() []string {
	if re.isKnown() {
		return re.generated().SubexpNames()
	}
	return re.fallback().SubexpNames()
}

// SubexpIndex returns the number of the first group called name, or -1.
func (re *Regexp) SubexpIndex(name string) int {
	if re.isKnown() {
		return re.generated().SubexpIndex(name)
	}
	return re.fallback().SubexpIndex(name)
}
