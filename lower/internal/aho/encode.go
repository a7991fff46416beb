package aho

import (
	"encoding/binary"
	"slices"

	"github.com/rulegen/rulegen/hir/match"
)

// The parts of a record's header byte, as the runtime reads them.
const (
	kindDense = iota
	kindLeaf
	kindChain
	kindSparse

	endsWord   = 4
	depthShift = 3
	maxDepth   = 1<<(8-depthShift) - 1
)

const (
	numberBytes = 4
	noOffset    = 1<<32 - 1
)

// encoder writes a trie in the layout that the runtime's Dictionary describes.
type encoder struct {
	*trie
	rows    map[int32][]int32 // the full row of transitions of each dense node
	offsets []uint32          // the position of each node's header in table
	table   []byte
}

// encode returns t as the byte table that the runtime searches with. The shallowest states are
// dense, which means that they have a full row of transitions, as far as denseBytes of memory
// allows. The table has the dense states at which no word ends, then the other dense states, and
// then the rest.
func encode(t *trie, denseBytes int) *match.Trie {
	e := &encoder{trie: t, offsets: make([]uint32, len(t.nodes))}
	e.fillRows(denseBytes)

	var quiet, loud []int32
	for _, n := range t.byDepth[:len(e.rows)] {
		if t.nodes[n].length == none {
			quiet = append(quiet, n)
		} else {
			loud = append(loud, n)
		}
	}
	rest := e.depthFirst()

	// Records refer to later records, so write everything twice: the first pass only finds the
	// offsets.
	a := &match.Trie{Classes: string(t.classes[:])}
	for range 2 {
		e.table = e.table[:0]
		a.QuietEnd = e.writeAll(quiet)
		a.DenseEnd = e.writeAll(loud)
		e.writeAll(rest)
	}
	a.Table, a.Start = string(e.table), e.offsets[root]
	return a
}

// fillRows gives a full row of transitions to the root, and then to as many of the shallowest nodes
// as the budget in bytes allows. A node's row starts as a copy of its failure state's, which is
// shallower and so already has one.
func (e *encoder) fillRows(budget int) {
	e.rows = map[int32][]int32{}
	count := min(max(budget/(numberBytes*e.classCount), 1), len(e.byDepth))
	for _, n := range e.byDepth[:count] {
		if e.nodes[n].depth >= maxDepth {
			break
		}
		failure := e.nodes[n].failure
		row := slices.Clone(e.rows[failure])
		if n == root || failure == none {
			row = slices.Repeat([]int32{failure}, e.classCount)
		}
		for child := range e.children(n) {
			row[e.nodes[child].class] = child
		}
		e.rows[n] = row
	}
}

// depthFirst lists the nodes that are not dense, in depth-first order. That puts an only child
// right after its parent, as a chain record needs.
func (e *encoder) depthFirst() []int32 {
	order := make([]int32, 0, len(e.nodes)-len(e.rows))
	for stack := []int32{root}; len(stack) > 0; {
		n := stack[len(stack)-1]
		stack = slices.AppendSeq(stack[:len(stack)-1], e.children(n))
		if e.rows[n] == nil {
			order = append(order, n)
		}
	}
	return order
}

// writeAll appends the nodes' records and returns where they end.
func (e *encoder) writeAll(nodes []int32) uint32 {
	for _, n := range nodes {
		e.write(n)
	}
	return uint32(len(e.table))
}

func (e *encoder) write(index int32) {
	n, kind := e.nodes[index], e.kindOf(index)
	header := kind | byte(min(n.depth, maxDepth))<<depthShift
	if n.length != none {
		header |= endsWord
		e.writeNumber(uint32(n.length))
	}
	e.offsets[index] = uint32(len(e.table))
	e.table = append(e.table, header)
	if kind == kindDense {
		e.writeStates(e.rows[index]...)
		return
	}
	e.writeStates(n.failure)
	switch kind {
	case kindChain:
		e.table = append(e.table, e.nodes[n.firstChild].class)
	case kindSparse:
		children := slices.Collect(e.children(index))
		e.table = append(e.table, byte(len(children)-1))
		for _, child := range children {
			e.table = append(e.table, e.nodes[child].class)
		}
		e.writeStates(children...)
	}
}

func (e *encoder) kindOf(n int32) byte {
	child := e.nodes[n].firstChild
	switch {
	case e.rows[n] != nil:
		return kindDense
	case child == none:
		return kindLeaf
	case e.nodes[child].nextSibling == none && e.nodes[child].length == none:
		return kindChain
	}
	return kindSparse
}

func (e *encoder) writeStates(nodes ...int32) {
	for _, n := range nodes {
		if n == none {
			e.writeNumber(noOffset)
		} else {
			e.writeNumber(e.offsets[n])
		}
	}
}

func (e *encoder) writeNumber(n uint32) { e.table = binary.LittleEndian.AppendUint32(e.table, n) }
