package matching

import "strings"

// Dictionary is an Aho-Corasick automaton, built while generating. It finds the match that the
// pattern word1|word2|... would find: the leftmost word, and among words that start at one position
// the first listed.
//
// A state is the offset of a record in Table. Each record starts with a header byte, and has one of
// four layouts:
//
//	dense   header, next state for each byte class
//	leaf    header, failure state
//	chain   header, failure state, byte class; the only child's record follows
//	sparse  header, failure state, number of children - 1, their byte classes, their states
//
// If a word ends at a state, the word's length is stored just before the header. States and lengths
// take four bytes each, least significant first.
type Dictionary struct {
	Classes  string // the byte class of each of the 256 bytes
	Table    string
	Start    uint32
	QuietEnd uint32 // states below this are dense, and no word ends at them
	DenseEnd uint32 // states below this are dense
}

// The parts of a header byte.
const (
	wordKindMask   = 3
	wordKindChain  = 2
	wordKindSparse = 3
	wordEnds       = 4
	// The bits from wordDepthShift up hold the state's depth in the trie. A depth too great for
	// them is capped, but never that of a state to which a dense row leads.
	wordDepthShift = 3
)

// noWordState stands for no state at all. A search ends when a transition leads to it.
const noWordState = 1<<32 - 1

// Find returns the start and end in s of the leftmost word of d that starts at or after from, or -1
// and -1. If several words start there, it takes the first listed.
func (d *Dictionary) Find(s string, from int) (start, end int) {
	start, end = -1, -1
	if d.Table[d.Start]&wordEnds != 0 {
		start, end = from, from
	}
	// After a word has been found, the automaton leads only to words that are preferred to it.
	for i, state := from, uint(d.Start); ; {
		i, state = d.nextWordEnd(s, i, state)
		if state == noWordState {
			return start, end
		}
		start, end = i-int(wordNumber(d.Table, state-4)), i
	}
}

// MatchAt returns the end of the first listed word that starts at s[at], or -1.
func (d *Dictionary) MatchAt(s string, at int) (end int) {
	classes, table, state := d.Classes[:256], d.Table, uint(d.Start)
	end = -1
	for i := at; ; i++ {
		header := table[state]
		if header&wordEnds != 0 && wordNumber(table, state-4) == uint(i-at) {
			end = i
		}
		if uint(i) >= uint(len(s)) {
			return end
		}
		class := classes[s[i]]
		switch {
		case state < uint(d.DenseEnd):
			// A dense row also holds failure transitions, which would drop the start at s[at]. They
			// are recognized by leading to a state that is no deeper in the trie.
			state = wordNumber(table, state+1+4*uint(class))
			if state == noWordState || int(table[state]>>wordDepthShift) <= i-at {
				return end
			}
		case header&wordKindMask == wordKindChain && table[state+5] == class:
			state += 6
		default:
			state = sparseWordChild(table, state, class)
			if state == noWordState {
				return end
			}
		}
	}
}

// nextWordEnd runs the automaton from state over s[i:] until a word of d ends, and returns the
// position after that word and the state there. The state is noWordState if the text ends first, or
// if no transition is left.
func (d *Dictionary) nextWordEnd(s string, i int, state uint) (int, uint) {
	classes, table := d.Classes[:256], d.Table
	for uint(i) < uint(len(s)) {
		class := classes[s[i]]
		switch {
		case state < uint(d.DenseEnd):
			i, state = runDenseWords(classes, table, uint(d.QuietEnd), s, i, state)
		case table[state]&wordKindMask == wordKindChain && table[state+5] == class:
			i, state = i+1, state+6
			continue // no word ends at a chain's child
		default:
			if child := sparseWordChild(table, state, class); child != noWordState {
				i, state = i+1, child
				break
			}
			state = wordNumber(table, state+1)
			if state != noWordState {
				continue // the same byte again, from the failure state
			}
		}
		if state == noWordState || table[state]&wordEnds != 0 {
			return i, state
		}
	}
	return i, noWordState
}

// runDenseWords steps from a dense state, and keeps stepping while the states are below quietEnd,
// which means that they are dense and end no word. It returns the position and state reached.
func runDenseWords(classes, table string, quietEnd uint, s string, i int, state uint) (int, uint) {
	for uint(i) < uint(len(s)) {
		state = wordNumber(table, state+(1+4*uint(classes[s[i]])))
		i++
		if state >= quietEnd {
			break
		}
	}
	return i, state
}

// sparseWordChild returns the child of a sparse state for a byte class. It returns noWordState if
// the state has no such child, or is not sparse.
func sparseWordChild(table string, state uint, class byte) uint {
	if table[state]&wordKindMask != wordKindSparse {
		return noWordState
	}
	classes := state + 6
	children := classes + uint(table[state+5]) + 1
	if k := strings.IndexByte(table[classes:children], class); k >= 0 {
		return wordNumber(table, children+4*uint(k))
	}
	return noWordState
}

// wordNumber reads the four-byte number that starts at table[at].
func wordNumber(table string, at uint) uint {
	b := table[at : at+4]
	return uint(uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16 | uint32(b[3])<<24)
}
