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
	startNode = "(start)"
	endNode   = "(end)"
)

// Flow returns the states of a flow and its transitions, each labelled with what leads to it.
func Flow(flow *ir.Flow) string {
	g := graph{ways: map[edge][]string{}}
	g.printf("%s [shape=point, width=0.15]", quote(startNode))
	for _, state := range flow.States {
		g.node(state)
	}
	g.edge(startNode, flow.Main.Name, nil)
	for _, state := range flow.States {
		g.transitions(state)
	}
	for _, e := range g.edges {
		g.printf("%s -> %s [label=%s]", quote(e.from), quote(e.to), quote(g.ways[e]...))
	}
	if slices.ContainsFunc(g.edges, func(e edge) bool { return e.to == endNode }) {
		g.printf(`%s [shape=doublecircle, label="end"]`, quote(endNode))
	}
	return fmt.Sprintf("digraph %s {\n\tnode [shape=box, style=rounded]\n%s}\n", quote(flow.Name), g.lines.String())
}

type graph struct {
	lines strings.Builder
	edges []edge
	// Graphviz draws parallel edges over each other's labels, so each way is a line of one label.
	ways map[edge][]string
}

type edge struct{ from, to string }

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

func (g *graph) edge(from, to string, label []string) {
	e := edge{from, to}
	if g.ways[e] == nil {
		g.edges = append(g.edges, e)
	}
	g.ways[e] = append(g.ways[e], strings.Join(label, " / "))
}

func (g *graph) transitions(state *ir.State) {
	finish := func(body []ir.Stmt, label ...string) {
		if g.block(state.Name, body, label) {
			g.edge(state.Name, endNode, label)
		}
	}
	listen := state.Listen
	if listen == nil {
		finish(state.Body)
		return
	}
	if !g.block(state.Name, state.Body, nil) {
		return
	}
	for _, c := range listen.Cases {
		finish(c.Body, condition(c))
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
			goesOn = g.block(from, c.Body, append(slices.Clip(label), prefix+condition(c))) || goesOn
		}
		return g.block(from, rest, append(slices.Clip(label), last)) || goesOn
	}
	for _, s := range body {
		switch s := s.(type) {
		case *ir.Goto:
			g.edge(from, s.Target.Name, label)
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

func condition(c *ir.Case) string { return (&ir.Node{Text: c.Text}).Quote() }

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
