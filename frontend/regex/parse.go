// Package regex reads a pattern in the syntax of package regexp.
package regex

import (
	"regexp/syntax"

	"github.com/rulegen/rulegen/ir/pattern"
)

// Parse returns the tree of source, or says why regexp would refuse it.
func Parse(source string) (*pattern.Pattern, *Error) {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, explain(source, err)
	}
	parsed := pattern.New(source, tree.CapNames(), convert(tree))
	prog, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil, explain(source, err)
	}
	parsed.Program = convertProgram(prog)
	return parsed, nil
}

var assertions = map[syntax.Op]pattern.Assertion{
	syntax.OpBeginText: pattern.BeginText, syntax.OpEndText: pattern.EndText,
	syntax.OpBeginLine: pattern.BeginLine, syntax.OpEndLine: pattern.EndLine,
	syntax.OpWordBoundary: pattern.WordBoundary, syntax.OpNoWordBoundary: pattern.NoWordBoundary,
}

func convert(re *syntax.Regexp) *pattern.Node {
	switch re.Op {
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		return convertRepeat(re)
	}
	subs := make([]*pattern.Node, len(re.Sub))
	for i, sub := range re.Sub {
		subs[i] = convert(sub)
	}
	switch re.Op {
	case syntax.OpNoMatch:
		return pattern.NewClass(nil)
	case syntax.OpLiteral:
		for _, c := range re.Rune {
			subs = append(subs, pattern.NewClass(pattern.Spellings(c, re.Flags&syntax.FoldCase != 0)))
		}
		return pattern.NewConcat(subs...)
	case syntax.OpCharClass:
		return pattern.NewClass(setOfPairs(re.Rune))
	case syntax.OpAnyChar:
		return pattern.NewClass(pattern.AnyChar)
	case syntax.OpAnyCharNotNL:
		return pattern.NewClass(pattern.SetOf('\n').Not())
	case syntax.OpCapture:
		return &pattern.Node{Op: pattern.Capture, Group: re.Cap, Subs: subs}
	case syntax.OpConcat, syntax.OpEmptyMatch:
		return pattern.NewConcat(subs...)
	case syntax.OpAlternate:
		return pattern.NewAlternate(subs...)
	}
	assertion, known := assertions[re.Op]
	if !known {
		panic("regex: regexp/syntax has an unknown operator " + re.Op.String())
	}
	return &pattern.Node{Op: pattern.Assert, Assertion: assertion}
}

func convertRepeat(re *syntax.Regexp) *pattern.Node {
	body, lazy := convert(re.Sub[0]), re.Flags&syntax.NonGreedy != 0
	least, most := re.Min, re.Max
	switch re.Op {
	case syntax.OpStar:
		least, most = 0, pattern.Unbounded
	case syntax.OpPlus:
		least, most = 1, pattern.Unbounded
	case syntax.OpQuest:
		least, most = 0, 1
	}
	return pattern.NewRepeat(body, least, most, lazy)
}
