package matcher

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
)

// bitParallelWriter writes the moves of a bit-parallel match as calls of the methods of the
// runtime's PositionMask.
type bitParallelWriter struct {
	*tables
	sets       []string // the name of the variable that holds each set's position mask
	taken      map[string]bool
	statements []jen.Code
}

// bitParallel returns the statements of a fast path for MatchString. They return the answer for a
// short ASCII text, and fall through for any other text.
func (t *tables) bitParallel(s *match.BitParallel) []jen.Code {
	w := &bitParallelWriter{tables: t, taken: map[string]bool{"s": true}}
	array, at := w.name("members"), w.name("at")
	var names, values []jen.Code
	for i, set := range s.Sets {
		w.sets = append(w.sets, w.name("is"+byteSetTopic(set)))
		names, values = append(names, jen.Id(w.sets[i])), append(values, jen.Id(array).Index(jen.Lit(i)))
	}
	first := t.file.Matching("Everywhere").Call(text())
	if s.Anchored {
		first = t.file.Matching("PositionMask").Call(jen.Lit(1))
	}
	w.add(jen.List(names...).Op(":=").List(values...))
	w.add(gen.Comment("Each bit of " + at + " is a position that the pattern so far can reach."))
	w.add(jen.Id(at).Op(":=").Add(first))
	for _, move := range s.Moves {
		w.assign(at, w.row([]match.Move{move}, positions{variable: at}, at))
	}
	w.add(jen.Return(jen.Id(at).Op("!=").Lit(0)))
	return []jen.Code{
		gen.Comment("Fast path: a bit-parallel match, for an ASCII text of under 64 bytes."),
		jen.Var().Id(array).Index(jen.Lit(len(s.Sets))).Add(t.file.Matching("PositionMask")),
		jen.If(t.locateCall("Locate", s.Sets, jen.Id(array))).Block(w.statements...),
	}
}

// locateCall returns a call of the runtime's function that fills array with a position mask for
// each of sets. The call reports false if the text is too long or not ASCII.
func (t *tables) locateCall(function string, sets []pattern.ByteSet, array *jen.Statement) *jen.Statement {
	var rows []byte
	var about []string
	for _, set := range sets {
		var row [16]byte
		for b := range set.All() {
			row[b&15] |= 1 << (b >> 4)
		}
		rows, about = append(rows, row[:]...), append(about, set.String())
	}
	table := t.constant("LocatedSets", "the sets whose members Locate finds: "+strings.Join(about, ", "), string(rows))
	return t.file.Matching(function).Call(text(), jen.Id(table), array.Index(jen.Empty(), jen.Empty()))
}

func (w *bitParallelWriter) add(statement jen.Code) { w.statements = append(w.statements, statement) }

func (w *bitParallelWriter) name(purpose string) string {
	name := w.file.Local(purpose, func(name string) bool { return w.taken[name] })
	w.taken[name] = true
	return name
}

// positions is the generated code for a position mask: either the name of a variable, or an
// expression that has not been assigned to one. isUnion marks an expression that needs parentheses
// before a method call.
type positions struct {
	variable   string
	expression *jen.Statement
	isUnion    bool
}

func (p positions) value() *jen.Statement {
	if p.expression == nil {
		return jen.Id(p.variable)
	}
	return p.expression
}

func (p positions) operand() *jen.Statement {
	if p.isUnion {
		return jen.Parens(p.expression)
	}
	return p.value()
}

func (p positions) then(method string, args ...jen.Code) positions {
	return positions{expression: p.operand().Dot(method).Call(args...)}
}

func (w *bitParallelWriter) assign(variable string, p positions) {
	if p.variable != variable {
		w.add(jen.Id(variable).Op("=").Add(p.value()))
	}
}

// row writes the code that applies moves in order, starting from the text positions in the bit mask
// at, and returns the mask of the positions reached. Where it needs a variable for an intermediate
// result, it overwrites the one named own or, if own is "", declares a new one.
func (w *bitParallelWriter) row(moves []match.Move, at positions, own string) positions {
	for _, move := range moves {
		if move.Op == pattern.Repeat || move.Op == pattern.Alternate && at.variable == "" {
			if own == "" {
				own = w.name("branch")
				w.add(jen.Id(own).Op(":=").Add(at.value()))
			} else {
				w.assign(own, at)
			}
			at = positions{variable: own}
		}
		switch move.Op {
		case pattern.Class:
			at = over(at, move, jen.Id(w.sets[move.Set]))
		case pattern.Assert:
			at = asserted(at, move.Assertion, jen.Id(w.sets[move.Set]))
		case pattern.Look:
			at = w.lookaround(at, move)
		case pattern.Repeat:
			w.repeat(move, own)
		default:
			branches := gen.Each(move.Seqs, func(row []match.Move) *jen.Statement { return w.row(row, at, "").value() })
			at = positions{expression: joined("|", branches), isUnion: true}
		}
	}
	return at
}

// lookaround returns the positions in at where the lookaround move holds.
func (w *bitParallelWriter) lookaround(at positions, move match.Move) positions {
	ends := func(from *jen.Statement) positions { return w.row(move.Seqs[0], positions{expression: from}, "") }
	everywhere := w.file.Matching("Everywhere").Call(text())
	var matches positions
	switch {
	case move.Behind:
		matches = ends(everywhere)
	case move.Min > 0:
		matches = ends(everywhere).then("Back", jen.Lit(move.Min))
	default:
		matches = ends(w.file.Matching("PositionMask").Call(jen.Lit(1))).then("BackToStart")
	}
	if move.Negated {
		return at.then("Except", matches.value())
	}
	return at.then("Within", matches.value())
}

// over returns the positions reached from at by consuming move.Min to move.Max members of set.
func over(at positions, move match.Move, set jen.Code) positions {
	switch move.Min {
	case 0:
	case 1:
		at = at.then("One", set)
	case 2:
		at = at.then("One", set).then("One", set)
	default:
		at = at.then("Exactly", jen.Lit(move.Min), set)
	}
	switch more := move.Max - move.Min; {
	case move.Max == pattern.Unbounded || move.Max >= match.BitParallelBytes:
		return at.then("Many", set)
	case more == 0:
		return at
	case more == 1:
		return at.then("Maybe", set)
	default:
		return at.then("UpTo", jen.Lit(more), set)
	}
}

// asserted returns the positions in at where the assertion holds. set is the mask of the characters
// that the assertion inspects.
func asserted(at positions, assertion pattern.Assertion, set jen.Code) positions {
	switch assertion {
	case pattern.BeginText:
		return at.then("AtStart")
	case pattern.EndText:
		return at.then("AtEnd", text())
	case pattern.BeginLine:
		return at.then("AtLineStart", set)
	case pattern.EndLine:
		return at.then("AtLineEnd", text(), set)
	case pattern.WordBoundary:
		return at.then("AtEdge", set)
	case pattern.NoWordBoundary:
		return at.then("AtNoEdge", set)
	}
	panic("codegen: no bit-parallel test for the assertion " + assertion.String())
}

func (w *bitParallelWriter) repeat(move match.Move, at string) {
	outer := w.statements
	w.statements = nil
	w.assign(at, w.row(move.Seqs[0], positions{variable: at}, at))
	w.statements = append(outer, jen.For(jen.Range().Lit(move.Min)).Block(w.statements...))
}
