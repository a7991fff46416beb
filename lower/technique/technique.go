// Package technique names the choices that lowering makes for regexes and regex sets, so that a
// test can turn each one off or force it on through [ir.Switches]. Results never depend on them.
package technique

// The techniques for a single regex. With a preferred strategy off, lowering takes the next one.
const (
	Dictionary  = "dictionary"   // an Aho-Corasick automaton for a long list of words
	Code        = "code"         // generated Go in place of tables
	Parts       = "parts"        // long code is cut into several functions
	Automaton   = "automaton"    // a DFA, built while generating, runs from each candidate
	StateCache  = "state-cache"  // the engine keeps the DFA states that it has computed
	Backtracker = "backtracker"  // the engine tries backtracking before its automata
	Recognizer  = "recognizer"   // MatchString of an anchored pattern runs a DFA over bytes
	TaggedDFA   = "tagged-dfa"   // the groups of a short text that must match as a whole come from a DFA
	BitParallel = "bit-parallel" // MatchString on a short text tracks all positions in one word

	EqualLengthChoice = "equal-length-choice" // one test for a choice whose branches have one length
	WordChoice        = "word-choice"         // one test for a choice among a few short words
	NeighbourByte     = "neighbour-byte"      // a lookaround of one character is a test of one byte
	SlidingStack      = "sliding-stack"       // a full backtracking stack forgets its oldest iterations
	GuardedLoop       = "guarded-loop"        // a loop such as (?:(?!end).)* runs as a loop over a set

	LeadingSkip   = "leading-skip"    // a failed attempt skips the run that its first loop consumed
	WordSkip      = "word-skip"       // a failed attempt skips the run that a lookbehind such as (?<!\pL) rules out
	FromEnd       = "from-end"        // a pattern that ends in $ is sought from the end of the text
	InnerFilter   = "inner-filter"    // a filter may look for bytes in the middle of a match
	LookFilter    = "look-filter"     // a filter may look for the bytes that a lookaround requires
	CharSteps     = "char-steps"      // stepping back from a candidate counts characters, not bytes
	FirstByteScan = "first-byte-scan" // after stepping back, a scan finds a rare first byte
	FirstCharScan = "first-char-scan" // a scan that decodes the text finds a first character beyond ASCII
	NarrowByDFA   = "narrow-by-dfa"   // the first steps of a DFA rule out a filter's candidates in bulk

	// The tests by which code that backtracks a lot stops early. Forcing one runs it at the first chance.
	RequiredLiterals = "required-literals" // the text lacks a literal that every match contains
	EarlyDFA         = "early-dfa"         // the engine's DFA finds no match

	// The kinds of filter, which match.FilterKind describes.
	BytesFilter = "bytes-filter"
	SetsFilter  = "sets-filter"
	TeddyFilter = "teddy-filter"
	RunFilter   = "run-filter"
)

// The techniques for a regex set.
const (
	SetScan         = "set-scan"          // a pattern runs only where a scan finds one of its literal factors
	SetScanAnchored = "set-scan-anchored" // the scan also finds a few patterns such as ^curl
	SetUnions       = "set-unions"        // patterns that are not scanned for share automata
	SetBackward     = "set-backward"      // shared automata read backwards for patterns that begin with counted loops
	SetRelax        = "set-relax"         // automata first run a long loop x{0,n} as x*, and check only the long matches
	SetCache        = "set-cache"         // an automaton keeps megabytes of states, and not just a few states
	SetFilter       = "set-filter"        // the scan uses a vector filter
	SetBothScans    = "set-both-scans"    // a vector filter finds the shortest factors, and a table of n-grams the others
	SetSubstitute   = "set-substitute"    // in a long text, vector filters stand in for the table of n-grams
	SetStride       = "set-stride"        // the table of n-grams is not consulted at every byte
	SetLongStride   = "set-long-stride"   // the table is consulted at every fourth byte only
	SetLongGrams    = "set-long-grams"    // an n-gram has more than three bytes
	SetFoldToASCII  = "set-fold-to-ascii" // the scan reads a long s as s and a Kelvin sign as k
)

var (
	// ForRegexes lists the techniques for a single regex. Each can be turned off.
	ForRegexes = []string{
		Dictionary, Code, Parts, Automaton, StateCache, Backtracker, Recognizer, TaggedDFA, BitParallel, EqualLengthChoice, WordChoice, NeighbourByte, GuardedLoop, SlidingStack,
		LeadingSkip, WordSkip, FromEnd, InnerFilter, LookFilter, CharSteps, FirstByteScan, FirstCharScan, NarrowByDFA, BytesFilter, SetsFilter, TeddyFilter, RunFilter,
		RequiredLiterals, EarlyDFA,
	}
	// ForSets lists the techniques for a regex set. Each can be turned off.
	ForSets = []string{SetScan, SetScanAnchored, SetUnions, SetBackward, SetRelax, SetCache, SetFilter, SetBothScans, SetSubstitute, SetStride, SetLongStride, SetLongGrams, SetFoldToASCII}
)

// Lowering keeps some techniques for large or unusual inputs. These lists name the ones that a
// test can force on for small inputs too.
var (
	ForcibleForRegexes = []string{Parts, SlidingStack, TaggedDFA, BitParallel, NarrowByDFA, TeddyFilter, RequiredLiterals, EarlyDFA}
	ForcibleForSets    = []string{SetScan, SetScanAnchored, SetBackward, SetRelax, SetFilter, SetBothScans, SetSubstitute, SetStride, SetLongStride, SetLongGrams}
)
