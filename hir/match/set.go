package match

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// Set is the plan for running a regex set. The package comment of runtime/matching explains the
// method.
type Set struct {
	Source  *ir.RegexSet
	Members []Member
	// CacheBytes is how much memory one automaton may fill with states. An automaton for many
	// instructions gets more on top.
	CacheBytes int

	// Filter, if set, finds the candidates, which are the positions at which a literal factor may
	// begin. Otherwise a hash table with 1<<GramBits entries finds them. At every Stride-th
	// position, the next GramLength bytes are looked up in that table.
	Filter                       *Filter
	GramLength, GramBits, Stride int
}

// Route is the way in which a set finds out whether one of its patterns matches.
type Route uint8

// The routes.
const (
	Scanned     Route = iota // verified around each occurrence of one of its literal factors
	Starting                 // by an automaton that runs only from the start of the text
	Ending                   // by an automaton that reads backwards from the end of the text
	Seeking                  // by a shared automaton that reads the whole text
	SeekingBack              // by a shared automaton that reads the whole text backwards
	Alone                    // by a search of its own
)

var routeHelp = [...]string{
	Scanned:     "verified only where one scan of the text finds one of their literal factors",
	Starting:    "in one automaton that stops when none can match, as they start where the text does",
	Ending:      "in one automaton that reads backwards until none can match, as they end where the text does",
	Seeking:     "in automata that read the whole text, as they hold nothing rare to scan for",
	SeekingBack: "in automata that read the whole text backwards, as they begin with counted loops",
	Alone:       "searched for one by one, as a counted gap would multiply the states of a shared automaton",
}

// Member is the plan for one pattern of a set.
type Member struct {
	ir.SetMember
	// Exact is the program of a pattern with lookaround or atomic groups, and nil for any other. The
	// rest of the plan, Pattern included, is then for its relaxed form, which matches wherever the
	// pattern does. Exact is run only where that form has matched.
	Exact pattern.Program
	Route Route
	// Factors holds the literal factors of a Scanned member. Every match contains one of them.
	Factors []Factor
	// Starts, for a member of an ir.RegexSet.Known set that has no Code, says at which positions a
	// match can start. It has no Body.
	Starts *Routine
	// Prefix, for such a member that is anchored at the start of the text, is the literal after its ^.
	Prefix string
	// Unverified makes every occurrence of a factor count as a match. It is for a caller that runs
	// the pattern itself anyway.
	Unverified bool
	Cost       float64 // the estimated nanoseconds that it adds for each byte of text
}

// The limits of the runtime's scan for literal factors.
const (
	FactorSize  = 8  // the most bytes in a literal factor
	Buckets     = 8  // how many groups the factors are divided into
	ShortGram   = 3  // the fewest bytes in an n-gram
	LongGram    = 4  // the most bytes in an n-gram
	MaxGramBits = 15 // the most bits in the hash of an n-gram
)

// Factor is a literal factor: a short sequence of byte sets that the text may hold next when a
// match has come to Instruction. The factors of one instruction together cover all that can come
// next there.
type Factor struct {
	Instruction int
	Bytes       []pattern.ByteSet
	Bucket      int // the group, from 0 to 7, in which the scan looks for it
	Role        Role
}

// Role says what the search does at an occurrence of a literal factor. The last two roles are for a
// pattern with a long gap, such as begin.*end.
type Role uint8

// The roles. The runtime's Factors.List stores these numbers.
const (
	Ordinary Role = iota // verify the pattern here
	AfterGap             // verify it here, but only if a BeforeGap factor has occurred
	// BeforeGap factors are never verified. The search only notes that one has occurred.
	BeforeGap
)

// Masked returns a quick test for the factor on eight bytes of text, read as a little-endian
// number. Wherever the factor occurs, those bytes ANDed with mask equal value.
func (w Factor) Masked() (mask, value uint64) {
	for i, set := range w.Bytes {
		free, ones, _ := set.Masked()
		mask, value = mask|uint64(^free)<<(8*i), value|uint64(ones&^free)<<(8*i)
	}
	return mask, value
}

// FixedLength counts the leading offsets of the factor at which only one byte can stand, ignoring
// the case of letters.
func (w Factor) FixedLength() (count int) {
	for count < len(w.Bytes) && w.Folded(count).Len() == 1 {
		count++
	}
	return count
}

// Folded returns the bytes that can stand at an offset of the factor, each with bit 0x20 cleared.
// That is how the table of n-grams ignores case. Past the end of the factor, any byte can stand.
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

// Grams counts the different case-folded n-grams of the given length that can begin at an offset of
// the factor.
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

// On returns the indexes of the members that take the given route.
func (s *Set) On(route Route) (numbers []int) {
	for i, member := range s.Members {
		if member.Route == route {
			numbers = append(numbers, i)
		}
	}
	return numbers
}

// Division tells users how the set searches for its patterns. For each [Route] in use, it returns a
// line such as "3 of 10 patterns: " followed by a description of the route.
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

// Method describes for users, in a few words, how the set searches for the member.
func (m Member) Method() string {
	if m.Exact != nil {
		m.Exact = nil
		return m.Method() + "; then confirmed with its lookaround and atomic groups"
	}
	if m.Route != Scanned {
		return [...]string{Starting: "anchored at the start", Ending: "anchored at the end", Seeking: "nothing rare to scan for", SeekingBack: "nothing rare to scan for; read backwards", Alone: "a search of its own"}[m.Route]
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
