package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// A callSite is a `call` statement, whose context has the method that resumes it.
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

// callTable describes the calls by what stored flows find them again by. That is no line number,
// and no count of anything but calls that nothing else tells apart.
func (l *lowerer) callTable() (table []hir.Expr) {
	type key struct{ in, callee, under string }
	between := func(c callSite) key { return key{c.in, c.Target.Name, "\n"} }
	alike := func(c callSite) key { return key{c.in, c.Target.Name, strings.Join(strings.Fields(c.under), "")} }
	counts, numbers := map[key]int{}, map[*ir.CallState]int{}
	for _, c := range slices.SortedFunc(slices.Values(l.calls), func(a, b callSite) int { return cmp.Compare(a.Pos.Start, b.Pos.Start) }) {
		counts[between(c)]++
		counts[alike(c)]++
		numbers[c.CallState] = counts[alike(c)]
	}
	for _, c := range l.calls {
		under := c.under
		if total := counts[alike(c)]; total > 1 {
			under += fmt.Sprintf(" (call %d of %d)", numbers[c.CallState], total)
		}
		entry := l.record("Call")
		entry.set("In", hir.String(c.in))
		entry.set("Callee", hir.String(c.Target.Name))
		entry.set("Under", hir.String(strings.Join(strings.Fields(under), " ")))
		entry.set("Only", hir.Bool(counts[between(c)] == 1))
		entry.set("Resume", c.after.reference())
		entry.set("ReadsText", hir.Bool(c.after.readsText))
		table = append(table, entry.Composite)
	}
	return table
}
