package index

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/ir/valueset"
)

// twoRules returns the index of a rule that requires a flag, and one that allows both of its values.
func twoRules() *Index {
	return &Index{
		Rules: make([]Rule, 2),
		Keys:  []*Key{{Method: Flag, Classes: 2}},
		Conjunctions: []Conjunction{
			{Rule: 0, Tests: []Test{{Key: 0, Classes: valueset.True}}},
			{Rule: 1},
		},
		Views:  []View{{Bits: 1, Rows: 2}},
		Groups: []Group{{Key: 0, BucketOf: []uint32{0, 1}, Buckets: [][]int{{1}, {0, 1}}}},
	}
}

func TestCheckFindsBrokenIndexes(t *testing.T) {
	if err := twoRules().Check(); err != nil {
		t.Fatal(err)
	}
	for want, damage := range map[string]func(*Index){
		"absent from a bucket":     func(x *Index) { x.Groups[0].Buckets[0] = nil },
		"a bucket of group 0":      func(x *Index) { x.Groups[0].Buckets[1] = []int{1, 0} },
		"either be in a group":     func(x *Index) { x.Groups[0].Buckets[1] = []int{1} },
		"invalid or repeated test": func(x *Index) { x.Conjunctions[0].Tests[0].Classes = valueset.Set{{Lo: 1, Hi: 2}} },
		"conjunction 1 is out of":  func(x *Index) { x.Conjunctions[0].Rule, x.Conjunctions[1].Rule = 1, 0 },
		"no scan finds":            func(x *Index) { x.Conjunctions[1].Needs = [][]uint32{{3}} },
		"padding":                  func(x *Index) { x.Views = nil },
	} {
		x := twoRules()
		damage(x)
		if err := x.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
