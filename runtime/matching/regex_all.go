package matching

import "iter"

// successive iterates over the successive matches in one text, by the rules of FindAll.
type successive struct {
	from int // where the next search begins
	// barred is the end of the last match plus 1, or 0 before the first. An empty match at that end
	// is skipped.
	barred int
	cursor Cursor
}

// fromFirst returns an iterator that starts at the first match in s. Looking for that match without
// groups first spares a text with no match any allocation.
func (re *Compiled) fromFirst(s string) successive {
	start, _ := re.first(s)
	if start < 0 {
		return successive{from: len(s) + 1}
	}
	return successive{from: start}
}

// next returns the start and end of the next match, or -1 and -1. It fills groups unless that is
// nil.
func (m *successive) next(re *Compiled, s string, groups []int) (start, end int) {
	for m.from <= len(s) {
		start, end, m.cursor = re.Search(s, m.from, m.cursor, groups)
		if start < 0 {
			break
		}
		if m.pass(s, start, end) {
			return start, end
		}
	}
	return -1, -1
}

// pass moves m past the match from start to end in s. It reports whether FindAll lists that match,
// which is false for an empty match at the end of the previous one.
func (m *successive) pass(s string, start, end int) (listed bool) {
	listed = end+1 != m.barred
	m.from, m.barred = end, end+1
	if start == end {
		m.from = stepOver(s, end)
	}
	return listed
}

// stepOver returns where the search goes on after an empty match at i.
func stepOver(s string, i int) int {
	if i == len(s) {
		return i + 1
	}
	return NextChar(s, i)
}

// Spans yields the start and end of each match that FindAllStringIndex finds.
func (re *Compiled) Spans(s string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) { re.spans(s, yield) }
}

// SpansBytes is Spans for bytes, which it does not copy.
func (re *Compiled) SpansBytes(b []byte) iter.Seq2[int, int] { return re.Spans(View(b)) }

// spans yields each match. It repeats the logic of successive.next in a single loop, so that the
// state stays in registers.
func (re *Compiled) spans(s string, yield func(int, int) bool) {
	var cursor Cursor
	for start, end, from, last := 0, 0, 0, -1; from <= len(s); last = end {
		start, end, cursor = re.Search(s, from, cursor, nil)
		if start < 0 {
			return
		}
		from = end
		if start == end {
			from = stepOver(s, end)
		}
		if end != last && !yield(start, end) {
			return
		}
	}
}

// rows allocates slices of width elements. It cuts them from larger blocks, to save allocations.
// The size of a block doubles only up to a limit, because a caller who keeps one slice keeps its
// whole block in memory.
type rows[T int | string | []byte] struct {
	width, perBlock int
	free            []T
}

func (r *rows[T]) take() []T {
	if len(r.free) == 0 {
		const largestBlock = 1 << 15
		r.perBlock = max(min(2*r.perBlock, largestBlock/r.width), 4)
		r.free = make([]T, r.perBlock*r.width)
	}
	row := r.free[:r.width:r.width]
	r.free = r.free[r.width:]
	return row
}

// pushed appends item to list. It doubles the capacity of a full list, where append would add only
// a quarter.
func pushed[T string | []byte | []int | []string | [][]byte](list []T, item T) []T {
	if len(list) == cap(list) {
		list = append(make([]T, 0, max(2*len(list), 4)), list...)
	}
	return append(list, item)
}

// FindAllIndex returns the start and end of up to n matches; of all if n < 0.
func (re *Compiled) FindAllIndex(b []byte, n int) [][]int {
	return re.FindAllStringIndex(View(b), n)
}

// FindAllStringIndex returns the start and end of up to n matches; of all if n < 0.
//
//go:noinline
func (re *Compiled) FindAllStringIndex(s string, n int) (all [][]int) {
	if n == 0 {
		return nil
	}
	pairs := rows[int]{width: 2}
	re.spans(s, func(start, end int) bool {
		pair := pairs.take()
		pair[0], pair[1] = start, end
		all = pushed(all, pair)
		return len(all) != n
	})
	return all
}

// FindAll returns up to n matches; all if n < 0.
//
//go:noinline
func (re *Compiled) FindAll(b []byte, n int) [][]byte {
	return allTexts(re, View(b), n, cutBytes(b))
}

// FindAllString returns up to n matches; all if n < 0.
//
//go:noinline
func (re *Compiled) FindAllString(s string, n int) []string { return allTexts(re, s, n, cutString(s)) }

func allTexts[T string | []byte](re *Compiled, s string, n int, cut func(start, end int) T) (all []T) {
	if n == 0 {
		return nil
	}
	re.spans(s, func(start, end int) bool {
		all = pushed(all, cut(start, end))
		return len(all) != n
	})
	return all
}

// FindAllSubmatchIndex returns the groups' starts and ends for up to n matches; for all if n < 0.
func (re *Compiled) FindAllSubmatchIndex(b []byte, n int) [][]int {
	return re.FindAllStringSubmatchIndex(View(b), n)
}

// FindAllStringSubmatchIndex returns the groups' starts and ends for up to n matches; for all if n < 0.
//
//go:noinline
func (re *Compiled) FindAllStringSubmatchIndex(s string, n int) (all [][]int) {
	matches := re.fromFirst(s)
	store := rows[int]{width: 2 * len(re.Names)}
	for len(all) != n && matches.from <= len(s) {
		groups := store.take()
		start, _ := matches.next(re, s, groups)
		if start < 0 {
			break
		}
		all = pushed(all, groups)
	}
	return all
}

// FindAllSubmatch returns the groups' text for up to n matches; for all if n < 0.
//
//go:noinline
func (re *Compiled) FindAllSubmatch(b []byte, n int) (all [][][]byte) {
	eachGroupText(re, View(b), n, cutBytes(b), func(texts [][]byte) { all = pushed(all, texts) })
	return all
}

// FindAllStringSubmatch returns the groups' text for up to n matches; for all if n < 0.
//
//go:noinline
func (re *Compiled) FindAllStringSubmatch(s string, n int) (all [][]string) {
	eachGroupText(re, s, n, cutString(s), func(texts []string) { all = pushed(all, texts) })
	return all
}

func eachGroupText[T string | []byte](re *Compiled, s string, n int, cut func(start, end int) T, deliver func([]T)) {
	matches := re.fromFirst(s)
	if matches.from > len(s) {
		return
	}
	groups := make([]int, 2*len(re.Names))
	store := rows[T]{width: len(re.Names)}
	for found := 0; found != n; found++ {
		start, _ := matches.next(re, s, groups)
		if start < 0 {
			return
		}
		texts := store.take()
		for i := range texts {
			texts[i] = cut(groups[2*i], groups[2*i+1])
		}
		deliver(texts)
	}
}

// Split returns the text between matches, in at most n pieces; in all if n < 0.
//
//go:noinline
func (re *Compiled) Split(s string, n int) []string {
	switch {
	case n == 0:
		return nil
	case s == "" && re.Source != "":
		return []string{""}
	}
	pieces := []string{}
	rest, lastStart := 0, 0
	re.spans(s, func(start, end int) bool {
		if len(pieces) == n-1 {
			return false
		}
		// An empty match at either end of the text makes no piece.
		if end > 0 {
			pieces = pushed(pieces, s[rest:start])
		}
		rest, lastStart = end, start
		return true
	})
	if lastStart < len(s) {
		pieces = append(pieces, s[rest:])
	}
	return pieces
}
