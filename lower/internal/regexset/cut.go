package regexset

import "github.com/rulegen/rulegen/ir/pattern"

// cheapestCut returns the cheapest set of instructions such that every path from the start of
// program to a goal passes through one of them. rates gives the price of each instruction, and an
// instruction with a rate of 0 cannot be chosen. It reports false if every such set costs 1 or
// more.
//
// This is a minimum vertex cut, which Dinic's algorithm finds from a maximum flow. Instruction pc
// becomes an edge from vertex 2*pc to vertex 2*pc+1, with its rate as the capacity.
func cheapestCut(program pattern.Program, rates []float64, isGoal func(pc int) bool) (cut []int, ok bool) {
	const whole = 1 << 50 // the capacity that stands for a rate of 1
	sink := 2 * len(program)
	n := &network{first: make([]int, sink+1), edges: make([]edge, 2), sink: sink}
	heads := choiceHeads(program)
	for pc, in := range program {
		capacity := int64(whole)
		if rates[pc] > 0 {
			capacity = 1 + int64(min(rates[pc], 1)*whole)
		}
		n.connect(2*pc, 2*pc+1, capacity)
		for _, next := range in.Successors() {
			n.connect(2*heads[pc]+1, 2*next, whole)
		}
		if isGoal(pc) {
			n.connect(2*pc, sink, whole)
		}
	}
	for left := int64(whole); n.measure(); {
		n.untried = append(n.untried[:0], n.first...)
		left -= n.push(0, left)
		if left == 0 {
			return nil, false
		}
	}
	for pc := range program {
		if n.depth[2*pc] > 0 && n.depth[2*pc+1] == 0 {
			cut = append(cut, pc)
		}
	}
	return cut, true
}

// choiceHeads returns, for each instruction, the instruction from which the network leads to its
// successors. That is the instruction itself, except inside a choice. A choice of n branches is a
// chain of n-1 splits, and the first split of the chain stands for them all. Otherwise the path to
// each branch would have another length, and Dinic's algorithm takes a phase for each length.
func choiceHeads(program pattern.Program) []int {
	heads, entrances := make([]int, len(program)), make([]int, len(program))
	entrances[0] = 1
	for pc, in := range program {
		heads[pc] = pc
		for _, next := range in.Successors() {
			entrances[next]++
		}
	}
	isInner := make([]bool, len(program)) // a split that only one instruction, a split, leads to
	for _, in := range program {
		for _, next := range in.Successors() {
			isInner[next] = in.Op == pattern.Split && program[next].Op == pattern.Split && entrances[next] == 1
		}
	}
	var claim func(pc int)
	claim = func(pc int) {
		for _, next := range program[pc].Successors() {
			if isInner[next] {
				heads[next] = heads[pc]
				claim(next)
			}
		}
	}
	for pc := range program {
		if !isInner[pc] {
			claim(pc)
		}
	}
	return heads
}

// network is a flow network, whose source is vertex 0. Edges are stored in pairs, so that edge i^1
// is the reverse of edge i. Index 0 stands for no edge.
type network struct {
	edges []edge
	// first holds each vertex's first edge, and untried its first edge that this phase has not yet
	// exhausted.
	first, untried []int
	depth          []int // each vertex's distance from the source plus 1, or 0 if unreachable
	sink           int
}

// edge leads to the vertex to, and has spare capacity left. sibling is the next edge from the same
// vertex.
type edge struct {
	to, sibling int
	spare       int64
}

func (n *network) connect(from, to int, capacity int64) {
	n.edges = append(n.edges, edge{to, n.first[from], capacity}, edge{from, n.first[to], 0})
	n.first[from], n.first[to] = len(n.edges)-2, len(n.edges)-1
}

// measure begins a phase of Dinic's algorithm. It computes n.depth by a breadth-first search along
// the edges with spare capacity, and reports whether the sink can still be reached.
func (n *network) measure() bool {
	n.depth = make([]int, len(n.first))
	n.depth[0] = 1
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		for i := n.first[queue[0]]; i != 0; i = n.edges[i].sibling {
			if e := n.edges[i]; e.spare > 0 && n.depth[e.to] == 0 {
				n.depth[e.to], queue = n.depth[queue[0]]+1, append(queue, e.to)
			}
		}
	}
	return n.depth[n.sink] > 0
}

// push sends up to limit units of flow from a vertex to the sink along shortest paths, and returns
// the amount sent.
func (n *network) push(from int, limit int64) (sent int64) {
	if from == n.sink {
		return limit
	}
	for i := &n.untried[from]; *i != 0; *i = n.edges[*i].sibling {
		if e := &n.edges[*i]; e.spare > 0 && n.depth[e.to] == n.depth[from]+1 {
			flow := n.push(e.to, min(limit-sent, e.spare))
			e.spare -= flow
			n.edges[*i^1].spare += flow
			sent += flow
			if sent == limit {
				break
			}
		}
	}
	return sent
}
