package match

import "fmt"

// TrieKind says which question a [Trie] answers.
type TrieKind uint8

const (
	// Dictionary finds the leftmost word, and among those the first listed.
	Dictionary TrieKind = iota
	// WordSet finds every word that occurs.
	WordSet
)

// String returns the name of the runtime's type.
func (k TrieKind) String() string { return [...]string{"Dictionary", "WordSet"}[k] }

// Trie is an Aho-Corasick automaton. The runtime describes the layout of its tables.
type Trie struct {
	Kind          TrieKind
	Words, States int

	Classes, Table            string
	Start, QuietEnd, DenseEnd uint32
}

func (t *Trie) String() string {
	return fmt.Sprintf("Aho-Corasick automaton of %d words, %d states, %d bytes", t.Words, t.States, t.Size())
}

// Size returns how many bytes the tables add to a program.
func (t *Trie) Size() int { return len(t.Classes) + len(t.Table) }
