package ir

import (
	"fmt"

	"github.com/rulegen/rulegen/ir/pattern"
)

// RegexSet is many patterns that are searched for together.
type RegexSet struct {
	Header
	Members []SetMember
	// Known marks the patterns that a module's stand-in for package regexp knows in advance. They are
	// sorted by length and then by text, and the program searches for each by itself.
	Known bool
}

// SetMember is one pattern of a set.
type SetMember struct {
	Label   string
	Pos     Pos // in a .rules file, or in the file that the set is read from
	Pattern *pattern.Pattern

	// Code, in a Known set, is the regex whose generated code runs the pattern. It is nil for a
	// pattern that runs on tables.
	Code *Regex
	// Unicode, in a Known set, is the version of Unicode that the pattern depends on, or "".
	Unicode string
}

func (s *RegexSet) String() string {
	return fmt.Sprintf("regexset %s, of %d patterns", s.Name, len(s.Members))
}

// Against returns the name of the regex or regex set that m tests against.
func (m *Matches) Against() string {
	if m.Set != nil {
		return m.Set.Name
	}
	return m.Regex.Name
}
