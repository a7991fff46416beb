// Package index says how a large rule set finds the rules worth trying.
// The runtime's package ruleindex explains the method, and the words used here.
package index

import (
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/cond"
	"github.com/rulegen/rulegen/ir/valueset"
)

// The limits and the block size of the runtime.
const (
	MaxKeys   = 64
	MaxViews  = 32
	MaxGroups = 16
	BlockSize = 64
)

// An Index selects, in order, every rule that may hold, fail or call Go.
type Index struct {
	Conditions *cond.Description
	Gates      []*cond.Fact // those behind which something is read
	Open       []*cond.Fact // those of Gates that are open at the start

	Rules   []Rule
	Keys    []*Key
	Scans   []*Scan
	Clauses []Clause // in the order of their rules
	Views   []View
	Groups  []Group
}

// A Rule says what the tables know of one rule.
type Rule struct {
	// Decided says that the rule is selected exactly when its condition is true,
	// and that evaluating the condition would have no other effect.
	Decided bool
	// Changes says that the facts must be read again after the rule is tried.
	Changes bool
}

// Method is a way to find the class of a key.
type Method uint8

// The methods. Each but the first is named after what does it in the runtime.
const (
	Flag   Method = iota // a boolean
	Offset               // the ordinal less Base, held to the classes
	Rank                 // how many of Ordinals are at most the ordinal
	Words                // 1 plus the position in Strings, or 0
	Bounds               // how many of Strings are at most the text
)

// A Key is a fact that is reduced to a class.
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
	// A text has a Set, whose patterns are the Literals or, in a package with no regex, Phrases. Tags have neither.
	Set     *match.Set
	Phrases *match.Trie
	Reach   int // of Phrases, as in the runtime
}

// A Clause selects its rule if all of its tests pass.
type Clause struct {
	Rule  int
	Tests []Test
	Needs [][]uint32 // one literal of each list was found
	// Waits says that the clause is filed under the literals Needs[0], and in no group.
	Waits bool
}

// A Test passes if the class of Keys[Key] is in Classes.
type Test struct {
	Key     int
	Classes valueset.Set
}

// A View is Bits bits of the class of Keys[Key], from bit Shift on. It has Rows values.
type View struct{ Key, Shift, Bits, Rows int }

// Allows returns a bit for each value that v has for some of the classes.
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

// Filters reports whether a view tells all classes of Keys[key] apart, and so settles its tests.
func (x *Index) Filters(key int) bool {
	return slices.ContainsFunc(x.Views, func(v View) bool { return v.Key == key && v.Rows == x.Keys[key].Classes })
}

// NoKey is the Key of the group whose clauses are looked at for all facts.
const NoKey = -1

// A Group is the clauses filed under Keys[Key].
type Group struct {
	Key    int
	CellOf []uint32 // by class; a class past the end has the last cell
	Cells  [][]int  // positions in Clauses, ascending
}

// LiteralWords is the number of 64-bit words that hold a bit for each literal.
func (x *Index) LiteralWords() int {
	if len(x.Scans) == 0 {
		return 0
	}
	last := x.Scans[len(x.Scans)-1]
	return (last.First + len(last.Literals) + 63) / 64
}

// MarkWords is LiteralWords plus the words that hold a bit for each clause that waits.
func (x *Index) MarkWords() int {
	waiting := 0
	for _, clause := range x.Clauses {
		if clause.Waits {
			waiting++
		}
	}
	return x.LiteralWords() + (waiting+63)/64
}
