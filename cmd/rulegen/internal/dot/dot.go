// Package dot draws a flow in the language of Graphviz.
package dot

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rulegen/rulegen/ir"
)

// The nodes that are no states have names that no state can have.
const (
	startNode   = "(start)"
	endNode     = "(end)"
	returnNode  = "(return)"
	againNode   = "(again)"
	anytimeNode = "(anytime)"
	errorNode   = "(on error)"
)

// Flow returns the states of a flow and its transitions, each labelled with what leads to it.
func Flow(flow *ir.Flow) string {
	g := graph{ways: map[edge][]string{}}
	g.printf("%s [shape=point, width=0.15]", quote(startNode))
	for _, state := range flow.States {
		g.node(state)
	}
	g.edge(startNode, flow.Main.Name, nil)
	called := calledStates(flow)
	for _, state := range flow.States {
		g.transitions(state, called[state])
	}
	if flow.Anytime != nil {
		g.printf(`%s [shape=hexagon, style=solid, label="anytime"]`, quote(anytimeNode))
		for _, c := range flow.Anytime.Cases {
			g.finish(anytimeNode, c.Body, endNode, c.Quote())
		}
	}
	if flow.OnError != nil {
		g.printf(`%s [shape=hexagon, style=solid, label="on error"]`, quote(errorNode))
		g.finish(errorNode, flow.OnError.Body, endNode)
	}
	for _, e := range g.edges {
		style := ""
		if e.calls {
			style = ", style=dashed"
		}
		g.printf("%s -> %s [label=%s%s]", quote(e.from), quote(e.to), quote(g.ways[e]...), style)
	}
	for _, exit := range []struct{ node, shape string }{{endNode, "doublecircle"}, {returnNode, "circle"}, {againNode, "circle"}} {
		if slices.ContainsFunc(g.edges, func(e edge) bool { return e.to == exit.node }) {
			g.printf("%s [shape=%s, label=%s]", quote(exit.node), exit.shape, quote(strings.Trim(exit.node, "()")))
		}
	}
	return fmt.Sprintf("digraph %s {\n\tnode [shape=box, style=rounded]\n%s}\n", quote(flow.Name), g.lines.String())
}

// calledStates returns the states that may run while a call is pending.
func calledStates(flow *ir.Flow) map[*ir.State]bool {
	called := map[*ir.State]bool{}
	var add func(*ir.State)
	add = func(state *ir.State) {
		if called[state] {
			return
		}
		called[state] = true
		state.Walk(func(s ir.Stmt) {
			if jump, ok := s.(*ir.Goto); ok {
				add(jump.Target)
			}
		})
	}
	flow.Walk(func(s ir.Stmt) {
		if call, ok := s.(*ir.CallState); ok {
			add(call.Target)
		}
	})
	return called
}

type graph struct {
	lines strings.Builder
	edges []edge
	// Graphviz draws parallel edges over each other's labels, so each way is a line of one label.
	ways map[edge][]string
}

type edge struct {
	from, to string
	calls    bool
}

func (g *graph) printf(format string, args ...any) { fmt.Fprintf(&g.lines, "\t"+format+"\n", args...) }

func (g *graph) node(state *ir.State) {
	label := []string{state.Name}
	if listen := state.Listen; listen != nil {
		line := "listen"
		if listen.Within > 0 {
			line += " within " + listen.Within.String()
		}
		if listen.After > 0 {
			line += " after " + listen.After.String()
		}
		label = append(label, line)
	}
	g.printf("%s [label=%s]", quote(state.Name), quote(label...))
}

func (g *graph) edge(from, to string, label []string) { g.add(edge{from: from, to: to}, label) }

func (g *graph) add(e edge, label []string) {
	if g.ways[e] == nil {
		g.edges = append(g.edges, e)
	}
	g.ways[e] = append(g.ways[e], strings.Join(label, " / "))
}

// finish draws the ways out of body, whose end leads to the node exit.
func (g *graph) finish(from string, body []ir.Stmt, exit string, label ...string) {
	if g.block(from, body, label) {
		g.edge(from, exit, label)
	}
}

func (g *graph) transitions(state *ir.State, called bool) {
	exit := endNode
	if called {
		exit = returnNode
	}
	finish := func(body []ir.Stmt, label ...string) { g.finish(state.Name, body, exit, label...) }
	listen := state.Listen
	if listen == nil {
		finish(state.Body)
		return
	}
	if !g.block(state.Name, state.Body, nil) {
		return
	}
	for _, c := range listen.Cases {
		finish(c.Body, c.Quote())
	}
	if listen.Otherwise != nil {
		finish(listen.Otherwise.Body, "otherwise")
	}
	if listen.Silence != nil {
		finish(listen.Silence.Body, "silence")
	}
}

// block draws the ways out of body, and reports whether its end can be reached.
func (g *graph) block(from string, body []ir.Stmt, label []string) bool {
	branches := func(prefix string, cases []*ir.Case, last string, rest []ir.Stmt) bool {
		goesOn := false
		for _, c := range cases {
			goesOn = g.block(from, c.Body, append(slices.Clip(label), prefix+c.Quote())) || goesOn
		}
		return g.block(from, rest, append(slices.Clip(label), last)) || goesOn
	}
	for _, s := range body {
		switch s := s.(type) {
		case *ir.Goto:
			g.edge(from, s.Target.Name, label)
			return false
		case *ir.CallState:
			g.add(edge{from, s.Target.Name, true}, append(slices.Clip(label), "call"))
		case *ir.Return:
			g.edge(from, returnNode, label)
			return false
		case *ir.Again:
			if strings.HasPrefix(from, "(") {
				g.edge(from, againNode, label)
			} else {
				g.edge(from, from, label)
			}
			return false
		case *ir.End:
			g.edge(from, endNode, label)
			return false
		case *ir.If:
			if !branches("if ", s.Cases, "else", s.Else) {
				return false
			}
		case *ir.Match:
			if subject := s.Value.Base().Quote(); !branches(subject+": ", s.Cases, subject+": otherwise", s.Otherwise) {
				return false
			}
		}
	}
	return true
}

// Graphviz reads backslash escapes and HTML entities in a quoted label.
var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `&`, `&amp;`)

func quote(lines ...string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = escaper.Replace(strings.Map(func(r rune) rune {
			if unicode.IsControl(r) {
				return ' '
			}
			return r
		}, line))
	}
	return `"` + strings.Join(escaped, `\n`) + `"`
}
