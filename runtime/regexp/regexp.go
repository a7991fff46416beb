// Package regexp stands in for Go's package regexp. It has the same functions, types and methods,
// with the same results, errors and panics, so see that package for their documentation. The one
// addition is [Regexp.Std].
//
// A pattern is known if rulegen saw it while generating this package: as a constant in the module's
// Go, or in the file regexp.patterns. A known pattern runs on generated code or tables. Any other
// pattern runs on Go's regexp, so a list that is out of date costs speed but never changes a result.
package regexp

import (
	"io"
	"regexp"
	"sync"

	"github.com/rulegen/rulegen/runtime/matching"
	"github.com/rulegen/rulegen/runtime/regexp/known"
)

// Regexp is a compiled regular expression. It is safe for concurrent use, except for the methods
// that change it: [Regexp.Longest] and [Regexp.UnmarshalText].
type Regexp struct {
	// This field takes no room, and makes the type incomparable like Go's. Code that uses reflection,
	// such as errors.Is, can tell the difference.
	_ [0]func()
	// number is 1 plus the index of a known pattern in known.Patterns, and 0 for an unknown one.
	number int
	// direct is the generated code of a known pattern that takes no part in the shared scan, or nil.
	// It spares the quickest searches a call.
	direct *matching.Compiled
	// std is Go's regexp for an unknown pattern. Copies of a Regexp share it, so it is never changed.
	std *regexp.Regexp
	// longest is set for leftmost-longest matching, which always runs on std.
	longest bool
}

// Compile parses a regular expression.
func Compile(expr string) (*Regexp, error) {
	if index, ok := known.Patterns.Lookup(expr); ok {
		return compiled(newKnown(index)), nil
	}
	std, err := regexp.Compile(expr)
	if err != nil {
		return nil, err
	}
	return compiled(&Regexp{std: std}), nil
}

// MustCompile is like [Compile], but panics if the expression cannot be parsed.
func MustCompile(str string) *Regexp {
	if index, ok := known.Patterns.Lookup(str); ok {
		return compiled(newKnown(index))
	}
	return compiled(&Regexp{std: regexp.MustCompile(str)})
}

// newKnown returns a Regexp for the pattern at an index of known.Patterns.
func newKnown(index int) *Regexp {
	re := &Regexp{number: index + 1}
	if p := &known.Patterns.Patterns[index]; !p.Scanned {
		re.direct = p.Code
	}
	return re
}

// compiled returns re, which Compile or MustCompile has just made. A recording build notes it.
func compiled(re *Regexp) *Regexp {
	if recording {
		recordCompile(re)
	}
	return re
}

// CompilePOSIX is like [Compile], but for POSIX syntax and leftmost-longest matches.
func CompilePOSIX(expr string) (*Regexp, error) {
	std, err := regexp.CompilePOSIX(expr)
	if err != nil {
		return nil, err
	}
	return &Regexp{std: std, longest: true}, nil
}

// MustCompilePOSIX is like [CompilePOSIX], but panics if the expression cannot be parsed.
func MustCompilePOSIX(str string) *Regexp {
	return &Regexp{std: regexp.MustCompilePOSIX(str), longest: true}
}

// Match reports whether b holds a match of pattern.
func Match(pattern string, b []byte) (matched bool, err error) {
	re, err := Compile(pattern)
	return err == nil && re.Match(b), err
}

// MatchString reports whether s holds a match of pattern.
func MatchString(pattern string, s string) (matched bool, err error) {
	re, err := Compile(pattern)
	return err == nil && re.MatchString(s), err
}

// MatchReader reports whether the text of r holds a match of pattern.
func MatchReader(pattern string, r io.RuneReader) (matched bool, err error) {
	return regexp.MatchReader(pattern, r)
}

// QuoteMeta returns a regular expression that matches the literal text s.
func QuoteMeta(s string) string { return regexp.QuoteMeta(s) }

// Std returns an equal regular expression of Go's package regexp, for code that needs that type.
// Changing the result, as its Longest does, leaves re as it is. Std of nil is nil.
func (re *Regexp) Std() *regexp.Regexp {
	if re == nil {
		return nil
	}
	std := *re.fallback()
	return &std
}

// fallback returns Go's regexp for the pattern of re. The caller must not change it.
func (re *Regexp) fallback() *regexp.Regexp {
	if re.std != nil {
		return re.std
	}
	return re.makeFallback()
}

// makeFallback is the rare part of [Regexp.fallback], kept apart so that Go inlines the rest.
func (re *Regexp) makeFallback() *regexp.Regexp {
	if !re.isKnown() {
		return new(regexp.Regexp) // The zero Regexp behaves as Go's does.
	}
	std, ok := fallbacks.Load(re.number)
	if !ok {
		std, _ = fallbacks.LoadOrStore(re.number, regexp.MustCompile(re.String()))
	}
	return std.(*regexp.Regexp)
}

// fallbacks holds Go's regexp for each known pattern that has needed one, by Regexp.number.
var fallbacks sync.Map

// isKnown reports whether re runs on generated code or tables.
func (re *Regexp) isKnown() bool { return re.number > 0 }

// generated returns the regex that rulegen made for re, which must be known.
func (re *Regexp) generated() *matching.Compiled { return known.Patterns.Regex(re.number - 1) }

// searcher returns the regex with which to search the text s for re, which must be known.
func (re *Regexp) searcher(s string) *matching.Compiled {
	if re.direct != nil {
		return re.direct
	}
	return known.Patterns.For(re.number-1, s)
}

// Copy returns a copy of re, on which [Regexp.Longest] can be called without affecting re.
//
// Deprecated: A Regexp needs no copy to be used by several goroutines, as in Go's regexp.
func (re *Regexp) Copy() *Regexp {
	copied := *re
	return &copied
}

// Longest makes later searches prefer the leftmost-longest match.
func (re *Regexp) Longest() {
	std := *re.fallback()
	std.Longest()
	*re = Regexp{std: &std, longest: true}
}

// String returns the pattern.
func (re *Regexp) String() string {
	if re.isKnown() {
		return known.Patterns.Patterns[re.number-1].Source
	}
	return re.fallback().String()
}

// AppendText appends the pattern to b.
func (re *Regexp) AppendText(b []byte) ([]byte, error) { return append(b, re.String()...), nil }

// MarshalText returns the pattern.
func (re *Regexp) MarshalText() ([]byte, error) { return re.AppendText(nil) }

// UnmarshalText sets re to the result of [Compile] for text.
func (re *Regexp) UnmarshalText(text []byte) error {
	parsed, err := Compile(string(text))
	if err != nil {
		return err
	}
	*re = *parsed
	return nil
}

// LiteralPrefix returns the text that every match starts with, and whether that is the whole pattern.
func (re *Regexp) LiteralPrefix() (prefix string, complete bool) {
	return re.fallback().LiteralPrefix()
}

// MatchReader reports whether the text of r holds a match.
func (re *Regexp) MatchReader(r io.RuneReader) bool { return re.fallback().MatchReader(r) }

// FindReaderIndex returns the start and end of the first match in the text of r, or nil.
func (re *Regexp) FindReaderIndex(r io.RuneReader) (loc []int) {
	return re.fallback().FindReaderIndex(r)
}

// FindReaderSubmatchIndex returns the start and end of each group of the first match in the text of
// r, or nil.
func (re *Regexp) FindReaderSubmatchIndex(r io.RuneReader) []int {
	return re.fallback().FindReaderSubmatchIndex(r)
}
