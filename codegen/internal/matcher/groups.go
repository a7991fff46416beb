package matcher

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/hir/match"
)

// symbolKey identifies the variable that holds one boundary of a capture group. slot is 2n for the
// start of group n, and 2n+1 for its end. kind and loop say which copy of the group is meant, as in
// [match.Symbol].
type symbolKey struct {
	kind       match.SymbolKind
	slot, loop int
}

// ensureGroups writes code that gives groups a local array if the caller passed nil, and checks its
// length once for all later uses.
func (w *writer) ensureGroups() {
	size := 2 * w.routine.Groups
	w.add(jen.If(jen.Id("groups").Op("==").Add(w.file.Universe("nil"))).Block(
		jen.Var().Id("unwanted").Index(jen.Lit(size)).Add(w.intType),
		jen.Id("groups").Op("=").Id("unwanted").Index(jen.Empty(), jen.Empty()),
	))
	w.add(jen.Id("_").Op("=").Add(slot(size - 1)))
}

func slot(n int) *jen.Statement { return jen.Id("groups").Index(jen.Lit(n)) }

// variableOf returns the local variable for one boundary of a capture group, or nil if that is kept
// in an array. slot is 2n for the start of group n, and 2n+1 for its end. symbol says which copy of
// the group is meant, such as the current one or one that a loop saved.
func (w *writer) variableOf(symbol match.Symbol, slot int) *variable {
	if symbol.Kind != match.Anchor && !w.routine.GroupsInVariables {
		return nil
	}
	key := symbolKey{symbol.Kind, slot, symbol.Loop}
	if w.symbols[key] == nil {
		name := local(w.groupTopic(slot/2), [...]string{"Start", "End"}[slot%2])
		switch symbol.Kind {
		case match.Anchor:
			name = local(w.groupTopic(slot/2), "From")
		case match.Saved:
			name += "Before"
		}
		w.symbols[key] = w.int(name)
	}
	return w.symbols[key]
}

func (w *writer) value(symbol match.Symbol, n int) *jen.Statement {
	switch symbol.Kind {
	case match.Cursor:
		return w.at()
	case match.None:
		return jen.Lit(-1)
	}
	if v := w.variableOf(symbol, n); v != nil {
		return w.read(v)
	}
	array, at := w.inMemory(symbol, n)
	return array.Index(jen.Lit(at))
}

// inMemory returns the array and the index at which a boundary of a capture group is stored. slot
// is 2n for the start of group n, and 2n+1 for its end. The array is kept if symbol is a copy that
// a loop saved, and otherwise groups.
func (w *writer) inMemory(symbol match.Symbol, slot int) (*jen.Statement, int) {
	if symbol.Kind == match.Saved {
		return w.read(w.kept), w.savedAt[symbol.Loop] + slot
	}
	return w.read(w.groups), slot - 2*w.groupBase
}

// slots returns an expression for the slice that holds the start and end offsets of the capture
// groups symbol.First to symbol.Last.
func (w *writer) slots(symbol match.Symbol) *jen.Statement {
	array, at := w.inMemory(symbol, 2*symbol.First)
	return array.Index(jen.Lit(at), jen.Lit(at+2*(symbol.Last-symbol.First+1)))
}

// setSpan writes code that sets the start and end offsets of the given capture group. symbol says
// which copy of the group is meant, such as the current one or one that a loop saved.
func (w *writer) setSpan(symbol match.Symbol, group int, start, end *jen.Statement) {
	if first := w.variableOf(symbol, 2*group); first != nil {
		w.setAll([]*variable{first, w.variableOf(symbol, 2*group+1)}, start, end)
	} else {
		w.add(jen.List(w.value(symbol, 2*group), w.value(symbol, 2*group+1)).Op("=").List(start, end))
	}
}

func (w *writer) define(op *match.Define, fail *label) {
	to, inMemory := op.To, !w.routine.GroupsInVariables
	if to.Kind == match.Saved && inMemory {
		w.savedAt[to.Loop] = w.keep(2*(to.Last-to.First+1)) - 2*to.First
	}
	switch {
	case to.Kind == match.Anchor:
		w.anchorBack[to.First], w.open = fail, append(w.open, to.First)
		w.set(w.variableOf(to, 2*to.First), w.value(op.From, 0))
	case inMemory && to.Last > to.First && op.From.Kind == match.None:
		w.add(w.call("Unset", w.slots(to)))
	case inMemory && to.Last > to.First:
		w.add(w.file.Universe("copy").Call(w.slots(to), w.slots(op.From)))
	default:
		for group := to.First; group <= to.Last; group++ {
			w.setSpan(to, group, w.value(op.From, 2*group), w.value(op.From, 2*group+1))
			if to.Kind == match.Saved && !inMemory {
				w.state = append(w.state, w.variableOf(to, 2*group), w.variableOf(to, 2*group+1))
			}
		}
	}
}

func (w *writer) pack(op *match.Pack, fail *label) {
	w.open = w.open[:len(w.open)-1]
	anchor := w.variableOf(match.Symbol{Kind: match.Anchor}, 2*op.Group)
	if fail != w.anchorBack[op.Group] { // backtracking into the group will need its anchor again
		w.state = append(w.state, anchor)
	}
	start, end := w.read(anchor), w.at()
	if w.backward {
		start, end = end, start
	}
	w.setSpan(match.Symbol{Kind: match.Groups}, op.Group, start, end)
}

// storeGroups writes the code that fills the caller's groups after a match.
func (w *writer) storeGroups() {
	whole := func() *jen.Statement { return jen.List(slot(0), slot(1)).Op("=").List(w.startOfMatch(), w.at()) }
	switch {
	case w.routine.GroupsFromEngine:
		resolve := w.engine().Dot("Resolve").Call(text(), w.startOfMatch(), w.at(), jen.Id("groups"))
		w.add(jen.If(jen.Id("groups").Op("!=").Add(w.file.Universe("nil"))).Block(resolve))
		return
	case !w.routine.GroupsInVariables:
		w.add(whole())
		return
	}
	stores := []jen.Code{whole()}
	groups := match.Symbol{Kind: match.Groups}
	for group := 1; group < w.routine.Groups; group++ {
		stores = append(stores, jen.List(slot(2*group), slot(2*group+1)).Op("=").List(w.value(groups, 2*group), w.value(groups, 2*group+1)))
	}
	if len(stores) > 1 {
		stores = slices.Insert(stores, 0, jen.Code(jen.Id("_").Op("=").Add(slot(2*w.routine.Groups-1))))
	}
	w.add(jen.If(jen.Id("groups").Op("!=").Add(w.file.Universe("nil"))).Block(stores...))
}
