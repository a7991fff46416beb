package flows

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// A draft is a random flow as a tree that can be edited. Its root is a listen or a plain block.
type draft struct {
	*rand.Rand
	root    *part
	numbers *int // the last number that was given to a question or a wording
}

// A part of a draft is a question, a plain statement, or a statement with branches.
type part struct {
	kind partKind

	// A question is a prompt, a call, and a reply. Only its number is not in the source.
	number        int
	prompt, reply int    // the numbers of their wordings; several questions may share reply 0
	layout        string // a format for the prompt's text and for the call with its reply

	text     string // of a plain statement
	branches []*branch
}

type partKind int

const (
	question partKind = iota
	plain
	ifChain
	match
	listen
	block
)

// A branch with no condition is an `else` or an `otherwise`.
type branch struct {
	condition string
	body      []*part
	leaves    bool
}

var (
	layouts = []string{
		"say %q\n%s", "say %q\n%s", "say %q\n%s",
		"prompt = %q\n%s",
		"say %q\ntries = 0\n%s",
		"say %q\ncall beep\n%s",
		"if a { prompt = %q }\n%s",
		"say %q\nif a {\n%s}",
		"say %q\nif a {\nsay \"Be brief\"\n%s}",
		"prompt = %q\nsay \"Be brief\"\nif b {\n%s}",
	}
	plainStatements = []string{`say "Hello"`, `say "Be brief"`, "tries = 0", "call beep"}
	conditions      = map[partKind][]string{
		ifChain: {"a", "b", "not a", "a or b", "tries > 1"},
		match:   {"1", "2", "1, 2", "3", "> 3"},
		listen:  {`says "x"`, `says "y"`, `says "x", says "y"`, `says "x" if a`, `says "z"`},
	}
)

func pick[T any](r *rand.Rand, list []T) T { return list[r.IntN(len(list))] }

func newDraft(r *rand.Rand) draft {
	d := draft{Rand: r, numbers: new(int)}
	if d.IntN(3) == 0 {
		d.root = d.branching(listen, 1)
	} else {
		d.root = &part{kind: block, branches: []*branch{{body: append(d.body(0), d.body(1)...)}}}
	}
	return d
}

func (d draft) next() int {
	*d.numbers++
	return *d.numbers
}

func (d draft) body(depth int) (body []*part) {
	for range 1 + d.IntN(2) {
		body = append(body, d.part(depth))
	}
	return body
}

func (d draft) part(depth int) *part {
	switch n := d.IntN(6); {
	case n < 2 && depth < 2:
		return d.branching(pick(d.Rand, []partKind{ifChain, ifChain, match}), depth+1)
	case n == 2:
		return &part{kind: plain, text: pick(d.Rand, plainStatements)}
	}
	return &part{kind: question, number: d.next(), prompt: d.next(), reply: d.next() * min(1, d.IntN(3)), layout: pick(d.Rand, layouts)}
}

func (d draft) branching(kind partKind, depth int) *part {
	p := &part{kind: kind}
	for _, i := range d.Perm(len(conditions[kind]))[:1+d.IntN(2)] {
		p.branches = append(p.branches, &branch{conditions[kind][i], d.body(depth), d.IntN(5) == 0})
	}
	if d.IntN(2) == 0 {
		p.branches = append(p.branches, &branch{body: d.body(depth)})
	}
	return p
}

func (p *part) clone() *part {
	c := *p
	c.branches = nil
	for _, b := range p.branches {
		copied := &branch{condition: b.condition, leaves: b.leaves}
		for _, inner := range b.body {
			copied.body = append(copied.body, inner.clone())
		}
		c.branches = append(c.branches, copied)
	}
	return &c
}

// all returns p and the parts inside it, in the order of the source.
func (p *part) all() []*part {
	parts := []*part{p}
	for _, b := range p.branches {
		for _, inner := range b.body {
			parts = append(parts, inner.all()...)
		}
	}
	return parts
}

func (p *part) source() string {
	switch p.kind {
	case question:
		return fmt.Sprintf(p.layout, fmt.Sprint("Question ", p.prompt), fmt.Sprintf("call ask\nsay \"Reply %d\"\n", p.reply))
	case plain:
		return p.text
	}
	var branches []string
	for _, b := range p.branches {
		var body string
		for _, inner := range b.body {
			body += inner.source() + "\n"
		}
		if b.leaves {
			body += "end\n"
		}
		heading := "case " + b.condition
		switch {
		case p.kind == block:
			return body
		case p.kind == ifChain && b.condition == "":
			heading = ""
		case p.kind == ifChain:
			heading = "if " + b.condition
		case b.condition == "":
			heading = "otherwise"
		}
		branches = append(branches, heading+" {\n"+body+"}")
	}
	if p.kind == ifChain {
		return strings.Join(branches, " else ")
	}
	return map[partKind]string{match: "match tries", listen: "listen"}[p.kind] + " {\n" + strings.Join(branches, "\n") + "\n}"
}

func (d draft) source() string {
	return "flow F(a bool, b bool) {\nvar tries = 0\nvar prompt = \"\"\nstate main {\n" + d.root.source() +
		"\n}\nstate beep {}\nstate ask { say prompt  listen { otherwise {} } }\n}\n"
}

// edited returns a copy of d with one random edit. It also says whether the edit is of a kind that
// docs/flows.md allows by itself, for each question that is still there.
func (d draft) edited() (edited draft, allowed bool) {
	d.root = d.root.clone()
	if len(d.root.all()) == 1 {
		return d, true
	}
	p := pick(d.Rand, d.root.all()[1:])
	owner, home, i := d.find(p)
	switch d.IntN(9) {
	case 0: // Insert.
		d.insert(d.part(1))
		return d, true
	case 1: // Remove.
		home.body = slices.Delete(home.body, i, i+1)
		// A branch that leaves is a condition of what follows, while the others lead up to it.
		return d, !slices.ContainsFunc(p.branches, func(b *branch) bool { return b.leaves })
	case 2: // Swap with a part that is neither inside nor around p.
		if other := pick(d.Rand, d.root.all()); !slices.Contains(p.all(), other) && !slices.Contains(other.all(), p) {
			_, otherHome, j := d.find(other)
			home.body[i], otherHome.body[j] = other, p
		}
	case 3: // Move, perhaps into or out of a branch.
		home.body = slices.Delete(home.body, i, i+1)
		d.insert(p)
	case 4: // Put into a new branch.
		home.body[i] = &part{kind: ifChain, branches: []*branch{{condition: pick(d.Rand, conditions[ifChain]), body: []*part{p}}}}
	case 5: // Reword what comes before a call.
		p.prompt, p.text = d.next(), fmt.Sprintf(`say "Remark %d"`, d.next())
		return d, true
	case 6: // Reword what follows a call.
		p.reply = d.next()
		return d, true
	case 7: // Change a condition.
		if home.condition != "" {
			condition := pick(d.Rand, conditions[owner.kind])
			if !slices.ContainsFunc(owner.branches, func(b *branch) bool { return b.condition == condition }) {
				home.condition = condition
			}
		}
		return d, true
	case 8: // Duplicate. Nothing tells the copy from the original, so it keeps the number.
		d.insert(p.clone())
	}
	return d, false
}

// A site is a question, and the conditions that must hold for its call to be reached.
type site struct {
	*part
	conditions string
}

var layoutCondition = regexp.MustCompile(`if (\w) \{\n`)

// sites returns the questions in p in the order of the source. conditions are those around p.
func (p *part) sites(conditions string) (sites []site) {
	if p.kind == question {
		if own := layoutCondition.FindStringSubmatch(p.layout); own != nil {
			conditions += own[1]
		}
		return []site{{p, conditions}}
	}
	for _, b := range p.branches {
		for _, inner := range b.body {
			sites = append(sites, inner.sites(conditions+b.condition)...)
		}
	}
	return sites
}

// mayStandFor reports whether a flow that waited at stored may go on at s. If two questions have
// the same conditions and the same reply, each looks like the other with a reworded prompt.
func (s site) mayStandFor(stored site) bool {
	return s.number == stored.number || s.conditions == stored.conditions && s.reply == stored.reply
}

// elseIfs counts each `else` that holds nothing but an `if`, and so is another spelling of `else if`.
func (d draft) elseIfs() (count int) {
	for _, p := range d.root.all() {
		for _, b := range p.branches {
			if p.kind == ifChain && b.condition == "" && len(b.body) == 1 && b.body[0].kind == ifChain {
				count++
			}
		}
	}
	return count
}

// find returns the part and the branch that p stands in, and its index there.
func (d draft) find(p *part) (*part, *branch, int) {
	for _, owner := range d.root.all() {
		for _, b := range owner.branches {
			if i := slices.Index(b.body, p); i >= 0 {
				return owner, b, i
			}
		}
	}
	panic("the part is not in the draft")
}

func (d draft) insert(p *part) {
	var branches []*branch
	for _, owner := range d.root.all() {
		branches = append(branches, owner.branches...)
	}
	b := pick(d.Rand, branches)
	b.body = slices.Insert(b.body, d.IntN(len(b.body)+1), p)
}
