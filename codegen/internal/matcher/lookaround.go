package matcher

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
)

// This file writes lookarounds and atomic groups, and the operators that read from right to left
// inside a lookbehind.

// once writes body so that only its first match counts: later failures never backtrack into it. The
// code jumps to fail if body does not match.
func (w *writer) once(body match.Block, fail *label) {
	outerState := len(w.state)
	var depth *variable
	if body.Pushes() {
		w.needStack()
		depth = w.int(local(w.topic(body), "StackDepth"))
		w.set(depth, w.file.Universe("len").Call(w.read(w.stack)))
	}
	w.block(body, fail)
	w.state = w.state[:outerState]
	if depth != nil {
		w.set(w.stack, w.read(w.stack).Index(jen.Empty(), w.read(depth)))
	}
}

// lookaround writes a TRY that is a lookahead or a lookbehind. Whether or not its body matches, the
// code puts the cursor back, and charges the backtracking budget for the text that loops have read.
func (w *writer) lookaround(op *match.Try, fail *label) {
	topic := w.beginning(op.Body)
	checkpoint := w.int("lookFor" + topic + "From")
	absent, holds := &label{purpose: "no" + topic + "Seen"}, &label{purpose: "afterLookFor" + topic}
	leave := func(matched bool) {
		if op.Body.Any(repeats) {
			w.charge(checkpoint)
		}
		w.set(w.i, w.read(checkpoint))
		if matched != op.Negated {
			w.goTo(holds)
		} else {
			w.goTo(fail)
		}
	}
	w.comment(shortened(op.Tree.String()))
	w.set(checkpoint, w.at())
	outside := w.backward
	w.backward = op.Kind == match.Lookbehind
	w.once(op.Body, absent)
	leave(true)
	w.place(absent)
	leave(false)
	w.backward = outside
	w.place(holds)
}

// assertByte writes the test of the byte before or after the cursor.
func (w *writer) assertByte(op *match.AssertByte, fail *label) {
	w.comment(op.Syntax())
	exists, missing, at := "<", ">=", w.at()
	edge := func(op string) *jen.Statement { return w.inText(w.i, op) }
	if op.Behind {
		exists, missing, at = ">", "==", plus(at, -1)
		edge = func(op string) *jen.Statement { return w.at().Op(op).Lit(0) }
	}
	if op.Negated {
		w.goToIf(edge(exists).Op("&&").Add(w.isIn(op.Bytes, text().Index(at))), fail)
	} else {
		w.goToIf(edge(missing).Op("||").Add(w.isNotIn(op.Bytes, text().Index(at))), fail)
	}
}

// searchBack writes code that moves the cursor back over len(seq) bytes, each of which must be in
// its set of seq.
func (w *writer) searchBack(seq []pattern.ByteSet, fail *label) {
	const perLine = 4
	misfit := w.at().Op("<").Lit(len(seq))
	if literal, ok := match.Text(seq); ok && len(seq) > 1 {
		misfit.Op("||").Add(text().Index(plus(w.at(), -len(seq)), w.at())).Op("!=").Lit(literal)
	} else {
		for offset, set := range slices.Backward(seq) {
			distance := len(seq) - offset
			if misfit.Op("||"); distance%perLine == 0 {
				misfit.Line()
			}
			misfit.Add(w.isNotIn(set, text().Index(plus(w.at(), -distance))))
		}
	}
	w.goToIf(misfit, fail)
	w.advance(w.i, -len(seq))
}

// oneCharBack writes code that moves the cursor back over one character of set. If there is none,
// the code jumps to fail with the cursor unchanged.
func (w *writer) oneCharBack(set pattern.Set, fail *label) {
	if set.Bytewise() {
		w.goToIf(w.at().Op("==").Lit(0).Op("||").Add(w.isNotIn(set.Bytes(), text().Index(plus(w.at(), -1)))), fail)
	} else {
		w.goToIf(jen.Op("!").Add(w.charSet(set)).Dot("HasCharBefore").Call(text(), w.at()), fail)
	}
	if set.IsASCII() {
		w.advance(w.i, -1)
	} else {
		w.set(w.i, w.call("PreviousChar", text(), w.at()))
	}
}

// countSetBack writes a loop over a set that reads from right to left. It returns the label at
// which a later failure makes the loop consume one character fewer or, if it is lazy, one more.
func (w *writer) countSetBack(op *match.CountSetBack, fail *label) *label {
	topic := setTopic(op.Set) + "s"
	count, tried := w.int(local(topic, "Count")), w.int(local(topic, "Tried"))
	iteration, done := &label{purpose: "backOver" + topic}, &label{purpose: local(topic, "Passed")}
	rest, back := &label{purpose: "before" + topic}, &label{purpose: "retry" + topic}
	isAt := func(op string, n int) *jen.Statement { return w.read(count).Op(op).Lit(n) }
	consume := func(otherwise *label) {
		w.oneCharBack(op.Set, otherwise)
		w.advance(count, 1)
	}

	w.comment(op.Set.String() + pattern.Quantifier(op.Min, op.Max, op.Lazy) + ", from right to left")
	w.set(count, jen.Lit(0))
	first := op.Max // the most iterations of the first try
	if op.Lazy {
		first = op.Min
	}
	if first != 0 {
		w.place(iteration)
		if first != pattern.Unbounded {
			w.goToIf(isAt("==", first), done)
		}
		consume(done)
		w.goTo(iteration)
		w.place(done)
	}
	if op.Min > 0 {
		w.goToIf(isAt("<", op.Min), fail)
	}
	if op.Min == op.Max {
		return fail
	}
	w.state = append(w.state, count, tried)
	w.place(rest)
	w.set(tried, w.at())
	w.aside(func() {
		w.place(back)
		w.charge(tried)
		w.set(w.i, w.read(tried))
		if op.Lazy {
			if op.Max != pattern.Unbounded {
				w.goToIf(isAt("==", op.Max), fail)
			}
			consume(fail)
		} else {
			w.goToIf(isAt("==", op.Min), fail)
			w.set(w.i, w.call("NextChar", text(), w.at()))
			w.advance(count, -1)
		}
		w.goTo(rest)
	})
	return back
}
