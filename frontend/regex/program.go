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
