package matching

// LongestAt takes each pattern's match that starts exactly at offset, and returns the pattern and
// the end of the longest. Ties go to the lowest-numbered pattern. It sees the text as [Set.At] does.
//
//rulegen:optional
func (set *Set) LongestAt(s string, offset int) (pattern, end int, ok bool) {
	return set.token(&set.longest, s, offset)
}

// LongestAtBytes is LongestAt for bytes, which it does not copy.
//
//rulegen:optional
func (set *Set) LongestAtBytes(b []byte, offset int) (pattern, end int, ok bool) {
	return set.LongestAt(View(b), offset)
}

// LongestAt is as [Set.LongestAt]. Lookbehinds see the text before offset.
//
//rulegen:optional
func (set *LookSet) LongestAt(s string, offset int) (pattern, end int, ok bool) {
	if !canStart(s, offset) {
		return 0, 0, false
	}
	set.readyExact()
	pattern, end, ok = set.token(&set.longest, s, offset)
	for _, i := range set.extended {
		start, exactEnd := set.exactMembers[i].engine.Find(s, offset, true, nil)
		if start >= 0 && (!ok || exactEnd > end || exactEnd == end && i < pattern) {
			pattern, end, ok = i, exactEnd, true
		}
	}
	return pattern, end, ok
}

// LongestAtBytes is LongestAt for bytes, which it does not copy.
//
//rulegen:optional
func (set *LookSet) LongestAtBytes(b []byte, offset int) (pattern, end int, ok bool) {
	return set.LongestAt(View(b), offset)
}
