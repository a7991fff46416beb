package matcher

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/hir/match"
)

// level is the state of the writer for one TRY or DISPATCH. Each branch that succeeds leaves the
// level by jumping to exit.
type level struct {
	outer *level
	topic string
	exit  *label
	// checkpoint is the variable that holds the position at which the level began. It is nil until
	// a branch needs it.
	checkpoint *variable
	// Only one branch is active at a time, so all of them share the elements of the array kept from
	// keptFrom on. The branch that needs most uses them up to keptTo.
	keptFrom, keptTo int
	// backs holds the labels at which a later failure must resume, one for each different way of
	// leaving the level. If there are several, the variable taken records which way was used.
	backs []*label
	taken *variable
	// noteTaken holds a function for each exit, which writes the assignment to taken there. They
	// run last, when it is known whether taken is needed.
	noteTaken []func()
}

func (w *writer) openLevel(topic string) {
	w.level = &level{outer: w.level, topic: topic, exit: &label{purpose: "after" + topic}, keptFrom: w.keptUsed, keptTo: w.keptUsed}
}

// checkpoint returns the variable that holds the text position at which the current alternation,
// w.level, began. The first call writes its assignment, so the cursor must still be at that
// position then.
func (w *writer) checkpoint() *variable {
	if l := w.level; l.checkpoint == nil {
		l.checkpoint = w.int("before" + l.topic)
		w.set(l.checkpoint, w.at())
	}
	return w.level.checkpoint
}

// exitLevel writes the jump out of the current alternation, w.level, after one of its branches has
// matched. back is the label at which a later failure backtracks into that branch.
func (w *writer) exitLevel(back *label) {
	l := w.level
	l.keptTo, w.keptUsed = max(l.keptTo, w.keptUsed), l.keptFrom
	if !slices.Contains(l.backs, back) {
		l.backs = append(l.backs, back)
	}
	way, write := slices.Index(l.backs, back), w.later()
	l.noteTaken = append(l.noteTaken, func() {
		write(func() {
			if l.taken != nil {
				w.set(l.taken, jen.Lit(way))
			}
		})
	})
	w.goTo(l.exit)
}

// closeLevel ends the current level, and returns the label at which a later failure resumes it. If
// the branches resume at different labels, the code at the returned label picks the right one.
func (w *writer) closeLevel() *label {
	l := w.level
	w.level, w.keptUsed = l.outer, l.keptTo
	w.place(l.exit)
	back := l.backs[0]
	if len(l.backs) > 1 {
		back, l.taken = &label{purpose: "resume" + l.topic}, w.int(local(l.topic, "Branch"))
		w.state = append(w.state, l.taken)
		w.aside(func() {
			w.place(back)
			if len(l.backs) == 2 {
				w.goToIf(w.read(l.taken).Op("==").Lit(1), l.backs[1])
			} else {
				var cases []jen.Code
				for way, to := range l.backs[1:] {
					cases = append(cases, jen.Case(jen.Lit(way+1)).Block(w.jump(to)))
				}
				w.add(jen.Switch(w.read(l.taken)).Block(cases...))
			}
			w.goTo(l.backs[0])
		})
	}
	for _, note := range slices.Backward(l.noteTaken) {
		note()
	}
	return back
}

func (w *writer) try(op *match.Try, fail *label) *label {
	switch op.Kind {
	case match.Atomic:
		w.comment(shortened(op.Tree.String()))
		w.once(op.Body, fail)
		return fail
	case match.Lookahead, match.Lookbehind:
		w.lookaround(op, fail)
		return fail
	}
	w.openLevel(w.topic(op.Body))
	w.exitLevel(w.block(op.Body, fail))
	return w.closeLevel()
}

func (w *writer) pop(op *match.Pop, fail *label) {
	if op.OK {
		w.exitLevel(fail)
	} else {
		w.goTo(fail)
	}
}

func (w *writer) condition(try *match.Try, op *match.Condition, fail *label) *label {
	checkpoint, otherwise := w.checkpoint(), &label{purpose: "not" + w.beginning(try.Body)}
	back := w.try(try, otherwise)
	resumable := back != otherwise || !op.Final
	if !resumable {
		back = fail
	}
	w.block(op.OK, back) // op.OK ends by leaving the level
	w.place(otherwise)
	w.restore(checkpoint, try.Body, resumable)
	return w.block(op.Fail, fail)
}

// restore writes the code that moves the cursor back to checkpoint after a branch has failed. Going
// back over a loop is also charged to the backtracking budget. It writes nothing for a branch that
// can fail only before it moves the cursor.
//
// resumable says that the code after the branch may fail back to here once the branch has matched.
// The cursor is then always restored and charged for, and checkpoint joins the variables in
// w.state.
func (w *writer) restore(checkpoint *variable, branch match.Block, resumable bool) {
	if resumable && !slices.Contains(w.state, checkpoint) {
		w.state = append(w.state, checkpoint)
	}
	if resumable || movesBeforeFailing(branch) {
		// A branch without loops does a bounded amount of work before it fails, so it need not be
		// charged to the budget.
		if resumable || branch.Any(repeats) {
			w.charge(checkpoint)
		}
		w.set(w.i, w.read(checkpoint))
	}
}

// repeats reports whether op may contain a loop.
func repeats(op match.Op) bool {
	switch op.(type) {
	case *match.Count, *match.CountSet, *match.CountSetBack, *match.CountSeq, *match.Part:
		return true
	}
	return false
}

// movesBeforeFailing reports whether block may fail with the cursor moved.
func movesBeforeFailing(block match.Block) bool {
	moved := false
	for _, op := range block {
		switch op := op.(type) {
		case *match.Define, *match.Pack, *match.Locate:
			continue
		case *match.Assert, *match.AssertByte:
			if !moved {
				continue
			}
		case *match.Search:
			if !moved && (op.Fused || len(op.Seq) == 1) {
				moved = true
				continue
			}
		}
		return true
	}
	return false
}

func (w *writer) dispatch(op *match.Dispatch, fail *label) *label {
	w.openLevel(w.topic(match.Block{op}))
	checkpoint := w.checkpoint()
	entries := make([]*label, len(op.Arms))
	for i := range entries {
		entries[i] = &label{purpose: "try" + w.beginning(op.Arms[i].Body)}
	}
	w.switchOnByte(op, entries, fail)
	for i, arm := range op.Arms {
		w.place(entries[i])
		if arm.Next == 0 {
			w.exitLevel(w.block(arm.Body, fail))
			continue
		}
		otherwise := &label{purpose: "not" + w.beginning(arm.Body)}
		back := w.block(arm.Body, otherwise)
		resumable := back != otherwise || !arm.Final
		if !resumable {
			back = fail
		}
		w.exitLevel(back)
		w.place(otherwise)
		w.restore(checkpoint, arm.Body, resumable)
		w.block(arm.Undo, fail)
		w.goTo(entries[arm.Next])
	}
	return w.closeLevel()
}

// switchOnByte writes a switch on the next byte of the text. It jumps to entries[n], where n is the
// first branch in op.Arms that accepts that byte or the end of the text, or to fail if none does.
func (w *writer) switchOnByte(op *match.Dispatch, entries []*label, fail *label) {
	entry := func(arm int) *label {
		if arm < 0 {
			return fail
		}
		return entries[arm]
	}
	w.goToIf(w.inText(w.i, ">="), entry(slices.IndexFunc(op.Arms, func(arm *match.Arm) bool { return arm.End })))
	ways, widest := op.Ways()
	var cases []jen.Code
	var numbers [256]byte
	for n, way := range ways {
		var values []jen.Code
		for b := range way.Bytes.All() {
			values, numbers[b] = append(values, byteLiteral(b)), byte(n+1)
		}
		if !op.Listed {
			values = []jen.Code{jen.Lit(n + 1)}
		}
		cases = append(cases, jen.Case(values...).Block(w.jump(entry(way.Arm))))
	}
	if len(cases) > 0 {
		subject := text().Index(w.at())
		if !op.Listed {
			subject = jen.Id(w.constant("Arms", "for each byte, the case of the switch that it selects", string(numbers[:]))).Index(subject)
		}
		w.add(jen.Switch(subject).Block(cases...))
	}
	w.goTo(entry(widest.Arm))
}
