package matcher

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
)

// sweepWriter writes the moves of a sweep as methods of the runtime's Places.
type sweepWriter struct {
	*tables
	classes    []string // the variable for each
	taken      map[string]bool
	statements []jen.Code
}

// sweep returns statements that answer for a short text, and pass any other on.
func (t *tables) sweep(s *match.Sweep) []jen.Code {
	w := &sweepWriter{tables: t, taken: map[string]bool{"s": true}}
	array, at := w.name("members"), w.name("at")
	var names, values []jen.Code
	for i, class := range s.Classes {
		w.classes = append(w.classes, w.name("is"+classTopic(class)))
		names, values = append(names, jen.Id(w.classes[i])), append(values, jen.Id(array).Index(jen.Lit(i)))
	}
	first := t.file.Matching("Everywhere").Call(text())
	if s.Anchored {
		first = t.file.Matching("Places").Call(jen.Lit(1))
	}
	w.add(jen.List(names...).Op(":=").List(values...))
	w.add(gen.Comment("Each bit of " + at + " is a position that the pattern so far can reach."))
	w.add(jen.Id(at).Op(":=").Add(first))
	for _, move := range s.Moves {
		w.assign(at, w.row([]match.Move{move}, places{variable: at}, at))
	}
	w.add(jen.Return(jen.Id(at).Op("!=").Lit(0)))
	return []jen.Code{
		jen.Var().Id(array).Index(jen.Lit(len(s.Classes))).Add(t.file.Matching("Places")),
		jen.If(t.locateCall(s.Classes, jen.Id(array))).Block(w.statements...),
	}
}

// locateCall fills an array with the places of the members of each class, and says whether it could.
func (t *tables) locateCall(classes []pattern.ByteSet, array *jen.Statement) *jen.Statement {
	var rows []byte
	var about []string
	for _, class := range classes {
		var row [16]byte
		for b := range class.All() {
			row[b&15] |= 1 << (b >> 4)
		}
		rows, about = append(rows, row[:]...), append(about, class.String())
	}
	table := t.constant("Classes", "the members of "+strings.Join(about, ", "), string(rows))
	return t.file.Matching("Locate").Call(text(), jen.Id(table), array.Index(jen.Empty(), jen.Empty()))
}

func (w *sweepWriter) add(statement jen.Code) { w.statements = append(w.statements, statement) }

func (w *sweepWriter) name(purpose string) string {
	name := w.file.Local(purpose, func(name string) bool { return w.taken[name] })
	w.taken[name] = true
	return name
}

// places is a variable, or else an expression that has not been given to one yet.
type places struct {
	variable   string
	expression *jen.Statement
	isUnion    bool
}

func (p places) value() *jen.Statement {
	if p.expression == nil {
		return jen.Id(p.variable)
	}
	return p.expression
}

func (p places) operand() *jen.Statement {
	if p.isUnion {
		return jen.Parens(p.expression)
	}
	return p.value()
}

func (p places) then(method string, args ...jen.Code) places {
	return places{expression: p.operand().Dot(method).Call(args...)}
}

func (w *sweepWriter) assign(variable string, p places) {
	if p.variable != variable {
		w.add(jen.Id(variable).Op("=").Add(p.value()))
	}
}

// row returns where moves lead from at. It may change the variable own, and makes one if it needs to.
func (w *sweepWriter) row(moves []match.Move, at places, own string) places {
	for _, move := range moves {
		if move.Op == pattern.Repeat || move.Op == pattern.Alternate && at.variable == "" {
			if own == "" {
				own = w.name("branch")
				w.add(jen.Id(own).Op(":=").Add(at.value()))
			} else {
				w.assign(own, at)
			}
			at = places{variable: own}
		}
		switch move.Op {
		case pattern.Class:
			at = over(at, move, jen.Id(w.classes[move.Class]))
		case pattern.Assert:
			at = asserted(at, move.Assertion, jen.Id(w.classes[move.Class]))
		case pattern.Repeat:
			w.repeat(move, own)
		default:
			branches := gen.Each(move.Rows, func(row []match.Move) *jen.Statement { return w.row(row, at, "").value() })
			at = places{expression: joined("|", branches), isUnion: true}
		}
	}
	return at
}

func over(at places, move match.Move, class jen.Code) places {
	switch move.Min {
	case 0:
	case 1:
		at = at.then("One", class)
	case 2:
		at = at.then("One", class).then("One", class)
	default:
		at = at.then("Exactly", jen.Lit(move.Min), class)
	}
	switch more := move.Max - move.Min; {
	case move.Max == pattern.Unbounded || move.Max >= match.SweptBytes:
		return at.then("Many", class)
	case more == 0:
		return at
	case more == 1:
		return at.then("Maybe", class)
	default:
		return at.then("UpTo", jen.Lit(more), class)
	}
}

func asserted(at places, assertion pattern.Assertion, class jen.Code) places {
	switch assertion {
	case pattern.BeginText:
		return at.then("AtStart")
	case pattern.EndText:
		return at.then("AtEnd", text())
	case pattern.BeginLine:
		return at.then("AtLineStart", class)
	case pattern.EndLine:
		return at.then("AtLineEnd", text(), class)
	case pattern.WordBoundary:
		return at.then("AtEdge", class)
	case pattern.NoWordBoundary:
		return at.then("AtNoEdge", class)
	}
	panic("codegen: no bit-parallel test for the assertion " + assertion.String())
}

func (w *sweepWriter) repeat(move match.Move, at string) {
	outer := w.statements
	w.statements = nil
	w.assign(at, w.row(move.Rows[0], places{variable: at}, at))
	w.statements = append(outer, jen.For(jen.Range().Lit(move.Min)).Block(w.statements...))
}
