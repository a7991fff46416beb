package matcher

import (
	"bytes"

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

func (w *writer) uint(x jen.Code) *jen.Statement { return w.file.Universe("uint").Call(x) }

// returnAccepts writes the statement that returns whether r accepts a text that ends in state.
func (w *writer) returnAccepts(r *match.Recognizer, state jen.Code) {
	accepts := make([]byte, len(r.Accepts))
	for number := range accepts {
		accepts[number] = digit(r.Accepts[number])
	}
	w.leave(jen.Return(jen.Lit(string(accepts)).Index(state).Op("==").Add(byteLiteral('1'))))
}

// printable returns the character that stands for a state or a tag in a table.
func printable(number int) byte { return byte('0' + number) }

// fromPrintable returns the number that the character x of a table stands for.
func fromPrintable(x *jen.Statement) *jen.Statement { return x.Op("-").Add(byteLiteral('0')) }

// recognizePairs is recognize for a DFA that reads two bytes in each step.
func (w *writer) recognizePairs(r *match.Recognizer) {
	count := len(r.Next[0])
	first, table := []byte{printable(r.Start)}, []byte(nil)
	for class := range count {
		first = append(first, printable(r.Next[r.Start][class]))
		for second := range count {
			for _, row := range r.Next {
				table = append(table, printable(r.Next[row[class]][second]))
			}
		}
	}
	classes := w.byteClasses(r.Classes)
	next := w.constant("Next", "the next state, counted from '0', by the classes of two bytes and the state", string(table))
	classAt := func(at jen.Code) *jen.Statement { return w.uint(jen.Id(classes).Index(text().Index(at))) }
	state := w.variable("state", w.file.Universe("uint"))
	w.comment("Take one byte first if the length is odd, and then two in each step.")
	w.setAll([]*variable{w.i, state}, w.length().Op("&").Lit(1), byteLiteral(first[0]))
	w.add(jen.If(w.length().Op(">").Lit(0)).Block(
		w.read(state).Op("=").Add(w.uint(jen.Lit(string(first)).Index(w.uint(w.at()).Op("*").Parens(plus(classAt(jen.Lit(0)), 1)))))))
	going := w.at().Op("<").Add(plus(w.length(), -1)).Op("&&").Add(w.read(state)).Op(">").Add(byteLiteral(printable(r.LastAbsorbing)))
	w.add(jen.For(jen.Empty(), going, w.at().Op("+=").Lit(2)).Block(
		jen.Id("pair").Op(":=").Add(classAt(w.at())).Op("*").Lit(count).Op("+").Add(classAt(plus(w.at(), 1))),
		w.read(state).Op("=").Add(w.uint(jen.Id(next).Index(fromPrintable(jen.Id("pair").Op("*").Lit(len(r.Next))).Op("+").Add(w.read(state))))),
	))
	w.returnAccepts(r, fromPrintable(w.read(state)))
}

// tagged returns the statements of the fast path by which the search function of r matches a short
// text with r.Tagged. They fall through for any other text.
func (d *declarer) tagged(r *match.Routine) []jen.Code {
	dfa := r.Tagged
	if dfa == nil {
		return nil
	}
	// The tables have an entry for every value of a byte, so that the loop needs no bounds checks.
	var columns [256]uint8
	next, tags := bytes.Repeat([]byte{'0'}, match.TaggedEntries), bytes.Repeat([]byte{'0'}, match.TaggedEntries)
	for b, class := range dfa.Classes {
		columns[b] = byte(int(class)*len(dfa.Next)) - '0'
	}
	for state, row := range dfa.Next {
		for class := range row {
			at := class*len(dfa.Next) + state
			next[at], tags[at] = printable(row[class]), printable(dfa.Tags[state][class])
		}
	}
	columnsName := d.constant("Columns", "for each byte, what to add to a state to get the index of its transition", string(columns[:]))
	nextName := d.constant("Next", "the state, counted from '0', to which each transition leads", string(next))
	tagsName := d.constant("Tags", "the tag of each transition, counted from '0'", string(tags))

	i, state, edge, groups := func() *jen.Statement { return jen.Id("i") }, jen.Id("state"), jen.Id("edge"), jen.Id("groups")
	length, dead := func() *jen.Statement { return d.file.Universe("len").Call(text()) }, byteLiteral(printable(0))
	step := func(edge, position jen.Code) jen.Code {
		seen := jen.Id("seen").Index(jen.Id(tagsName).Index(edge).Op("%").Lit(match.MostTags))
		return jen.List(state, seen).Op("=").List(jen.Id(nextName).Index(edge), position)
	}
	result := func(start, end jen.Code) jen.Code { return jen.Return(start, end, d.file.Matching("Cursor").Values()) }
	stores := []jen.Code{jen.Id("_").Op("=").Add(slot(2*len(d.regex.Pattern.Names) - 1)), jen.List(slot(0), slot(1)).Op("=").List(jen.Lit(0), length())}
	for group := 1; group < len(d.regex.Pattern.Names); group++ {
		stores = append(stores, jen.List(slot(2*group), slot(2*group+1)).Op("=").List(d.lastSeen(dfa, 2*group), d.lastSeen(dfa, 2*group+1)))
	}
	return []jen.Code{
		gen.Comment("Fast path: a DFA reads a short text. Each of its tags marks where some groups begin or end,"),
		gen.Comment("and seen holds the last position of each tag, plus 1."),
		jen.If(length().Op("<=").Lit(r.TaggedLength).Op("&&").Id("start").Op("==").Lit(0)).Block(
			jen.Var().Id("seen").Index(jen.Lit(match.MostTags)).Add(d.file.Universe("int")),
			jen.Add(state).Op(":=").Add(d.file.Universe("byte")).Call(byteLiteral(printable(1))),
			jen.For(i().Op(":=").Lit(0), i().Op("<").Add(length()).Op("&&").Add(state).Op("!=").Add(dead), i().Op("++")).Block(
				jen.Add(edge).Op(":=").Id(columnsName).Index(text().Index(i())).Op("+").Add(state),
				step(edge, plus(i(), 1))),
			jen.If(step(fromPrintable(jen.Add(state)), plus(length(), 1)), jen.Add(state).Op("==").Add(dead)).Block(result(jen.Lit(-1), jen.Lit(-1))),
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
