package matcher

import (
	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
)

// writer writes the Go function for one routine, or for one part of a routine. Its fields of type
// *variable are the variables of that function.
type writer struct {
	*function
	*tables
	routine *match.Routine
	// testOnly says that the function takes only the text and returns a bool.
	testOnly bool
	// part is set if the function is that of a part. Such a function numbers its groups from 1, so
	// that its group n is group groupBase+n of the pattern.
	part      *match.Part
	groupBase int
	// anonymous says that the function's variables are not named after groups.
	anonymous bool
	// backward says that the operator being written stands in a lookbehind, and reads from right to left.
	backward bool

	intType, boolType *jen.Statement
	i, start          *variable // the cursor, and the position at which this attempt began
	passed            *variable // the last start that is ruled out if this attempt fails
	count             *variable // a temporary: the characters that a scan passed, or a limit
	least             *variable // a temporary: the position that a possessive loop must reach
	budget, groups    *variable
	cursor, slice     *variable
	ahead             *variable // a temporary: the next eight bytes
	stack, spill      *variable
	masks, located    *variable // the results of a LOCATE
	again, ok         *variable // an argument and a result in the call of a part
	// kept is an array that holds the state of parts and, if groups are not in variables, the
	// groups saved by loops. keptUsed elements are in use at this point of the code, and keptSize
	// is the most that ever are.
	kept               *variable
	keptUsed, keptSize int

	symbols    map[symbolKey]*variable
	savedAt    map[int]int    // for each loop, the index in kept that its slot 0 would have
	open       []int          // the groups that enclose the operator being written
	anchorBack map[int]*label // for each group, the failure label at the time that it opened
	level      *level
	// state lists the variables that the choices written so far need in order to be resumed. A loop
	// or a part must save these.
	state           []*variable
	largestFrame    int
	none, useEngine *label
}

func newWriter(t *tables, routine *match.Routine, testOnly bool) *writer {
	w := &writer{
		function: newFunction(t.file.Package), tables: t, routine: routine, testOnly: testOnly,
		intType: t.file.Universe("int"), boolType: t.file.Universe("bool"),
		symbols: map[symbolKey]*variable{}, savedAt: map[int]int{}, anchorBack: map[int]*label{},
		none: &label{purpose: "noMatch"}, useEngine: &label{purpose: "useEngine"},
	}
	w.start, w.cursor = w.variable("start", nil), w.variable("cursor", nil)
	w.groups, w.kept = w.variable("groups", nil), w.variable("kept", nil)
	w.i, w.passed, w.count, w.least = w.int("i"), w.int("passed"), w.int("n"), w.int("least")
	w.again, w.ok = w.variable("again", w.boolType), w.variable("ok", w.boolType)
	w.budget = w.variable("budget", t.file.Matching("Budget"))
	return w
}

// int returns a new variable for a position or a count.
func (w *writer) int(purpose string) *variable { return w.variable(purpose, w.intType) }

// body returns the statements of the routine's function.
func (w *writer) body() []jen.Code {
	r := w.routine
	prologue := w.later()
	if r.Anchored {
		w.anchoredAttempt()
	} else {
		w.searchLoop()
	}
	w.succeed()
	w.aside(func() {
		w.place(w.none)
		if w.testOnly {
			w.leave(jen.Return(w.file.Universe("false")))
			return
		}
		if r.Anchored && r.Budgeted && match.Has[*match.Part](r.Body) {
			w.goToIf(w.read(w.budget).Dot("GivenUp").Call(), w.useEngine)
		}
		w.release()
		w.leave(jen.Return(jen.Lit(-1), jen.Lit(-1), w.finalCursor()))
		if r.NeedsEngine() {
			w.place(w.useEngine)
			w.release()
			w.returnIfRuledOut()
			w.comment("The engine finishes the search, in time linear in the text.")
			var cursor *jen.Statement
			if r.LooksFar && !r.Anchored {
				cursor = w.read(w.cursor).Dot("HandOver").Call()
			} else {
				cursor = w.finalCursor()
			}
			w.leave(jen.Return(w.engine().Dot("Search").Call(text(), w.startOfMatch(), cursor, jen.Id("groups"))))
		}
	})
	prologue(w.prepare)
	w.declareKept()
	return w.finish()
}

// anchoredAttempt writes the single attempt of an anchored routine, after a check of the text's
// length.
func (w *writer) anchoredAttempt() {
	r := w.routine
	var misfits []jen.Code
	if !w.testOnly {
		misfits = append(misfits, w.read(w.start).Op(">").Lit(0))
	}
	switch {
	case r.MinLength > 0 && r.MinLength == r.MaxLength:
		misfits = append(misfits, w.length().Op("!=").Lit(r.MinLength))
	case r.MinLength > 0:
		misfits = append(misfits, w.length().Op("<").Lit(r.MinLength))
	}
	if r.MaxLength > r.MinLength {
		misfits = append(misfits, w.length().Op(">").Lit(r.MaxLength))
	}
	if misfits != nil {
		w.goToIf(joined("||", misfits), w.none)
	}
	w.block(r.Body, w.none)
}

// searchLoop writes the loop that tries the routine's body at one start after another.
func (w *writer) searchLoop() {
	r := w.routine
	search, retry := &label{purpose: "search"}, &label{purpose: "nextStart"}
	if r.LooksFar {
		w.goToIf(w.read(w.cursor).Dot("HandedOver").Call(), w.useEngine)
	}
	if r.FromEnd != nil {
		if r.Skip != nil {
			w.goToIf(w.isShort(), search)
		}
		w.comment("Every match ends where the text does, so step back from there over " + match.Steps(r.FromEnd) + ".")
		w.set(w.i, w.length())
		w.stepBack(r.FromEnd)
	}
	w.skipToCandidate(search)
	if r.FirstChars != nil {
		w.comment("Skip to the next " + r.FirstChars.String() + ".")
		w.skipChars(r.FirstChars.Not(), w.start)
	}
	w.goToIf(w.read(w.start).Op(">").Add(plus(w.length(), -r.MinLength)), w.none)
	w.screenAttempt()
	w.set(w.i, w.read(w.start))
	leading := r.Body.Any(func(op match.Op) bool { loop, ok := op.(*match.CountSet); return ok && loop.Leading })
	if leading {
		w.set(w.passed, w.read(w.start))
	}
	if r.WholeChars {
		w.goToIf(w.call("InsideChar", text(), w.at()), retry)
	}
	w.block(r.Body, retry)
	w.aside(func() {
		w.place(retry)
		w.charge(w.start)
		tried := w.start // the last start that is ruled out
		if leading {
			tried = w.passed
		}
		if r.NotAfter != nil {
			w.comment("No match begins after " + r.NotAfter.String() + ", so pass over a run of those.")
			w.skipChars(r.NotAfter, tried)
		}
		if leading {
			w.set(w.start, plus(w.read(tried), 1))
		} else {
			w.advance(w.start, 1)
		}
		w.goTo(search)
	})
}

// skipChars writes code that advances the text position v over any number of members of set.
func (w *writer) skipChars(set pattern.Set, v *variable) {
	w.add(jen.List(w.read(v), jen.Id("_")).Op("=").Add(w.charSet(set)).Dot("Skip").Call(text(), w.read(v), jen.Lit(-1)))
}

// skipToCandidate places the label search, and writes code that moves w.start to the next text
// position at which the routine's filter says that a match may begin. Without a filter it only
// places the label.
func (w *writer) skipToCandidate(search *label) {
	skip := w.routine.Skip
	if skip == nil {
		w.place(search)
		return
	}
	attempt := &label{purpose: "attempt"}
	var untested *variable
	if len(skip.Back) > 0 {
		untested = w.int("untested") // the starts before it are tried without running the filter
		if skip.TryFirst {
			w.set(untested, jen.Lit(1))
		}
	}
	w.place(search)
	if skip.OnlyFirstByte.Len() > 0 {
		w.comment("Fast path: in a short text, go straight to the next " + match.Seq([]pattern.ByteSet{skip.OnlyFirstByte}) + ".")
		lead := w.call("SkipTo", text(), w.read(w.start), byteLiteral(skip.OnlyFirstByte.First()))
		w.add(jen.If(w.isShort()).Block(w.read(w.start).Op("=").Add(lead), w.jump(attempt)))
	}
	switch {
	case untested != nil:
		w.goToIf(w.read(w.start).Op("<").Add(w.read(untested)), attempt)
	case skip.Distance < -1:
		w.goToIf(w.read(w.start).Op("<").Lit(-skip.Distance), attempt)
	case skip.Distance < 0:
		w.goToIf(w.read(w.start).Op("==").Lit(0), attempt)
	}
	w.comment("Skip to the next candidate, which has " + skip.String() + ".")
	candidate := w.start
	if skip.Distance != 0 || untested != nil {
		candidate = w.i
		w.set(candidate, plus(w.read(w.start), skip.Distance))
	}
	cursor := func(field string) *jen.Statement { return w.read(w.cursor).Dot(field) }
	fallback := jen.Null()
	nextPrefix := func() jen.Code { return w.call("Index", text(), w.read(w.start), jen.Lit(skip.Prefix)) }
	if skip.Prefix != "" && untested == nil {
		jump := []jen.Code{w.read(w.start).Op("=").Add(nextPrefix())}
		if candidate != w.start {
			jump = append(jump, w.read(candidate).Op("=").Add(plus(w.read(w.start), skip.Distance)))
		}
		fallback = jen.If(cursor("Leaky").Call()).Block(jump...)
	}
	narrow := jen.Null()
	if skip.Narrow != nil {
		narrow = cursor("Mask").Op("=").Add(w.dfa(skip.Narrow)).Dot("Narrow").Call(text(), cursor("Base"), cursor("Mask"))
	}
	w.add(jen.If(cursor("Passed").Call(w.read(candidate))).Block(
		fallback,
		jen.If(
			jen.List(cursor("Base"), cursor("Mask")).Op("=").Add(w.filter(skip.Filter)).Dot("Next").Call(text(), w.read(candidate)),
			cursor("Mask").Op("==").Lit(0),
		).Block(w.jump(w.none)),
		narrow,
		w.read(candidate).Op("=").Add(cursor("Base")),
	))
	if untested == nil {
		w.set(w.start, plus(cursor("Candidate").Call(w.read(candidate)), -skip.Distance))
	} else {
		w.set(candidate, cursor("Candidate").Call(w.read(candidate)))
		w.set(untested, plus(w.at(), 1-skip.Distance))
		w.add(jen.If(cursor("Crowded").Call()).Block(w.read(untested).Op("+=").Add(w.file.Matching("UnfilteredSpan"))))
		if skip.PastMatch {
			w.charge(w.start)
		}
		w.stepBack(skip.Back)
	}
	w.place(attempt)
	if skip.Prefix != "" && untested != nil {
		w.set(w.start, nextPrefix())
	}
	if skip.FirstBytes.Len() > 0 {
		w.set(w.start, w.call("SkipToSet", text(), w.read(w.start), w.byteSet(skip.FirstBytes)))
	}
}

func (w *writer) isShort() *jen.Statement {
	return w.length().Op("<").Add(w.file.Matching("ShortText"))
}

// stepBack writes code that moves the cursor back by steps, and then moves start forward to the
// cursor. start never moves back.
func (w *writer) stepBack(steps []*match.Step) {
	for _, step := range steps {
		bounded := step.Max != pattern.Unbounded
		if step.Bytes.Len() == 256 && !bounded {
			return
		}
		if step.Bytes.Len() == 256 && step.Chars == 0 {
			w.advance(w.i, -step.Max)
			continue
		}
		floor := w.count
		switch {
		case step.Chars > 0:
			w.set(floor, w.call("BackChars", text(), w.read(w.start), w.at(), jen.Lit(step.Chars)))
		case bounded:
			w.set(floor, w.call("Floor", w.read(w.start), plus(w.at(), -step.Max)))
		default:
			floor = w.start
		}
		if step.Bytes.Len() == 256 {
			w.set(w.i, w.read(floor))
			continue
		}
		if step.Vector {
			w.add(jen.If(w.at().Op(">").Add(w.read(floor))).Block(
				w.at().Op("=").Add(plus(w.call("LastIndexIn", text(), w.read(floor), w.at(), w.byteSet(step.Bytes.Not())), 1)),
			))
			continue
		}
		before := text().Index(plus(w.at(), -1))
		w.add(jen.For(w.at().Op(">").Add(w.read(floor)).Op("&&").Add(w.isIn(step.Bytes, before))).Block(w.at().Op("--")))
	}
	w.set(w.start, w.call("Floor", w.read(w.start), w.at()))
}

// charge writes code that charges the backtracking budget for going back to position v, and hands
// over to the engine if the budget is spent. It writes nothing in a routine without a budget.
func (w *writer) charge(v *variable) {
	if w.routine.Budgeted {
		later, earlier := w.i, v
		if w.backward {
			later, earlier = v, w.i
		}
		reread := w.read(later).Op("-").Add(w.read(earlier))
		if w.routine.LooksFar {
			reread = jen.Parens(reread).Op(">>").Lit(match.FarBytesShift)
		}
		w.add(jen.If(
			w.read(w.budget).Dot("Left").Op("-=").Add(plus(reread, 1)),
			w.read(w.budget).Dot("Left").Op("<").Lit(0).Op("&&").Add(w.read(w.budget)).Dot("Exhausted").Call(text(), w.at()),
		).Block(w.jump(w.useEngine)))
	}
}

func (w *writer) startOfMatch() *jen.Statement {
	if w.routine.Anchored {
		return jen.Lit(0)
	}
	return w.read(w.start)
}

// finalCursor returns the matching.Cursor that the search hands to the next search of the same
// text. An anchored search has no next one, so its cursor is empty.
func (w *writer) finalCursor() *jen.Statement {
	if w.routine.Anchored {
		return w.file.Matching("Cursor").Values()
	}
	if w.routine.Budgeted {
		return w.read(w.cursor).Dot("After").Call(text(), jen.Op("&").Add(w.read(w.budget)))
	}
	return w.read(w.cursor)
}

func (w *writer) succeed() {
	if w.testOnly {
		w.leave(jen.Return(w.file.Universe("true")))
		return
	}
	w.storeGroups()
	w.release()
	w.leave(jen.Return(w.startOfMatch(), w.at(), w.finalCursor()))
}

// prepare writes the statements that set up the backtracking budget, the array of groups and the
// stack, where the function needs them. They go at the start of the function but are written last,
// once the rest of the code shows what it needs.
func (w *writer) prepare() {
	if w.routine.Budgeted {
		w.add(w.read(w.budget).Dot("Begin").Call(text(), w.startOfMatch(), w.read(w.cursor), w.screen()))
	}
	if !w.routine.GroupsInVariables && !w.routine.GroupsFromEngine && !w.testOnly {
		w.ensureGroups()
	}
	if w.stack != nil {
		inFrame := w.variable("inFrame", jen.Index(jen.Lit(w.routine.IterationsInFrame*w.largestFrame)).Add(w.intType))
		w.set(w.stack, w.read(inFrame).Index(jen.Empty(), jen.Lit(0)))
	}
}

// release writes the code that returns a borrowed stack to its pool, if the function can borrow
// one.
func (w *writer) release() {
	if w.spill != nil {
		w.add(w.read(w.spill).Dot("Release").Call())
	}
}
