package index

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rulegen/rulegen/ir/valueset"
)

// Check returns an error if x breaks an invariant that the runtime's cursor relies on. The cursor
// checks none of them, and would silently skip a rule. Tests verify every index that is planned.
func (x *Index) Check() error {
	if len(x.Keys) > MaxKeys || len(x.Views) > MaxViews || len(x.Groups) > MaxGroups {
		return fmt.Errorf("%d keys, %d views and %d groups do not fit in a cursor", len(x.Keys), len(x.Views), len(x.Groups))
	}
	for _, gate := range x.Open {
		if !slices.Contains(x.Gates, gate) {
			return fmt.Errorf("%s starts open, but is not a gate of the index", Describe(gate))
		}
	}
	for _, key := range x.Keys {
		if err := key.check(); err != nil {
			return fmt.Errorf("key %s: %w", Describe(key.Source), err)
		}
	}
	for _, view := range x.Views {
		if view.Key >= len(x.Keys) && view.Rows > 1 || view.Rows < 1 || view.Rows > 1<<view.Bits {
			return fmt.Errorf("view %+v is out of range", view)
		}
	}
	if len(x.Groups) > 0 && len(x.Views) == 0 {
		return errors.New("no view tells the entries of a block from its padding")
	}
	if err := x.checkConjunctions(); err != nil {
		return err
	}
	return x.checkGroups()
}

func (k *Key) check() error {
	classes := k.Classes
	switch k.Method {
	case Flag:
		classes = 2
	case Rank:
		classes = len(k.Ordinals) + 1
	case Words, Bounds:
		classes = len(k.Strings) + 1
	}
	if k.Classes != classes {
		return fmt.Errorf("it declares %d classes, but its method gives %d", k.Classes, classes)
	}
	if !ascends(k.Ordinals) || !ascends(k.Strings) {
		return errors.New("its table is not in ascending order")
	}
	return nil
}

func (x *Index) checkConjunctions() error {
	isLiteral := make([]bool, 0, 64*x.LiteralWords())
	for _, scan := range x.Scans {
		if scan.First%64 != 0 || scan.First < len(isLiteral) {
			return fmt.Errorf("the marks of %s do not start in a word of their own", Describe(scan.Source))
		}
		if scan.Set != nil {
			if err := scan.Set.Check(); err != nil {
				return fmt.Errorf("the regex set for %s: %w", Describe(scan.Source), err)
			}
		}
		isLiteral = append(isLiteral, make([]bool, scan.First-len(isLiteral))...)
		isLiteral = append(isLiteral, slices.Repeat([]bool{true}, len(scan.Literals))...)
	}
	unknown := func(literal uint32) bool { return int(literal) >= len(isLiteral) || !isLiteral[literal] }

	previous := 0
	for i, c := range x.Conjunctions {
		if c.Rule < previous || c.Rule >= len(x.Rules) {
			return fmt.Errorf("conjunction %d is out of the order of the rules", i)
		}
		previous = c.Rule
		tested := map[int]bool{}
		for _, test := range c.Tests {
			if test.Key >= len(x.Keys) || tested[test.Key] || !validClasses(test.Classes, x.Keys[test.Key].Classes) {
				return fmt.Errorf("conjunction %d has the invalid or repeated test %v", i, test)
			}
			tested[test.Key] = true
		}
		for _, need := range c.Needs {
			if len(need) == 0 || slices.ContainsFunc(need, unknown) {
				return fmt.Errorf("conjunction %d needs %v, which no scan finds", i, need)
			}
		}
		if c.Waits && len(c.Needs) == 0 {
			return fmt.Errorf("conjunction %d waits for no literal", i)
		}
	}
	return nil
}

// checkGroups returns an error if a lookup could miss a conjunction. Each one must either wait for
// a literal or be in exactly one group, and there in every bucket that an input which passes its
// tests can pick.
func (x *Index) checkGroups() error {
	groupOf := make([]*Group, len(x.Conjunctions))
	for i := range x.Groups {
		group := &x.Groups[i]
		if len(group.BucketOf) == 0 || !slices.IsSorted(group.BucketOf) || int(slices.Max(group.BucketOf)) >= len(group.Buckets) {
			return fmt.Errorf("group %d does not map its classes to its buckets in order", i)
		}
		for _, bucket := range group.Buckets {
			if !ascends(bucket) {
				return fmt.Errorf("a bucket of group %d is out of the order of the rules", i)
			}
			for _, c := range bucket {
				if groupOf[c] != nil && groupOf[c] != group {
					return fmt.Errorf("conjunction %d is in two groups", c)
				}
				groupOf[c] = group
			}
		}
	}
	for i, c := range x.Conjunctions {
		if c.Waits != (groupOf[i] == nil) {
			return fmt.Errorf("conjunction %d must either be in a group or wait for a literal", i)
		}
		if !c.Waits && !groupOf[i].finds(i, c) {
			return fmt.Errorf("conjunction %d is absent from a bucket whose classes it allows", i)
		}
	}
	return nil
}

// finds reports whether g lists conjunction c in every bucket that an input which passes c's test
// of g.Key can pick. number is the position of c in [Index.Conjunctions], which is what buckets
// hold.
func (g *Group) finds(number int, c Conjunction) bool {
	last := uint64(len(g.BucketOf) - 1)
	allowed := valueset.Set{{Hi: last}}
	for _, test := range c.Tests {
		if test.Key == g.Key {
			allowed = test.Classes
		}
	}
	for _, span := range allowed {
		for _, bucket := range g.Buckets[g.BucketOf[min(span.Lo, last)] : g.BucketOf[min(span.Hi, last)]+1] {
			if _, found := slices.BinarySearch(bucket, number); !found {
				return false
			}
		}
	}
	return true
}

// validClasses reports whether set is a non-empty list of ascending spans of classes below count.
func validClasses(set valueset.Set, count int) bool {
	for i, span := range set {
		if span.Lo > span.Hi || i > 0 && span.Lo <= set[i-1].Hi {
			return false
		}
	}
	return len(set) > 0 && set.Hull().Hi < uint64(count)
}

// ascends reports whether each element of list is greater than the one before it.
func ascends[T cmp.Ordered](list []T) bool {
	for i := 1; i < len(list); i++ {
		if list[i] <= list[i-1] {
			return false
		}
	}
	return true
}
