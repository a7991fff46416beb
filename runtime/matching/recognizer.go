package matching

// Recognize runs a DFA of up to ten states over s, and returns the state in
// which it ends. The row of a byte's column holds every state's successor in 6
// bits each, and a state is the place of its bits, so a step is one shift.
// No byte leaves the states up to settled.
//
// Here the tables stay in registers, which they would not if this were inlined.
//
//go:noinline
func Recognize(s, columns string, rows *[32]uint64, state, settled uint64) uint64 {
	columns = columns[:256]
	if len(s) == 0 {
		return state
	}
	i := len(s) & 1
	if first := rows[columns[s[0]]&31] >> (state & 63); i == 1 {
		state = first
	}
	for ; i < len(s)-1 && state&63 > settled; i += 2 {
		state = rows[columns[s[i]]&31] >> (state & 63)
		state = rows[columns[s[i+1]]&31] >> (state & 63)
	}
	return state & 63
}
