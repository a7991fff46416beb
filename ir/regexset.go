package ir

import (
	"fmt"

	"github.com/rulegen/rulegen/ir/pattern"
)

// RegexSet is many patterns that are searched for together.
type RegexSet struct {
	Header
	Members []SetMember
}

// SetMember is one pattern of a set.
type SetMember struct {
	Label   string
	Pos     Pos // in a .rules file, or in the file that the set is read from
	Pattern *pattern.Pattern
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
