package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/flow"
)

// A callSite is a `call` statement with its context, whose field after is the method that resumes
// the call.
type callSite struct {
	*ir.CallState
	context
}

func (a *action) call(s *ir.CallState, at context) {
	a.readsText = a.readsText || at.after.readsText
	a.Emit(&hir.Comment{Text: "call " + s.Target.Name})
	a.leave(hir.Effect(a.step, "Call", hir.Int(len(a.flow.calls))))
	a.flow.calls = append(a.flow.calls, callSite{s, at})
}

// callTable returns the runtime's flow.Call for each call. A stored flow finds its pending calls
// again by these descriptions, so they hold no line numbers, which almost any edit would change.
func (l *lowerer) callTable() (table []hir.Expr) {
	if !l.hasCalls {
		return nil
	}
	type key struct{ in, callee, under string }
	keyOf := func(c callSite) key { return key{c.in, c.Target.Name, flow.WithoutSpaces(c.under)} }
	counts, numbers := map[key]int{}, map[*ir.CallState]int{}
	for _, c := range slices.SortedFunc(slices.Values(l.calls), func(a, b callSite) int { return cmp.Compare(a.Pos.Start, b.Pos.Start) }) {
		counts[keyOf(c)]++
		numbers[c.CallState] = counts[keyOf(c)]
	}
	surroundings := surroundingsOf(l.source)
	type statements struct {
		in, callee, before string
		then               digest
	}
	statementsOf := func(c callSite) statements {
		around := surroundings[c.CallState]
		return statements{c.in, c.Target.Name, flow.WithoutSpaces(strings.Join(around.previous, ";")), around.then}
	}
	alike, ofCallee := map[statements]int{}, map[key]int{}
	for _, c := range l.calls {
		alike[statementsOf(c)]++
		ofCallee[key{in: c.in, callee: c.Target.Name}]++
	}
	for _, c := range l.calls {
		under, around := c.under, surroundings[c.CallState]
		var context []string
		for _, condition := range around.failed {
			context = append(context, "unless "+oneLine(condition))
		}
		for _, statement := range around.previous {
			context = append(context, "after "+oneLine(statement))
		}
		if count := alike[statementsOf(c)]; count > 1 {
			context = append(context, fmt.Sprint("alike ", count))
		}
		if ofCallee[key{in: c.in, callee: c.Target.Name}] == 1 {
			context = append(context, "only")
		}
		if total := counts[keyOf(c)]; total > 1 {
			under += fmt.Sprintf(" (call %d of %d)", numbers[c.CallState], total)
		}
		entry := l.record("Call")
		entry.set("In", hir.String(c.in))
		entry.set("Callee", hir.String(c.Target.Name))
		entry.set("Under", hir.String(oneLine(under)))
		entry.setList("Context", texts(context...), ir.String)
		entry.set("Then", hir.String(fmt.Sprintf("%x", around.then[:8])))
		entry.set("Resume", c.after.reference())
		entry.set("ReadsText", hir.Bool(c.after.readsText))
		table = append(table, entry.Composite)
	}
	return table
}

func oneLine(source string) string { return strings.Join(strings.Fields(source), " ") }
