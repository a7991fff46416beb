package pattern

import "slices"

// Compile returns a program for a tree. The program matches as regexp's own does, provided that the
// tree has no loop whose body can be empty.
func Compile(tree *Node) Program {
	// Build the program from its end, so that each instruction's successor already exists. Then
	// reverse it.
	p := Program{{Op: Match}}
	p.prepend(tree, 0)
	slices.Reverse(p)
	for i := range p {
		p[i].Next, p[i].Other = len(p)-1-p[i].Next, len(p)-1-p[i].Other
	}
	return p
}

func (p *Program) add(in Instruction) int {
	*p = append(*p, in)
	return len(*p) - 1
}

// prepend adds instructions that match n and then continue at next. It returns the index of the
// first of them to run.
func (p *Program) prepend(n *Node, next int) int {
	switch n.Op {
	case Literal:
		for _, c := range slices.Backward([]rune(n.Text)) {
			next = p.add(Instruction{Op: Consume, Set: Set{{c, c}}, Next: next})
		}
	case Class:
		return p.add(Instruction{Op: Consume, Set: n.Set, Next: next})
	case Assert:
		return p.add(Instruction{Op: Require, Assertion: n.Assertion, Next: next})
	case Concat:
		for _, sub := range slices.Backward(n.Subs) {
			next = p.prepend(sub, next)
		}
	case Capture:
		body := p.prepend(n.Subs[0], p.add(Instruction{Op: Save, Slot: 2*n.Group + 1, Next: next}))
		return p.add(Instruction{Op: Save, Slot: 2 * n.Group, Next: body})
	case Alternate:
		last := len(n.Subs) - 1
		later := p.prepend(n.Subs[last], next)
		for _, sub := range slices.Backward(n.Subs[:last]) {
			later = p.add(Instruction{Op: Split, Next: p.prepend(sub, next), Other: later})
		}
		return later
	case Repeat:
		return p.prependLoop(n, next)
	}
	return next
}

func (p *Program) prependLoop(n *Node, next int) (entry int) {
	body, required := n.Subs[0], n.Min
	iterationOrLeave := func(iteration int) Instruction {
		if n.Lazy {
			return Instruction{Op: Split, Next: next, Other: iteration}
		}
		return Instruction{Op: Split, Next: iteration, Other: next}
	}
	if n.Max == Unbounded {
		again := p.add(Instruction{})
		entry = p.prepend(body, again)
		(*p)[again] = iterationOrLeave(entry)
		required--
		if n.Min == 0 {
			return p.add(iterationOrLeave(entry))
		}
	} else {
		entry = next
		for range n.Max - n.Min {
			entry = p.add(iterationOrLeave(p.prepend(body, entry)))
		}
	}
	for range required {
		entry = p.prepend(body, entry)
	}
	return entry
}
