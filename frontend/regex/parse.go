// Package regex reads a pattern: the syntax of package regexp, with lookaround, atomic groups and a
// few other spellings added.
//
// Package regexp/syntax does the parsing, so that a pattern means what it means to regexp. The
// added syntax is first translated into syntax that regexp/syntax accepts (translate.go).
package regex

import (
	"regexp/syntax"

	"github.com/rulegen/rulegen/ir/pattern"
)

// Parse returns the pattern that source spells, or says what is wrong with it. For a source that
// regexp accepts, the result is that of [ParseStrict].
func Parse(source string) (*pattern.Pattern, *Error) {
	if tree, err := syntax.Parse(source, syntax.Perl); err == nil {
		return build(source, tree, nil), nil
	}
	t, fault := translate(source)
	if fault != nil {
		return nil, fault
	}
	text := t.text()
	tree, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		fault = explain(text, err)
		fault.Offset = t.sourceOffset(fault.Offset)
		return nil, fault
	}
	return build(source, tree, t.standIns()), nil
}

// ParseStrict is like [Parse], but refuses exactly the patterns that regexp refuses.
func ParseStrict(source string) (*pattern.Pattern, *Error) {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, explain(source, err)
	}
	return build(source, tree, nil), nil
}

// converter turns a tree of regexp/syntax into our tree and our program.
type converter struct {
	// groups says what each capture group of regexp's tree is, by its number there: a node, without
	// its body, of the kind Capture, Look or Atomic.
	groups []pattern.Node
}

// build returns the pattern for a tree of regexp/syntax. standIns holds, by group number, the
// lookarounds and atomic groups that some of the tree's capture groups stand for.
func build(source string, tree *syntax.Regexp, standIns map[int]pattern.Node) *pattern.Pattern {
	var c converter
	var names []string
	for number, name := range tree.CapNames() {
		group, standsIn := standIns[number]
		if !standsIn {
			group = pattern.Node{Op: pattern.Capture, Group: len(names)}
			names = append(names, name)
		}
		c.groups = append(c.groups, group)
	}
	parsed := pattern.New(source, names, c.convert(tree))
	parsed.Program = c.compile(tree, false)
	return parsed
}

var assertions = map[syntax.Op]pattern.Assertion{
	syntax.OpBeginText: pattern.BeginText, syntax.OpEndText: pattern.EndText,
	syntax.OpBeginLine: pattern.BeginLine, syntax.OpEndLine: pattern.EndLine,
	syntax.OpWordBoundary: pattern.WordBoundary, syntax.OpNoWordBoundary: pattern.NoWordBoundary,
}

func (c converter) convert(re *syntax.Regexp) *pattern.Node {
	switch re.Op {
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		return c.convertRepeat(re)
	}
	subs := make([]*pattern.Node, len(re.Sub))
	for i, sub := range re.Sub {
		subs[i] = c.convert(sub)
	}
	switch re.Op {
	case syntax.OpNoMatch:
		return pattern.NewClass(nil)
	case syntax.OpLiteral:
		for _, char := range re.Rune {
			subs = append(subs, pattern.NewClass(pattern.Spellings(char, re.Flags&syntax.FoldCase != 0)))
		}
		return pattern.NewConcat(subs...)
	case syntax.OpCharClass:
		return pattern.NewClass(setOfPairs(re.Rune))
	case syntax.OpAnyChar:
		return pattern.NewClass(pattern.AnyChar)
	case syntax.OpAnyCharNotNL:
		return pattern.NewClass(pattern.SetOf('\n').Not())
	case syntax.OpCapture:
		group := c.groups[re.Cap]
		group.Subs = subs
		return &group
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

func (c converter) convertRepeat(re *syntax.Regexp) *pattern.Node {
	body, lazy := c.convert(re.Sub[0]), re.Flags&syntax.NonGreedy != 0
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
