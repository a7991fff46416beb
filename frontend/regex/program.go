package regex

import (
	"regexp/syntax"
	"slices"

	"github.com/rulegen/rulegen/ir/pattern"
)

var emptyOps = map[syntax.EmptyOp]pattern.Assertion{
	syntax.EmptyBeginText: pattern.BeginText, syntax.EmptyEndText: pattern.EndText,
	syntax.EmptyBeginLine: pattern.BeginLine, syntax.EmptyEndLine: pattern.EndLine,
	syntax.EmptyWordBoundary: pattern.WordBoundary, syntax.EmptyNoWordBoundary: pattern.NoWordBoundary,
}

// compile returns the program for a tree of regexp/syntax, which reads the text from right to left
// if backward is set. Each lookaround and atomic group becomes a call of a program of its own.
func (c converter) compile(tree *syntax.Regexp, backward bool) pattern.Program {
	parts := map[int]*pattern.Part{}
	prog, _ := syntax.Compile(c.outline(tree, backward, parts).Simplify()) // never fails on a parsed tree
	// The end of an emptied group has no work to do, and its start becomes the call.
	for i, in := range prog.Inst {
		if in.Op == syntax.InstCapture && in.Arg%2 == 1 && parts[int(in.Arg/2)] != nil {
			prog.Inst[i].Op = syntax.InstNop
		}
	}
	program := convertProgram(prog)
	for i := range program {
		in := &program[i]
		if in.Op != pattern.Save {
			continue
		}
		number, isEnd := in.Slot/2, in.Slot%2 == 1
		if parts[number] != nil {
			*in = pattern.Instruction{Op: pattern.Call, Part: parts[number], Next: in.Next}
			continue
		}
		in.Slot = 2 * c.groups[number].Group
		if isEnd != backward {
			in.Slot++
		}
	}
	return program
}

// outline returns a copy of the tree re in which the groups that stand for lookarounds and atomic
// groups are empty. It compiles their bodies into parts, by group number. If backward is set, the
// copy has its sequences reversed.
func (c converter) outline(re *syntax.Regexp, backward bool, parts map[int]*pattern.Part) *syntax.Regexp {
	copied := *re
	if re.Op == syntax.OpCapture && c.groups[re.Cap].Op != pattern.Capture {
		group := &c.groups[re.Cap]
		parts[re.Cap] = pattern.NewPart(group, c.compile(re.Sub[0], group.ReadsBackward(backward)))
		copied.Sub = []*syntax.Regexp{{Op: syntax.OpEmptyMatch}}
		return &copied
	}
	copied.Sub = make([]*syntax.Regexp, len(re.Sub))
	for i, sub := range re.Sub {
		copied.Sub[i] = c.outline(sub, backward, parts)
	}
	switch {
	case backward && re.Op == syntax.OpConcat:
		slices.Reverse(copied.Sub)
	case backward && re.Op == syntax.OpLiteral:
		copied.Rune = slices.Clone(re.Rune)
		slices.Reverse(copied.Rune)
	}
	return &copied
}

// convertProgram converts regexp's program to ours. It drops the no-op instructions, and numbers
// the rest in reverse postorder, so that only loops jump backwards. The iterations of a counted
// loop then all look alike, which makes the encoded program short.
func convertProgram(prog *syntax.Prog) pattern.Program {
	skipNops := func(pc uint32) uint32 {
		for prog.Inst[pc].Op == syntax.InstNop {
			pc = prog.Inst[pc].Out
		}
		return pc
	}
	seen := make([]bool, len(prog.Inst))
	var order []uint32
	var visit func(pc uint32)
	visit = func(pc uint32) {
		pc = skipNops(pc)
		if seen[pc] {
			return
		}
		seen[pc] = true
		in := &prog.Inst[pc]
		if in.Op == syntax.InstAlt {
			visit(in.Arg)
		}
		if in.Op != syntax.InstMatch && in.Op != syntax.InstFail {
			visit(in.Out)
		}
		order = append(order, pc)
	}
	visit(uint32(prog.Start))
	slices.Reverse(order)
	numbers := make([]int, len(prog.Inst))
	for number, pc := range order {
		numbers[pc] = number
	}

	// The iterations of a counted loop share one slice of runes in regexp's program. This cache
	// makes them share one Set too.
	sets := map[*rune]pattern.Set{}
	program := make(pattern.Program, len(order))
	for i, pc := range order {
		in, out := &prog.Inst[pc], &program[i]
		out.Next = numbers[skipNops(in.Out)]
		switch in.Op {
		case syntax.InstAlt:
			out.Op, out.Other = pattern.Split, numbers[skipNops(in.Arg)]
		case syntax.InstCapture:
			out.Op, out.Slot = pattern.Save, int(in.Arg)
		case syntax.InstEmptyWidth:
			out.Op, out.Assertion = pattern.Require, emptyOps[syntax.EmptyOp(in.Arg)]
		case syntax.InstMatch:
			*out = pattern.Instruction{Op: pattern.Match}
		case syntax.InstFail:
			*out = pattern.Instruction{Op: pattern.Fail}
		default:
			out.Set = consumed(in, sets)
		}
	}
	return program
}

// consumed returns the set of characters that an instruction consumes. sets caches the results by
// the address of the instruction's runes.
func consumed(in *syntax.Inst, sets map[*rune]pattern.Set) pattern.Set {
	switch len(in.Rune) {
	case 0:
		return nil
	case 1:
		return pattern.Spellings(in.Rune[0], syntax.Flags(in.Arg)&syntax.FoldCase != 0)
	}
	if sets[&in.Rune[0]] == nil {
		sets[&in.Rune[0]] = setOfPairs(in.Rune)
	}
	return sets[&in.Rune[0]]
}

func setOfPairs(ends []rune) pattern.Set {
	ranges := make([]pattern.Range, len(ends)/2)
	for i := range ranges {
		ranges[i] = pattern.Range{Lo: ends[2*i], Hi: ends[2*i+1]}
	}
	return pattern.NewSet(ranges...)
}
