// Package index describes the index of a large rule set, before it is packed into tables. The
// runtime's package ruleindex explains the method, with an example, and defines the terms used
// here.
package index

import (
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/cond"
	"github.com/rulegen/rulegen/ir/valueset"
)

// The limits and the block size of the runtime's package ruleindex. Package indextable checks at
// compile time that they agree.
const (
	MaxKeys   = 64
	MaxViews  = 32
	MaxGroups = 16
	BlockSize = 64
)

// An Index is the plan for skipping rules of a large rule set. For a given input it selects, in
// order, every rule whose condition may be true, fail or call Go code.
type Index struct {
	Conditions *cond.Description
	Gates      []*cond.Fact // the gates that guard some fact which the index reads
	Open       []*cond.Fact // the Gates that are open when an evaluation starts

	Rules        []Rule
	Keys         []*Key
	Scans        []*Scan
	Conjunctions []Conjunction // in the order of their rules
	Views        []View
	Groups       []Group
}

// A Rule says how much the index knows about one rule.
type Rule struct {
	// Decided says that the rule is selected exactly when its condition is true,
	// and that evaluating the condition would have no other effect.
	Decided bool
	// Changes says that the facts must be read again after the rule is tried.
	Changes bool
}

// A Method is a way to compute the class of a [Key] from its value. A class is a small number
// shared by all values that no rule tells apart.
type Method uint8

// The methods. All but Flag are named after the function or type that implements them in the
// runtime.
const (
	Flag   Method = iota // 0 for false and 1 for true
	Offset               // the ordinal minus Base, clamped to the range of classes
	Rank                 // how many of Ordinals are at most the ordinal
	Words                // 1 plus the position of the text in Strings, or 0 if it is not there
	Bounds               // how many of Strings are at most the text
)

// A Key is an expression that the index reads, such as o.Country, and reduces to a class: a small
// number shared by all values that no rule tells apart. Classes is how many classes there are. The
// fields after it are the data from which Method computes the class.
type Key struct {
	Source   *cond.Fact
	Method   Method
	Classes  int
	Base     uint64
	Ordinals []uint64
	Strings  []string
}

// A Scan is one pass over a text, or a list of tags, for the literals that rules need in it.
type Scan struct {
	Source   *cond.Fact
	Literals []string
	First    int // the number of Literals[0] among all literals, a multiple of 64
	// A text is scanned either by Set, whose patterns are the Literals, or by the automaton
	// Phrases. A list of tags has neither, and is looked up in a hash table.
	Set     *match.Set
	Phrases *match.Trie
	Reach   int // Phrases scans only this many bytes at the end of the text; 0 means all
}

// A Conjunction is one alternative of a rule's condition: `a and b or c` has two. The index selects
// the rule numbered Rule if all of Tests pass and all of Needs are met.
type Conjunction struct {
	Rule  int
	Tests []Test
	Needs [][]uint32 // lists of literals by number; the scans must find one literal of each list
	// Waits says that the conjunction is in no group, and is examined only when a literal of
	// Needs[0] is found.
	Waits bool
}

// A Test passes if the class of Keys[Key] is in Classes.
type Test struct {
	Key     int
	Classes valueset.Set
}

// A View is a bit field of the class number of Keys[Key]: Bits bits, starting at bit Shift. For
// each of its values, from 0 to Rows-1, the index stores a mask of the conjunctions that allow the
// value.
type View struct{ Key, Shift, Bits, Rows int }

// Allows returns a mask with bit r set if the view's value is r for at least one of the classes.
func (v View) Allows(classes valueset.Set) uint32 {
	all, width := uint32(1<<v.Rows-1), uint64(1)<<v.Bits
	var rows uint32
	for _, span := range classes {
		lo, hi := span.Lo>>v.Shift, span.Hi>>v.Shift
		run := uint64(1)<<min(hi-lo+1, width) - 1
		run <<= lo % width
		rows |= uint32(run|run>>width) & all
		if rows == all {
			break
		}
	}
	return rows
}

// Filters reports whether some [View] of Keys[key] has a separate value for every class of the key.
// The view's masks then decide the tests of that key exactly, so a lookup need not repeat them.
func (x *Index) Filters(key int) bool {
	return slices.ContainsFunc(x.Views, func(v View) bool { return v.Key == key && v.Rows == x.Keys[key].Classes })
}

// NoKey is the Key of the group whose conjunctions are examined in every lookup.
const NoKey = -1

// A Group holds the conjunctions that are filed under Keys[Key], in buckets by class.
type Group struct {
	Key      int
	BucketOf []uint32 // the bucket of each class; classes past the end use the last bucket
	Buckets  [][]int  // positions in Conjunctions, ascending
}

// LiteralWords is the number of 64-bit words that hold a bit for each literal.
func (x *Index) LiteralWords() int {
	if len(x.Scans) == 0 {
		return 0
	}
	last := x.Scans[len(x.Scans)-1]
	return (last.First + len(last.Literals) + 63) / 64
}

// MarkWords is the number of 64-bit words in which a lookup records what its scans found: a bit for
// each literal and, starting in a new word, a bit for each conjunction that has Waits set.
func (x *Index) MarkWords() int {
	waiting := 0
	for _, conjunction := range x.Conjunctions {
		if conjunction.Waits {
			waiting++
		}
	}
	return x.LiteralWords() + (waiting+63)/64
}
