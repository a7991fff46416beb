package indexer

import (
	"maps"
	"slices"
	"sort"

	"github.com/rulegen/rulegen/hir/index"
	"github.com/rulegen/rulegen/ir/cond"
)

// A setName identifies a set, so that a long list which many rules share is handled once.
type setName struct {
	first *cond.Span
	spans int
}

func nameOf(set cond.Set) setName { return setName{&set[0], len(set)} }

// longSet is the number of spans from which a set is looked for among those already seen.
const longSet = 8

// A classifier turns the sets of one key from ordinals into classes.
type classifier struct {
	number  int
	sets    []cond.Set
	long    map[setName]cond.Set
	convert func(cond.Set) cond.Set
}

// classify chooses the classes of each key that a box tests, and gives the clauses their tests.
func (p *planner) classify() {
	classifiers := map[*cond.Key]*classifier{}
	each := func(visit func(clause int, test cond.Test)) {
		for i, box := range p.boxes {
			for _, test := range box.Tests {
				if !p.isScanned(test.Key, test.Set[0].Lo) {
					visit(i, test)
				}
			}
		}
	}
	each(func(_ int, test cond.Test) {
		c := classifiers[test.Key]
		if c == nil {
			c = &classifier{long: map[setName]cond.Set{}}
			classifiers[test.Key] = c
		}
		if len(test.Set) >= longSet {
			if _, seen := c.long[nameOf(test.Set)]; seen {
				return
			}
			c.long[nameOf(test.Set)] = nil
		}
		c.sets = append(c.sets, test.Set)
	})
	for _, source := range slices.SortedFunc(maps.Keys(classifiers), func(a, b *cond.Key) int { return a.ID - b.ID }) {
		c, key := classifiers[source], &index.Key{Source: source}
		c.number, c.convert = len(p.Keys), chooseClasses(key, c.sets)
		p.Keys = append(p.Keys, key)
	}
	each(func(clause int, test cond.Test) {
		c := classifiers[test.Key]
		classes := c.long[nameOf(test.Set)]
		if classes == nil {
			if classes = c.convert(test.Set); len(test.Set) >= longSet {
				c.long[nameOf(test.Set)] = classes
			}
		}
		p.Clauses[clause].Tests = append(p.Clauses[clause].Tests, index.Test{Key: c.number, Classes: classes})
	})
}

// chooseClasses sets the method of key so that it tells the sets apart, and
// returns the function that gives the classes of one.
func chooseClasses(key *index.Key, sets []cond.Set) func(cond.Set) cond.Set {
	source := key.Source
	if source.Kind == cond.Bool {
		key.Method, key.Classes = index.Flag, 2
		return func(set cond.Set) cond.Set { return set }
	}
	if source.Kind == cond.Text {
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
	case source.Kind == cond.Text:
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

// chooseWords returns nil unless each set is some strings, or all but some.
func chooseWords(key *index.Key, sets []cond.Set) func(cond.Set) cond.Set {
	source := key.Source
	isWords := func(set cond.Set) bool {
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
			if set = source.Domain.Minus(set); !isWords(set) {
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
	return func(set cond.Set) cond.Set {
		if isWords(set) {
			return convert(set)
		}
		return cond.Set{{Hi: uint64(len(words))}}.Minus(convert(source.Domain.Minus(set)))
	}
}

func rank(ordinal uint64, bounds []uint64) uint64 {
	return uint64(sort.Search(len(bounds), func(i int) bool { return bounds[i] > ordinal }))
}

// mapSpans lifts a function that keeps order from ordinals to sets.
func mapSpans(class func(uint64) uint64) func(cond.Set) cond.Set {
	return func(set cond.Set) cond.Set {
		spans := make([]cond.Span, len(set))
		for i, span := range set {
			spans[i] = cond.Span{Lo: class(span.Lo), Hi: class(span.Hi)}
		}
		return cond.NewSet(spans)
	}
}
