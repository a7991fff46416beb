package matcher

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/hir/match"
)

// symbolKey names the variable that holds one position of a symbol.
type symbolKey struct {
	kind       match.SymbolKind
	slot, loop int
}

func (w *writer) ensureGroups() {
	size := 2 * w.routine.Groups
	w.add(jen.If(jen.Id("groups").Op("==").Add(w.file.Universe("nil"))).Block(
		jen.Var().Id("unwanted").Index(jen.Lit(size)).Add(w.intType),
		jen.Id("groups").Op("=").Id("unwanted").Index(jen.Empty(), jen.Empty()),
	))
	w.add(jen.Id("_").Op("=").Add(slot(size - 1)))
}

func slot(n int) *jen.Statement { return jen.Id("groups").Index(jen.Lit(n)) }

// variableOf returns the variable for a slot of a symbol, or nil if that is in memory.
func (w *writer) variableOf(symbol match.Symbol, slot int) *variable {
	if symbol.Kind == match.Groups && !w.routine.GroupsInVariables {
		return nil
	}
	key := symbolKey{symbol.Kind, slot, symbol.Loop}
	if w.symbols[key] == nil {
		name := "group" + strconv.Itoa(slot/2)
		if symbol.Kind == match.Anchor {
			name += "Open"
		} else {
			name += []string{"Start", "End"}[slot%2]
		}
		if symbol.Kind == match.Saved {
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
	return slot(n)
}

// setSpan gives the two slots of a group of the symbol their values.
func (w *writer) setSpan(symbol match.Symbol, group int, start, end *jen.Statement) {
	if first := w.variableOf(symbol, 2*group); first != nil {
		w.setAll([]*variable{first, w.variableOf(symbol, 2*group+1)}, start, end)
	} else {
		w.add(jen.List(slot(2*group), slot(2*group+1)).Op("=").List(start, end))
	}
}

func (w *writer) define(op *match.Define, fail *label) {
	to := op.To
	switch {
	case to.Kind == match.Anchor:
		w.anchorBack[to.First] = fail
		w.set(w.variableOf(to, 2*to.First), w.value(op.From, 0))
		return
	case op.From.Kind == match.None && !w.routine.GroupsInVariables && to.Last > to.First:
		w.add(w.call("Unset", jen.Id("groups").Index(jen.Lit(2*to.First), jen.Lit(2*to.Last+2))))
		return
	}
	for group := to.First; group <= to.Last; group++ {
		w.setSpan(to, group, w.value(op.From, 2*group), w.value(op.From, 2*group+1))
		if to.Kind == match.Saved {
			w.state = append(w.state, w.variableOf(to, 2*group), w.variableOf(to, 2*group+1))
		}
	}
}

func (w *writer) pack(op *match.Pack, fail *label) {
	anchor := w.variableOf(match.Symbol{Kind: match.Anchor}, 2*op.Group)
	if fail != w.anchorBack[op.Group] { // a choice inside the group will pack it again
		w.state = append(w.state, anchor)
	}
	w.setSpan(match.Symbol{Kind: match.Groups}, op.Group, w.read(anchor), w.at())
}

// storeGroups hands a match's groups to the caller.
func (w *writer) storeGroups() {
	whole := func() *jen.Statement { return jen.List(slot(0), slot(1)).Op("=").List(w.startOfMatch(), w.at()) }
	switch {
	case w.routine.Resolves:
		w.add(w.engine().Dot("Resolve").Call(text(), w.startOfMatch(), w.at(), jen.Id("groups")))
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
