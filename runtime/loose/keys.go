package loose

import (
	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/record"
)

// Two loose texts that spell the same time are equal, so a map with `for` has one key for them. That key is
// the text as it was first written.

// FirstSpelling returns key, or the earlier key that spells the same time. spellings holds the earlier keys
// that are times, by their instants, and key is added if it is a new one.
func FirstSpelling[Key ~string](spellings map[string]Key, key Key) Key {
	instant, isTime := instantOf(string(key))
	if !isTime {
		return key
	}
	if _, seen := spellings[instant]; !seen {
		spellings[instant] = key
	}
	return spellings[instant]
}

// FindSpelling returns key if m has it or it is no time. Otherwise it returns the least key of m that spells the
// same time, or key if there is none.
func FindSpelling[Map ~map[Key]Value, Key ~string, Value any](m Map, key Key) Key {
	if _, found := m[key]; found {
		return key
	}
	instant, isTime := instantOf(string(key))
	if !isTime {
		return key
	}
	least := key
	for other := range m {
		if same, _ := instantOf(string(other)); same == instant && (least == key || other < least) {
			least = other
		}
	}
	return least
}

// instantOf reports whether text spells a time, and returns a text that is the same for all spellings of it.
func instantOf(text string) (instant string, isTime bool) {
	if !looksLikeTime(text) {
		return "", false
	}
	t, err := record.ParseTime(text)
	if err != nil {
		return "", false
	}
	return rulegen.TimeKey(t), true
}
