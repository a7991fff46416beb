package pattern

import (
	"iter"
	"slices"
)

// Compile returns a program for a tree. The program matches as regexp's own does, provided that the
// tree has no loop whose body can be empty.
func Compile(tree *Node) Program { return compile(tree, false) }

// compiler builds a program from its end, so that each instruction's successor already exists.
type compiler struct {
	program  Program
	backward bool // the program will read the text from right to left, as a lookbehind does
}

func compile(tree *Node, backward bool) Program {
	c := compiler{Program{{Op: Match}}, backward}
	c.prepend(tree, 0)
	p := c.program
	slices.Reverse(p)
	for i := range p {
		p[i].Next, p[i].Other = len(p)-1-p[i].Next, len(p)-1-p[i].Other
	}
	return p
}

func (p *compiler) add(in Instruction) int {
	p.program = append(p.program, in)
	return len(p.program) - 1
}

// lastReadFirst yields items from the one that a program reads last to the one that it reads first.
func lastReadFirst[T rune | *Node](items []T, backward bool) iter.Seq2[int, T] {
	if backward {
		return slices.All(items)
	}
	return slices.Backward(items)
}

// prepend adds instructions that match n and then continue at next. It returns the index of the
// first of them to run.
func (p *compiler) prepend(n *Node, next int) int {
	switch n.Op {
	case Literal:
		for _, c := range lastReadFirst([]rune(n.Text), p.backward) {
			next = p.add(Instruction{Op: Consume, Set: Set{{c, c}}, Next: next})
		}
	case Class:
		return p.add(Instruction{Op: Consume, Set: n.Set, Next: next})
	case Assert:
		return p.add(Instruction{Op: Require, Assertion: n.Assertion, Next: next})
	case Concat:
		for _, sub := range lastReadFirst(n.Subs, p.backward) {
			next = p.prepend(sub, next)
		}
	case Capture:
		first, last := 2*n.Group, 2*n.Group+1
		if p.backward {
			first, last = last, first
		}
		body := p.prepend(n.Subs[0], p.add(Instruction{Op: Save, Slot: last, Next: next}))
		return p.add(Instruction{Op: Save, Slot: first, Next: body})
	case Alternate:
		last := len(n.Subs) - 1
		later := p.prepend(n.Subs[last], next)
		for _, sub := range slices.Backward(n.Subs[:last]) {
			later = p.add(Instruction{Op: Split, Next: p.prepend(sub, next), Other: later})
		}
		return later
	case Look, Atomic:
		return p.add(Instruction{Op: Call, Part: NewPart(n, compile(n.Subs[0], n.ReadsBackward(p.backward))), Next: next})
	case Repeat:
		return p.prependLoop(n, next)
	}
	return next
}

func (p *compiler) prependLoop(n *Node, next int) (entry int) {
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
		p.program[again] = iterationOrLeave(entry)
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
