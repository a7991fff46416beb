package compare

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// judge gives the right answers for a pattern with lookaround or atomic groups, which package
// regexp refuses. It tries every path through the pattern in order of preference, and shares no
// code with the generator. It must not be given an unbounded loop whose body can be empty.
type judge struct {
	root   *node
	groups int // the whole match included
	// stepsLeft limits the work on one text, which can be exponential. Below zero, the answers mean nothing.
	stepsLeft int
}

// node is a part of a pattern. kind is "char", "anchor", "row", "choice", "loop", "group", or the
// text that opens a lookaround or an atomic group, such as "(?<!".
type node struct {
	kind     string
	subs     []*node
	source   string // of a char or an anchor, with its flags
	accepts  func(rune) bool
	anchor   syntax.EmptyOp
	min, max int // max is -1 in a loop with no limit
	lazy     bool
	group    int
}

// parser reads a pattern. rest is the text that it has not read yet.
type parser struct {
	rest, flags string
	groups      int
}

var (
	opener     = regexp.MustCompile(`^\((?:\?(?:<?[=!]|>|P?<\w+>|[ims]*[:)]))?`)
	quantifier = regexp.MustCompile(`^(?:[*+?]|\{(\d+)(,?)(\d*)\})([?+]?)`)
	atom       = regexp.MustCompile(`^(?s:\[(?:\\.|[^\]])+\]|\\[xpP]\{\w+\}|\\x..|\\[pP].|\\.|.)`)
)

func newJudge(pattern string) *judge {
	p := &parser{rest: pattern, groups: 1}
	root := p.choice()
	return &judge{root: root, groups: p.groups}
}

func (p *parser) choice() *node {
	row := &node{kind: "row"}
	choice := &node{kind: "choice", subs: []*node{row}}
	for p.rest != "" && p.rest[0] != ')' {
		if p.rest[0] == '|' {
			p.rest, row = p.rest[1:], &node{kind: "row"}
			choice.subs = append(choice.subs, row)
		} else {
			row.subs = append(row.subs, p.repeated(p.item()))
		}
	}
	return choice
}

func (p *parser) item() *node {
	open := opener.FindString(p.rest)
	if open == "" {
		text := atom.FindString(p.rest)
		p.rest = p.rest[len(text):]
		return leaf("(?" + p.flags + ":" + text + ")")
	}
	p.rest = p.rest[len(open):]
	n, outerFlags := &node{kind: open}, p.flags
	switch last := open[len(open)-1]; {
	case last == ')' || last == ':':
		n.kind, p.flags = "row", p.flags+open[2:len(open)-1]
		if last == ')' {
			return n
		}
	case last == '(' || last == '>' && open != "(?>":
		n.kind, n.group = "group", p.groups
		p.groups++
	}
	n.subs = []*node{p.choice()}
	p.rest, p.flags = p.rest[1:], outerFlags
	return n
}

// leaf returns the node for source, which is one character or one anchor in regexp's syntax.
func leaf(source string) *node {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		panic(err)
	}
	prog, _ := syntax.Compile(tree)
	inst := prog.Inst[prog.Start]
	if inst.Op == syntax.InstEmptyWidth {
		return &node{kind: "anchor", source: source, anchor: syntax.EmptyOp(inst.Arg)}
	}
	return &node{kind: "char", source: source, accepts: inst.MatchRune}
}

// repeated returns body with the quantifier that comes next applied to it, if there is one.
func (p *parser) repeated(body *node) *node {
	q := quantifier.FindStringSubmatch(p.rest)
	if q == nil {
		return body
	}
	p.rest = p.rest[len(q[0]):]
	loop := &node{kind: "loop", subs: []*node{body}, max: -1, lazy: q[4] == "?"}
	switch q[0][0] {
	case '+':
		loop.min = 1
	case '?':
		loop.max = 1
	case '{':
		loop.min, _ = strconv.Atoi(q[1])
		if q[2] == "" {
			loop.max = loop.min
		} else if q[3] != "" {
			loop.max, _ = strconv.Atoi(q[3])
		}
	}
	if q[4] == "+" {
		return &node{kind: "(?>", subs: []*node{loop}}
	}
	return loop
}

// plain returns a pattern in regexp's syntax that resembles n, from which to make texts. Each
// lookaround becomes an optional group.
func (n *node) plain() string {
	var subs []string
	for _, sub := range n.subs {
		subs = append(subs, sub.plain())
	}
	switch n.kind {
	case "char", "anchor":
		return n.source
	case "choice":
		return "(?:" + strings.Join(subs, "|") + ")"
	case "row", "group", "(?>":
		return strings.Join(subs, "")
	case "loop":
		if n.max < 0 {
			return fmt.Sprintf("(?:%s){%d,}", subs[0], n.min)
		}
		return fmt.Sprintf("(?:%s){%d,%d}", subs[0], n.min, min(n.max, n.min+2))
	}
	return subs[0] + "?"
}

// place is a position in a text, with the groups recorded on the way to it.
type place struct {
	text     string
	at       int
	groups   []int
	backward bool // the text is being read from right to left
}

// neighbour returns the character after or before p and its width, or -1 at the edge of the text.
func (p place) neighbour(before bool) (char rune, width int) {
	if char, width = utf8.DecodeRuneInString(p.text[p.at:]); before {
		char, width = utf8.DecodeLastRuneInString(p.text[:p.at])
	}
	if width == 0 {
		return -1, 0
	}
	return char, width
}

// match calls then with the end of each match of n from p, the preferred first, until then reports
// true. It reports whether that happened.
func (j *judge) match(n *node, p place, then func(place) bool) bool {
	if j.stepsLeft--; j.stepsLeft < 0 {
		return false
	}
	switch n.kind {
	case "char":
		char, width := p.neighbour(p.backward)
		if p.backward {
			width = -width
		}
		p.at += width
		return width != 0 && n.accepts(char) && then(p)
	case "anchor":
		before, _ := p.neighbour(true)
		after, _ := p.neighbour(false)
		return syntax.EmptyOpContext(before, after)&n.anchor != 0 && then(p)
	case "row":
		return j.row(n.subs, p, then)
	case "choice":
		return slices.ContainsFunc(n.subs, func(branch *node) bool { return j.match(branch, p, then) })
	case "loop":
		return j.loop(n, 0, p, then)
	case "group":
		return j.match(n.subs[0], p, func(end place) bool {
			end.groups = slices.Clone(end.groups)
			end.groups[2*n.group], end.groups[2*n.group+1] = min(p.at, end.at), max(p.at, end.at)
			return then(end)
		})
	case "(?>":
		end, ok := j.preferred(n.subs[0], p)
		return ok && then(end)
	}
	end, ok := j.preferred(n.subs[0], place{p.text, p.at, p.groups, strings.Contains(n.kind, "<")})
	if strings.Contains(n.kind, "!") {
		return !ok && then(p)
	}
	p.groups = end.groups
	return ok && then(p)
}

func (j *judge) preferred(n *node, p place) (end place, ok bool) {
	ok = j.match(n, p, func(reached place) bool { end = reached; return true })
	return end, ok
}

func (j *judge) row(items []*node, p place, then func(place) bool) bool {
	if len(items) == 0 {
		return then(p)
	}
	first, rest := items[0], items[1:]
	if last := len(items) - 1; p.backward {
		first, rest = items[last], items[:last]
	}
	return j.match(first, p, func(next place) bool { return j.row(rest, next, then) })
}

// loop is match for the loop n, of which done iterations have already matched.
func (j *judge) loop(n *node, done int, p place, then func(place) bool) bool {
	again := func() bool {
		return done != n.max && j.match(n.subs[0], p, func(next place) bool { return j.loop(n, done+1, next, then) })
	}
	switch {
	case done < n.min:
		return again()
	case n.lazy:
		return then(p) || again()
	}
	return again() || then(p)
}

// all returns what FindAllStringSubmatchIndex should. It reports false if that takes over steps steps.
func (j *judge) all(text string, steps int) (matches [][]int, ok bool) {
	j.stepsLeft = steps
	for at, lastEnd := 0, -1; at <= len(text); {
		start := place{text: text, at: at, groups: slices.Repeat([]int{-1}, 2*j.groups)}
		_, width := start.neighbour(false)
		at += max(width, 1)
		if end, found := j.preferred(j.root, start); found && end.at != lastEnd { // no empty match right after a match
			matches = append(matches, append([]int{start.at, end.at}, end.groups[2:]...))
			at, lastEnd = max(at, end.at), end.at
		}
	}
	return matches, j.stepsLeft >= 0
}
