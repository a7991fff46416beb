package match

import "fmt"

// Trie is an Aho-Corasick automaton. It finds the leftmost word and, among words that start at one
// position, the first listed. The runtime's Dictionary describes the layout of its tables.
type Trie struct {
	Words, States int

	Classes, Table            string
	Start, QuietEnd, DenseEnd uint32
}

func (t *Trie) String() string {
	return fmt.Sprintf("Aho-Corasick automaton of %d words, %d states, %d bytes", t.Words, t.States, t.Size())
}

// Size returns how many bytes the tables add to a program.
func (t *Trie) Size() int { return len(t.Classes) + len(t.Table) }
