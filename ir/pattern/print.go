package pattern

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

// String shows the tree Full and, if the pattern has groups, the tree Bare.
func (p *Pattern) String() string {
	if len(p.Names) <= 1 {
		return p.Full.Tree()
	}
	return p.Full.Tree() + "without groups: " + p.Bare.String() + "\n"
}

// Tree shows n with one node on each line, together with the marks that passes have set.
func (n *Node) Tree() string {
	var b strings.Builder
	n.writeTree(&b, "", "")
	return b.String()
}

func (n *Node) writeTree(b *strings.Builder, indent, note string) {
	var head string
	switch n.Op {
	case Empty:
		head = "empty"
	case Literal:
		head = fmt.Sprintf("literal %q", n.Text)
	case Class:
		head = "class " + n.Set.String()
	case Assert:
		head = "assert " + n.Assertion.String()
	case Concat:
		head = "concat"
	case Alternate:
		head = "alternate"
	case Repeat:
		head = "repeat " + Quantifier(n.Min, n.Max, n.Lazy)
	case Capture:
		head = fmt.Sprint("group ", n.Group)
	case Look:
		head = "look " + n.Opener() + "…)"
	case Atomic:
		head = "atomic"
	}
	if n.Possessive {
		head += " possessive"
	}
	b.WriteString(indent + head + note + "\n")
	for i, sub := range n.Subs {
		note := ""
		if n.Final != nil && n.Final[i] {
			note += " final"
		}
		if n.Starts != nil {
			note += " on " + n.Starts[i].Chars.String()
		}
		sub.writeTree(b, indent+"  ", note)
	}
}

// String returns n in regexp's syntax, on one line and in printable characters. It abbreviates
// large sets, so the result is only for people to read.
func (n *Node) String() string {
	var b strings.Builder
	n.write(&b)
	return b.String()
}

func (n *Node) write(b *strings.Builder) {
	nested := func(sub *Node, enclose bool) {
		if enclose {
			b.WriteString("(?:")
			defer b.WriteString(")")
		}
		sub.write(b)
	}
	switch n.Op {
	case Literal:
		for _, c := range n.Text {
			b.WriteString(escape(c, `\.+*?()|[]{}^$`))
		}
	case Class:
		b.WriteString(n.Set.String())
	case Assert:
		b.WriteString(n.Assertion.String())
	case Concat:
		for _, sub := range n.Subs {
			nested(sub, sub.Op == Alternate && !sub.isOptional())
		}
	case Alternate:
		if n.isOptional() {
			nested(n.Subs[0], n.Subs[0].Op != Capture)
			b.WriteString("?")
			return
		}
		for i, sub := range n.Subs {
			if i > 0 {
				b.WriteString("|")
			}
			sub.write(b)
		}
	case Repeat:
		_, single := n.Subs[0].Char()
		nested(n.Subs[0], !single && n.Subs[0].Op != Capture)
		b.WriteString(Quantifier(n.Min, n.Max, n.Lazy))
	case Capture, Look, Atomic:
		b.WriteString(n.Opener())
		n.Subs[0].write(b)
		b.WriteString(")")
	}
}

func (n *Node) isOptional() bool { return len(n.Subs) == 2 && n.Subs[1].Op == Empty }

// Quantifier returns the regex suffix for least to most repetitions, such as "*" or "{2,5}", with
// "?" appended if lazy is set. most may be Unbounded.
func Quantifier(least, most int, lazy bool) (text string) {
	switch {
	case least == 0 && most == Unbounded:
		text = "*"
	case least == 1 && most == Unbounded:
		text = "+"
	case least == 0 && most == 1:
		text = "?"
	case most == Unbounded:
		text = fmt.Sprintf("{%d,}", least)
	case least == most:
		text = fmt.Sprintf("{%d}", least)
	default:
		text = fmt.Sprintf("{%d,%d}", least, most)
	}
	if lazy {
		text += "?"
	}
	return text
}

func (a Assertion) String() string {
	return [...]string{`^`, `$`, `(?m:^)`, `(?m:$)`, `\b`, `\B`}[a]
}

var setNames = map[string]string{
	`[0-9]`: `\d`, `[^0-9]`: `\D`, `[0-9A-Z_a-z]`: `\w`, `[^0-9A-Z_a-z]`: `\W`,
	`[\t\n\f\r ]`: `\s`, `[^\t\n\f\r ]`: `\S`, `[^\n]`: `.`, `[^]`: `(?s:.)`,
}

func (s Set) String() string {
	open := "["
	if s.Has(unicode.MaxRune) {
		open, s = "[^", s.Not()
	}
	return bracketed(open, s, func(c rune) string { return escape(c, `\[]^-`) })
}

func (s ByteSet) String() string {
	open := "["
	if s.Len() > 128 {
		open, s = "[^", s.Not()
	}
	var members []rune
	for b := range s.All() {
		members = append(members, rune(b))
	}
	return bracketed(open, SetOf(members...), func(c rune) string {
		if c > unicode.MaxASCII {
			return fmt.Sprintf(`\x%02X`, c)
		}
		return escape(c, `\[]^-`)
	})
}

// bracketed formats s in square brackets, or as a short name such as \d if it has one. Ranges after
// the sixteenth become "…". text is the opening, "[" or "[^", and char formats one character.
func bracketed(text string, s Set, char func(rune) string) string {
	const mostShown = 16
	for i, r := range s {
		if i == mostShown {
			return text + "…]"
		}
		text += char(r.Lo)
		if r.Hi > r.Lo+1 {
			text += "-"
		}
		if r.Hi > r.Lo {
			text += char(r.Hi)
		}
	}
	return cmp.Or(setNames[text+"]"], text+"]")
}

func escape(c rune, special string) string {
	if i := strings.IndexRune("\t\n\v\f\r", c); i >= 0 {
		return `\` + "tnvfr"[i:i+1]
	}
	switch {
	case strings.ContainsRune(special, c):
		return `\` + string(c)
	case unicode.IsPrint(c) && c != unicode.ReplacementChar:
		return string(c)
	}
	return fmt.Sprintf(`\x{%X}`, c)
}
