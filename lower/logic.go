package lower

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// when emits an `if` on cond, with the body that then emits. The terms of an `and` share one `if`
// until a term needs checks of its own, which starts a nested `if`.
func (f *function) when(cond ir.Expr, then func()) {
	terms := ir.Terms(cond, token.LAND)
	tests := slices.DeleteFunc(slices.Clone(terms), func(term ir.Expr) bool { return reportOf(term) == ir.ReportsEvent })
	if len(terms) == 1 || len(tests) > f.limits.nesting {
		f.emitIf(f.value(cond), then)
		return
	}
	f.whenSteps(f.steps(token.LAND, terms), then)
}

func (f *function) whenSteps(steps []step, then func()) {
	if len(steps) == 0 {
		then()
		return
	}
	f.emitAll(steps[0].needs)
	f.emitIf(steps[0].value, func() { f.whenSteps(steps[1:], then) })
}

// branch emits an if-else on cond, with the bodies that then and otherwise emit. If cond is a
// constant, it emits only one of the bodies.
func (f *function) branch(cond ir.Expr, then, otherwise func()) {
	switch holds := f.value(cond); {
	case hir.IsBool(holds, true):
		then()
	case hir.IsBool(holds, false):
		otherwise()
	default:
		f.emit(&hir.If{Cond: holds, Then: f.nested(then), Else: f.nested(otherwise)})
	}
}

func (f *function) choice(e *ir.Cond) hir.Expr {
	result := f.define("choice", e.Typ, nil)
	f.branch(e.If,
		func() { f.emit(hir.Set(result, f.value(e.Then))) },
		func() { f.emit(hir.Set(result, f.value(e.Else))) })
	return result
}

// returnValue lowers e, and calls finish with its value to emit the return. For `c ? a : b` it
// calls finish once for each side, so that no variable is needed for the result.
func (f *function) returnValue(e ir.Expr, finish func(hir.Expr)) {
	for cond, ok := e.(*ir.Cond); ok; cond, ok = e.(*ir.Cond) {
		f.when(cond.If, func() { f.returnValue(cond.Then, finish) })
		e = cond.Else
	}
	finish(f.value(e))
}

// A step is a run of consecutive terms of an `and` or `or` that can be one Go expression, value.
// needs holds the statements that must run before value. They all come from the first term, because
// a later term that needs statements starts a new step. Reports of a trace may come before that first term.
type step struct {
	needs []hir.Stmt
	value hir.Expr
}

func (f *function) steps(op token.Token, terms []ir.Expr) []step {
	var steps []step
	var run []hir.Expr
	for i, term := range terms {
		var value hir.Expr
		needs := f.nested(func() { value = f.value(term) })
		if i > 0 && reportOf(terms[i-1]) == ir.ReportsEvent { // that term is always true, so this one can share its step
			steps[len(steps)-1].needs = append(steps[len(steps)-1].needs, needs...)
		} else if i == 0 || len(needs) > 0 {
			if i > 0 {
				steps[len(steps)-1].value = hir.Join(op, run...)
			}
			steps, run = append(steps, step{needs: needs}), nil
		}
		run = append(run, value)
	}
	steps[len(steps)-1].value = hir.Join(op, run...)
	return steps
}

func (f *function) emitAll(body []hir.Stmt) {
	for _, s := range body {
		f.emit(s)
	}
}

// shortCircuit lowers an `and` or `or`, as op says, and returns its value. The checks of a term run
// only if the terms before it have not decided the result.
func (f *function) shortCircuit(op token.Token, terms []ir.Expr) hir.Expr {
	f.declareCaptures(terms)
	steps := f.steps(op, terms)
	f.emitAll(steps[0].needs)
	if len(steps) == 1 {
		return steps[0].value
	}
	holds := f.define("holds", ir.Bool, steps[0].value)
	holds.Role = hir.Condition
	var undecided hir.Expr = holds
	if op == token.LOR {
		undecided = hir.Not(holds)
	}
	// Nest each step in the one before. drop-repeated-checks can then see that the checks of
	// earlier steps have been made.
	var nest func(steps []step)
	nest = func(steps []step) {
		if len(steps) > 0 {
			f.emitIf(undecided, func() {
				f.emitAll(steps[0].needs)
				f.emit(hir.Set(holds, steps[0].value))
				nest(steps[1:])
			})
		}
	}
	for chunk := range slices.Chunk(steps[1:], f.limits.nesting) {
		nest(chunk)
	}
	return holds
}

// capture holds the result of one `matches … as`: the text that was searched, and an array with the
// start and end offset of each group.
type capture struct {
	text    hir.Expr
	offsets *hir.Var
	unset   bool // text was declared ahead of the match, which must still assign it
}

func (c *capture) group(index int) hir.Expr {
	return support("Group", c.text,
		&hir.Index{X: c.offsets, Index: hir.Int(2 * index)}, &hir.Index{X: c.offsets, Index: hir.Int(2*index + 1)})
}

// declareCaptures declares the variables for each `matches … as` among terms, before any term is
// evaluated. A term may end up in a nested block, but its groups are read after the whole
// condition.
func (f *function) declareCaptures(terms []ir.Expr) {
	for _, term := range terms {
		switch term := term.(type) {
		case *ir.Logical:
			f.declareCaptures(term.Terms)
		case *ir.Matches:
			if term.Capture == nil || f.captures[term.Capture] != nil {
				continue
			}
			c := f.newCapture(term)
			if ref, ok := term.X.(*ir.Ref); ok && hir.Stable(f.place(ref.Var)) {
				c.text = f.place(ref.Var)
			} else {
				c.text, c.unset = f.define(nameFor(term.X), ir.String, nil), true
			}
		}
	}
}

func (f *function) newCapture(e *ir.Matches) *capture {
	offsets := f.define(e.Capture.Name, types.NewArray(ir.Int, int64(2*len(e.Regex.Pattern.Names))), nil)
	f.captures[e.Capture] = &capture{offsets: offsets}
	return f.captures[e.Capture]
}

func (f *function) matches(e *ir.Matches) hir.Expr {
	text := f.value(e.X)
	if e.Set != nil {
		return hir.CallMethod(&hir.Name{Path: f.pkg.Path(), Name: e.Set.Name}, "MatchString", text)
	}
	if e.Capture == nil {
		return &hir.Matches{Regex: e.Regex, X: text}
	}
	c := f.captures[e.Capture]
	if c == nil {
		text = f.repeatable(f.stable(text, e.X), e.X)
		c = f.newCapture(e)
		c.text = text
	} else if c.unset {
		f.emit(hir.Set(c.text, text))
	}
	return &hir.Matches{Regex: e.Regex, X: c.text, Groups: c.offsets}
}
