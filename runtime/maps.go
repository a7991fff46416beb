package rulegen

import (
	"cmp"
	"slices"
	"time"
)

// Keys returns the keys of m in order.
func Keys[Map ~map[K]V, K cmp.Ordered, V any](m Map) []K {
	keys := keysOf(m)
	slices.Sort(keys)
	return keys
}

// Values returns the values of m in the order of their keys.
func Values[Map ~map[K]V, K cmp.Ordered, V any](m Map) []V { return valuesAt(m, Keys(m)) }

// A comparer is a type of map key that is ordered by a Compare method, as a date or a decimal is.
type comparer[K any, Sign int | int64] interface {
	comparable
	Compare(K) Sign
}

// ComparedKeys is Keys for keys with a method Compare.
func ComparedKeys[Map ~map[K]V, K comparer[K, Sign], V any, Sign int | int64](m Map) []K {
	keys := keysOf(m)
	slices.SortFunc(keys, func(a, b K) int { return cmp.Compare(a.Compare(b), 0) })
	return keys
}

// ComparedValues is Values for keys with a method Compare.
func ComparedValues[Map ~map[K]V, K comparer[K, Sign], V any, Sign int | int64](m Map) []V {
	return valuesAt(m, ComparedKeys(m))
}

// TimeKeys is Keys for times. One instant in several zones goes by its text, so that each run gives the same order.
func TimeKeys[Map ~map[time.Time]V, V any](m Map) []time.Time {
	keys := keysOf(m)
	slices.SortFunc(keys, func(a, b time.Time) int {
		if a.Equal(b) {
			return cmp.Compare(a.String(), b.String())
		}
		return a.Compare(b)
	})
	return keys
}

// TimeValues is Values for keys that are times.
func TimeValues[Map ~map[time.Time]V, V any](m Map) []V { return valuesAt(m, TimeKeys(m)) }

// RepeatedKey returns the error for a map with `for` whose key, written as source, has the value key twice.
func RepeatedKey(source, key string) error {
	return Cause(source + " gives the key " + quoteBriefly(key) + " twice; to keep all values of a key, use group by")
}

func keysOf[K comparable, V any](m map[K]V) []K {
	keys := make([]K, 0, len(m))
	for key := range m {
		keys = append(keys, key)
	}
	return keys
}

func valuesAt[K comparable, V any](m map[K]V, keys []K) []V {
	values := make([]V, len(keys))
	for i, key := range keys {
		values[i] = m[key]
	}
	return values
}

// Merge returns a new map with the entries of base and of changes. Where both have a key, changes wins.
func Merge[Map ~map[Key]Value, Key comparable, Value any](base, changes Map) Map {
	merged := make(Map, len(base)+len(changes))
	for _, entries := range [...]Map{base, changes} {
		for key, value := range entries {
			merged[key] = value
		}
	}
	return merged
}
