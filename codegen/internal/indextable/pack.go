// Package indextable lays a rule index out as the runtime's tables, and writes them as Go.
package indextable

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/hir/index"
	"github.com/rulegen/rulegen/runtime/ruleindex"
)

// Package hir/index repeats the runtime's limits. These declarations stop compiling if the two
// differ.
var (
	_ [ruleindex.MaxKeys]int   = [index.MaxKeys]int{}
	_ [ruleindex.MaxViews]int  = [index.MaxViews]int{}
	_ [ruleindex.MaxGroups]int = [index.MaxGroups]int{}
	_ [ruleindex.BlockSize]int = [index.BlockSize]int{}
)

type packer struct {
	ruleindex.Index
	plan    *index.Index
	offsets []uint32          // where each conjunction starts in Conjunctions
	stored  map[string]uint32 // where each list is in Sets
}

// Pack converts plan, the index of a rule set, into the flat tables in which the runtime looks up
// the rules to try.
func Pack(plan *index.Index) *ruleindex.Index {
	p := &packer{plan: plan, stored: map[string]uint32{}}
	for _, conjunction := range plan.Conjunctions {
		p.conjunction(conjunction)
	}
	for _, view := range plan.Views {
		p.Views = append(p.Views, ruleindex.View{Key: uint8(view.Key), Shift: uint8(view.Shift), Mask: 1<<view.Bits - 1, Row: uint16(p.Rows)})
		p.Rows += view.Rows
	}
	for _, group := range plan.Groups {
		bucketOf := slices.Clone(group.BucketOf)
		for i := range bucketOf {
			bucketOf[i] += uint32(len(p.Buckets))
		}
		p.Groups = append(p.Groups, ruleindex.Group{Key: uint8(max(group.Key, 0)), BucketOf: bucketOf})
		for _, bucket := range group.Buckets {
			p.Buckets = append(p.Buckets, p.blocks())
			p.bucket(bucket)
		}
	}
	if len(p.Buckets) > 0 {
		p.Buckets = append(p.Buckets, p.blocks())
	}
	p.waiting()
	return &p.Index
}

func (p *packer) blocks() uint32 { return uint32(len(p.Entries) / index.BlockSize) }

func (p *packer) conjunction(conjunction index.Conjunction) {
	tests, needs := conjunction.Tests, conjunction.Needs
	if conjunction.Waits {
		needs = needs[1:] // The first need is met whenever the conjunction is examined at all.
	} else {
		tests = slices.DeleteFunc(slices.Clone(tests), func(test index.Test) bool { return p.plan.Filters(test.Key) })
	}
	p.offsets = append(p.offsets, uint32(len(p.Conjunctions)))
	p.Conjunctions = append(p.Conjunctions, ruleindex.Header(conjunction.Rule, len(tests)+len(needs), p.plan.Rules[conjunction.Rule].Changes))
	for _, test := range tests {
		set := test.Classes
		if len(set) == 1 {
			p.Conjunctions = append(p.Conjunctions, ruleindex.Test(ruleindex.InRange, test.Key, uint32(set[0].Lo), uint32(set[0].Hi)))
			continue
		}
		var ends []uint32
		for _, span := range set {
			ends = append(ends, uint32(span.Lo), uint32(span.Hi))
		}
		from, to := p.store(ends)
		p.Conjunctions = append(p.Conjunctions, ruleindex.Test(ruleindex.InSet, test.Key, from, to))
	}
	for _, need := range needs {
		from, to := p.store(need)
		p.Conjunctions = append(p.Conjunctions, ruleindex.Test(ruleindex.AnyLiteral, 0, from, to))
	}
}

// store appends list to Sets, unless an equal list is there already, and returns its bounds in
// Sets.
func (p *packer) store(list []uint32) (from, to uint32) {
	content, _ := binary.Append(nil, binary.LittleEndian, list)
	from, ok := p.stored[string(content)]
	if !ok {
		from = uint32(len(p.Sets))
		p.stored[string(content)], p.Sets = from, append(p.Sets, list...)
	}
	return from, from + uint32(len(list))
}

func (p *packer) bucket(conjunctions []int) {
	blocks := max(1, (len(conjunctions)+index.BlockSize-1)/index.BlockSize)
	var offset uint32
	for i := range blocks * index.BlockSize {
		if i < len(conjunctions) {
			offset = p.offsets[conjunctions[i]]
		}
		p.Entries = append(p.Entries, offset)
	}
	for _, view := range p.plan.Views {
		words := make([]uint64, view.Rows*blocks)
		for entry, conjunction := range conjunctions {
			allowed := uint32(1<<view.Rows - 1)
			for _, test := range p.plan.Conjunctions[conjunction].Tests {
				if test.Key == view.Key {
					allowed = view.Allows(test.Classes)
				}
			}
			for ; allowed != 0; allowed &= allowed - 1 {
				words[bits.TrailingZeros32(allowed)*blocks+entry/index.BlockSize] |= 1 << (entry % index.BlockSize)
			}
		}
		p.Filter = append(p.Filter, words...)
	}
}

func (p *packer) waiting() {
	wakes := make([][]uint32, 64*p.plan.LiteralWords())
	for i, conjunction := range p.plan.Conjunctions {
		if conjunction.Waits {
			for _, literal := range conjunction.Needs[0] {
				wakes[literal] = append(wakes[literal], uint32(len(p.Waiting)))
			}
			p.Waiting = append(p.Waiting, p.offsets[i])
		}
	}
	if len(p.Waiting) == 0 {
		return
	}
	p.WakeStart = []uint32{0}
	for _, list := range wakes {
		p.Wakes = append(p.Wakes, list...)
		p.WakeStart = append(p.WakeStart, uint32(len(p.Wakes)))
	}
}

func packStrings(list []string, skip int) ruleindex.Strings {
	var text strings.Builder
	starts := []uint32{0}
	for _, s := range list {
		text.WriteString(s[skip:])
		starts = append(starts, uint32(text.Len()))
	}
	return ruleindex.Strings{Text: text.String(), Starts: starts}
}

// PackWords returns a hash table that finds the position of a string in words, which must be
// distinct.
func PackWords(words []string) *ruleindex.Words {
	// A collision costs a mispredicted branch, so a table that is small anyway stays emptier.
	slotsPerWord := 2
	if len(words) <= 512 {
		slotsPerWord = 4
	}
	table := &ruleindex.Words{Strings: packStrings(words, 0), Slots: make([]uint32, 1<<bits.Len(uint(slotsPerWord*len(words))))}
	mask := uint32(len(table.Slots) - 1)
	for i, word := range words {
		slot := ruleindex.Hash(word) & mask
		for table.Slots[slot] != 0 {
			slot = (slot + 1) & mask
		}
		table.Slots[slot] = uint32(i + 1)
	}
	return table
}

// PackIntegers returns the hash table for a list of integers, with over half of its slots unused.
func PackIntegers(list []int64) *ruleindex.Integers {
	table := new(ruleindex.Integers)
	for _, n := range slices.Sorted(slices.Values(list)) {
		if n == table.Empty {
			table.Empty++
		}
	}
	table.Slots = slices.Repeat([]int64{table.Empty}, 1<<bits.Len(uint(2*len(list))))
	for _, n := range list {
		table.Slots[table.Slot(n)] = n
	}
	return table
}

// PackBounds returns the table in which the runtime searches for a string's place among bounds,
// which must be sorted and not empty.
func PackBounds(bounds []string) *ruleindex.Bounds {
	first, last := bounds[0], bounds[len(bounds)-1]
	shared := 0
	for shared < min(len(first), len(last)) && first[shared] == last[shared] {
		shared++
	}
	table := &ruleindex.Bounds{Strings: packStrings(bounds, shared), Shared: first[:shared]}
	for _, bound := range bounds {
		table.Heads = append(table.Heads, ruleindex.Head(bound[shared:]))
	}
	return table
}
