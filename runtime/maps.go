package rulegen

import (
	"cmp"
	"slices"
)

// Keys returns the keys of m in order.
func Keys[Map ~map[K]V, K cmp.Ordered, V any](m Map) []K {
	keys := keysOf(m)
	slices.Sort(keys)
	return keys
}

// Values returns the values of m in the order of their keys.
func Values[Map ~map[K]V, K cmp.Ordered, V any](m Map) []V { return valuesAt(m, Keys(m)) }

// A comparer is a type of map key that is ordered by a Compare method, as a date is.
type comparer[K any] interface {
	comparable
	Compare(K) int
}

// ComparedKeys is Keys for keys with a method Compare.
func ComparedKeys[Map ~map[K]V, K comparer[K], V any](m Map) []K {
	keys := keysOf(m)
	slices.SortFunc(keys, K.Compare)
	return keys
}

// ComparedValues is Values for keys with a method Compare.
func ComparedValues[Map ~map[K]V, K comparer[K], V any](m Map) []V {
	return valuesAt(m, ComparedKeys(m))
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
