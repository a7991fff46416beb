package matcher

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir"
)

// This file writes parts, the pieces of a large pattern that become functions of their own. A
// part's function returns the cursor, and whether it matched. If the part has untried choices when
// it returns, it saves their state in its caller's array, which is named kept. To backtrack into
// the part, the caller calls it once more with the parameter again set to true.

// partWriter returns a new writer for op, a subpattern that gets a Go function of its own, which
// w's function calls.
func (w *writer) partWriter(op *match.Part) *writer {
	p := newWriter(w.tables, w.routine, false)
	p.part, p.groupBase = op, max(op.FirstGroup-1, 0)
	p.i.typ, p.budget.typ = nil, nil // a variable with no type is a parameter
	// The fields of a record often differ only in the names of their groups. Leaving a lone group's
	// name out of the code lets such fields share one function.
	p.anonymous = len(slices.DeleteFunc(op.Tree.Groups(), func(group int) bool { return p.groupName(group) == "" })) == 1
	if op.Body.Pushes() {
		w.needStack()
		p.stack, p.spill = p.variable("stack", nil), p.variable("spill", nil)
	}
	return p
}

// callPart writes a call of the function that matches the subpattern op, and a jump to fail if it
// does not match. It also declares that function, unless the file has an identical one. It returns
// the label at which a later failure backtracks into op, or fail if op has nothing else to try.
func (w *writer) callPart(op *match.Part, fail *label) *label {
	p := w.partWriter(op)
	body, resumable := p.partBody()
	w.largestFrame = max(w.largestFrame, p.largestFrame)
	w.comment(shortened(op.Tree.String()))
	call, back := &label{purpose: "match" + w.topic(op.Body)}, fail
	if resumable {
		back = &label{purpose: "rematch" + w.topic(op.Body)}
		w.set(w.again, w.file.Universe("false"))
		w.place(call)
		w.aside(func() {
			w.place(back)
			w.set(w.again, w.file.Universe("true"))
			w.goTo(call)
		})
	}
	params, args := w.arguments(p, resumable)
	results, targets := []jen.Code{w.intType, w.boolType}, []jen.Code{w.at(), w.read(w.ok)}
	if p.stack != nil {
		stack := jen.Add(w.stack.id)
		results, targets = append(results, w.ints()), append(targets, stack)
		w.pending.assigns, w.pending.targets = []*variable{w.stack}, []*jen.Statement{stack}
	}
	function := jen.Params(params...).Params(results...).Block(body...)
	name := w.shared(ir.Shortened(p.beginning(op.Body), longestSetTopic)+"Part", rendered(function), func(name string) (string, *jen.Statement) {
		about := "matches " + shortened(op.Tree.String()) + " at i"
		if resumable {
			about += ". If again is set, it backtracks into its last match"
		}
		return about, jen.Func().Id(name).Add(function)
	})
	w.add(jen.If(jen.List(targets...).Op("=").Id(name).Call(args...), jen.Op("!").Add(w.read(w.ok))).Block(w.jump(fail)))
	return back
}

// arguments returns the parameters of the function that p has written for a subpattern, and the
// arguments that its caller w passes. The function gets only the parameters that it needs.
// resumable says that backtracking can call it again for another match.
func (w *writer) arguments(p *writer, resumable bool) (params, args []jen.Code) {
	params, args = []jen.Code{text().Add(w.file.Universe("string"))}, []jen.Code{text()}
	pass := func(param *variable, typ, arg jen.Code) {
		params, args = append(params, jen.Add(param.id, typ)), append(args, arg)
	}
	passPointer := func(param *variable, typ string, v *variable) {
		arg := w.read(v)
		if w.part == nil {
			arg = jen.Op("&").Add(arg)
		}
		pass(param, jen.Op("*").Add(w.file.Matching(typ)), arg)
	}
	pass(p.i, w.intType, w.at())
	if resumable {
		pass(p.again, w.boolType, w.read(w.again))
	}
	if p.part.FirstGroup > 0 {
		pass(p.groups, w.ints(), sliceFrom(w.read(w.groups), 2*(p.groupBase-w.groupBase)))
	}
	if resumable && p.keptSize > 0 {
		pass(p.kept, w.ints(), w.read(w.kept).Index(jen.Lit(w.keep(p.keptSize)), jen.Empty()))
	}
	if p.stack != nil {
		pass(p.stack, w.ints(), w.read(w.stack))
		passPointer(p.spill, "Spill", w.spill)
	}
	if p.budget.mentioned {
		passPointer(p.budget, "Budget", w.budget)
	}
	return params, args
}

// partBody returns the statements of a part's function, and whether backtracking can resume a
// choice in it.
func (w *writer) partBody() (body []jen.Code, resumable bool) {
	result := func(matched string) jen.Code {
		if w.stack != nil {
			return jen.Return(w.at(), w.file.Universe(matched), w.read(w.stack))
		}
		return jen.Return(w.at(), w.file.Universe(matched))
	}
	entry := w.later()
	back := w.block(w.part.Body, w.none)
	resumable = back != w.none
	if resumable {
		w.again.typ = nil
		first := w.keep(len(w.state))
		entry(func() {
			anew := &label{purpose: "begin"}
			w.goToIf(jen.Op("!").Add(w.read(w.again)), anew)
			w.restoreState(w.state, func(n int) jen.Code { return w.read(w.kept).Index(jen.Lit(first + n)) })
			w.goTo(back)
			w.place(anew)
		})
		w.keepState(first)
	}
	w.leave(result("true"))
	w.aside(func() {
		w.place(w.useEngine)
		w.add(w.read(w.budget).Dot("GiveUp").Call())
		w.place(w.none)
		w.leave(result("false"))
	})
	if !resumable {
		w.declareKept()
	}
	return w.finish(), resumable
}

// keep reserves n more elements of w.kept, the generated array that saves state for backtracking,
// and returns the index of the first.
func (w *writer) keep(n int) int {
	w.keptUsed += n
	w.keptSize = max(w.keptSize, w.keptUsed)
	return w.keptUsed - n
}

func (w *writer) declareKept() { w.kept.typ = jen.Index(jen.Lit(w.keptSize)).Add(w.intType) }

// keepState writes code that saves the variables in w.state to the array kept, from index first on.
func (w *writer) keepState(first int) {
	for from := 0; from < len(w.state); from += valuesPerLine {
		var places, values []jen.Code
		for n := from; n < min(from+valuesPerLine, len(w.state)); n++ {
			places, values = append(places, w.read(w.kept).Index(jen.Lit(first+n))), append(values, w.read(w.state[n]))
		}
		w.add(jen.List(places...).Op("=").List(values...))
	}
}

const valuesPerLine = 4

// restoreState writes code that assigns value(n) to the n-th variable of state.
func (w *writer) restoreState(state []*variable, value func(n int) jen.Code) {
	for from := 0; from < len(state); from += valuesPerLine {
		line := state[from:min(from+valuesPerLine, len(state))]
		values := make([]jen.Code, len(line))
		for n := range line {
			values[n] = value(from + n)
		}
		w.setAll(line, values...)
	}
}

func sliceFrom(slice *jen.Statement, from int) *jen.Statement {
	if from == 0 {
		return slice
	}
	return slice.Index(jen.Lit(from), jen.Empty())
}

// rendered returns code as text, so that identical parts can be recognized.
func rendered(code jen.Code) string {
	file := jen.NewFile("part")
	file.NoFormat = true
	file.Add(code)
	var b strings.Builder
	file.Render(&b) // cannot fail: nothing is formatted, and b accepts all
	return b.String()
}
