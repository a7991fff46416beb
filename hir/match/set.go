package match

import (
	"cmp"
	"fmt"
	"math/bits"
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
	// LongGap, unless 0, replaces the least n for which the runtime first runs a loop x{0,n} as x*.
	LongGap int

	// Filter and a table of n-grams find the candidates, which are the positions at which a literal
	// factor may begin. A factor's Bucket says which of the two finds it. Filter is nil, or Grams is
	// zero, if it has no factor to find.
	Filter *Filter
	Grams  GramLayout
	// Substitutes, if any, together find the same factors as the table of n-grams. The scan tries
	// them in its place in a text of at least SubstitutesFrom bytes.
	Substitutes     []Substitute
	SubstitutesFrom int
}

// A Substitute is a vector filter that finds some of the factors of a table of n-grams.
type Substitute struct {
	Filter  *Filter
	Buckets uint16 // a bit for the Bucket of each of those factors
}

// GramLayout describes a [matching.GramTable]. At every Stride-th position of a text, the next
// Length bytes are looked up among its 1<<Bits entries.
type GramLayout struct{ Length, Bits, Stride int }

// Buckets returns the number of buckets that the table tells apart.
func (l GramLayout) Buckets() int { return 8 / l.Stride }

// MostGrams returns how many n-grams may set one bit in the table's entries. With more, so few
// entries would lack the bit that it counts as set in all.
func (l GramLayout) MostGrams() int { return 1 << l.Bits }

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

// The limits of the runtime's scan, which has constants of the same names.
const (
	FactorSize        = 16 // the most bytes in a literal factor
	FirstFilterBucket = 8  // the first bucket whose factors the vector filter finds
	Buckets           = 11 // the number of buckets
)

// The limits of a table of n-grams.
const (
	ShortestGram = 3 // the fewest bytes in an n-gram
	LongestGram  = 6 // the most bytes in an n-gram
	Samples      = 4 // how many n-grams of the text decide about one candidate
)

// Factor is a literal factor: a short sequence of byte sets that the text may hold next when a
// match has come to Instruction. The factors of one instruction together cover all that can come
// next there.
type Factor struct {
	Instruction int
	Bytes       []pattern.ByteSet
	Bucket      int // the group in which the scan looks for it: see [matching.Factors]
	Role        Role
	// FoldsToASCII says that Bytes has s for a long s, or k for a Kelvin sign, so that the factor is
	// found only by a scan that replaces those characters in the text.
	FoldsToASCII bool
	// BeginsWord says that Bytes begins with a word character, and that the pattern has \b before it.
	BeginsWord bool
}

// Role says what the search does at an occurrence of a literal factor. AfterGap and BeforeGap are for a
// pattern with a long gap, such as begin.*end.
type Role uint8

// The roles. The runtime's Factors.List stores these numbers.
const (
	Ordinary Role = iota // verify the pattern here
	AfterGap             // verify it here, but only if a BeforeGap factor has occurred
	// BeforeGap factors are never verified. The search only notes that one has occurred.
	BeforeGap
	// Whole is like Ordinary, but whatever passes the test of [Factor.Masked] is a match of the pattern.
	Whole
)

// Masked returns a quick test for the factor on 16 bytes of text, read as two little-endian
// numbers. Wherever the factor occurs, those bytes ANDed with mask equal value.
func (w Factor) Masked() (mask, value [2]uint64) {
	for i, set := range w.Bytes {
		free, ones, _ := set.Masked()
		mask[i/8] |= uint64(^free) << (i % 8 * 8)
		value[i/8] |= uint64(ones&^free) << (i % 8 * 8)
	}
	return mask, value
}

// Run returns the longest stretch of the factor's offsets that have one and the same set of bytes,
// among those that [Factor.Masked] tests only roughly. It is empty if no stretch is worth a test.
func (w Factor) Run() (from, to int) {
	const shortest = 4
	for start, end := 0, 1; start < len(w.Bytes); start, end = end, end+1 {
		for end < len(w.Bytes) && w.Bytes[end] == w.Bytes[start] {
			end++
		}
		if end-start >= max(shortest, to-from+1) {
			if _, _, exact := w.Bytes[start].Masked(); !exact {
				from, to = start, end
			}
		}
	}
	return from, to
}

// FixedLength counts the leading offsets of the factor at which only one byte can stand, ignoring
// the case of letters.
func (w Factor) FixedLength() (count int) {
	for count < len(w.Bytes) && Caseless(w.Bytes[count]).Len() == 1 {
		count++
	}
	return count
}

// Caseless returns the bytes of set, each with bit 0x20 cleared, which tells a letter's cases apart.
func Caseless(set pattern.ByteSet) pattern.ByteSet {
	for i, word := range set {
		set[i] = uint64(uint32(word | word>>32))
	}
	return set
}

// FoldedToASCII returns set with s in place of U+017F (long s), and k in place of U+212A (Kelvin sign).
func FoldedToASCII(set pattern.Set) pattern.Set {
	for _, pair := range [][2]rune{{'\u017F', 's'}, {'\u212A', 'k'}} {
		if set.Has(pair[0]) {
			set = set.Minus(pattern.SetOf(pair[0])).Union(pattern.SetOf(pair[1]))
		}
	}
	return set
}

// Symbols returns a bit for the symbol of each byte in set. A symbol is the low five bits of a byte,
// which is all that a table of n-grams sees.
func Symbols(set pattern.ByteSet) uint32 {
	all := set[0] | set[1] | set[2] | set[3]
	return uint32(all | all>>32)
}

// Symbols returns the [Symbols] that can stand at an offset of the factor. Before the factor and
// after it, all can.
func (w *Factor) Symbols(offset int) uint32 {
	if offset < 0 || offset >= len(w.Bytes) {
		return 1<<32 - 1
	}
	return Symbols(w.Bytes[offset])
}

// Grams is a set of n-grams: the [Symbols] that can stand at each offset, and then zeros.
type Grams [LongestGram]uint32

// Grams returns the n-grams of length symbols that can begin at an offset of the factor.
func (w *Factor) Grams(offset, length int) (grams Grams) {
	for i := range length {
		grams[i] = w.Symbols(offset + i)
	}
	return grams
}

// Count returns the number of n-grams in g.
func (g Grams) Count() float64 {
	count := 1.0
	for _, symbols := range g {
		count *= float64(max(bits.OnesCount32(symbols), 1))
	}
	return count
}

func (w Factor) String() string {
	text, flags := "", ""
	from, to := w.Run()
	for i, set := range w.Bytes {
		switch b := set.First(); {
		case i == from && from < to:
			text += fmt.Sprintf("%s{%d}", set.String(), to-from)
		case from < i && i < to:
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
	return [...]string{BeforeGap: "after ", Whole: ""}[w.Role] + "`" + flags + text + "`"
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
	if g := s.Grams; g.Stride > 0 {
		lines = append(lines, fmt.Sprintf("the scan looks up %d bytes in a table of %d, and moves on by %d", g.Length, 1<<g.Bits, g.Stride))
	}
	for _, substitute := range s.Substitutes {
		lines = append(lines, "in place of the table, a scan of a long text may look for "+substitute.Filter.String())
	}
	if s.Filter != nil {
		lines = append(lines, "the scan looks for "+s.Filter.String())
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
