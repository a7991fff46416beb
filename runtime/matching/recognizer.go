package matching

// Recognize runs a DFA of up to ten states over s from the given state, and returns the final
// state. classes gives the class of each byte. rows has one word for each class, which holds the
// successor of every state in 6 bits. A state is the bit offset of its own field in such a word, so
// one step is one shift. No byte leads out of the states up to lastAbsorbing, so reading stops at
// those.
//
// Inlining is off because the tables would then no longer stay in registers.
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
