package check

import (
	"go/types"
	"maps"
	"slices"

	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// offer records the result of choices as the only completions for an editor, if name is the
// [syntax.Placeholder] that marks the cursor. The checker calls it wherever it cannot resolve a
// name.
func (c *checker) offer(name string, choices func() []meaning) {
	if c.info != nil && name == syntax.Placeholder {
		c.info.choices, c.info.Limited = choices(), true
	}
}

// offerMembers offers the fields and methods of the type t as completions.
func (c *checker) offerMembers(name *syntax.Name, t types.Type, onlyFields bool) {
	c.offer(name.Value, func() (choices []meaning) {
		for _, field := range recordFields(t) {
			choices = append(choices, field.Var)
		}
		for _, member := range membersOf(t, map[types.Type]bool{}) {
			_, isField := member.(*types.Var)
			found, _ := c.lookupMember(t, member.Name())
			if found == member && c.visible(member) && (isField || !onlyFields) && member.Name() != ir.EnumMethod && !isStubName(member.Name()) && !slices.Contains(choices, meaning(member)) {
				choices = append(choices, member)
			}
		}
		return choices
	})
}

func (c *checker) offerDateMethods(name *syntax.Name) {
	c.offer(name.Value, func() (choices []meaning) {
		for _, method := range dateMethods {
			if found, _ := c.lookupMember(c.timeType(), method); found != nil {
				choices = append(choices, found)
			}
		}
		return choices
	})
}

// offerEach offers each of names as a completion. lookup returns what a name refers to.
func offerEach[M meaning](c *checker, name *syntax.Name, names []string, lookup func(string) M) {
	c.offer(name.Value, func() (choices []meaning) {
		for _, candidate := range names {
			choices = append(choices, lookup(candidate))
		}
		return choices
	})
}

// flowNames are the names in a flow that its tests can use.
type flowNames struct{ states, vars map[string]*local }

func (f *flowChecker) noteFlow(flow *ir.Flow) {
	if f.info == nil {
		return
	}
	names := flowNames{states: map[string]*local{}, vars: f.scope.names}
	for name, state := range f.states {
		names.states[name] = f.stateName[state]
	}
	f.info.flows[flow] = names
}

// noteVariable records for an editor which variable of flow the name in `vars.name` refers to, and
// offers the flow's variables as completions.
func (c *checker) noteVariable(name *syntax.Name, flow *ir.Flow) {
	if c.info == nil {
		return
	}
	vars := maps.Clone(c.info.flows[flow].vars)
	maps.DeleteFunc(vars, func(_ string, l *local) bool { return l.flowVar == nil })
	if found := vars[name.Value]; found != nil {
		c.noteName(name.Range, found)
	}
	offerEach(c, name, slices.Sorted(maps.Keys(vars)), func(name string) *local { return vars[name] })
}

// noteStates records for an editor that a string names a state, as in `expect state == "menu"`, and
// offers the flow's states as completions.
func (c *checker) noteStates(subject operand, e syntax.Expr) {
	observed, _ := subject.Expr.(*ir.Observe)
	if c.info == nil || observed == nil || observed.Aspect != ir.AspectState || c.localNamed("vars") == nil {
		return
	}
	states := c.info.flows[c.localNamed("vars").started].states
	switch e := e.(type) {
	case *syntax.List:
		for _, element := range e.Elems {
			c.noteStates(subject, element)
		}
	case *syntax.StringLit:
		name := &syntax.Name{Range: e.Source.Range(int(e.Start)+1, int(e.End)-1), Value: e.Value}
		if state := states[e.Value]; state != nil {
			c.noteName(name.Range, state)
		}
		offerEach(c, name, slices.Sorted(maps.Keys(states)), func(name string) *local { return states[name] })
	}
}

// noteWanted records t as the type that completions should have, if e is the placeholder at the
// cursor, with or without quotes.
func (c *checker) noteWanted(e syntax.Expr, t types.Type) {
	if c.info == nil {
		return
	}
	name, _ := e.(*syntax.Name)
	text, _ := e.(*syntax.StringLit)
	if name != nil && name.Value == syntax.Placeholder || text != nil && text.Value == syntax.Placeholder {
		c.info.Wanted = pointee(t)
	}
}
