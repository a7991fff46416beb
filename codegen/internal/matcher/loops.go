package matcher

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
)

// countLoop writes a COUNT, the general loop. Each choice in the body keeps its state in variables,
// which the next iteration would overwrite. So a loop that can backtrack pushes those variables on
// a stack before each iteration, and pops them when it abandons the iteration. The body can then be
// written as if it were not in a loop.
func (w *writer) countLoop(op *match.Count, fail *label) *label {
	topic := w.topic(op.Body)
	iterations, began := w.int(local(topic, "Iterations")), w.int(local(topic, "IterationFrom"))
	loop, iteration := &label{purpose: "repeat" + topic}, &label{purpose: local(topic, "Iteration")}
	abandon, done := &label{purpose: local(topic, "IterationFailed")}, &label{purpose: "after" + topic + "Loop"}
	back := &label{purpose: "resume" + topic + "Iteration"}
	isAt := func(op string, n int) *jen.Statement { return w.read(iterations).Op(op).Lit(n) }

	w.comment("Repeat " + pattern.Quantifier(op.Min, op.Max, op.Lazy))
	w.set(iterations, jen.Lit(0))
	w.place(loop)
	var left *variable // the position at which a lazy loop last tried to exit
	switch {
	case op.Lazy:
		left = w.int(local(topic, "Tried"))
		w.set(left, w.at())
		if op.Min == 0 {
			w.goTo(done)
		} else {
			w.goToIf(isAt(">=", op.Min), done)
		}
	case op.Max != pattern.Unbounded:
		w.goToIf(isAt("==", op.Max), done)
	}
	w.place(iteration)
	push, outerState, keptFrom := w.later(), len(w.state), w.keptUsed
	w.set(began, w.at())
	bodyBack := w.block(op.Body, abandon)
	w.advance(iterations, 1)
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
	saved := frame{slices.Clone(w.state[outerState:]), keptFrom, w.keptUsed}
	w.state = append(w.state, iterations)
	w.needStack()
	push(func() { w.push(saved) })
	w.popFrame(saved)
	if op.Lazy {
		w.goTo(back)
	} else if op.Min > 0 {
		w.goToIf(isAt("<", op.Min), back)
	}
	w.place(done)
	more := &label{purpose: "lengthen" + topic}
	w.aside(func() {
		if op.Lazy {
			w.state = append(w.state, left)
			w.place(more)
			if op.Max != pattern.Unbounded {
				w.goToIf(isAt("==", op.Max), back)
			}
			w.charge(left)
			w.set(w.i, w.read(left))
			w.goTo(iteration)
		}
		w.place(back)
		w.goToIf(isAt("==", 0), fail)
		w.advance(iterations, -1)
		w.goTo(bodyBack)
	})
	if op.Lazy {
		return more
	}
	return back
}

// frame describes what one iteration of a loop pushes on the stack: some variables, and then the
// elements keptFrom to keptTo of the array kept.
type frame struct {
	variables        []*variable
	keptFrom, keptTo int
}

func (f frame) size() int { return len(f.variables) + f.keptTo - f.keptFrom }

func (w *writer) keptOf(f frame) *jen.Statement {
	return w.read(w.kept).Index(jen.Lit(f.keptFrom), jen.Lit(f.keptTo))
}

func (w *writer) needStack() {
	if w.stack == nil {
		w.stack, w.spill = w.variable("stack", w.ints()), w.variable("spill", w.file.Matching("Spill"))
	}
}

// push writes code that appends the values listed in f to the backtracking stack. If the stack
// can neither grow nor slide, that code leaves the search to the runtime's regex engine.
func (w *writer) push(f frame) {
	w.largestFrame = max(w.largestFrame, f.size())
	size, limit := jen.Lit(f.size()), w.call("StackLimit", text())
	if w.routine.TinyStack {
		limit = jen.Lit(0)
	}
	makeSpace := func(method string) *jen.Statement {
		return w.read(w.stack).Op("=").Add(w.read(w.spill)).Dot(method).Call(w.read(w.stack), size, limit)
	}
	full := jen.If(w.call("Full", w.read(w.stack), size))
	if w.routine.SlidesStack {
		w.add(full.Block(makeSpace("Slide")))
	} else {
		w.add(full.Block(jen.If(makeSpace("Grow"), w.read(w.stack).Op("==").Add(w.file.Universe("nil"))).Block(w.jump(w.useEngine))))
	}
	values := []jen.Code{w.read(w.stack)}
	for _, v := range f.variables {
		values = append(values, w.read(v))
	}
	pushed := w.file.Universe("append").Call(values...)
	if f.keptTo > f.keptFrom {
		pushed = w.file.Universe("append").Call(pushed, w.keptOf(f).Op("..."))
	}
	w.set(w.stack, pushed)
}

func (w *writer) popFrame(f frame) {
	top := func(depth int) *jen.Statement { return plus(w.file.Universe("len").Call(w.read(w.stack)), -depth) }
	if w.routine.SlidesStack {
		w.goToIf(top(0).Op("<").Lit(f.size()), w.useEngine)
	}
	w.restoreState(f.variables, func(n int) jen.Code { return w.read(w.stack).Index(top(f.size() - n)) })
	if f.keptTo > f.keptFrom {
		w.add(w.file.Universe("copy").Call(w.keptOf(f), w.read(w.stack).Index(top(f.keptTo-f.keptFrom), jen.Empty())))
	}
	w.set(w.stack, w.read(w.stack).Index(jen.Empty(), top(f.size())))
}
