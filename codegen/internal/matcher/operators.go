package matcher

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/runtime/matching"
)

// block writes the operators of a block, which jump to fail if they do not match. It returns the
// label at which a later failure must resume: that of the block's last choice or, if it has no
// choice, fail itself.
func (w *writer) block(block match.Block, fail *label) *label {
	for i := 0; i < len(block); i++ {
		if try, ok := block[i].(*match.Try); ok && i+1 < len(block) {
			if condition, ok := block[i+1].(*match.Condition); ok {
				fail = w.condition(try, condition, fail)
				i++
				continue
			}
		}
		fail = w.operator(block[i], fail)
	}
	return fail
}

// operator writes the code that matches op, and that jumps to fail if op does not match. It returns
// the label at which a later failure backtracks into op, or fail if op has nothing else to try.
func (w *writer) operator(op match.Op, fail *label) *label {
	switch op := op.(type) {
	case *match.Search:
		w.search(op, fail)
	case *match.SearchOneOf:
		w.searchOneOf(op.Seqs, fail)
	case *match.SearchWord:
		w.searchWord(op.Words, fail)
	case *match.SearchSet:
		w.searchSet(op, fail)
	case *match.Assert:
		w.assert(op, fail)
	case *match.AssertByte:
		w.assertByte(op, fail)
	case *match.SearchBack:
		w.searchBack(op.Seq, fail)
	case *match.SearchSetBack:
		w.oneCharBack(op.Set, fail)
	case *match.CountSetBack:
		return w.countSetBack(op, fail)
	case *match.CountSet:
		return w.countSet(op, fail)
	case *match.CountSeq:
		return w.countSeq(op, fail)
	case *match.Count:
		return w.countLoop(op, fail)
	case *match.Try:
		return w.try(op, fail)
	case *match.Pop:
		w.pop(op, fail)
	case *match.Dispatch:
		return w.dispatch(op, fail)
	case *match.Locate:
		w.locate(op)
	case *match.Part:
		return w.callPart(op, fail)
	case *match.Define:
		w.define(op, fail)
	case *match.Pack:
		w.pack(op, fail)
	case *match.Automaton:
		w.automaton(op, fail)
	case *match.Recognize:
		w.recognize(op)
	case *match.FixedFormat:
		w.fixedFormat(op, fail)
	case *match.Words:
		w.words(op, fail)
	case *match.Handover:
		w.goTo(w.useEngine)
	default:
		panic(fmt.Sprintf("codegen: %s is out of place", op))
	}
	return fail
}

func (w *writer) search(op *match.Search, fail *label) {
	if _, literal := match.Text(op.Seq); !literal {
		w.comment(match.Seq(op.Seq))
	}
	if !op.Fused {
		for _, set := range op.Seq {
			w.oneByte(set, op.Present, fail)
		}
		return
	}
	var tests []jen.Code
	if !op.Present {
		tests = append(tests, w.length().Op("-").Add(w.at()).Op("<").Lit(len(op.Seq)))
	}
	if literal, ok := match.Text(op.Seq); ok {
		tests = append(tests, text().Index(w.at(), plus(w.at(), len(op.Seq))).Op("!=").Lit(literal))
		w.goToIf(joined("||", tests), fail)
	} else {
		if tests != nil {
			w.goToIf(tests[0], fail)
		}
		w.searchSlice(op.Seq, fail)
	}
	w.advance(w.i, len(op.Seq))
}

// oneByte writes code that consumes one byte of set. present says that the text is known to have a
// byte at the cursor.
func (w *writer) oneByte(set pattern.ByteSet, present bool, fail *label) {
	misfit := w.isNotIn(set, text().Index(w.at()))
	if !present {
		misfit = w.inText(w.i, ">=").Op("||").Add(misfit)
	}
	w.goToIf(misfit, fail)
	w.advance(w.i, 1)
}

// searchSlice writes a test of the next len(seq) bytes, which must be known to exist. It compares
// the literal bytes first. It then looks up the other bytes in tables, and combines several lookups
// into one branch.
func (w *writer) searchSlice(seq []pattern.ByteSet, fail *label) {
	const perLine = 4
	if w.slice == nil {
		w.slice = w.variable("next", w.file.Universe("string"))
	}
	w.set(w.slice, text().Index(w.at(), plus(w.at(), len(seq))))
	at := func(offset int) *jen.Statement { return jen.Add(w.slice.id).Index(jen.Lit(offset)) }
	var tests []jen.Code
	var sets []int
	for offset := 0; offset < len(seq); offset++ {
		end := offset
		for end < len(seq) && seq[end].Len() == 1 {
			end++
		}
		or, _, masked := seq[offset].Masked()
		switch {
		case end-offset > 1:
			literal, _ := match.Text(seq[offset:end])
			tests = append(tests, jen.Add(w.slice.id).Index(jen.Lit(offset), jen.Lit(end)).Op("!=").Lit(literal))
			offset = end - 1
		case masked && (or == 0 || or == 'a'-'A'):
			tests = append(tests, w.isNotIn(seq[offset], at(offset)))
		default:
			sets = append(sets, offset)
		}
	}
	var lines []jen.Code
	for line := range slices.Chunk(tests, perLine) {
		lines = append(lines, joined("||", line))
	}
	for line := range slices.Chunk(sets, perLine) {
		lookups := gen.Each(line, func(offset int) *jen.Statement { return w.byteTable(seq[offset]).Index(at(offset)) })
		lines = append(lines, joined("&", lookups).Op("!=").Add(byteLiteral('1')))
	}
	misfit := jen.Add(lines[0])
	for _, line := range lines[1:] {
		misfit.Op("||").Line().Add(line)
	}
	w.read(w.slice)
	w.goToIf(misfit, fail)
}

// searchOneOf writes a test for any of up to eight sequences of equal length.
func (w *writer) searchOneOf(seqs [][]pattern.ByteSet, fail *label) {
	w.comment(match.Seqs(seqs))
	accepting := w.branchesAccepting(seqs, func(offset int) *jen.Statement { return text().Index(plus(w.at(), offset)) })
	tooShort := w.length().Op("-").Add(w.at()).Op("<").Lit(len(seqs[0]))
	w.goToIf(tooShort.Op("||").Add(accepting).Op("==").Lit(0), fail)
	w.advance(w.i, len(seqs[0]))
}

// branchesAccepting returns an expression with a bit for each of seqs that accepts the bytes byteAt(0),
// byteAt(1) and so on. For each offset, a table gives a bit for each sequence that accepts the byte
// there, and the expression is the AND of all the lookups.
func (w *writer) branchesAccepting(seqs [][]pattern.ByteSet, byteAt func(offset int) *jen.Statement) *jen.Statement {
	var lookups []jen.Code
	for offset := range seqs[0] {
		var table [256]byte
		var accepted pattern.ByteSet
		for n, seq := range seqs {
			accepted = accepted.Union(seq[offset])
			for b := range seq[offset].All() {
				table[b] |= 1 << n
			}
		}
		name := w.constant(byteSetTopic(accepted)+"Branches", "for each byte, a bit for each branch that accepts it", string(table[:]))
		lookups = append(lookups, jen.Id(name).Index(byteAt(offset)))
	}
	return joined("&", lookups)
}

// searchWord writes a test for any one of words, none of which begins another.
func (w *writer) searchWord(words []string, fail *label) {
	if w.ahead == nil {
		w.ahead = w.variable("ahead", w.file.Matching("Packed"))
	}
	w.comment(fmt.Sprintf("One of %q", words))
	w.set(w.ahead, w.call("PackedAt", text(), w.at()))
	lengths := gen.Each(words, func(word string) *jen.Statement {
		return w.read(w.ahead).Dot("Begins").Call(hex(uint64(matching.PackedAt(word, 0))), jen.Lit(len(word)))
	})
	w.consumeLength(lengths, fail)
}

// searchSet writes code that consumes one character of a set that reaches beyond ASCII.
func (w *writer) searchSet(op *match.SearchSet, fail *label) {
	if op.Spelled != nil {
		lengths := gen.Each(op.Spelled, func(char string) *jen.Statement { return w.call("LengthAt", text(), w.at(), jen.Lit(char)) })
		w.consumeLength(lengths, fail)
		return
	}
	w.comment(op.Set.String())
	if !op.Inline {
		w.oneChar(op.Set, fail)
		return
	}
	w.set(w.least, w.at())
	w.scanInline(op.Set, w.i, 1)
	w.goToIf(w.at().Op("==").Add(w.read(w.least)), fail)
}

// consumeLength writes code that consumes whichever of several texts stands at the cursor. Each of
// lengths gives the length of one text if that stands there, and otherwise 0. At most one can.
func (w *writer) consumeLength(lengths []jen.Code, fail *label) {
	w.add(jen.If(w.read(w.count).Op("=").Add(joined("|", lengths)), w.read(w.count).Op("==").Lit(0)).Block(w.jump(fail)))
	w.add(w.at().Op("+=").Add(w.read(w.count)))
}

// oneChar writes code that consumes one character of set.
func (w *writer) oneChar(set pattern.Set, fail *label) {
	switch {
	case set.IsASCII():
		w.oneByte(set.Bytes(), false, fail)
	case set.HasAllNonASCII():
		misfit := w.inText(w.i, ">=")
		if bytes := set.Bytes(); bytes.Len() < 256 {
			misfit.Op("||").Add(w.isNotIn(bytes, text().Index(w.at())))
		}
		w.goToIf(misfit, fail)
		w.set(w.i, w.call("NextChar", text(), w.at()))
	default:
		w.setAll([]*variable{w.i, w.count}, w.charSet(set).Dot("Skip").Call(text(), w.at(), jen.Lit(1)))
		w.goToIf(w.read(w.count).Op("==").Lit(0), fail)
	}
}

func (w *writer) assert(op *match.Assert, fail *label) {
	before := func() *jen.Statement { return plus(w.at(), -1) }
	var broken *jen.Statement
	switch op.Assertion {
	case pattern.BeginText:
		broken = w.at().Op("!=").Lit(0)
	case pattern.EndText:
		broken = w.at().Op("!=").Add(w.length())
	case pattern.BeginLine:
		broken = w.at().Op(">").Lit(0).Op("&&").Add(text().Index(before())).Op("!=").Add(byteLiteral('\n'))
	case pattern.EndLine:
		broken = w.inText(w.i, "<").Op("&&").Add(text().Index(w.at())).Op("!=").Add(byteLiteral('\n'))
	case pattern.WordBoundary, pattern.NoWordBoundary:
		broken = w.call("IsWord", text(), before())
		switch boundary := op.Assertion == pattern.WordBoundary; {
		case op.BeforeWord && !boundary:
			broken = jen.Op("!").Add(broken)
		case !op.BeforeWord && boundary:
			broken.Op("==").Add(w.call("IsWord", text(), w.at()))
		case !op.BeforeWord:
			broken.Op("!=").Add(w.call("IsWord", text(), w.at()))
		}
	default:
		panic("codegen: no code for the assertion " + op.Assertion.String())
	}
	w.goToIf(broken, fail)
}

func (w *writer) automaton(op *match.Automaton, fail *label) {
	end := w.int("end")
	w.setAll([]*variable{end, w.i}, w.dfa(op.DFA).Dot("Run").Call(text(), w.at()))
	w.goToIf(w.read(end).Op("<").Lit(0), fail)
	w.set(w.i, w.read(end))
}

func (w *writer) words(op *match.Words, fail *label) {
	if op.Find {
		find := jen.List(w.read(w.start), w.at()).Op("=").Add(w.dictionary(op.Dictionary)).Dot("Find").Call(text(), w.at())
		w.add(jen.If(find, w.at().Op("<").Lit(0)).Block(w.jump(w.none)))
		return
	}
	matchAt := w.at().Op("=").Add(w.dictionary(op.Dictionary)).Dot("MatchAt").Call(text(), w.at())
	w.add(jen.If(matchAt, w.at().Op("<").Lit(0)).Block(w.jump(fail)))
}
