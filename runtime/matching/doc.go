// Package matching is the support code for generated regexes and regex sets. Only generated code
// should call it, since it changes with the generator. It has four layers:
//
//   - [Compiled] builds the methods of package regexp on one generated search function.
//   - Filters such as [Bytes] and [Teddy], and scans such as [IndexIn], pass quickly over text that
//     cannot match. Their inner loops, called kernels, are written in assembly and in portable Go.
//   - [Engine] searches for one pattern in linear time, and [Set] searches for many at once.
//   - [Instruction], [Alphabet], [Closure] and [Assertion] are the core that all automata share,
//     including those that the generator builds ahead of time.
//
// Throughout, s is the text and a position is a byte offset in it. A wide character is one beyond
// ASCII. A pc is the index of an instruction in a program. Capture group n has two slots in a
// slice of groups: its start at 2n and its end at 2n+1.
//
// # One pattern: the engine
//
// An [Engine] finds the leftmost match and its groups without backtracking, in three passes.
// Take the pattern (a|ab)c and the text "xabc":
//
//		0 save slot 2   2 a, then 5   4 b, then 5     6 c
//		1 split 2, 3    3 a, then 4   5 save slot 3   7 match
//
//	 1. A lazy DFA reads forwards (states.go). Each of its states is a set of instructions, kept as
//	    a bit set (automaton.go). It finds that a match ends at position 4, and that no match starts
//	    before position 1. Most texts have no match, and are done with after this pass.
//	 2. A second lazy DFA reads backwards from position 4 (walk.go). At each position it marks the
//	    live instructions, which consume the next character on some path to a match: 6 at position
//	    3, 4 at position 2, and 3 at position 1. Instruction 2 is not live there, as no c follows the a.
//	 3. A walk goes forwards from position 1. At each split it takes the most preferred path that
//	    leads to a live instruction, so it passes over 2 for 3, and never has to go back. The save
//	    instructions on its way set group 1 to "ab".
//
// On ordinary text, plain backtracking is faster than passes 2 and 3. So the engine tries it first,
// within a budget (backtrack.go), unless generated code has already spent its own [Budget].
// On a text that almost matches, a [Screen] usually ends the search before the budget is spent.
//
// A pattern with lookaround or atomic groups cannot run in these automata. It has a [LookEngine] in
// place of an Engine, a [LookSet] in place of a Set, and a [LookStream] in place of a [Stream].
//
// # Many patterns: the set engine
//
// A [Set] avoids running most of its patterns at all. The generator picks literal factors for each
// pattern: strings of up to 16 bytes, one of which every match must contain. Take this set, and
// the text "to ann@example.org":
//
//		0  \w+@example\.org   has the literal factor "@example.org"
//		1  KEY[0-9]+          has a literal factor of "KEY" and a digit
//		2  ^to\b              has none, as it is anchored
//
//	 1. Pattern 2 runs in a union, which is one lazy DFA for all the anchored patterns (set_union.go).
//	    The union reports the match, and stops after three bytes because nothing else can match.
//	 2. One scan of the text finds the candidates, which are the positions at which some literal
//	    factor may begin (set_scan.go). Position 6 is one. A hash of the bytes there passes a bit
//	    filter, and leads to "@example.org", which is compared with the text.
//	 3. Pattern 0 is verified outwards from position 6 (set_verify.go). One lazy DFA starts at the
//	    instruction for the @ and reads forwards to a match. Another reads backwards from there, and
//	    finds that \w+ can begin. Pattern 1 is never run.
//
// [Set.Matches] goes on to run a third DFA of the pattern from the starts that step 3 has found, for
// the end of the match that package regexp would prefer (set_matches.go). Patterns without factors
// share a DFA that finds their starts (set_starts.go). [Set.MatchesReader] does all this on each piece
// of a stream (set_reader.go).
//
// The set's lazy DFAs (set_dfa.go) differ from the engine's: a state lists only the instructions
// that are in use, so it stays short among thousands of patterns and can keep an order of
// preference, and all goroutines share the states. A union that fills its memory starts afresh or
// is split. A pattern whose own automata fill their memory, or reread too much of the text, is left
// to an Engine of its own. That keeps the time linear in the text.
package matching
