package matching

// Recognize runs a DFA of up to ten states over s, and returns the state in
// which it ends. The row of a byte's class holds every state's successor in 6
// bits each, and a state is the place of its bits, so a step is one shift.
// No byte leaves the states up to lastAbsorbing.
//
// Here the tables stay in registers, which they would not if this were inlined.
//
//go:noinline
func Recognize(s, classes string, rows *[32]uint64, state, lastAbsorbing uint64) uint64 {
	classes = classes[:256]
	if len(s) == 0 {
		return state
	}
	i := len(s) & 1
	if first := rows[classes[s[0]]&31] >> (state & 63); i == 1 {
		state = first
	}
	for ; i < len(s)-1 && state&63 > lastAbsorbing; i += 2 {
		state = rows[classes[s[i]]&31] >> (state & 63)
		state = rows[classes[s[i+1]]&31] >> (state & 63)
	}
	return state & 63
}
