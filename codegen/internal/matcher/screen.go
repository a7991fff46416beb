package matcher

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
)

// This file writes the code by which a search consults its screen, the tests that can prove that a
// text has no match. The code runs only after something has failed that seldom fails in a text that
// matches: a whole attempt, or a gap, which is a loop such as .*? that can pass over almost anything.
// If the screen rules a match out, the code leaves as it does when its budget is spent, which also
// works from within a part.

// screen returns a pointer to the routine's screen, or nil if the routine has none.
func (w *writer) screen() *jen.Statement {
	screen := w.routine.Screen
	if screen == nil {
		return w.file.Universe("nil")
	}
	variable := w.static("Screen", fmt.Sprintf("%p", screen), "rules out a text that almost matches, by "+screen.String(), func() *jen.Statement {
		var fields []jen.Code
		if len(screen.Literals) > 0 {
			fields = append(fields, gen.Field("Literals", jen.Index().Add(w.file.Universe("string")).Values(gen.Each(screen.Literals, quoted)...)))
		}
		if screen.Relaxed != nil {
			fields = append(fields, gen.Field("Engine", jen.Op("&").Add(w.engineFor("Relaxed", screen.Relaxed))))
		} else if screen.DFA {
			fields = append(fields, gen.Field("Engine", jen.Op("&").Add(w.engine())))
		}
		if screen.Eager {
			fields = append(fields, gen.Field("Eager", w.file.Universe("true")))
		}
		return w.file.Matching("Screen").Values(fields...)
	})
	return jen.Op("&").Add(variable)
}

// ifStrained returns a call of the budget's method test, guarded so that it runs only once the
// search has backtracked a lot.
func (w *writer) ifStrained(test string) *jen.Statement {
	call := w.read(w.budget).Dot(test).Call(text())
	if w.routine.Screen.Eager {
		return call
	}
	return w.read(w.budget).Dot("Strained").Call(text()).Op("&&").Add(call)
}

// screenAttempt writes the code that consults the screen before an attempt, if earlier attempts have
// wasted much work.
func (w *writer) screenAttempt() {
	if w.routine.Screen != nil {
		w.goToIf(w.ifStrained("Hopeless"), w.useEngine)
	}
}

// screenGap returns the label to go to when the loop op has no length left to try. If op is a gap,
// the code at that label consults the screen before it goes on to fail. For other loops, screenGap
// returns fail itself.
func (w *writer) screenGap(op *match.CountSet, fail *label) *label {
	screen := w.routine.Screen
	isGap := op.Max == pattern.Unbounded && op.Set.HasAllNonASCII()
	if screen == nil || !isGap && !screen.Eager || !op.Lazy && len(screen.Literals) == 0 {
		return fail
	}
	failed := &label{purpose: local(w.topic(match.Block{op}), "Failed")}
	w.aside(func() {
		w.place(failed)
		// A greedy gap first leaves too little text for the gaps after it, so they often fail in a
		// text that matches. The failure of a lazy gap is stronger evidence.
		if op.Lazy {
			w.goToIf(w.read(w.budget).Dot("Hopeless").Call(text()), w.useEngine)
		} else {
			w.goToIf(w.ifStrained("LacksLiteral"), w.useEngine)
		}
		w.goTo(fail)
	})
	return failed
}

// returnIfRuledOut writes the code that ends a search without the engine, if the screen has proved
// that there is no match.
func (w *writer) returnIfRuledOut() {
	if w.routine.Screen != nil {
		w.add(jen.If(w.read(w.budget).Dot("RuledOut")).Block(jen.Return(jen.Lit(-1), jen.Lit(-1), w.finalCursor())))
	}
}
