package aho

import "iter"

// none stands for no node, or for no word. A failure link of none ends the search.
const none = -1

const root = 0

type node struct {
	firstChild, nextSibling int32
	failure                 int32
	depth                   int32
	length                  int32 // of the longest word that ends at this node, or none
	class                   byte  // the byte class on the edge from the parent
}

type trie struct {
	classes    [256]byte
	classCount int
	nodes      []node
	byDepth    []int32 // every node, shallowest first
}

func newTrie(words []string) *trie {
	t := &trie{nodes: []node{{firstChild: none, nextSibling: none, length: none}}}
	t.classify(words)
	for _, word := range words {
		t.insert(word)
	}
	t.linkFailures()
	return t
}

// classify gives each byte that occurs in words a byte class of its own. All other bytes share one
// class.
func (t *trie) classify(words []string) {
	var used [256]bool
	for _, word := range words {
		for i := range len(word) {
			used[word[i]] = true
		}
	}
	const unused = -1
	classOf := map[int]byte{}
	for b := range t.classes {
		key := b
		if !used[key] {
			key = unused
		}
		if _, ok := classOf[key]; !ok {
			classOf[key] = byte(len(classOf))
		}
		t.classes[b] = classOf[key]
	}
	t.classCount = len(classOf)
}

// insert adds a word to the trie, unless an earlier word is a prefix of it: the earlier word would
// always be preferred. So if two words lie on one path, the longer one was listed first, and is the
// one to prefer.
func (t *trie) insert(word string) {
	at := int32(root)
	for i := 0; !t.endsWord(at); i++ {
		if i == len(word) {
			t.nodes[at].length = int32(i)
			return
		}
		class := t.classes[word[i]]
		child := t.child(at, class)
		if child == none {
			child = int32(len(t.nodes))
			t.nodes = append(t.nodes, node{
				firstChild: none, nextSibling: t.nodes[at].firstChild,
				depth: int32(i + 1), length: none, class: class,
			})
			t.nodes[at].firstChild = child
		}
		at = child
	}
}

// endsWord reports whether one of the words ends at node n, which fixes where the leftmost match
// starts. It must be called before linkFailures lets n inherit the word of its failure state.
func (t *trie) endsWord(n int32) bool { return t.nodes[n].length != none }

func (t *trie) children(n int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for child := t.nodes[n].firstChild; child != none && yield(child); {
			child = t.nodes[child].nextSibling
		}
	}
}

func (t *trie) child(n int32, class byte) int32 {
	for child := range t.children(n) {
		if t.nodes[child].class == class {
			return child
		}
	}
	return none
}

// linkFailures sets each node's failure link to the node for its longest proper suffix in the trie.
// A node at which a word ends gets no failure link, because any match found through one would start
// later than that word.
func (t *trie) linkFailures() {
	if t.endsWord(root) {
		t.nodes[root].failure = none
	}
	t.byDepth = append(make([]int32, 0, len(t.nodes)), root)
	for i := 0; i < len(t.byDepth); i++ {
		parent := t.byDepth[i]
		for child := range t.children(parent) {
			t.byDepth = append(t.byDepth, child)
			n := &t.nodes[child]
			switch {
			case t.endsWord(child):
				n.failure = none
			case parent == root:
				n.failure = t.nodes[root].failure
			default:
				n.failure = t.step(t.nodes[parent].failure, n.class)
			}
			if n.failure != none {
				n.length = t.nodes[n.failure].length
			}
		}
	}
}

// step returns the node that a byte class leads to from n, following failure links where n has no
// such child.
func (t *trie) step(n int32, class byte) int32 {
	for ; n != none; n = t.nodes[n].failure {
		if child := t.child(n, class); child != none {
			return child
		}
		if n == root {
			return t.nodes[root].failure
		}
	}
	return none
}
