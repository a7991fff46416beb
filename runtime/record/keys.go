package record

import (
	"net/netip"
	"time"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// Go finds the keys of a map with its own ==, to which one instant in two zones is two keys. For
// such types of key, generated code calls the functions of this file, which compare as [Equal] does.

// HasKey reports whether m has a key that equals key.
func HasKey[Map ~map[K]V, K comparable, V any](m Map, key K) bool {
	_, identical := m[key]
	return identical || len(equalKeys(m, key)) > 0
}

// FindKey returns the key of m that equals key, or key itself if m has none. It fails if m has
// several such keys with different values. path is the map as the rule wrote it.
func FindKey[Map ~map[K]V, K comparable, V any](m Map, path string, key K) (K, error) {
	keys := equalKeys(m, key)
	for _, other := range keys {
		if other != keys[0] && !Equal(m[other], m[keys[0]]) {
			return key, rulegen.Cause(path + " has two keys that are equal, with different values")
		}
	}
	if len(keys) == 0 {
		return key, nil
	}
	return keys[0], nil
}

// equalKeys returns the keys of m that equal key.
func equalKeys[K comparable, V any](m map[K]V, key K) (keys []K) {
	// An address without a zone has at most two forms, so a long blocklist need not be searched.
	if address, ok := any(key).(netip.Addr); ok && !address.IsLinkLocalUnicast() && address.Zone() == "" && address.IsValid() {
		for _, form := range []any{address.Unmap(), netip.AddrFrom16(address.As16())} {
			if _, found := m[form.(K)]; found {
				keys = append(keys, form.(K))
			}
		}
		return keys
	}
	instant, isTime := any(key).(time.Time)
	for other := range m {
		if t, _ := any(other).(time.Time); isTime && t.Equal(instant) || !isTime && Equal(key, other) {
			keys = append(keys, other)
		}
	}
	return keys
}
