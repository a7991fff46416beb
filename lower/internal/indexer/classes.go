package indexer

import (
	"maps"
	"slices"
	"sort"

	"github.com/rulegen/rulegen/hir/index"
	"github.com/rulegen/rulegen/ir/cond"
	"github.com/rulegen/rulegen/ir/valueset"
)

// A classifier collects in sets the sets of values that rules test one fact against. convert maps
// each to a set of classes, where a class is a numbered group of values that no test tells apart.
// number is the fact's position in the index's Keys.
type classifier struct {
	number  int
	sets    []valueset.Set
	convert func(valueset.Set) valueset.Set
}

// classify adds to p.Keys each fact that the rules test, except for tests that a scan for literals
// answers. It divides the values of each such fact into numbered classes that no test tells apart,
// and fills in the Tests of p.Conjunctions as sets of those classes.
func (p *planner) classify() {
	classifiers := map[*cond.Fact]*classifier{}
	each := func(visit func(conjunction int, test cond.Test)) {
		for i, box := range p.boxes {
			for _, test := range box.Tests {
				if !p.isScanned(test.Fact, test.Set[0].Lo) {
					visit(i, test)
				}
			}
		}
	}
	each(func(_ int, test cond.Test) {
		c := classifiers[test.Fact]
		if c == nil {
			c = new(classifier)
			classifiers[test.Fact] = c
		}
		c.sets = append(c.sets, test.Set)
	})
	for _, source := range slices.SortedFunc(maps.Keys(classifiers), func(a, b *cond.Fact) int { return a.ID - b.ID }) {
		c, key := classifiers[source], &index.Key{Source: source}
		c.number, c.convert = len(p.Keys), chooseClasses(key, c.sets)
		p.Keys = append(p.Keys, key)
	}
	each(func(conjunction int, test cond.Test) {
		c := classifiers[test.Fact]
		p.Conjunctions[conjunction].Tests = append(p.Conjunctions[conjunction].Tests, index.Test{Key: c.number, Classes: c.convert(test.Set)})
	})
}

// chooseClasses chooses how key maps values to classes, such that each of sets is a union of
// classes. It returns the function that converts one of the sets to its classes.
func chooseClasses(key *index.Key, sets []valueset.Set) func(valueset.Set) valueset.Set {
	source := key.Source
	if source.Kind == valueset.Bool {
		key.Method, key.Classes = index.Flag, 2
		return func(set valueset.Set) valueset.Set { return set }
	}
	if source.Kind == valueset.Text {
		if convert := chooseWords(key, sets); convert != nil {
			return convert
		}
	}

	var bounds []uint64
	domain := source.Domain.Hull()
	for _, set := range sets {
		for _, span := range set {
			if span.Lo > domain.Lo {
				bounds = append(bounds, span.Lo)
			}
			if span.Hi < domain.Hi {
				bounds = append(bounds, span.Hi+1)
			}
		}
	}
	slices.Sort(bounds)
	bounds = slices.Compact(bounds)

	key.Classes = len(bounds) + 1
	first, last := bounds[0], bounds[len(bounds)-1]
	switch {
	case source.Kind == valueset.Text:
		key.Method = index.Bounds
		for _, ordinal := range bounds {
			key.Strings = append(key.Strings, source.Bounds[ordinal-1])
		}
	case last-first < 4*uint64(len(bounds))+1024:
		key.Method, key.Base, key.Classes = index.Offset, first-1, int(last-first)+2
		return mapSpans(func(ordinal uint64) uint64 { return min(max(ordinal, key.Base), last) - key.Base })
	default:
		key.Method, key.Ordinals = index.Rank, bounds
	}
	return mapSpans(func(ordinal uint64) uint64 { return rank(ordinal, bounds) })
}

// chooseWords is like chooseClasses, for a text that rules test only for equality, and gives each
// string its own class in a hash table. It returns nil if some set is neither a finite list of
// strings nor the complement of one.
func chooseWords(key *index.Key, sets []valueset.Set) func(valueset.Set) valueset.Set {
	source := key.Source
	isWords := func(set valueset.Set) bool {
		for _, span := range set {
			for ordinal := span.Lo; ordinal <= span.Hi; ordinal++ {
				if _, ok := source.Word(ordinal); !ok {
					return false
				}
			}
		}
		return true
	}
	var words []uint64
	for _, set := range sets {
		if !isWords(set) {
			set = source.Domain.Minus(set)
			if !isWords(set) {
				return nil
			}
		}
		for _, span := range set {
			for ordinal := span.Lo; ordinal <= span.Hi; ordinal++ {
				words = append(words, ordinal)
			}
		}
	}
	slices.Sort(words)
	words = slices.Compact(words)

	key.Method, key.Classes = index.Words, len(words)+1
	for _, ordinal := range words {
		word, _ := source.Word(ordinal)
		key.Strings = append(key.Strings, word)
	}
	convert := mapSpans(func(ordinal uint64) uint64 { return rank(ordinal, words) })
	return func(set valueset.Set) valueset.Set {
		if isWords(set) {
			return convert(set)
		}
		return valueset.Set{{Hi: uint64(len(words))}}.Minus(convert(source.Domain.Minus(set)))
	}
}

func rank(ordinal uint64, bounds []uint64) uint64 {
	return uint64(sort.Search(len(bounds), func(i int) bool { return bounds[i] > ordinal }))
}

// mapSpans returns a function that applies class to every ordinal of a set. class must preserve
// order, so that mapping the ends of each span is enough.
func mapSpans(class func(uint64) uint64) func(valueset.Set) valueset.Set {
	return func(set valueset.Set) valueset.Set {
		spans := make([]valueset.Span, len(set))
		for i, span := range set {
			spans[i] = valueset.Span{Lo: class(span.Lo), Hi: class(span.Hi)}
		}
		return valueset.New(spans)
	}
}
