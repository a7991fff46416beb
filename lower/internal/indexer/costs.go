package indexer

import "github.com/rulegen/rulegen/hir/index"

// The costs by which the planner decides what to index. They affect only speed and size, never a
// result. The unit is a simple rule: a few comparisons in an if-chain.
const (
	// minSkipped is how many simple rules cost about as much as one lookup. In examples/bench/manyrules
	// on an AMD EPYC, the two draw level at about 100 rules of a `first` set, which stops at its match.
	minSkipped = 64

	// searchCost is how many simple rules cost about as much as one that searches a short text.
	// It is an estimate.
	searchCost = 4

	// minSearches is how many searches of one text cost about as much as one scan for all literals.
	minSearches = minSkipped / searchCost

	// minUses is how many rules must test a fact to repay reading and classifying it in every
	// lookup. It is an estimate.
	minUses = 4

	// groupCost is how many more entries in a bucket cost about as much as visiting another group.
	// It is an estimate: the blocks of one bucket share cache lines, and another group misses the cache.
	groupCost = 3 * index.BlockSize

	// maxScans limits the texts and lists that one lookup scans.
	maxScans = 16
)
