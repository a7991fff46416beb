// Package dot computes the state diagram of a flow, and writes it in Graphviz's DOT language.
package dot

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rulegen/rulegen/ir"
)

// The names of the nodes that are not states. The parentheses keep them from clashing with the name
// of a state.
const (
	startNode   = "(start)"
	endNode     = "(end)"
	returnNode  = "(return)"
	againNode   = "(again)"
	anytimeNode = "(anytime)"
	errorNode   = "(on error)"
)

// An Edge stands for all transitions from one node to another. They share one edge because parallel
// edges would be drawn over each other's labels. A node is a state, or one of "(start)", "(end)",
// "(return)", "(again)", "(anytime)" and "(on error)".
type Edge struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Calls is true if the transitions are calls, after which control comes back to From.
	Calls  bool     `json:"calls"`
	Labels []string `json:"labels"` // for each transition, the conditions that lead to it
}

// Edges returns the transitions of a flow.
func Edges(flow *ir.Flow) (edges []Edge) {
	g := graph{labels: map[edge][]string{}}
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
		edges = append(edges, Edge{e.from, e.to, e.calls, g.labels[e]})
	}
	return edges
}

// Flow returns a flow's state diagram in the DOT language. Each transition is labelled with the
// conditions that lead to it.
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
		printf("%s -> %s [label=%s%s]", quote(e.From), quote(e.To), quote(e.Labels...), style)
	}
	for _, exit := range []struct{ node, shape string }{{endNode, "doublecircle"}, {returnNode, "circle"}, {againNode, "circle"}} {
		if slices.ContainsFunc(edges, func(e Edge) bool { return e.To == exit.node }) {
			printf("%s [shape=%s, label=%s]", quote(exit.node), exit.shape, quote(strings.Trim(exit.node, "()")))
		}
	}
	return fmt.Sprintf("digraph %s {\n\tnode [shape=box, style=rounded]\n%s}\n", quote(flow.Name), lines.String())
}

// calledStates returns the states that can run inside a call: the targets of call statements, and
// the states that those reach by goto. Reaching the end of such a state returns to the caller,
// instead of ending the flow.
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
	edges  []edge
	labels map[edge][]string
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
	if g.labels[e] == nil {
		g.edges = append(g.edges, e)
	}
	g.labels[e] = append(g.labels[e], strings.Join(label, " / "))
}

// finish adds the edges for the jumps in body and, if control can reach the end of body, an edge to
// the node exit.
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

// block adds an edge for each jump and call in body, and reports whether control can reach the end
// of body. label lists the conditions under which body runs.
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

// escaper escapes text for a quoted DOT label, in which Graphviz interprets backslashes and HTML
// entities.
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
