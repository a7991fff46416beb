package rulegen

// Fill copies the constant list table into buffer, which has the same length, and returns buffer.
func Fill[List ~[]Value, Value any](buffer, table List) List {
	copy(buffer, table)
	return buffer
}

// MaxListValues limits the length of a list that rules make, so that a short rule cannot exhaust memory.
const MaxListValues = 1 << 20

// NewList returns an empty list with room for n values, or for as many as the limit allows.
func NewList[List ~[]Value, Value any](n int) List { return make(List, 0, min(n, MaxListValues)) }

// RoomForRange returns how many values to make room for in a list that has one for each number
// from first to last. The room is modest, since the loop may fail long before it is used.
func RoomForRange(first, last int64) int {
	if last < first {
		return 0
	}
	return int(min(uint64(last-first), 1023)) + 1
}

// Slice returns the elements of list from position from up to, but without, position end. They are
// not copied. path is the list as the rule wrote it.
func Slice[List ~[]Value, Value any](list List, from, end int64, path string) (List, error) {
	if from < 0 || end < from || end > int64(len(list)) {
		return nil, noSlice(path, from, end, len(list))
	}
	return list[from:end:end], nil
}

func noSlice(path string, from, end int64, length int) error {
	return Missing("positions " + FormatInt(from) + " to " + FormatInt(end-1) + " are out of range: " + path + " has length " + FormatInt(length))
}

// Take returns the first n elements of list, or all if it has fewer. They are not copied.
func Take[List ~[]Value, Value any](list List, n int64) (List, error) {
	if n < 0 {
		return nil, Cause("take needs a count of 0 or more, not " + FormatInt(n))
	}
	n = min(n, int64(len(list)))
	return list[:n:n], nil
}

// LastPart returns the part of list that holds only its last element. It is empty if list is.
func LastPart[List ~[]Value, Value any](list List) List { return list[max(len(list)-1, 0):] }

// Reverse returns a new list with the elements of list from last to first.
func Reverse[List ~[]Value, Value any](list List) List {
	reversed := make(List, len(list))
	for i := range list {
		reversed[len(list)-1-i] = list[i]
	}
	return reversed
}

// Distinct returns a new list with the first of each group of equal elements of list.
func Distinct[List ~[]Value, Value comparable](list List) List {
	kept, seen := List{}, map[Value]bool{}
	for _, value := range list {
		if !seen[value] {
			seen[value] = true
			kept = append(kept, value)
		}
	}
	return kept
}

// IsNaN reports whether x is a float that is NaN, or a struct or array that holds one.
func IsNaN[T comparable](x T) bool {
	same := x
	return x != same
}
