package ruleindex

// Integers is a static set of integers, for `in` on a long list. An unsigned integer is stored as
// the int64 that has the same bits.
type Integers struct {
	// Slots is a hash table with linear probing. Its length is a power of two, and it is never full.
	Slots []int64
	Empty int64 // a number that is not in the set, which marks the unused slots
}

// Slot returns the position in Slots that holds n or, if n is not in the set, the unused position
// at which the search for n ends.
func (set *Integers) Slot(n int64) int {
	for i := mix(uint64(n)); ; i++ {
		slot := int(i & uint64(len(set.Slots)-1))
		if held := set.Slots[slot]; held == n || held == set.Empty {
			return slot
		}
	}
}

// Has reports whether n is in the set.
func (set *Integers) Has(n int64) bool { return set.Slots[set.Slot(n)] != set.Empty }
