package matcher

import (
	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
)

// floor returns a variable for the least position at which a greedy loop may end. A possessive loop
// needs the value only briefly, and so uses a shared temporary.
func (w *writer) floor(op match.Op, possessive bool) *variable {
	if possessive {
		return w.least
	}
	return w.int(local(w.topic(match.Block{op}), "Least"))
}

func (w *writer) countSet(op *match.CountSet, fail *label) *label {
	w.comment(op.Set.String() + pattern.Quantifier(op.Min, op.Max, op.Lazy))
	if op.Lazy {
		return w.lazySet(op, w.screenGap(op, fail))
	}
	floor := w.floor(op, op.Possessive && op.Guarded == nil)
	counted := op.CountsChars()
	// Adding Min bytes is right even for characters of varying width: such a loop can backtrack
	// only if Min is at most 1.
	w.set(floor, plus(w.at(), op.Min))
	if op.Guarded != nil {
		w.block(op.Guarded, fail)
	} else {
		w.scan(op, w.i, nil)
	}
	if op.Leading {
		w.notePassed(op, counted)
	}
	switch {
	case op.Min > 0 && counted:
		w.goToIf(w.read(w.count).Op("<").Lit(op.Min), fail)
	case op.Min > 0:
		w.goToIf(w.at().Op("<").Add(w.read(floor)), fail)
	}
	if op.Possessive {
		return fail
	}
	return w.giveBack(op, floor, w.screenGap(op, fail), func(end *variable) {
		switch {
		case op.Seek != nil && op.Scan != match.ScanEach:
			w.set(end, w.call("LastIndexIn", text(), w.read(floor), w.read(end), w.byteSet(op.Seek.Bytes)))
		case op.Seek != nil:
			w.advance(end, -1)
			misfit := w.isNotIn(op.Seek.Bytes, text().Index(w.read(end)))
			w.add(jen.For(w.read(end).Op(">=").Add(w.read(floor)).Op("&&").Add(misfit)).Block(w.read(end).Op("--")))
		case op.Set.IsASCII():
			w.advance(end, -1)
		default:
			w.set(end, w.call("PreviousChar", text(), w.read(end)))
		}
	})
}

// notePassed writes code that records the cursor in w.passed after op, the loop that begins the
// pattern. If this attempt fails, the search then skips all starts within the text that op
// consumed. That is valid only if op stopped before op.Max iterations. counted says that w.count
// holds their number, which is otherwise the number of bytes consumed.
func (w *writer) notePassed(op *match.CountSet, counted bool) {
	if op.Max == pattern.Unbounded {
		w.set(w.passed, w.at())
		return
	}
	iterations := w.at().Op("-").Add(w.read(w.start))
	if counted {
		iterations = w.read(w.count)
	}
	w.add(jen.If(iterations.Op("<").Lit(op.Max)).Block(w.read(w.passed).Op("=").Add(w.at())))
}

// giveBack writes the backtracking of a greedy loop, which may return to any position from floor
// on. shorten must write the code that moves end back to the next position to try. giveBack returns
// the label that starts the backtracking.
func (w *writer) giveBack(op match.Op, floor *variable, fail *label, shorten func(end *variable)) *label {
	topic := w.topic(match.Block{op})
	end, rest, back := w.int(local(topic, "Tried")), &label{purpose: "after" + topic}, &label{purpose: "shorten" + topic}
	w.state = append(w.state, floor, end)
	w.set(end, w.at())
	w.place(rest)
	w.aside(func() {
		w.place(back)
		shorten(end)
		w.goToIf(w.read(end).Op("<").Add(w.read(floor)), fail)
		w.charge(end)
		w.set(w.i, w.read(end))
		w.goTo(rest)
	})
	return back
}

// lazySet writes a lazy loop over a set. The loop first consumes nothing, and each backtrack
// consumes one more character.
func (w *writer) lazySet(op *match.CountSet, fail *label) *label {
	topic := w.topic(match.Block{op})
	end, rest, back := w.int(local(topic, "Tried")), &label{purpose: "after" + topic}, &label{purpose: "lengthen" + topic}
	w.state = append(w.state, end)
	checkBound := func() {}
	if op.Max != pattern.Unbounded {
		checkBound = w.lazyBound(op, topic, fail)
	}
	w.place(rest)
	w.seek(op, end)
	checkBound()
	w.set(end, w.at())
	w.aside(func() {
		w.place(back)
		w.charge(end)
		w.set(w.i, w.read(end))
		w.oneChar(op.Set, fail)
		w.goTo(rest)
	})
	return back
}

// lazyBound writes code that notes where a lazy loop begins. It returns a function that writes the
// test against the loop's Max. That test counts characters only once the loop has passed Max bytes,
// since before that it cannot have passed Max characters.
func (w *writer) lazyBound(op *match.CountSet, topic string, fail *label) (check func()) {
	limit := w.int(local(topic, "Limit"))
	w.state = append(w.state, limit)
	w.set(limit, plus(w.at(), op.Max))
	beyond := func() *jen.Statement { return w.at().Op(">").Add(w.read(limit)) }
	if op.Set.IsASCII() {
		return func() { w.goToIf(beyond(), fail) }
	}
	origin := w.int(local(topic, "Origin"))
	w.state = append(w.state, origin)
	w.set(origin, w.at())
	return func() {
		counted := w.call("SkipChars", text(), w.read(origin), jen.Lit(op.Max), w.byteSet(pattern.ASCII.Bytes()))
		w.add(jen.If(beyond()).Block(jen.If(jen.List(w.read(limit), jen.Id("_")).Op("=").Add(counted), beyond()).Block(w.jump(fail))))
	}
}

// seek writes code that moves the cursor of a lazy loop to the next position at which the rest of
// the pattern can match. The cursor may then lie beyond the loop's Max, which the caller must
// check.
func (w *writer) seek(op *match.CountSet, end *variable) {
	seek := op.Seek
	switch {
	case seek == nil:
		return
	case seek.Text != "":
		w.set(w.i, w.call("Index", text(), w.at(), jen.Lit(seek.Text)))
		return
	}
	var horizon *variable
	if seek.Horizon > 0 {
		horizon = w.count
		w.set(horizon, plus(w.at(), seek.Horizon))
	}
	w.set(end, w.at())
	w.scan(seek.Over, w.i, horizon)
	if seek.Offset > 0 {
		w.set(w.i, w.call("Floor", w.read(end), plus(w.at(), -seek.Offset)))
	}
}

// scan writes code that advances the text position v over up to op.Max characters of op.Set, and
// not past limit unless that is nil. If op.CountsChars, the code leaves the number of characters in
// w.count.
func (w *writer) scan(op *match.CountSet, v, limit *variable) {
	if op.Located == 0 {
		w.scanText(op, v, limit)
		return
	}
	var otherwise []*statement
	w.within(&otherwise, func() { w.scanText(op, v, limit) })
	end := w.read(w.masks).Index(jen.Lit(op.Located - 1)).Dot("EndOfRun").Call(w.read(v))
	w.add(jen.If(w.read(w.located)).Block(w.read(v).Op("=").Add(end)).Else().Block(w.nested(otherwise)...))
}

func (w *writer) locate(op *match.Locate) {
	function, mask := "Locate", "PositionMask"
	if op.Line {
		function, mask = "LocateInLine", "LineMask"
	}
	w.masks = w.variable("masks", jen.Index(jen.Lit(len(op.Sets))).Add(w.file.Matching(mask)))
	w.located = w.variable("located", w.boolType)
	w.comment("Fast path: in a short ASCII text, position masks give the end of each run below.")
	call := w.locateCall(function, op.Sets, w.read(w.masks))
	if !w.routine.Anchored { // an earlier attempt may already have filled the masks
		call = w.read(w.located).Op("||").Add(call)
	}
	w.set(w.located, call)
}

// scanText is scan for a loop that reads the text itself, and not a position mask.
func (w *writer) scanText(op *match.CountSet, v, limit *variable) {
	// Callers pass a limit only for a loop with no Max, so at most one of the two applies.
	within := func() *jen.Statement {
		switch {
		case limit != nil:
			return w.call("Clip", text(), w.read(limit))
		case op.Max != pattern.Unbounded && op.Set.IsASCII():
			return w.call("Clip", text(), plus(w.read(v), op.Max))
		}
		return text()
	}
	if op.Inline {
		w.scanInline(op.Set, v, op.Max)
		return
	}
	if op.CountsChars() || !op.Set.Bytewise() {
		w.scanChars(op, v, within())
		return
	}
	members := op.Set.Bytes()
	stops := members.Not()
	switch op.Scan {
	case match.ScanEach:
		w.scanEach(op, v, limit)
	case match.ScanToEnd:
		w.set(v, w.file.Universe("len").Call(within()))
	case match.ScanToByte:
		w.set(v, w.call("SkipTo", within(), w.read(v), byteLiteral(stops.First())))
	case match.ScanToEither:
		second := stops.Intersect(pattern.OneByte(stops.First()).Not()).First()
		w.set(v, w.call("SkipToEither", within(), w.read(v), byteLiteral(stops.First()), byteLiteral(second), w.byteSet(stops)))
	case match.ScanToControl:
		w.set(v, w.call("SkipToControl", within(), w.read(v), w.byteSet(stops)))
	default:
		// A kernel's tables are sure to be exact only for an ASCII set. Either the members or the
		// stops are one, so scan for that.
		if op.Set.IsASCII() {
			w.set(v, w.call("IndexNotIn", within(), w.read(v), w.byteSet(members)))
		} else {
			w.set(v, w.call("IndexIn", within(), w.read(v), w.byteSet(stops)))
		}
	}
}

func (w *writer) scanEach(op *match.CountSet, v, limit *variable) {
	if op.Max > 1 {
		limit = w.count
		w.set(limit, plus(w.read(v), op.Max))
	}
	fits := w.inText(v, "<").Op("&&").Add(w.isIn(op.Set.Bytes(), text().Index(w.read(v))))
	if limit != nil {
		fits = w.read(v).Op("<").Add(w.read(limit)).Op("&&").Add(fits)
	}
	head := jen.For(fits)
	if op.Max == 1 {
		head = jen.If(fits)
	}
	w.add(head.Block(w.read(v).Op("++"))).assigns = []*variable{v}
}

func (w *writer) scanChars(op *match.CountSet, v *variable, within *jen.Statement) {
	var skip *jen.Statement
	if op.Scan == match.ScanVector {
		skip = w.call("SkipChars", within, w.read(v), jen.Lit(op.Max), w.byteSet(op.Set.Intersect(pattern.ASCII).Bytes()))
	} else {
		skip = w.charSet(op.Set).Dot("Skip").Call(within, w.read(v), jen.Lit(op.Max))
	}
	if op.CountsChars() {
		w.setAll([]*variable{v, w.count}, skip)
	} else {
		w.add(jen.List(w.read(v), jen.Id("_")).Op("=").Add(skip))
	}
}

// scanInline writes code that advances the text position v over members of set, and calls the
// runtime only from the first character that has more than two bytes or is invalid. most is the
// greatest number of characters, and is 1 or pattern.Unbounded.
func (w *writer) scanInline(set pattern.Set, v *variable, most int) {
	bitmap := w.constant(setTopic(set)+"Bits", "a bit for each character below U+0800 of "+set.String(), string(bitmapOf(set, twoByteChars)))
	next, char := func() *jen.Statement { return text().Index(w.read(v)) }, func() *jen.Statement { return jen.Id("char") }
	head, again, stop := jen.For(w.inText(v, "<")), jen.Continue(), jen.Break()
	if most == 1 {
		head, again, stop = jen.If(w.inText(v, "<")), jen.Null(), jen.Null()
	}
	wide := jen.If(char().Op(":=").Add(w.call("TwoByteChar", text(), w.read(v))), char().Op("==").Lit(0)).Block(
		jen.List(w.read(v), jen.Id("_")).Op("=").Add(w.charSet(set)).Dot("Skip").Call(text(), w.read(v), jen.Lit(most)),
	).Else().If(jen.Id(bitmap).Index(char().Op(">>").Lit(3)).Op(">>").Parens(char().Op("&").Lit(7)).Op("&").Lit(1).Op("!=").Lit(0)).Block(
		w.read(v).Op("+=").Lit(2), again,
	)
	step := jen.If(next().Op(">=").Id("0x80")).Block(wide)
	if ascii := set.Intersect(pattern.ASCII); len(ascii) > 0 {
		step = jen.If(w.isIn(ascii.Bytes(), next())).Block(w.read(v).Op("++"), again).Else().Add(step)
	}
	w.add(head.Block(step, stop))
}

func (w *writer) countSeq(op *match.CountSeq, fail *label) *label {
	w.comment("(" + match.Seq(op.Seq) + ")" + pattern.Quantifier(op.Min, op.Max, false))
	width := len(op.Seq)
	topic := w.topic(match.Block{op})
	floor, limit := w.floor(op, op.Possessive), w.count
	iteration, done := &label{purpose: "repeat" + topic}, &label{purpose: local(topic, "Repeated")}
	w.set(floor, plus(w.at(), op.Min*width))
	w.set(limit, plus(w.at(), op.Max*width))
	w.place(iteration)
	if op.Max != pattern.Unbounded {
		w.goToIf(w.at().Op("==").Add(w.read(limit)), done)
	}
	w.search(&match.Search{Seq: op.Seq, Fused: true}, done)
	w.goTo(iteration)
	w.place(done)
	if op.Min > 0 {
		w.goToIf(w.at().Op("<").Add(w.read(floor)), fail)
	}
	if op.Possessive {
		return fail
	}
	return w.giveBack(op, floor, fail, func(end *variable) { w.advance(end, -width) })
}
