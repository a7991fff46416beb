package rulegen

// shortRun is the length up to which an insertion sort is faster than merging.
const shortRun = 12

// SortBy sorts list in place by keys, which holds the key of each element. Elements with equal keys
// keep their order. before reports whether the key a must come before the key b.
//
// It is a merge sort of the positions, so that an element, which may be a large record, moves only once.
func SortBy[List ~[]Value, Value, Key any](list List, keys []Key, before func(a, b *Key) bool) {
	var onStack [4 * shortRun]int32
	room := onStack[:]
	if 2*len(list) > len(room) {
		room = make([]int32, 2*len(list))
	}
	order, spare := room[:len(list)], room[len(list):2*len(list)]
	for i := range order {
		order[i], spare[i] = int32(i), int32(i)
	}
	sortPositions(order, spare, keys, before)

	// order[i] is now the position of the element that belongs at i. Follow each cycle of that
	// permutation, and mark a place as done by making it point to itself.
	for start := range order {
		if int(order[start]) == start {
			continue
		}
		held, at := list[start], start
		for from := int(order[at]); from != start; from = int(order[at]) {
			list[at], order[at], at = list[from], int32(at), from
		}
		list[at], order[at] = held, int32(at)
	}
}

// sortPositions sorts order, a list of positions in keys, stably by their keys. spare must start as
// a copy of order, and is overwritten.
func sortPositions[Key any](order, spare []int32, keys []Key, before func(a, b *Key) bool) {
	if len(order) <= shortRun {
		for i := 1; i < len(order); i++ {
			position, at := order[i], i
			for ; at > 0 && before(&keys[position], &keys[order[at-1]]); at-- {
				order[at] = order[at-1]
			}
			order[at] = position
		}
		return
	}
	half := len(order) / 2
	left, right := spare[:half], spare[half:]
	sortPositions(left, order[:half], keys, before)
	sortPositions(right, order[half:], keys, before)
	if !before(&keys[right[0]], &keys[left[half-1]]) { // already in order, as lists often are
		copy(order, spare)
		return
	}
	for len(left) > 0 && len(right) > 0 {
		if before(&keys[right[0]], &keys[left[0]]) {
			order[0], right = right[0], right[1:]
		} else {
			order[0], left = left[0], left[1:]
		}
		order = order[1:]
	}
	copy(order[copy(order, left):], right)
}
