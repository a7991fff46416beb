package matcher

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/hir/match"
)

// This file writes the loops of the small DFAs over bytes that anchored patterns use on short texts.

// recognize writes code that runs a recognizer over the whole text, and returns its answer. The
// loop has no branch but the one that ends it.
func (w *writer) recognize(op *match.Recognize) {
	r := op.Recognizer
	if op.Paired {
		w.recognizePairs(r)
		return
	}
	classes, next := w.recognizer(r, op.Packed)
	if op.Packed {
		var accepting uint64
		for number, accepts := range r.Accepts {
			if accepts {
				accepting |= 1 << (number * match.PackedBits)
			}
		}
		last := w.call("Recognize", text(), jen.Id(classes), jen.Op("&").Id(next), jen.Lit(r.Start*match.PackedBits), jen.Lit(r.LastAbsorbing*match.PackedBits))
		w.comment("The constant has a bit for each state in which a match may end.")
		w.leave(jen.Return(w.file.Universe("uint64").Call(hex(accepting)).Op(">>").Add(last).Op("&").Lit(1).Op("!=").Lit(0)))
		return
	}
	state := w.variable("state", w.file.Universe("uint"))
	w.set(state, jen.Lit(r.Start))
	going := jen.Id("i").Op("<").Add(w.length()).Op("&&").Add(w.read(state)).Op(">").Lit(r.LastAbsorbing)
	step := jen.Id(next).Index(w.uint(jen.Id(classes).Index(text().Index(jen.Id("i")))).Op("*").Lit(len(r.Next)).Op("+").Add(w.read(state)))
	w.add(jen.For(jen.Id("i").Op(":=").Lit(0), going, jen.Id("i").Op("++")).Block(w.read(state).Op("=").Add(w.uint(step))))
	w.returnAccepts(r, w.read(state))
}

func (t *tables) uint(x jen.Code) *jen.Statement { return t.file.Universe("uint").Call(x) }

// returnAccepts writes the statement that returns whether r accepts a text that ends in state.
func (w *writer) returnAccepts(r *match.Recognizer, state jen.Code) {
	accepts := make([]byte, len(r.Accepts))
	for number := range accepts {
		accepts[number] = digit(r.Accepts[number])
	}
	w.leave(jen.Return(jen.Lit(string(accepts)).Index(state).Op("==").Add(byteLiteral('1'))))
}

// rows returns the name of an array with a row for each class of input, and an element in each row
// for each state. In a loop, only the last index then waits for the step before. about follows "holds"
// in the array's comment.
func (t *tables) rows(role, about string, classes, states int, element func(class, state int) int) *jen.Statement {
	table := make([][]byte, classes)
	for class := range table {
		for state := range states {
			table[class] = append(table[class], byte(element(class, state)))
		}
	}
	return t.static(role, fmt.Sprint(table), "holds "+about, func() *jen.Statement {
		rows := gen.Each(table, func(row []byte) *jen.Statement {
			return jen.Values(gen.Each(bytes.TrimRight(row, "\x00"), func(n byte) *jen.Statement { return jen.Lit(int(n)) })...)
		})
		return jen.Index(jen.Lit(classes)).Index(jen.Lit(states)).Add(t.file.Universe("uint8"), gen.Lines(rows...))
	})
}

// recognizePairs is recognize for a DFA that reads two bytes in each step.
func (w *writer) recognizePairs(r *match.Recognizer) {
	count, classes := len(r.Next[0]), w.byteClasses(r.Classes)
	next := w.rows("Next", "the next state, by the classes of two bytes and the state", count*count, len(r.Next), func(pair, state int) int {
		return r.Next[r.Next[state][pair/count]][pair%count]
	})
	firstStates := slices.Concat([]int{r.Start}, r.Next[r.Start])
	first := w.static("First", fmt.Sprint(firstStates), "holds the start state, and then the state after one byte of each class", func() *jen.Statement {
		return jen.Index(jen.Lit(len(firstStates))).Add(w.file.Universe("uint"), gen.Numbers(firstStates))
	})
	classAt := func(at jen.Code) *jen.Statement { return w.uint(jen.Id(classes).Index(text().Index(at))) }
	state := w.variable("state", w.file.Universe("uint"))
	w.comment("Take one byte first if the length is odd, and then two in each step.")
	w.setAll([]*variable{w.i, state}, w.length().Op("&").Lit(1), jen.Lit(r.Start))
	w.add(jen.If(w.length().Op(">").Lit(0)).Block(
		w.read(state).Op("=").Add(first).Index(w.uint(w.at()).Op("*").Parens(plus(classAt(jen.Lit(0)), 1)))))
	going := w.at().Op("<").Add(plus(w.length(), -1)).Op("&&").Add(w.read(state)).Op(">").Lit(r.LastAbsorbing)
	w.add(jen.For(jen.Empty(), going, w.at().Op("+=").Lit(2)).Block(
		jen.Id("pair").Op(":=").Add(classAt(w.at())).Op("*").Lit(count).Op("+").Add(classAt(plus(w.at(), 1))),
		w.read(state).Op("=").Add(w.uint(next.Index(jen.Id("pair")).Index(w.read(state)))),
	))
	w.returnAccepts(r, w.read(state))
}

// tagged returns the statements of the fast path by which the search function of r matches a short
// text with r.Tagged. They fall through for any other text.
func (d *declarer) tagged(r *match.Routine) []jen.Code {
	dfa := r.Tagged
	if dfa == nil {
		return nil
	}
	classes, count := d.byteClasses(dfa.Classes), len(dfa.Next[0])
	next := d.rows("Next", "the next state, by byte class and state", count, len(dfa.Next), func(class, state int) int { return dfa.Next[state][class] })
	tags := d.rows("Tags", "the tag of each transition, by byte class and state", count, len(dfa.Next), func(class, state int) int { return dfa.Tags[state][class] })

	i, state, groups := func() *jen.Statement { return jen.Id("i") }, jen.Id("state"), jen.Id("groups")
	length := func() *jen.Statement { return d.file.Universe("len").Call(text()) }
	step := func(class, position jen.Code) jen.Code {
		seen := jen.Id("seen").Index(jen.Add(tags).Index(class).Index(state))
		return jen.List(seen, state).Op("=").List(position, d.uint(jen.Add(next).Index(class).Index(state)))
	}
	result := func(start, end jen.Code) jen.Code { return jen.Return(start, end, d.file.Matching("Cursor").Values()) }
	stores := []jen.Code{jen.Id("_").Op("=").Add(slot(2*len(d.regex.Pattern.Names) - 1)), jen.List(slot(0), slot(1)).Op("=").List(jen.Lit(0), length())}
	for group := 1; group < len(d.regex.Pattern.Names); group++ {
		stores = append(stores, jen.List(slot(2*group), slot(2*group+1)).Op("=").List(d.lastSeen(dfa, 2*group), d.lastSeen(dfa, 2*group+1)))
	}
	return []jen.Code{
		gen.Comment("Fast path: a DFA reads a short text, whose end has class 0. Each of its tags marks where some"),
		gen.Comment("groups begin or end, and seen holds the last position of each tag, plus 1."),
		jen.If(length().Op("<=").Lit(r.TaggedLength).Op("&&").Id("start").Op("==").Lit(0)).Block(
			jen.Var().Id("seen").Index(jen.Lit(len(dfa.Slots))).Add(d.file.Universe("int")),
			jen.Add(state).Op(":=").Add(d.uint(jen.Lit(1))),
			jen.For(i().Op(":=").Lit(0), i().Op("<").Add(length()).Op("&&").Add(state).Op("!=").Lit(0), i().Op("++")).Block(
				jen.Id("class").Op(":=").Id(classes).Index(text().Index(i())),
				step(jen.Id("class"), plus(i(), 1))),
			jen.If(step(jen.Lit(0), plus(length(), 1)), jen.Add(state).Op("==").Lit(0)).Block(result(jen.Lit(-1), jen.Lit(-1))),
			jen.If(jen.Add(groups).Op("!=").Add(d.file.Universe("nil"))).Block(stores...),
			result(jen.Lit(0), length()),
		),
	}
}

// lastSeen returns the offset of one boundary of a group, or -1, from the array seen that the code of
// [declarer.tagged] fills. slot is 2n for the start of group n, and 2n+1 for its end.
func (d *declarer) lastSeen(dfa *match.TaggedDFA, slot int) jen.Code {
	var last *jen.Statement
	for tag, slots := range dfa.Slots {
		if slots>>slot&1 == 0 {
			continue
		}
		if position := jen.Id("seen").Index(jen.Lit(tag)); last == nil {
			last = position
		} else {
			last = d.file.Matching("Floor").Call(last, position)
		}
	}
	if last == nil {
		return jen.Lit(-1)
	}
	return plus(last, -1)
}
