package aho

import "iter"

// none stands for no node and no word. As a failure link it ends the search.
const none = -1

const root = 0

type node struct {
	firstChild, nextSibling int32
	failure                 int32
	depth                   int32
	length                  int32 // of the longest word that ends here, or none
	class                   byte  // of the edge from the parent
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

// classify gives each byte of the words a class, and all other bytes one more.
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

// insert adds a word, unless it starts with an earlier word,
// since it could never win; of two words on one path the longer then wins.
func (t *trie) insert(word string) {
	at := int32(root)
	for i := 0; !t.settles(at); i++ {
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

// settles reports whether reaching n fixes where the match starts.
// It is asked before n inherits the words of its failure state.
func (t *trie) settles(n int32) bool { return t.nodes[n].length != none }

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

// linkFailures points each node to its longest proper suffix in the trie. That
// suffix may not start later than a word already seen.
func (t *trie) linkFailures() {
	if t.settles(root) {
		t.nodes[root].failure = none
	}
	t.byDepth = append(make([]int32, 0, len(t.nodes)), root)
	for i := 0; i < len(t.byDepth); i++ {
		parent := t.byDepth[i]
		for child := range t.children(parent) {
			t.byDepth = append(t.byDepth, child)
			n := &t.nodes[child]
			switch {
			case t.settles(child):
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

// step returns the node that class leads to from n, by failure links if need be.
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
