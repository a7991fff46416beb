package match

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// Set is how a regex set runs. The runtime's Set explains the method.
type Set struct {
	Source  *ir.RegexSet
	Members []Member
	// CacheBytes is how many bytes of states an automaton may keep, beyond what the size of its patterns calls for.
	CacheBytes int

	// Filter, if set, finds where a factor may stand. Otherwise a table of 1<<GramBits grams does,
	// each GramLength bytes long, which is consulted at every Stride-th byte.
	Filter                       *Filter
	GramLength, GramBits, Stride int
}

// Route is a way to learn whether a member matches.
type Route uint8

// The routes.
const (
	Scanned  Route = iota // verified outwards from where one of its factors stands
	Starting              // in an automaton that starts only where the text does
	Ending                // in an automaton that reads backwards from the end of the text
	Seeking               // in an automaton that reads the whole text
	Alone                 // by a search of its own
)

var routeHelp = [...]string{
	Scanned:  "verified only where one scan of the text finds some of their bytes",
	Starting: "in one automaton that stops when none can match, as they start where the text does",
	Ending:   "in one automaton that reads backwards until none can match, as they end where the text does",
	Seeking:  "in automata that read the whole text, as they hold nothing rare to scan for",
	Alone:    "searched for one by one, as a counted gap would multiply the states of a shared automaton",
}

// Member is how one pattern of a set runs.
type Member struct {
	ir.SetMember
	Route   Route
	Factors []Factor // of a Scanned member: every match passes through one
	// Unverified says that a hit of a factor counts as a match, since the caller runs the pattern anyway.
	Unverified bool
	Cost       float64 // a guess at the nanoseconds that it adds for each byte of text
}

// The limits of the runtime's scan for literal factors.
const (
	FactorSize  = 8  // the most bytes in a literal factor
	Buckets     = 8  // how many groups the factors are divided into
	ShortGram   = 3  // the fewest bytes in an n-gram
	LongGram    = 4  // the most bytes in an n-gram
	MaxGramBits = 15 // the most bits in the hash of an n-gram
)

// Factor is what a text may hold next when a match has come to one instruction.
type Factor struct {
	Instruction int
	Bytes       []pattern.ByteSet
	Bucket      int // from 0 to 7
	Role        Role
}

// Role is what a hit of a factor leads to.
type Role uint8

// The roles, as the runtime numbers them.
const (
	Ordinary Role = iota // the pattern is verified from here
	AfterGap             // likewise, but only after a hit of one of its beforeGap
	BeforeGap
)

// Masked returns what the factor's bytes have in common, the first in the lowest bits.
func (w Factor) Masked() (mask, value uint64) {
	for i, set := range w.Bytes {
		free, ones, _ := set.Masked()
		mask, value = mask|uint64(^free)<<(8*i), value|uint64(ones&^free)<<(8*i)
	}
	return mask, value
}

// FixedLength counts the first bytes that are fixed, but for their case.
func (w Factor) FixedLength() (count int) {
	for count < len(w.Bytes) && w.Folded(count).Len() == 1 {
		count++
	}
	return count
}

// Folded returns the bytes at an offset, which may lie past the factor, as the table of
// grams sees them: without the bit that tells a letter's cases apart.
func (w Factor) Folded(offset int) pattern.ByteSet {
	set := pattern.ByteSet{}.Not()
	if offset < len(w.Bytes) {
		set = w.Bytes[offset]
	}
	for i, word := range set {
		set[i] = uint64(uint32(word | word>>32))
	}
	return set
}

// Grams counts the rows of folded bytes of a length that the factor may have at an offset.
func (w Factor) Grams(offset, length int) int {
	count := 1
	for i := range length {
		count *= w.Folded(offset + i).Len()
	}
	return count
}

func (w Factor) String() string {
	text, flags := "", ""
	for _, set := range w.Bytes {
		switch b := set.First(); {
		case set.Len() == 1 && ' ' <= b && b <= '~':
			text += string(rune(b))
		case set.Len() == 1:
			text += fmt.Sprintf(`\x%02X`, b)
		case set.Len() == 2 && 'A' <= b && b <= 'Z' && set.Has(b-'A'+'a'):
			text, flags = text+string(rune(b-'A'+'a')), "(?i)"
		default:
			text += set.String()
		}
	}
	return [...]string{BeforeGap: "after "}[w.Role] + "`" + flags + text + "`"
}

// On returns the numbers of the members that take a route.
func (s *Set) On(route Route) (numbers []int) {
	for i, member := range s.Members {
		if member.Route == route {
			numbers = append(numbers, i)
		}
	}
	return numbers
}

// Division says, in a line for each route, how the set was divided and why.
func (s *Set) Division() (lines []string) {
	for route, help := range routeHelp {
		if count := len(s.On(Route(route))); count > 0 {
			lines = append(lines, fmt.Sprintf("%d of %d patterns: %s", count, len(s.Members), help))
		}
	}
	return lines
}

func (s *Set) String() string {
	lines := s.Division()
	switch {
	case s.Filter != nil:
		lines = append(lines, "the scan looks for "+s.Filter.String())
	case s.GramBits > 0:
		lines = append(lines, fmt.Sprintf("the scan looks up %d bytes in a table of %d, and moves on by %d", s.GramLength, 1<<s.GramBits, s.Stride))
	}
	order := make([]int, len(s.Members))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.Members[b].Cost, s.Members[a].Cost) })
	const shown = 10
	if len(order) > 0 {
		lines = append(lines, "the patterns that cost most, in estimated nanoseconds for 1,000 bytes:")
	}
	for _, i := range order[:min(len(order), shown)] {
		member := s.Members[i]
		name := strings.TrimSuffix(fmt.Sprintf("pattern %d %q", i, member.Label), ` ""`)
		lines = append(lines, fmt.Sprintf("%8.1f  %s (%s): %s", 1000*member.Cost, name, member.Pos.String(), member.Method()))
	}
	return strings.Join(lines, "\n")
}

// Method says in a few words how the member is searched for.
func (m Member) Method() string {
	if m.Route != Scanned {
		return [...]string{Starting: "anchored at the start", Ending: "anchored at the end", Seeking: "nothing rare to scan for", Alone: "a search of its own"}[m.Route]
	}
	const shown = 3
	text := "verified at"
	if m.Unverified {
		text = "left to its rules at"
	}
	for _, factor := range m.Factors[:min(len(m.Factors), shown)] {
		text += " " + factor.String()
	}
	switch {
	case len(m.Factors) == 0:
		return "never matches"
	case len(m.Factors) > shown:
		text += fmt.Sprintf(" and %d more", len(m.Factors)-shown)
	}
	return text
}
