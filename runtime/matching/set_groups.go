package matching

import (
	"slices"
	"strconv"
)

// AppendGroups returns dst with the groups of the pattern's match that starts exactly at start
// appended, in the form of FindStringSubmatchIndex. ^, $ and \b see all of s. If no match starts
// there, it returns dst unchanged. It panics if the set has no pattern of that number.
//
//rulegen:optional
func (set *Set) AppendGroups(dst []int, s string, pattern, start int) []int {
	set.mustHave(pattern)
	if !canStart(s, start) {
		return dst
	}
	set.ready()
	m := set.member(pattern)
	m.prepareFused.Do(func() { m.fused = m.engine.ready().fused() })
	size := 2 * len(m.Names)
	if longer, decided := m.fused.appendGroups(dst, s, start, size); decided {
		return longer
	}
	if Full(dst, size) && !m.engine.Matches(s, start, true) {
		return dst
	}
	longer := slices.Grow(dst, size)[:len(dst)+size]
	if found, _ := m.engine.Find(s, start, true, longer[len(dst):]); found < 0 {
		return dst
	}
	return longer
}

// AppendGroupsBytes is AppendGroups for bytes, which it does not copy.
//
//rulegen:optional
func (set *Set) AppendGroupsBytes(dst []int, b []byte, pattern, start int) []int {
	return set.AppendGroups(dst, View(b), pattern, start)
}

// appendGroups returns dst with size offsets of groups appended, if the ops from first match at
// start. decided is false if first is nil, or the backtracker gave up. Its memory is small and local,
// because borrowing from the engine's pool would cost as much as a usual match.
func (first *fusedOp) appendGroups(dst []int, s string, start, size int) (_ []int, decided bool) {
	var stack [16]retry
	var groups [32]int
	if first == nil || size > len(groups) {
		return dst, false
	}
	var b backtracker
	b.stack, b.groups = stack[:], groups[:]
	b.credit, b.perByte, b.reached = firstCredit, creditPerByte, start
	end := b.run(first, s, start, 0)
	if end < 0 {
		return dst, end == -1
	}
	groups[0], groups[1] = start+1, end+1
	longer := slices.Grow(dst, size)[:len(dst)+size]
	b.copyGroups(longer[len(dst):])
	return longer, true
}

// mustHave panics unless set has a pattern of the given number.
func (set *Set) mustHave(pattern int) {
	if uint(pattern) >= uint(len(set.Patterns)) {
		panic(noSuchPattern{pattern, len(set.Patterns)})
	}
}

// noSuchPattern is the value of the panic for a pattern's number that is out of range.
type noSuchPattern struct{ pattern, count int }

func (e noSuchPattern) Error() string {
	return "rulegen: no pattern has the number " + strconv.Itoa(e.pattern) + " in a set of " + strconv.Itoa(e.count)
}

// AppendGroups is as [Set.AppendGroups]. Lookarounds see all of s too.
//
//rulegen:optional
func (set *LookSet) AppendGroups(dst []int, s string, pattern, start int) []int {
	set.mustHave(pattern)
	set.readyExact()
	m := set.exactMembers[pattern]
	if m == nil {
		return set.Set.AppendGroups(dst, s, pattern, start)
	}
	if !canStart(s, start) {
		return dst
	}
	relaxed := set.member(pattern)
	relaxed.prepareFused.Do(func() {
		if exact := m.engine.ready(); !exact.hasCycles {
			program := make([]hinted, len(exact.steps))
			for pc, step := range exact.steps {
				program[pc] = step.hinted
			}
			relaxed.fused = fuse(program)
		}
	})
	size := 2 * len(m.Names)
	if longer, decided := relaxed.fused.appendGroups(dst, s, start, size); decided {
		return longer
	}
	if Full(dst, size) && !m.engine.Matches(s, start, true) {
		return dst
	}
	longer := slices.Grow(dst, size)[:len(dst)+size]
	if found, _ := m.engine.Find(s, start, true, longer[len(dst):]); found < 0 {
		return dst
	}
	return longer
}

// AppendGroupsBytes is AppendGroups for bytes, which it does not copy.
//
//rulegen:optional
func (set *LookSet) AppendGroupsBytes(dst []int, b []byte, pattern, start int) []int {
	return set.AppendGroups(dst, View(b), pattern, start)
}
