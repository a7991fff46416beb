package regex

import (
	"regexp/syntax"

	"github.com/rulegen/rulegen/ir/pattern"
)

var emptyOps = map[syntax.EmptyOp]pattern.Assertion{
	syntax.EmptyBeginText: pattern.BeginText, syntax.EmptyEndText: pattern.EndText,
	syntax.EmptyBeginLine: pattern.BeginLine, syntax.EmptyEndLine: pattern.EndLine,
	syntax.EmptyWordBoundary: pattern.WordBoundary, syntax.EmptyNoWordBoundary: pattern.NoWordBoundary,
}

// convertProgram drops the instructions that do nothing, and numbers the rest
// depth first so that most are followed by their successor.
func convertProgram(prog *syntax.Prog) pattern.Program {
	skipNops := func(pc uint32) uint32 {
		for prog.Inst[pc].Op == syntax.InstNop {
			pc = prog.Inst[pc].Out
		}
		return pc
	}
	numbers := make([]int, len(prog.Inst)) // one more than the new number
	var order []*syntax.Inst
	for pending := []uint32{uint32(prog.Start)}; len(pending) > 0; {
		pc := skipNops(pending[len(pending)-1])
		pending = pending[:len(pending)-1]
		if numbers[pc] != 0 {
			continue
		}
		in := &prog.Inst[pc]
		order = append(order, in)
		numbers[pc] = len(order)
		if in.Op == syntax.InstAlt {
			pending = append(pending, in.Arg)
		}
		if in.Op != syntax.InstMatch && in.Op != syntax.InstFail {
			pending = append(pending, in.Out)
		}
	}

	sets := map[*rune]pattern.Set{} // the rounds of a counted loop share their class
	program := make(pattern.Program, len(order))
	for i, in := range order {
		out := &program[i]
		out.Next = numbers[skipNops(in.Out)] - 1
		switch in.Op {
		case syntax.InstAlt:
			out.Op, out.Other = pattern.Split, numbers[skipNops(in.Arg)]-1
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

func consumed(in *syntax.Inst, sets map[*rune]pattern.Set) pattern.Set {
	switch len(in.Rune) {
	case 0:
		return nil
	case 1:
		return spellings(in.Rune[0], syntax.Flags(in.Arg)&syntax.FoldCase != 0)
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
