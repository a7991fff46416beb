// Package cost holds the numbers by which lowering and the pattern passes choose among ways to run
// a regex. They steer only speed and size: any values give the same matches.
//
// Each group of constants says what it was measured on. For most, no record of the measurement
// exists, so treat them as estimates. The choices that they lead to are timed as a whole by
// examples/bench, on the processor named in docs/performance.md. Run that after changing one.
//
// The thresholds that apply at run time stand beside their uses in runtime/matching, because users
// get a copy of that package alone. How often each byte occurs is in match.Frequency.
package cost

// Times of a single regex's search, in nanoseconds. Only their proportions matter.
//
// Measured on: not recorded.
const (
	Attempt       = 8.0  // trying a start whose first byte fits, with its mispredicted branch
	FailedStart   = 1.5  // trying a start that fails at its first byte
	KernelRestart = 25.0 // returning from a filter's kernel and calling it again
	StepBack      = 10.0 // one step from a candidate back towards the start of the match

	// GoodEnoughFilter is a time per byte of text below which no better filter is sought.
	GoodEnoughFilter = 0.3
)

// Times that the filters' kernels take for each byte that they pass over, in nanoseconds. A probe
// is a test of the byte at one offset.
//
// Measured on: not recorded. The benchmarks in runtime/matching/kernels_bench_test.go time the kernels.
const (
	RunFilter = 0.18

	BytesFilterOneProbe    = 0.032
	BytesFilterTwoProbes   = 0.037
	BytesFilterThreeProbes = 0.06

	// A Sets or Teddy filter takes its base time, plus SetProbe for each probe.
	SetsFilterBase  = 0.01
	TeddyFilterBase = 0.011
	SetProbe        = 0.05
)

// Times of a regex set's search, in nanoseconds. `rulegen inspect` reports estimates made from them.
//
// Measured on: an AMD EPYC (Zen 5), from profiles of published lists of patterns. Verify and
// AutomatonByte are older estimates.
const (
	Verify              = 60   // running a pattern outwards from one occurrence of a literal factor
	GramLookup          = 0.25 // looking up the n-gram at one position
	FalseCandidate      = 5    // finding that no literal factor stands at a candidate of the table of n-grams
	FilterCandidate     = 50   // the same for a vector filter: about 15, but its candidates are underestimated
	SubstituteCandidate = 150  // the same for a filter that stands in for the table, which a few candidates switch off
	CompareFactor       = 4    // comparing one literal factor with the text
	AutomatonByte       = 2.0  // one byte of text in a lazy DFA

	// These are fixed times of a search, divided among the bytes of a line of 100.
	FilterCall     = 0.07 // running a vector filter
	AutomatonStart = 0.1  // running an automaton that stops at once

	// FilterSpeed converts the times of the filters' kernels, above, to this processor.
	FilterSpeed = 0.3
)

// Break-even frequencies, as shares of the bytes of a text.
//
// Measured on: not recorded.
const (
	// RareOnlyFirstByte: a short text is scanned for a pattern's only first byte if that byte is rarer.
	RareOnlyFirstByte = 0.03
	// RareFirstBytes: after stepping back from a candidate, a scan finds a first byte if those bytes are rarer.
	RareFirstBytes = 0.05
	// RareWordCandidates: with more candidates, one Aho-Corasick pass beats trying the words at each.
	RareWordCandidates = 0.03
	// CommonCandidates: with more candidates, a search narrows them down by a DFA or by decoding.
	CommonCandidates = 0.1
	// RareRunEnds: a kernel scans a loop's run if the bytes that end the run are rarer.
	RareRunEnds = 0.12
	// RareStepEnds is RareRunEnds for a step back from a candidate.
	RareStepEnds = 0.1
	// CommonFollower: a loop such as .* does not search for what follows it if that is more common.
	CommonFollower = 0.5
	// RareFactor: a pattern of a set is always scanned for if its literal factors are at least as rare.
	RareFactor = 4e-4
	// CommonFactorStart: no literal factor begins with a set of bytes that is more common.
	CommonFactorStart = 0.35
)

// Frequencies below which portable code searches with package strings.
//
// Measured on: an AMD EPYC and English text, as by BenchmarkPortable in runtime/matching.
const (
	// RareForIndex is for the first byte of a literal, and strings.Index.
	RareForIndex = 0.012
	// RareForIndexAny is for a few characters together, and strings.IndexAny.
	RareForIndexAny = 0.05
)

// Break-even sizes.
//
// Measured on: not recorded.
const (
	// A pattern of more than LargeTree nodes prefers a table to code, and one of more than HugeTree
	// nodes gets no code. Code costs the Go compiler much time, and tables almost none.
	LargeTree = 1000
	HugeTree  = 4000
	// ManyWords is the number of words from which an Aho-Corasick automaton is faster than code.
	ManyWords = 100
	// SmallTable is the most entries in a DFA that only speeds up MatchString.
	SmallTable = 2048
	// PairTable is the most entries in such a DFA if it reads two bytes in each step.
	PairTable = 2048
	// LongestFixedFormat is the most bytes that are quicker to test all at once than to mispredict a branch on.
	LongestFixedFormat = 40
	// TaggedTable is the most entries in a tagged DFA.
	TaggedTable = 512
	// LongMatch is the length in bytes beyond which running a table from each start rereads too much text.
	LongMatch = 256
	// ShortRun is the length in bytes up to which a plain loop finishes a run before a kernel would.
	ShortRun = 24
	// FewFactors is the most literal factors that a vector filter may be able to tell from common text.
	FewFactors = 64
	// FactorsPerSubstitute is how many factors one of the filters that stand in for a table of n-grams
	// should have. It may have up to twice as many.
	FactorsPerSubstitute = 36
	// SubstituteText is the length in bytes from which those filters beat the table.
	SubstituteText = 256
	// FewShortFactors is the most factors that a vector filter finds beside a table of n-grams.
	FewShortFactors = 24
	// FewestShared is the number of known patterns with literal factors from which they share a scan.
	FewestShared = 16
	// SetCacheBytes is how much memory a set's automaton may fill with states. It is meant to keep
	// the rows that are in use within a second-level cache.
	SetCacheBytes = 8 << 20
)
