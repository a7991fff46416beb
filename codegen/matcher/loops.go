package matcher

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
)

// countLoop writes a COUNT. The state of every choice is in variables. A loop
// that can take rounds back pushes those of its body before each round and
// pops them after abandoning it, so the body is written as if it stood alone.
func (w *writer) countLoop(op *match.Count, fail *label) *label {
	rounds, began := w.int("rounds"), w.int("roundStart")
	loop, round := &label{purpose: "loop"}, &label{purpose: "round"}
	abandon, done := &label{purpose: "abandonRound"}, &label{purpose: "afterLoop"}
	back := &label{purpose: "resumeRound"}
	isAt := func(op string, n int) *jen.Statement { return w.read(rounds).Op(op).Lit(n) }

	w.comment("Repeat " + pattern.Quantifier(op.Min, op.Max, op.Lazy))
	w.set(rounds, jen.Lit(0))
	w.place(loop)
	var left *variable // where a lazy loop was left
	switch {
	case op.Lazy:
		left = w.int("end")
		w.set(left, w.at())
		if op.Min == 0 {
			w.goTo(done)
		} else {
			w.goToIf(isAt(">=", op.Min), done)
		}
	case op.Max != pattern.Unbounded:
		w.goToIf(isAt("==", op.Max), done)
	}
	w.place(round)
	push, outerState := w.later(), len(w.state)
	w.set(began, w.at())
	bodyBack := w.block(op.Body, abandon)
	w.advance(rounds, 1)
	w.goTo(loop)

	w.place(abandon)
	if !op.Possessive || movesBeforeFailing(op.Body) {
		w.charge(began)
		w.set(w.i, w.read(began))
	}
	w.block(op.Undo, fail)
	if op.Possessive {
		w.state = w.state[:outerState]
		if op.Min > 0 {
			w.goToIf(isAt("<", op.Min), fail)
		}
		w.place(done)
		return fail
	}

	w.state = append(w.state, began)
	frame := slices.Clone(w.state[outerState:])
	w.state = append(w.state, rounds)
	push(func() { w.push(frame) })
	w.popFrame(frame)
	if op.Lazy {
		w.goTo(back)
	} else if op.Min > 0 {
		w.goToIf(isAt("<", op.Min), back)
	}
	w.place(done)
	more := &label{purpose: "takeMore"}
	w.aside(func() {
		if op.Lazy {
			w.state = append(w.state, left)
			w.place(more)
			if op.Max != pattern.Unbounded {
				w.goToIf(isAt("==", op.Max), back)
			}
			w.charge(left)
			w.set(w.i, w.read(left))
			w.goTo(round)
		}
		w.place(back)
		w.goToIf(isAt("==", 0), fail)
		w.advance(rounds, -1)
		w.goTo(bodyBack)
	})
	if op.Lazy {
		return more
	}
	return back
}

func (w *writer) push(frame []*variable) {
	if w.stack == nil {
		w.stack, w.spill = w.variable("stack", jen.Index().Add(w.intType)), w.variable("spill", w.file.Matching("Spill"))
	}
	w.largestFrame = max(w.largestFrame, len(frame))
	size := jen.Lit(len(frame))
	grow := w.read(w.stack).Op("=").Add(w.read(w.spill)).Dot("Grow").Call(w.read(w.stack), size, text())
	w.add(jen.If(w.call("Full", w.read(w.stack), size)).Block(
		jen.If(grow, w.read(w.stack).Op("==").Add(w.file.Universe("nil"))).Block(w.jump(w.useEngine)),
	))
	values := []jen.Code{w.read(w.stack)}
	for _, v := range frame {
		values = append(values, w.read(v))
	}
	w.set(w.stack, w.file.Universe("append").Call(values...))
}

func (w *writer) popFrame(frame []*variable) {
	top := func(depth int) *jen.Statement { return plus(w.file.Universe("len").Call(w.read(w.stack)), -depth) }
	for i, v := range frame {
		w.set(v, w.read(w.stack).Index(top(len(frame)-i)))
	}
	w.set(w.stack, w.read(w.stack).Index(jen.Empty(), top(len(frame))))
}
