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

// An Edge is the ways from one state to another. A name in parentheses is no state: "(start)",
// "(end)", "(return)", "(again)", "(anytime)" or "(on error)".
type Edge struct {
	From  string   `json:"from"`
	To    string   `json:"to"`
	Calls bool     `json:"calls"`
	Ways  []string `json:"ways"` // what leads there. Parallel edges would be drawn over each other's labels
}

// Edges returns the transitions of a flow.
func Edges(flow *ir.Flow) (edges []Edge) {
	g := graph{ways: map[edge][]string{}}
	g.edge(startNode, flow.Main.Name, nil)
	called := calledStates(flow)
	for _, state := range flow.States {
		g.transitions(state, called[state])
	}
	if flow.Anytime != nil {
		for _, c := range flow.Anytime.Cases {
			g.finish(anytimeNode, c.Body, endNode, c.Quote())
		}
	}
	if flow.OnError != nil {
		g.finish(errorNode, flow.OnError.Body, endNode)
	}
	for _, e := range g.edges {
		edges = append(edges, Edge{e.from, e.to, e.calls, g.ways[e]})
	}
	return edges
}

// Flow returns the states of a flow and its transitions, each labelled with what leads to it.
func Flow(flow *ir.Flow) string {
	var lines strings.Builder
	printf := func(format string, args ...any) { fmt.Fprintf(&lines, "\t"+format+"\n", args...) }
	printf("%s [shape=point, width=0.15]", quote(startNode))
	for _, state := range flow.States {
		printf("%s [label=%s]", quote(state.Name), quote(stateLabel(state)...))
	}
	if flow.Anytime != nil {
		printf(`%s [shape=hexagon, style=solid, label="anytime"]`, quote(anytimeNode))
	}
	if flow.OnError != nil {
		printf(`%s [shape=hexagon, style=solid, label="on error"]`, quote(errorNode))
	}
	edges := Edges(flow)
	for _, e := range edges {
		style := ""
		if e.Calls {
			style = ", style=dashed"
		}
		printf("%s -> %s [label=%s%s]", quote(e.From), quote(e.To), quote(e.Ways...), style)
	}
	for _, exit := range []struct{ node, shape string }{{endNode, "doublecircle"}, {returnNode, "circle"}, {againNode, "circle"}} {
		if slices.ContainsFunc(edges, func(e Edge) bool { return e.To == exit.node }) {
			printf("%s [shape=%s, label=%s]", quote(exit.node), exit.shape, quote(strings.Trim(exit.node, "()")))
		}
	}
	return fmt.Sprintf("digraph %s {\n\tnode [shape=box, style=rounded]\n%s}\n", quote(flow.Name), lines.String())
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
	edges []edge
	ways  map[edge][]string
}

type edge struct {
	from, to string
	calls    bool
}

func stateLabel(state *ir.State) []string {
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
	return label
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
