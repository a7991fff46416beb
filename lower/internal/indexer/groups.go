package indexer

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/rulegen/rulegen/hir/index"
)

// waits is the key of a choice that files a conjunction under the literals that it needs, rather
// than under a key.
const waits = index.NoKey - 1

// A choice is a key under which a conjunction could be filed. share estimates the fraction of
// lookups that would then examine the conjunction, where the constant always stands for 1. The
// distribution of inputs is unknown, so all classes count as equally likely. Shares are integers so
// that every machine makes the same choices.
type choice struct {
	key   int
	share int64
}

const always = 1 << 20

// file builds p.Groups. It files each conjunction, a list of tests that together select a rule,
// under the tested fact that is expected to rule it out most often. A conjunction that its literals
// rule out more often is marked Waits instead, and one with no usable fact goes in the group that
// every lookup examines.
func (p *planner) file() {
	choices := p.choices()
	isPivot := p.choosePivots(choices)
	members := map[int][]int{}
	for i := range p.Conjunctions {
		best, _ := bestTwo(choices[i], isPivot)
		if best.key == waits {
			p.Conjunctions[i].Waits = true
		} else {
			members[best.key] = append(members[best.key], i)
		}
	}
	if unfiled := members[index.NoKey]; len(unfiled) > 0 {
		p.Groups = append(p.Groups, index.Group{Key: index.NoKey, BucketOf: []uint32{0}, Buckets: [][]int{unfiled}})
	}
	for key := range p.Keys {
		if len(members[key]) > 0 {
			p.Groups = append(p.Groups, p.group(key, members[key]))
		}
	}
}

// choices returns, for each of p.Conjunctions, the facts or literals under which the index could
// file it, the most selective first. It also sorts each conjunction's tests by selectivity, so that
// a failing test comes early.
func (p *planner) choices() [][]choice {
	shareOf := func(test index.Test) int64 {
		var classes int64
		for _, span := range test.Classes {
			classes += int64(span.Hi-span.Lo) + 1
		}
		return classes * always / int64(p.Keys[test.Key].Classes)
	}
	uses := map[string]int{} // how many conjunctions test each long list
	for _, conjunction := range p.Conjunctions {
		for _, test := range conjunction.Tests {
			if len(test.Classes) >= longSet {
				uses[listName(test)]++
			}
		}
	}

	literalShares := p.literalShares()
	choices := make([][]choice, len(p.Conjunctions))
	for i, conjunction := range p.Conjunctions {
		slices.SortStableFunc(conjunction.Tests, func(a, b index.Test) int { return cmp.Compare(shareOf(a), shareOf(b)) })
		list := make([]choice, 0, len(conjunction.Tests)+1)
		if len(conjunction.Needs) > 0 {
			list = append(list, choice{waits, literalShares[i]})
		}
		for _, test := range conjunction.Tests {
			// Filing many rules under each value of a list that they share would
			// make the tables grow faster than the source.
			if len(test.Classes) < longSet || uses[listName(test)] <= minUses {
				list = append(list, choice{test.Key, shareOf(test)})
			}
		}
		slices.SortStableFunc(list, func(a, b choice) int { return cmp.Compare(a.share, b.share) })
		choices[i] = list
	}
	return choices
}

// longSet is the number of spans from which a set of classes counts as a long list.
const longSet = 16

// listName encodes the key number and the classes of test as a string, so that equal tests can be
// counted in a map.
func listName(test index.Test) string {
	name := binary.AppendUvarint(nil, uint64(test.Key))
	for _, span := range test.Classes {
		name = binary.AppendUvarint(binary.AppendUvarint(name, span.Lo), span.Hi)
	}
	return string(name)
}

func bestTwo(choices []choice, isPivot []bool) (best, second choice) {
	best = choice{index.NoKey, always}
	second = best
	for _, c := range choices {
		switch {
		case c.key != waits && !isPivot[c.key]:
		case best.key == index.NoKey:
			best = c
		default:
			return best, c
		}
	}
	return best, second
}

// choosePivots reports, for each key, whether it gets a group. Every group costs each lookup a
// visit, so the method is greedy: start with all keys, and repeatedly drop the one whose
// conjunctions lose least by moving to their next best key, while that loss is below groupCost or
// there are too many groups.
func (p *planner) choosePivots(choices [][]choice) []bool {
	isPivot := slices.Repeat([]bool{true}, len(p.Keys))
	for groups := len(p.Keys); groups > 0; groups-- {
		loss := make([]int64, len(p.Keys))
		for _, list := range choices {
			if best, second := bestTwo(list, isPivot); best.key >= 0 {
				loss[best.key] += second.share - best.share
			}
		}
		least := slices.Index(isPivot, true)
		for key := range p.Keys {
			if isPivot[key] && loss[key] < loss[least] {
				least = key
			}
		}
		if loss[least] >= groupCost*always && groups < index.MaxGroups {
			break
		}
		isPivot[least] = false
	}
	return isPivot
}

// group builds the lookup table for the fact p.Keys[key]. members are the numbers of the
// conjunctions filed under that fact. It divides the fact's classes of values into buckets, and
// lists in each bucket the members whose test accepts one of its classes.
func (p *planner) group(key int, members []int) index.Group {
	testOf := func(conjunction int) index.Test {
		tests := p.Conjunctions[conjunction].Tests
		return tests[slices.IndexFunc(tests, func(t index.Test) bool { return t.Key == key })]
	}
	starts, ends := make([]int, p.Keys[key].Classes), make([]int, p.Keys[key].Classes)
	for _, conjunction := range members {
		for _, span := range testOf(conjunction).Classes {
			starts[span.Lo]++
			ends[span.Hi]++
		}
	}
	bucketOf := cutBuckets(starts, ends)
	buckets := make([][]int, bucketOf[len(bucketOf)-1]+1)
	for _, conjunction := range members {
		for _, span := range testOf(conjunction).Classes {
			for bucket := bucketOf[span.Lo]; bucket <= bucketOf[span.Hi]; bucket++ {
				if n := len(buckets[bucket]); n == 0 || buckets[bucket][n-1] != conjunction {
					buckets[bucket] = append(buckets[bucket], conjunction)
				}
			}
		}
	}
	return index.Group{Key: key, BucketOf: bucketOf[:slices.Index(bucketOf, uint32(len(buckets)-1))+1], Buckets: buckets}
}

// cutBuckets divides consecutive classes into buckets, and returns the bucket of each class. starts
// and ends count the spans that start and end at each class.
//
// A new bucket begins where that makes a lookup read fewer blocks. A span that crosses the boundary
// is stored in both buckets, so a cut is allowed only if such spans number at most maxCopies times
// the starts and ends within the finished bucket. All buckets together therefore hold at most 1 +
// 2*maxCopies entries for each span, however the spans overlap.
func cutBuckets(starts, ends []int) []uint32 {
	const maxCopies = 2
	blocks := func(entries int) int { return max(1, (entries+index.BlockSize-1)/index.BlockSize) }
	bucketOf := make([]uint32, len(starts))
	var bucket uint32
	var open, size, changes int
	for class := range starts {
		saves := blocks(size+starts[class]) > min(blocks(size), blocks(open+starts[class]))
		if saves && size > 0 && open <= maxCopies*changes {
			bucket, size, changes = bucket+1, open, 0
		}
		bucketOf[class] = bucket
		size += starts[class]
		open += starts[class] - ends[class]
		changes += starts[class] + ends[class]
	}
	return bucketOf
}
